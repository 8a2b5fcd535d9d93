"""Why a line is behind or ahead of its target: recorded events, valued at the target's pace."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor, MachineLog
from andon.desks.fleet.logs.layout import Line

# The other causes are the words of the states.
MICRO_STOPS = "micro_stops"
SLOW, FAST = "slow", "fast"  # while it ran, against the target's pace
SCRAP = "scrap"
NO_OUTPUT = "no_output"  # where no state is recorded, the periods that counted nothing
UNCOUNTED = "uncounted"  # running since the last count, whose pieces are yet to be reported
_UNKNOWN = State.UNKNOWN.word
_STOPPED = (State.DOWN, State.PLANNED, State.SETUP, State.IDLE)


class Evidence(NamedTuple):
    """A record is known by its machine, its table and its time."""

    id: str  # such as M-08/state/2026-01-05T10:30:00+01:00
    machine: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Loss:
    cause: str
    machine: str  # where it arose: for a line's end that stood starved, the machine upstream that had stopped
    reason: str
    units: float  # below zero, a gain
    seconds: float
    recorded: bool  # False where it is inferred from counts, or from the lack of records
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Explained:
    due: float  # the share of the target that the scheduled time so far should have made
    good: float
    gap: float  # due less good, so below zero when ahead
    losses: tuple[Loss, ...]  # the largest first; their units add up to the gap


class _Part(NamedTuple):
    cause: str
    machine: str
    reason: str
    units: float
    seconds: float
    evidence: Sequence[Evidence] = ()
    inferred: bool = False


def explain(floor: Floor, line: Line, target: float) -> Explained:
    """For the line's latest shift, up to now. `target` is for the whole shift."""
    outputs = [floor.log(name) for name in line.outputs]
    parts: list[_Part] = []
    due = good = 0.0
    for log, share in zip(outputs, _shares(outputs), strict=True):
        if (index := log.shifts.latest(floor.now)) < 0:
            continue
        start, end = float(log.shifts.start[index]), min(float(log.shifts.end[index]), floor.now)
        pace = target * share / float(log.shifts.scheduled_seconds[index])
        due += pace * float(log.shifts.clock(end) - log.shifts.clock(start))
        good += float(log.counts.between(start, end).good.sum())
        parts += _of_machine(floor, log, _upstream(floor, line), start, end, pace)
    return Explained(due, good, due - good, _gathered(parts))


def _shares(outputs: Sequence[MachineLog]) -> Floats:
    targets = [log.machine.target_per_shift or 0 for log in outputs]
    speeds = [1 / (log.machine.ideal_cycle_seconds or math.inf) for log in outputs]
    weights = np.array(targets if all(targets) else speeds if all(speeds) else [1] * len(outputs), float)
    return np.asarray(weights / weights.sum())


def _upstream(floor: Floor, line: Line) -> list[list[MachineLog]]:
    """The earlier stages, the nearest first."""
    earlier = [floor.log(name) for name in reversed(line.machines) if name not in line.outputs]
    return [list(logs) for _, logs in groupby(earlier, lambda log: log.machine.stage)]


def _of_machine(
    floor: Floor, log: MachineLog, upstream: list[list[MachineLog]], start: float, end: float, pace: float
) -> Iterator[_Part]:
    name, counts, clock = log.machine.id, log.counts.between(start, end), log.shifts.clock
    counted_until = float(counts.time[-1]) if len(counts) else start
    if log.unwatched_seconds or log.spells.between(start, end).state.any():
        spans = list(_stops(floor, log, upstream, start, end, counted_until))
    else:
        spans = list(_idle_periods(floor, log, start, end, counted_until))
    seconds = clock(np.array([span.end for _, _, span in spans])) - clock(
        np.array([span.start for _, _, span in spans])
    )
    stops = [
        _Part(cause, span.machine, reason, pace * length, length, [span] if span.id else [])
        for (cause, reason, span), length in zip(spans, seconds.tolist(), strict=True)
    ]
    if log.unwatched_seconds:
        stops += _by_ratios(log, [part for part in stops if part.cause == _UNKNOWN], pace)
    else:
        # What was counted while no state was known has not been lost.
        unknown = (counts.between(span.start, span.end) for cause, _, span in spans if cause == _UNKNOWN)
        made = sum(float(each.good.sum() + each.scrap.sum()) for each in unknown)
        stops.append(_Part(_UNKNOWN, name, "", -made, 0))
    yield from stops

    def cited(times: Floats) -> list[Evidence]:
        return [Evidence(_id(floor, name, "count", time), name, time, time) for time in times.tolist()]

    scrap = float(counts.scrap.sum())
    behind = pace * float(clock(end) - clock(start)) - math.fsum(part.units for part in stops)
    behind -= float(counts.good.sum()) + scrap
    per_unit = 1 / pace if pace else 0
    yield _Part(SCRAP, name, "", scrap, scrap * per_unit, cited(counts.time[counts.scrap > 0]))
    first_and_last = np.unique(np.concatenate([counts.time[:1], counts.time[-1:]]))
    yield _Part(SLOW if behind > 0 else FAST, name, "", behind, behind * per_unit, cited(first_and_last))


def _by_ratios(log: MachineLog, unknown: Sequence[_Part], pace: float) -> Iterator[_Part]:
    """Moves unknown time to what a server's ratios make of it. Running goes to the pace, with the rest of it."""
    name, left = log.machine.id, math.fsum(part.seconds for part in unknown)
    for state, by_shift in log.unwatched_seconds.items():
        seconds = min(float(by_shift[log.shifts.latest(log.now)]), left)
        left -= seconds
        yield _Part(_UNKNOWN, name, "", -pace * seconds, -seconds)
        if state is not State.RUNNING:
            yield _Part(state.word, name, "", pace * seconds, seconds, inferred=True)


_Span = tuple[str, str, Evidence]


def _stops(
    floor: Floor, log: MachineLog, upstream: list[list[MachineLog]], start: float, end: float, counted_until: float
) -> Iterator[_Span]:
    logs = [log, *(each for stage in upstream for each in stage)]
    edges = np.unique(
        np.concatenate([[start, counted_until], *(each.spells.between(start, end).start for each in logs)])
    )
    edges = edges[edges < end]
    rows = {each: (each.spells.start.searchsorted(edges, "right") - 1).tolist() for each in logs}
    states = {each: each.spells.state[rows[each]].tolist() for each in logs}
    for piece, (low, high) in enumerate(zip(edges.tolist(), [*edges[1:].tolist(), end], strict=True)):
        if states[log][piece] == State.RUNNING:
            if low >= counted_until:
                yield UNCOUNTED, "", Evidence("", log.machine.id, low, high)
            continue
        origin = log
        for stage in upstream:
            if states[origin][piece] != State.STARVED:
                break
            stopped = (each for state in _STOPPED for each in stage if states[each][piece] == state)
            starved = all(states[each][piece] == State.STARVED for each in stage)
            if (cause := next(stopped, stage[0] if starved else None)) is None:
                break
            origin = cause
        row, machine = rows[origin][piece], origin.machine.id
        recorded = float(origin.spells.recorded[row])
        evidence = Evidence("" if math.isnan(recorded) else _id(floor, machine, "state", recorded), machine, low, high)
        if origin.spells.micro[row]:
            yield MICRO_STOPS, "", evidence
        else:
            yield State(states[origin][piece]).word, origin.spells.reason(row), evidence


def _idle_periods(floor: Floor, log: MachineLog, start: float, end: float, counted_until: float) -> Iterator[_Span]:
    name, counts = log.machine.id, log.counts.between(start, end)
    began = np.append(start, counts.time[:-1])[: len(counts)]
    empty = counts.good + counts.scrap == 0
    for low, high in zip(began[empty].tolist(), counts.time[empty].tolist(), strict=True):
        yield NO_OUTPUT, "", Evidence(_id(floor, name, "count", high), name, low, high)
    yield UNCOUNTED if len(counts) else _UNKNOWN, "", Evidence("", name, counted_until, end)


def _id(floor: Floor, machine: str, table: str, time: float) -> str:
    return f"{machine}/{table}/{floor.local(time).isoformat()}"


def _gathered(parts: Sequence[_Part]) -> tuple[Loss, ...]:
    by_cause: dict[tuple[str, str, str], list[_Part]] = defaultdict(list)
    for part in parts:
        by_cause[part.cause, part.machine, part.reason].append(part)
    losses = []
    for (cause, machine, reason), alike in by_cause.items():
        units, seconds = math.fsum(part.units for part in alike), math.fsum(part.seconds for part in alike)
        records: dict[str, Evidence] = {}
        for each in (each for part in alike for each in part.evidence):
            first = records.get(each.id, each)
            records[each.id] = first._replace(start=min(first.start, each.start), end=max(first.end, each.end))
        recorded = cause not in (SLOW, FAST, NO_OUTPUT, UNCOUNTED, _UNKNOWN) and not any(p.inferred for p in alike)
        if abs(units) > 1e-6:
            losses.append(Loss(cause, machine, reason, units, seconds, recorded, tuple(records.values())))
    return tuple(sorted(losses, key=lambda loss: -loss.units))
