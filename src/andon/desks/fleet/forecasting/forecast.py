"""The distribution of one shift's output, and what is read from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.forecasting.courses import STEPS
from andon.desks.fleet.logs.shifts import Shifts

LEVELS = np.arange(1, 100) / 100
_MIDDLE_80 = np.array([0.1, 0.5, 0.9])
_SUREST = 0.005  # 99 percentiles cannot tell a smaller chance from none


class Band(NamedTuple):
    """The shift's good output by `time`: the median between the ends of the 80% interval."""

    time: float
    low: float
    middle: float
    high: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Forecast:
    at: float
    shifts: Shifts
    made: float
    pace: float  # pieces a second while running
    shares: Floats  # a row for each way of going on: by each step, the share of running at pace to the end
    weights: Floats  # of those rows, adding up to 1
    earlier_shifts: int  # its own, with output
    assumed_share: float  # of the weight that rests on an assumed spread, for want of like shifts
    whole: bool  # pieces have only ever been counted in whole numbers

    @property
    def shift_start(self) -> float:
        return float(self.shifts.start[self.shifts.latest(self.at)])

    @property
    def shift_end(self) -> float:
        return float(self.shifts.end[self.shifts.latest(self.at)])

    @cached_property
    def seconds_left(self) -> float:
        """Of scheduled time."""
        return max(float(self.shifts.clock(self.shift_end) - self.shifts.clock(self.at)), 0)

    @cached_property
    def quantiles(self) -> Floats:
        """The 1st to 99th percentile of the final output."""
        return self._percentiles(-1, LEVELS)

    @property
    def final(self) -> Band:
        return Band(self.shift_end, *self.quantiles[[9, 49, 89]].tolist())

    @cached_property
    def fan(self) -> list[Band]:
        """From `at` to the shift's end."""
        times = self.shifts.instant(self.shifts.clock(self.at) + self.seconds_left * np.arange(1, STEPS) / STEPS)
        bands = [Band(time, *self._percentiles(step, _MIDDLE_80).tolist()) for step, time in enumerate(times.tolist())]
        return [Band(self.at, self.made, self.made, self.made), *(bands if self.seconds_left else []), self.final]

    def chance_of(self, target: float) -> float:
        """That the final output reaches the target."""
        return self.chance_among(self.quantiles, target)

    def chance_among(self, finals: Floats, target: float) -> float:
        """The same for other equally likely finals. It is 0 or 1 only when the matter is settled."""
        if self.made >= target or not self.seconds_left:
            return float(self.made >= target)
        return float(np.clip(np.mean(finals >= target), _SUREST, 1 - _SUREST))

    def deadline_minutes(self, target: float) -> float | None:
        """Until, on the median course, even running without a stop would miss. None if that course reaches it."""
        if self.final.middle >= target:
            return None
        times, middle = np.array([(band.time, band.middle) for band in self.fan]).T
        left = self.shifts.clock(self.shift_end) - self.shifts.clock(times)
        beyond_reach = np.maximum.accumulate(target - middle - self.pace * left)
        return max(float(np.interp(0, beyond_reach, times)) - self.at, 0) / 60

    def _percentiles(self, step: int, levels: Floats) -> Floats:
        order = self.shares[:, step].argsort(kind="stable")
        shares = self.shares[order[np.cumsum(self.weights[order]).searchsorted(levels - 1e-9)], step]
        added = shares * self.pace * self.seconds_left
        return np.asarray(self.made + (added.round() if self.whole else added))
