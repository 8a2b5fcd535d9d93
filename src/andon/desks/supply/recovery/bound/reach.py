"""The most that each point could have received by each time, were nothing shared and no machine ever busy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from math import inf

import numpy as np

from andon.base.columns import Floats, Ints
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.network import NOISE_SECONDS, NOISE_UNITS, Extra, Network, Process

_MOST_STEPS = 2_000


@dataclass(frozen=True, slots=True)
class Curve:
    """A running total that rises in steps. It starts with nothing, at minus infinity."""

    times: Floats
    totals: Floats

    @classmethod
    def of(cls, changes: Iterable[tuple[float, float]]) -> "Curve":
        times, amounts = zip((-inf, 0.0), *sorted(changes), strict=True)
        totals = dict(zip(times, accumulate(amounts), strict=True))
        return cls(np.array(list(totals)), np.array(list(totals.values())))

    def step_at(self, times: Floats) -> Ints:
        return self.times.searchsorted(times + NOISE_SECONDS, "right") - 1

    def at(self, times: Floats) -> Floats:
        return self.totals[self.step_at(times)]

    def time_of(self, totals: Floats) -> Floats:
        """When each total is first reached: minus infinity for nothing, and infinity for more than ever comes."""
        times: Floats = np.append(self.times, inf)[self.totals.searchsorted(totals * (1 - 1e-12) - 10 * NOISE_UNITS)]
        return times


@dataclass(frozen=True, slots=True)
class Supply:
    received: Curve  # with no extra spend and no new job
    startable: Curve  # the units of its process that its inputs allow
    made: Curve
    most: Curve  # from all sources together
    free_from: float  # from this time on, any quantity can be had with no extra spend
    # Whether `most` has a step at each time when more might come, in any plan that needs no machine.
    every_step: bool


_NOTHING = Curve.of(())


class Reach:
    def __init__(self, network: Network, allowance: Allowance, caps: Mapping[Extra, float] | None = None) -> None:
        """`caps` holds some extras to less than they could deliver."""
        self.network, self._allowance, self._caps = network, allowance, caps or {}
        self._supplies: dict[int, Supply] = {}

    def __getitem__(self, point: int) -> Supply:
        if point not in self._supplies:
            for lower in reversed(self.network.beneath([point], known=self._supplies)):
                self._allowance.check()
                self._supplies[lower] = self._supply(lower)
        return self._supplies[point]

    def capped(self, caps: Mapping[Extra, float]) -> "Reach":
        return Reach(self.network, self._allowance, caps) if caps else self

    def beneath(self, points: Iterable[int]) -> list[int]:
        self._allowance.check()
        return self.network.beneath(points)

    def _supply(self, number: int) -> Supply:
        point = self.network[number]
        free_from = min((time for time, amount in point.receipts if amount == inf), default=inf)
        changes = list(point.receipts)
        for extra in point.extras:
            if amount := min(extra.most, self._caps.get(extra, inf)):
                changes += [(extra.arrives, amount), *([(extra.until, -amount)] if extra.until < inf else [])]
        received = Curve.of(point.receipts)
        most = Curve.of(changes) if point.extras else received
        if not (process := point.process):
            return Supply(received, _NOTHING, _NOTHING, _rising(most, free_from), free_from, True)

        inputs = [self._supplies[source] for source, _ in process.inputs]
        inputs_free = max((supply.free_from for supply in inputs), default=self.network.plant.now)
        if inputs_free < inf:
            free_from = float(process.hours.after(np.array([inputs_free]), process.least_seconds)[0])
        startable = self._startable(process, inputs, inputs_free)
        ends = process.hours.after(startable.times[1:], process.least_seconds)
        made = Curve(np.append(-inf, ends), startable.totals)
        times = np.union1d(most.times, ends)
        most = _rising(Curve(times, most.at(times) + made.at(times)), free_from)
        every_step = len(most.times) <= _MOST_STEPS and all(supply.every_step for supply in inputs)
        return Supply(received, startable, made, _coarser(most), free_from, every_step)

    def _startable(self, process: Process, inputs: list[Supply], free_from: float) -> Curve:
        now = self.network.plant.now
        times = np.unique(np.concatenate([[now], *(supply.most.times[1:] for supply in inputs)]))
        times = times[times <= max(free_from, now)]
        units = np.full(len(times), inf)
        for supply, (_, per_unit) in zip(inputs, process.inputs, strict=True):
            np.minimum(units, supply.most.at(times) / per_unit, out=units)
        units = process.round_down(units)
        return Curve(np.append(-inf, times[units > 0]), np.append(0, units[units > 0]))


def _rising(curve: Curve, until: float) -> Curve:
    """Without the steps that come too late to matter, and the dips that rounding leaves after a pull-in."""
    kept = curve.times.searchsorted(until, "right")
    return Curve(curve.times[:kept], np.maximum.accumulate(curve.totals[:kept]))


def _coarser(curve: Curve) -> Curve:
    """Joins steps, each group at its earliest time."""
    if len(curve.times) <= _MOST_STEPS:
        return curve
    firsts = np.append(0, np.arange(1, len(curve.times), 1 + 2 * len(curve.times) // _MOST_STEPS))
    return Curve(curve.times[firsts], np.maximum.reduceat(curve.totals, firsts))
