"""From the records at one moment to a situation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from andon.base.errors import AndonError, NotFoundError
from andon.base.messages import Message
from andon.desks.fleet.evaluating.evaluation import evaluate
from andon.desks.fleet.evaluating.history import History
from andon.desks.fleet.evaluating.options import Terms
from andon.desks.fleet.forecasting.forecast import Forecast
from andon.desks.fleet.forecasting.predicting import predict
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import choices, narrative, quality, standings
from andon.desks.fleet.loop.situation import DO_NOTHING, Alternative, Line, Loss, Machine, Rates, Situation, Source
from andon.desks.fleet.measures.bottleneck import bottleneck
from andon.desks.fleet.measures.losses import explain
from andon.desks.fleet.measures.oee import Oee, latest_tallies, total_oee

AT_RISK_BELOW = 0.5  # the chance of reaching the target
_OTHER_LINES_TRIED = 2
_MOST_POINTS = 100
_EVENTS_FOR_A_LOSS, _MOST_EVENTS = 3, 8

# Of some alternatives' keys, those that a person has decided, and how.
Decided = Callable[[Sequence[str]], Mapping[str, Message]]


class Survey(NamedTuple):
    floor: Floor
    machines: list[Machine]
    lines: list[Line]  # most at risk first
    forecasts: Mapping[str, Forecast]
    rates: Rates


class _Weighed(NamedTuple):
    line: Line
    alternatives: list[Alternative]
    recommended: Alternative
    assumptions: Sequence[Message]


def survey(floor: Floor) -> Survey:
    floor, assumed = standings.with_usual_targets(floor)
    forecasts, tallies = predict(floor).lines, {name: latest_tallies(floor.log(name)) for name in floor.machines}

    def oee(machines: Iterable[str]) -> Oee:
        return total_oee(tallies[name] for name in machines)

    lines = [
        standings.line_standing(floor, line, oee(line.machines), forecasts.get(line.id), assumed=line.id in assumed)
        for line in standings.working_lines(floor)
    ]
    machines = [standings.machine_standing(floor, name, oee([name])) for name in floor.machines]
    forecasts = {line.line: forecasts[line.line] for line in lines if line.final}
    return Survey(floor, machines, sorted(lines, key=standings.by_risk), forecasts, standings.rates_of(oee(tallies)))


def analyse(
    source: Source,
    floor: Floor,
    snapshot: Mapping[str, Any],
    *,
    terms: Terms,
    decided: Decided,
    taken_at: datetime,
    about: str | None = None,
) -> Situation:
    """`about` is a line or one of its machines. The execution id is left blank."""
    if floor.last_heard is None or not standings.working_lines(floor):
        when = floor.local(floor.now).isoformat(" ", "minutes")
        raise AndonError(f"There is no shift with records by {when}. Choose a later time.", code="no_shift")
    found = survey(floor)
    line, alternatives, best, assumptions = _focus(source, found, snapshot, terms, decided, about)
    floor, outlook = found.floor, found.forecasts.get(line.line)
    layout, losses = floor.lines[line.line], _losses(floor, line)
    holding = [each.machine for each in bottleneck(floor, layout)[:1] if len(layout.machines) > 1 and each.share]
    losing = [loss.machine for loss in losses if loss.units > 0 and narrative.is_explained(loss)]
    target_machine = next(filter(None, [best.machine, *losing, *holding, layout.outputs[0]]))
    data_quality, confidence = quality.assess(floor, found.machines, line, outlook, snapshot)
    shifts = floor.shifts(layout.outputs[0])
    return Situation(
        execution_id="",
        source=source,
        plant=floor.layout.company or None,
        at=floor.local(floor.now),
        taken_at=taken_at,
        shift=str(shifts.name[shifts.latest(floor.now)]),
        rates=found.rates,
        machines=found.machines,
        lines=found.lines,
        line=line,
        machine=next(each for each in found.machines if each.machine == target_machine),
        bottleneck=holding[0] if holding else None,
        output=_output(floor, line),
        fan=[standings.band_of(floor, band) for band in outlook.fan] if outlook else [],
        losses=losses,
        deadline_minutes=outlook.deadline_minutes(line.target) if outlook and line.target else None,
        alternatives=alternatives,
        recommended=best,
        event_ids=[id for loss in losses for id in loss.event_ids][:_MOST_EVENTS],
        assumptions=floor.notes,
        model_assumptions=assumptions,
        data_quality=data_quality,
        confidence=confidence,
    )


def _focus(
    source: Source, found: Survey, snapshot: Mapping[str, Any], terms: Terms, decided: Decided, about: str | None
) -> _Weighed:
    """The line most at risk, unless more can be gained where a machine is down, or else only on another at risk."""
    histories: dict[str, History] = {}

    def weigh(line: Line) -> _Weighed:
        evaluation = evaluate(found.floor, line.line, found.forecasts.get(line.line), terms, histories)
        offered = choices.alternatives(source, found.floor, snapshot, line, evaluation)
        every = choices.ranked(offered, decided([each.key for each in offered]))
        worthwhile = {each.key for each, option in zip(offered, evaluation.options, strict=True) if option.worthwhile}
        best = next((each for each in every if each.feasible and each.key in worthwhile), every[-1])
        return _Weighed(line, every, best, evaluation.assumptions)

    worst = weigh(found.lines[0] if about is None else _named(found, about))
    if about is not None:
        return worst
    down = {each.line for each in found.machines if each.state == "down"}
    broken = [line for line in found.lines[1:] if line.line in down][:_OTHER_LINES_TRIED]
    best = max([worst, *map(weigh, broken)], key=lambda each: each.recommended.score)
    if best.recommended.kind != DO_NOTHING:
        return best
    others = [line for line in found.lines[1 : 1 + _OTHER_LINES_TRIED] if is_at_risk(line) and line not in broken]
    return next((each for each in map(weigh, others) if each.recommended.kind != DO_NOTHING), worst)


def is_at_risk(line: Line) -> bool:
    return bool(line.minutes_remaining) and line.chance is not None and line.chance < AT_RISK_BELOW


def _named(found: Survey, name: str) -> Line:
    lines = {line.line: line for line in found.lines}
    known = {each.machine: lines[each.line] for each in found.machines if each.line in lines} | lines
    folded = {key.casefold(): line for key, line in known.items()}
    if line := known.get(name) or folded.get(name.strip().casefold()):
        return line
    raise NotFoundError(f"There is no line or machine {name!r}. The lines include {', '.join(sorted(lines)[:10])}.")


def _losses(floor: Floor, line: Line) -> list[Loss]:
    if line.target is None or not line.heard:
        return []
    return [
        Loss(
            cause=loss.cause,
            reason=loss.reason or None,
            machine=loss.machine,
            units=loss.units,
            minutes=loss.seconds / 60,
            recorded=loss.recorded,
            event_ids=[each.id for each in sorted(loss.evidence, key=lambda e: e.start - e.end)[:_EVENTS_FOR_A_LOSS]],
        )
        for loss in explain(floor, floor.lines[line.line], line.target).losses
    ]


def _output(floor: Floor, line: Line) -> list[tuple[datetime, float]]:
    start, end = line.shift_start.timestamp(), min(line.shift_end.timestamp(), floor.now)
    counts = [floor.log(name).counts.between(start, end) for name in floor.lines[line.line].outputs]
    times = np.unique(np.concatenate([[start, end], *(each.time for each in counts)]))
    times = times[np.unique(np.linspace(0, len(times) - 1, _MOST_POINTS).astype(int))]
    made = np.sum([np.append(0, each.good.cumsum())[each.time.searchsorted(times, "right")] for each in counts], axis=0)
    return list(zip(map(floor.local, times.tolist()), made.tolist(), strict=True))
