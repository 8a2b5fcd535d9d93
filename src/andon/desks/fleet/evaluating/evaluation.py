"""The alternatives for one line, simulated and ranked."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from andon.base.columns import Floats
from andon.base.working_time import HOUR
from andon.desks.fleet.evaluating import messages
from andon.desks.fleet.evaluating.constraints import judge, line_reading
from andon.desks.fleet.evaluating.history import CAUSES, ENDS, History
from andon.desks.fleet.evaluating.line import LineModel
from andon.desks.fleet.evaluating.options import KINDS, Evaluation, Kind, Option, Terms
from andon.desks.fleet.evaluating.simulating import DRAWS, Change, Simulation
from andon.desks.fleet.forecasting.forecast import Forecast
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor

MOST_BATCHES = 20
_MACHINES_TRIED = 6  # for each kind of action
_LEAST_GAIN = 0.005  # of one machine's share of the target: less is not worth a person's time
_SAFE_CHANCE = 0.9
_AS_GOOD = 0.9  # of the best score


def evaluate(
    floor: Floor, line: str, forecast: Forecast | None, terms: Terms, histories: dict[str, History] | None = None
) -> Evaluation:
    """The same records always give the same answer. `histories` keeps work for another line of this floor."""
    target = floor.lines[line].target_per_shift
    nothing = Option(kind="nothing", machine=None, cost_minor=0)
    if forecast is None:
        return Evaluation([nothing], nothing, [messages.NO_OUTPUT_KNOWN()])
    chance = None if target is None else forecast.chance_of(target)
    nothing = replace(nothing, forecast_after=forecast.final.middle, chance_after=chance)
    if not forecast.seconds_left:
        return Evaluation([nothing], nothing, [messages.SHIFT_OVER()])
    model = LineModel(floor, line, terms, {} if histories is None else histories)
    simulation = model.simulation(forecast.seconds_left)
    drafts, changes = zip(*(each for kind in KINDS for each in _candidates(model, simulation, kind)), strict=True)
    outputs = simulation.outputs(changes)
    # The level is Predict's: each draw takes the percentile that it ranks at, so that doing nothing is the forecast.
    order, finals = outputs[0].argsort(kind="stable"), np.repeat(forecast.quantiles, DRAWS // len(forecast.quantiles))
    gains = (outputs[1:] - outputs[0])[:, order]
    tried = [_scored(*each, finals, forecast, target, terms) for each in zip(drafts, gains, strict=True)]
    least = max(_LEAST_GAIN * (target or forecast.final.middle) / len(model.line.outputs), 1)
    options = [_best([each for each in tried if each.kind == kind], least) for kind in KINDS]
    # With no value for a piece, a line that is safe needs nothing but its faults resolved.
    wanted = KINDS if terms.unit_value_minor or (chance or 0) < _SAFE_CHANCE else ("resolve",)
    options = _ranked([replace(o, worthwhile=o.kind in wanted and o.score >= least) for o in options], terms)
    return Evaluation([*options, nothing], options[0] if options[0].worthwhile else nothing, list(model.assumptions()))


def _candidates(model: LineModel, simulation: Simulation, kind: Kind) -> Iterator[tuple[Option, Change]]:
    for number in _promising(model, kind):
        name, effect, cost = model.machines[number], model.effect(kind, number), model.cost_minor(kind)
        seems_down = model.fit.histories[number].stopped_by == State.DOWN
        checks, rejection = judge(model.floor, model.line.id, name, kind, model.in_force(kind, number), seems_down)
        draft = Option(
            kind=kind, machine=name, cost_minor=cost, checks=checks, grounds=effect.grounds, rejection=rejection
        )
        if kind == "release":
            batches, fed_seconds = _release(model, simulation)
            draft = replace(draft, batches=batches, cost_minor=cost and cost * batches)
            yield draft, Change(model.at_stage(0), effect, fed_seconds)
        else:
            acted_on = range(len(model.machines)) if kind == "resequence" else [number]
            yield draft, Change([] if kind != "service" and model.in_force(kind, number) else acted_on, effect)


def _promising(model: LineModel, kind: Kind) -> list[int]:
    """The machines on which to try it. An action on the whole line is tried once, where it is most needed."""
    fit, numbers = model.fit, model.at_stage(0) if kind == "release" else range(len(model.machines))
    cause = ENDS.get(kind, State.SETUP if kind == "resequence" else State.DOWN)
    stopped = [number for number in numbers if kind in ENDS and fit.histories[number].stopped_by == cause]
    if kind == "resolve":
        return sorted(stopped, key=lambda number: -model.rates[number])[:_MACHINES_TRIED] or [0]

    def need(number: int) -> tuple[bool, float, float]:
        health = model.health[number] or 1
        if kind == "speed":
            return False, model.rates[number] * (-1 if max(model.stages) else 1), health
        return number in stopped, (1 - health) * (kind == "service"), fit.frequencies[number, CAUSES.index(cause)]

    return sorted(numbers, key=need, reverse=True)[: 1 if kind in ("release", "resequence") else _MACHINES_TRIED]


def _release(model: LineModel, simulation: Simulation) -> tuple[int, float]:
    """The batches that outlast a starvation in nine draws of ten, and at least an hour, and the seconds they last."""
    size, supply = (line_reading(model.floor, model.line.id, name) for name in ("intake_batch_size", "intake_supply"))
    most, first = int(np.clip(MOST_BATCHES if supply is None else supply, 1, MOST_BATCHES)), model.at_stage(0)
    seconds = max(HOUR, *(float(np.quantile(simulation.starved_seconds(number), 0.9)) for number in first))
    rate = sum(model.rates[number] for number in first)
    if not size or not rate:
        starved = sum(model.fit.histories[number].stopped_by == State.STARVED for number in first)
        return min(max(starved, 1), most), seconds
    batches = min(math.ceil(seconds * rate / size), most)
    return batches, batches * size / rate


def _scored(
    draft: Option, gains: Floats, finals: Floats, forecast: Forecast, target: float | None, terms: Terms
) -> Option:
    gains = gains.round(2)
    low, high = np.quantile(gains, [0.1, 0.9]).tolist()
    recovered, after, worse = float(gains.mean()), np.maximum(finals + gains, forecast.made), np.mean(gains <= -1)
    cost_units = (draft.cost_minor or 0) / terms.unit_value_minor if terms.unit_value_minor else 0
    return replace(
        draft,
        recovered=recovered,
        recovered_low=low,
        recovered_high=high,
        forecast_after=float(np.median(after)),
        chance_after=None if target is None else forecast.chance_among(after, target),
        risk="low" if worse < 0.1 else "medium" if worse < 0.3 else "high",
        score=recovered - cost_units if draft.feasible else 0,
    )


def _best(tried: list[Option], least: float) -> Option:
    """Of one kind. Where no machine allows a real gain, it is the one that would have, with what stands in its way."""
    allowed = [each for each in tried if each.feasible and each.recovered >= least]
    return max(allowed or tried, key=lambda each: (each.recovered, each.feasible))


def _ranked(options: list[Option], terms: Terms) -> list[Option]:
    """By score. Where the score cannot count cost, the cheapest of those that gain about the most comes first."""
    ranked = sorted(options, key=lambda each: (not each.feasible, -each.score))
    if terms.unit_value_minor:
        return ranked
    as_good = [each for each in ranked if each.worthwhile and each.score >= _AS_GOOD * ranked[0].score]
    as_good.sort(key=lambda each: math.inf if each.cost_minor is None else each.cost_minor)
    return as_good + [each for each in ranked if each not in as_good]
