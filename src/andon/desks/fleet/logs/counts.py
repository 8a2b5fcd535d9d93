"""Counts and counters to the pieces made in each period."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Floats
from andon.desks.fleet.logs.counters import made_by_counter
from andon.desks.fleet.logs.doubts import Doubt, DoubtKind
from andon.desks.fleet.logs.events import Series


@dataclass(frozen=True, eq=False, repr=False)
class Counts(Columns):
    """Pieces made in the period that ends at each time. Times rise."""

    time: Floats
    good: Floats
    scrap: Floats

    def between(self, start: float, end: float) -> "Counts":
        """Those after `start`, up to and including `end`."""
        rows = slice(*self.time.searchsorted([start, end], "right"))
        return Counts(self.time[rows], self.good[rows], self.scrap[rows])


def clean_counts(
    good: Series, scrap: Series, counter: Series, scrap_counter: Series, ideal_cycle_seconds: float | None
) -> tuple[Counts, list[Doubt]]:
    time = np.unique(np.concatenate([good.time, scrap.time, counter.time, scrap_counter.time]))
    doubts = [Doubt(DoubtKind.CONFLICT, at, at) for at in good.time[1:][good.time[1:] == good.time[:-1]].tolist()]

    def made(counted: Series, readings: Series) -> Floats:
        """A count that is given beats the counter's at the same time."""
        rows = time.searchsorted(counted.time)
        pieces = np.bincount(rows, counted.value, len(time)).astype(float)
        if len(readings):
            steps, found = made_by_counter(readings.time, readings.value, ideal_cycle_seconds)
            doubts.extend(found)
            by_counter = np.bincount(time.searchsorted(readings.time), steps, len(time))
            by_counter[rows] = 0
            pieces += by_counter
        return pieces

    return Counts(time, made(good, counter), made(scrap, scrap_counter)), doubts
