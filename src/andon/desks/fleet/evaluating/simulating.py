"""The rest of a shift on one line, as a flow through buffers, played many times for each action on the same draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from andon.base.columns import Floats, total
from andon.desks.fleet.evaluating.durations import left_to_itself, like_the_last
from andon.desks.fleet.evaluating.effects import Effect, Factor
from andon.desks.fleet.evaluating.fitting import Fit, along
from andon.desks.fleet.evaluating.history import CAUSES
from andon.desks.fleet.logs.events import State

DRAWS = 297  # three for each percentile
_STEP_SECONDS, _MOST_STEPS = 240, 96
_OWN_STOPS = 20  # from so many on, a machine's own stops say how long its next will last
_LEVELS = (np.arange(DRAWS) + 0.5) / DRAWS

Grid = NDArray[np.float32]  # by step and draw


class Station(NamedTuple):
    """A machine as it stands now."""

    stage: int  # from 0, with none left out
    rate: float  # pieces a running second, at no wear
    wear: float | None
    in_force: Sequence[Effect]
    fed_seconds: float  # for which the material in hand rules out a new starvation


class Buffer(NamedTuple):
    """The pieces before a stage."""

    level: float
    capacity: float


class Change(NamedTuple):
    machines: Sequence[int]
    effect: Effect
    fed_seconds: float = 0  # of work in the material that it releases


@dataclass(frozen=True, eq=False, repr=False)
class _Chances:
    """One machine's draws. Each stop that may come has a ticket, and comes if that is below its frequency."""

    cause: NDArray[np.int64]
    cell: NDArray[np.int64]
    ticket: Floats
    seconds: Floats
    present: Floats  # for each draw, how much longer its present stop lasts
    levels: Floats  # of the time that an action takes to end it
    errors: Floats  # standard normal: of an effect on the rate, and on each cause


class Simulation:
    def __init__(self, fit: Fit, stations: Sequence[Station], buffers: Sequence[Buffer], seconds: float) -> None:
        self._fit, self._stations, self._buffers, self._seconds = fit, stations, buffers, seconds
        self._steps = int(np.clip(seconds / _STEP_SECONDS, 8, _MOST_STEPS))
        self._durations = [left_to_itself(fit.stops.take(fit.stops.cause == cause), 0, _LEVELS) for cause in CAUSES]
        self._chances = [self._draw(number) for number in range(len(stations))]

    def outputs(self, changes: Sequence[Change]) -> Floats:
        """Good pieces at the line's end, with a row for doing nothing and then for each change, and a column a draw."""
        stages = len(self._buffers) + 1
        plain = np.zeros((self._steps, stages, 1, DRAWS), np.float32)
        pieces, good = np.full((2, stages, len(changes) + 1, 1), 1e-9)
        untouched = [self._capacity(number) for number in range(len(self._stations))]
        for station, (capacity, share) in zip(self._stations, untouched, strict=True):
            plain[:, station.stage, 0] += capacity
            pieces[station.stage] += station.rate
            good[station.stage] += station.rate * share
        extra: dict[tuple[int, int], Grid] = {}
        for row, change in enumerate(changes, 1):
            for number in change.machines:
                station, (capacity, share) = self._stations[number], self._capacity(number, change)
                extra[station.stage, row] = capacity - untouched[number][0] + extra.get((station.stage, row), 0)
                good[station.stage, row] += station.rate * (share - untouched[number][1])
        return _flow(plain, extra, (good / pieces).astype(np.float32), self._buffers)

    def starved_seconds(self, number: int) -> Floats:
        """For each draw, how much longer the machine lacks material."""
        return np.minimum(self._chances[number].present * (self._stopped_by(number) == State.STARVED), self._seconds)

    def _stopped_by(self, number: int) -> State | None:
        return self._fit.histories[number].stopped_by

    def _wear(self, wear: float | None) -> float:
        """On average over the rest of the shift."""
        return 0 if wear is None else min(wear + self._fit.wear_per_second * self._seconds / 2, 1)

    def _draw(self, number: int) -> _Chances:
        random, fit, stops = np.random.default_rng(number), self._fit, self._fit.histories[number].stops
        worn = np.exp(np.maximum(fit.slopes * self._wear(self._stations[number].wear), 0))
        ceiling = fit.frequencies[number] * worn
        counts = (ceiling * self._seconds * DRAWS).round().astype(int)
        seconds = []
        for column, cause in enumerate(CAUSES):
            own = stops.cause == cause
            durations = (
                left_to_itself(stops.take(own), 0, _LEVELS) if own.sum() >= _OWN_STOPS else self._durations[column]
            )
            seconds.append(np.resize(random.permutation(durations), counts[column]))
        present = np.zeros(DRAWS)
        if self._stopped_by(number) is not None:
            present = left_to_itself(like_the_last(stops, fit.stops), stops.seconds[-1], random.permutation(_LEVELS))
        causes = np.repeat(np.arange(len(CAUSES)), counts)
        cell, ticket = random.integers(self._steps * DRAWS, size=len(causes)), random.random(len(causes))
        return _Chances(
            cause=causes,
            cell=cell,
            ticket=ticket * ceiling[causes],
            seconds=np.concatenate(seconds),
            present=present,
            levels=random.permutation(_LEVELS),
            errors=random.standard_normal((len(CAUSES) + 1, DRAWS)),
        )

    def _capacity(self, number: int, change: Change | None = None) -> tuple[Grid, float]:
        """The pieces that it could work in each step, and the share of them that is good."""
        fit, station, chances = self._fit, self._stations[number], self._chances[number]
        effects = [*station.in_force, *([change.effect] if change else [])]
        wear = station.wear
        if change and wear is not None and change.effect.wear is not None:
            wear = min(wear, change.effect.wear)
        wear = self._wear(wear)
        rate, losses = station.rate * along(fit.rate_curve, wear), np.ones((len(CAUSES), DRAWS))
        for effect in effects:
            rate = rate * _drawn(effect.rate, chances.errors[-1])
            for cause, factor in effect.losses.items():
                losses[CAUSES.index(cause)] *= _drawn(factor, chances.errors[CAUSES.index(cause)])
        comes = chances.ticket < (fit.frequencies[number] * np.exp(fit.slopes * wear))[chances.cause]
        fed_cells = (station.fed_seconds + (change.fed_seconds if change else 0)) / self._seconds * self._steps * DRAWS
        comes &= (chances.cause != CAUSES.index(State.STARVED)) | (chances.cell >= fed_cells)
        seconds = chances.seconds * comes * losses[chances.cause, chances.cell % DRAWS]
        owed = total(chances.cell, seconds, self._steps * DRAWS).reshape(-1, DRAWS).astype(np.float32)
        owed[0] += self._present(number, change) if change else chances.present
        # Stops queue up, so the time run by each step is the furthest that the clock has been ahead of them.
        ahead = np.maximum.accumulate(np.maximum((self._seconds / self._steps - owed).cumsum(axis=0), 0), axis=0)
        running = np.diff(ahead, axis=0, prepend=np.float32(0))
        return running * np.asarray(rate, np.float32), min(float(fit.yields[number] * along(fit.yield_curve, wear)), 1)

    def _present(self, number: int, change: Change) -> Floats:
        """How long the machine stands from now, after the change."""
        effect, chances = change.effect, self._chances[number]
        present = chances.present
        if effect.ends is not None and effect.ends == self._stopped_by(number):
            ended = effect.ends_after[(chances.levels * len(effect.ends_after)).astype(int)]
            # Released material bridges only as much of a starvation as it takes to work through.
            present = np.minimum(present, np.maximum(ended, present - (change.fed_seconds or np.inf)))
        return np.maximum(present, effect.stop_seconds)


def _drawn(factor: Factor, errors: Floats) -> Floats:
    return np.asarray(factor.mean * np.exp(factor.spread * errors - factor.spread**2 / 2))


def _flow(plain: Grid, extra: dict[tuple[int, int], Grid], yields: Grid, buffers: Sequence[Buffer]) -> Floats:
    """In each step a stage works what its capacity, the pieces before it and the room after it allow."""
    shape = (*yields.shape[:2], DRAWS)
    stages, rows = np.array(list(extra), int).reshape(-1, 2).T
    extras = np.stack(list(extra.values()), axis=1) if extra else np.zeros((len(plain), 0, DRAWS), np.float32)
    levels = [np.full(shape[1:], buffer.level, np.float32) for buffer in buffers]
    worked, finished = np.empty(shape, np.float32), np.zeros(shape[1:])
    for step in range(len(plain)):
        worked[:] = plain[step]
        worked[stages, rows] += extras[step]
        for stage, level in enumerate(levels):
            np.minimum(worked[stage + 1], level + worked[stage] * yields[stage], out=worked[stage + 1])
        for stage in reversed(range(len(levels))):
            levels[stage] -= worked[stage + 1]
            np.minimum(worked[stage], (buffers[stage].capacity - levels[stage]) / yields[stage], out=worked[stage])
            levels[stage] += worked[stage] * yields[stage]
        finished += worked[-1]
    return np.asarray(finished * yields[-1])
