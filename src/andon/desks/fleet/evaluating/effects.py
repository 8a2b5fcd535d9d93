"""What each action does to a machine: learned from past actions of its kind, and assumed where there are none."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from andon.base.columns import Flags, Floats
from andon.base.messages import Message
from andon.desks.fleet.evaluating import messages
from andon.desks.fleet.evaluating.fitting import Fit, along
from andon.desks.fleet.evaluating.history import CAUSES, ENDS, LASTING
from andon.desks.fleet.evaluating.options import SPEED_PERCENT, Ground, Kind, Price
from andon.desks.fleet.logs.events import State

_ENOUGH_ACTIONS = 3
_ENOUGH_FAULTS = 15
_ASSUMED_STOPS = 3  # an assumed change in lost time weighs as much as this many stops
_ASSUMED_PERIODS = 6  # and one in rate as this many periods of running
_ASSUMED_MINUTES = {"resolve": 15, "release": 10, "operator": 10, "service": 30}
_ASSUMED_HEALTH = 0.95  # after a service
_ASSUMED_RATES = {"speed": 1 + SPEED_PERCENT / 100, "operator": 1.0, "service": 1.0}
_ASSUMED_LOSSES: dict[str, dict[State, float]] = {
    "speed": {State.DOWN: 1.25},
    "resequence": {State.SETUP: 0.6},
    "operator": {State.IDLE: 0.3, State.SETUP: 1.0, State.DOWN: 1.0},
    "service": {State.DOWN: 0.7},
}


class Factor(NamedTuple):
    """A multiplier, and how far it may be off in proportion."""

    mean: float = 1
    spread: float = 0


@dataclass(frozen=True, eq=False, repr=False)
class Effect:
    grounds: list[Ground]
    stop_seconds: float = 0  # that it takes itself
    ends: State | None = None  # a stop of this cause ends, after one of `ends_after` seconds
    ends_after: Floats = field(default_factory=lambda: np.zeros(1))
    wear: float | None = None  # that it leaves
    rate: Factor = field(default_factory=Factor)
    losses: dict[State, Factor] = field(default_factory=dict)  # of the time lost to each cause


def effect_of(fit: Fit, kind: Kind, price: Price, has_health: bool) -> Effect:
    if kind == "service":
        return _service(fit, price, has_health)
    rate, losses, grounds = _lasting(fit, kind) if kind in LASTING else (Factor(), {}, [])
    if kind not in ENDS:
        return Effect(grounds, 60 * (price.minutes or 0), rate=rate, losses=losses)
    past = (fit.stops.standing - fit.stops.acted)[fit.stops.cause == ENDS[kind]]
    past = past[~np.isnan(past)]
    # An action that stops nothing still takes time to arrive.
    seconds = _with_assumed(past, 60 * (price.minutes or _ASSUMED_MINUTES[kind]))
    usual = round(float(seconds.mean()) / 60)
    said = messages.ENDS[kind](when=messages.IN_MINUTES(minutes=usual) if usual else messages.AT_ONCE())
    return Effect([_ground(said, len(past)), *grounds], 0, ENDS[kind], np.sort(seconds), rate=rate, losses=losses)


def _service(fit: Fit, price: Price, has_health: bool) -> Effect:
    took = fit.stops.seconds[fit.stops.service & fit.stops.ended]
    minutes = _ASSUMED_MINUTES["service"] if price.minutes is None else price.minutes
    seconds = float(np.median(_with_assumed(took, 60 * minutes)))
    stop = _ground(messages.SERVICE_TAKES(minutes=round(seconds / 60)), len(took))
    if not has_health:
        rate, losses, grounds = _lasting(fit, "service")
        return Effect([stop, *grounds], seconds, rate=rate, losses=losses)
    after = np.array([health for each in fit.histories for health in each.health_after_services])
    health = float(np.median(_with_assumed(after, _ASSUMED_HEALTH)))
    down = CAUSES.index(State.DOWN)
    faults = int(fit.periods.stops[~np.isnan(fit.periods.wear), down].sum())
    wear = messages.WEAR(
        faults=round(100 * float(np.expm1(fit.slopes[down] / 10))),
        output=round(100 * (1 - float(along(fit.rate_curve + fit.yield_curve, 0.4)) ** 0.25), 1),
    )
    learned = faults >= _ENOUGH_FAULTS
    grounds = [stop, _ground(messages.SERVICE_RESTORES(health=round(health, 2)), len(after))]
    grounds.append(
        Ground(messages.FROM_FAULTS(effect=wear, count=faults) if learned else messages.ASSUMED(effect=wear), learned)
    )
    return Effect(grounds, seconds, wear=1 - health)


def with_baseline(fit: Fit, service: Effect, health: float | None, performance: float, baseline: float) -> Effect:
    """Where a server reports the performance that a machine began with, a service is taken to bring it back."""
    gain = baseline / performance
    if health is not None and service.wear is not None:
        gain *= float(along(fit.rate_curve, 1 - health) / along(fit.rate_curve, min(service.wear, 1 - health)))
    if gain < service.rate.mean + 0.005:
        return service
    said = messages.SERVICE_PERFORMANCE(now=round(100 * performance), baseline=round(100 * baseline))
    return replace(service, grounds=[*service.grounds, _ground(said, 0)], rate=Factor(gain, 0.25 * (1 - 1 / gain)))


def _lasting(fit: Fit, kind: str) -> tuple[Factor, dict[State, Factor], list[Ground]]:
    """What was seen for the rest of a shift after such actions, over what the model expects of those periods."""
    under = fit.periods.under[:, LASTING.index(kind)] & ~fit.plain
    times = {each.time for history in fit.histories for each in history.actions if each.kind == kind}
    count = min(len(times), int(np.count_nonzero(np.diff(under.astype(int), prepend=0) > 0)))
    rate = _rate(fit, under, _ASSUMED_RATES[kind]) if kind in _ASSUMED_RATES else Factor()
    losses = {cause: _loss(fit, under, cause, assumed) for cause, assumed in _ASSUMED_LOSSES[kind].items()}
    changes = [
        (messages.RATE_CHANGES, rate),
        *((messages.LOSS_CHANGES[cause.word], each) for cause, each in losses.items()),
    ]
    said = [
        phrase(after=messages.AFTER[kind](), percent=f"{100 * (each.mean - 1):+.0f}")
        for phrase, each in changes
        if abs(each.mean - 1) >= 0.005
    ]
    return rate, losses, [_ground(each, count) for each in said]


def _rate(fit: Fit, under: Flags, assumed: float) -> Factor:
    periods = fit.periods
    expected = periods.running * along(fit.rate_curve, fit.wear)
    machines = len(fit.histories)
    made, usual = (np.bincount(periods.machine, each * fit.plain, machines) for each in (periods.pieces, expected))
    expected *= (made / (usual + 1e-9))[periods.machine]
    seen = np.count_nonzero(under & (expected > 0))
    ratio = periods.pieces[under].sum() / (expected[under].sum() + 1e-9)
    weight = seen / (seen + _ASSUMED_PERIODS)
    return Factor(float(weight * ratio + (1 - weight) * assumed), 0.25 * abs(assumed - 1) * float(np.sqrt(1 - weight)))


def _loss(fit: Fit, under: Flags, cause: State, assumed: float) -> Factor:
    periods, column = fit.periods, CAUSES.index(cause)
    stops = periods.active * np.exp(fit.wear * fit.slopes[column]) * fit.frequencies[periods.machine, column]
    stop_seconds = periods.lost[fit.plain, column].sum() / max(periods.stops[fit.plain, column].sum(), 1)
    seen, expected = periods.lost[under, column].sum() / max(stop_seconds, 1), stops[under].sum()
    # No change is assumed unless it is the action's purpose, so it takes more to show one.
    weight = _ASSUMED_STOPS * (10 if assumed == 1 else 1)
    spread = 0 if assumed == 1 else float((expected + 3 * weight) ** -0.5)
    return Factor(float((seen + weight * assumed) / (expected + weight)), spread)


def _with_assumed(seen: Floats, assumed: float) -> Floats:
    return np.append(seen, [assumed] * max(_ENOUGH_ACTIONS - len(seen), 0))


def _ground(effect: Message, actions: int) -> Ground:
    if actions >= _ENOUGH_ACTIONS:
        return Ground(messages.LEARNED(effect=effect, count=actions), True)
    return Ground(
        messages.BARELY_SEEN(effect=effect, count=actions) if actions else messages.ASSUMED(effect=effect), False
    )
