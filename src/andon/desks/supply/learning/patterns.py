"""Cutoffs and weekday effects: whole days by which some of a supplier's deliveries are later than its others."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Flags, Floats
from andon.base.working_time import DAY, HOUR
from andon.desks.supply.learning.evidence import Deliveries, weekday_of

_FEWEST, _FEWEST_ON_A_SIDE, _LATEST = 20, 4, 1000
_TIMES_OF_DAY = np.arange(6, 22, 0.5) * HOUR
# Some forty patterns are tried on every supplier, so one must stand out by this many standard errors.
_STANDS_OUT = 3.5
_NO_DAYS = (0.0,) * 7


@dataclass(frozen=True)
class Patterns:
    """In days. Weekdays start with Monday."""

    ordered_on: tuple[float, ...] = _NO_DAYS
    promised_on: tuple[float, ...] = _NO_DAYS
    cutoff_seconds: float = np.inf
    cutoff_days: float = 0.0

    def __bool__(self) -> bool:
        return any((*self.ordered_on, *self.promised_on, self.cutoff_days))

    def of_ordering(self, ordered: Floats) -> Floats:
        return _on(self.ordered_on, ordered) + (ordered % DAY > self.cutoff_seconds) * self.cutoff_days

    def of_promise(self, promised: Floats) -> Floats:
        return _on(self.promised_on, promised)

    def of(self, lines: Deliveries) -> Floats:
        return self.of_ordering(lines.ordered) + self.of_promise(lines.promised)


def find_patterns(lines: Deliveries) -> Patterns:
    """Least squares on one line of each delivery, adding the pattern that stands out most until none does."""
    came = lines.take(~lines.open)
    came = came.take(np.sort(np.unique(came.delivery, return_index=True)[1])[-_LATEST:])
    if len(came) < _FEWEST:
        return Patterns()
    slips, week = np.clip(came.slip, *np.quantile(came.slip, [0.025, 0.975])), np.arange(7)
    marks = np.column_stack(
        [
            weekday_of(came.ordered)[:, None] == week,
            weekday_of(came.promised)[:, None] == week,
            (came.ordered % DAY)[:, None] > _TIMES_OF_DAY,
        ]
    )
    days = np.round(_effects(marks, slips, exclusive=np.arange(marks.shape[1]) >= 14)).clip(0) + 0.0
    ordered_on, promised_on, cutoffs = days[:7].tolist(), days[7:14].tolist(), days[14:]
    cutoff = float(_TIMES_OF_DAY[cutoffs.argmax()]) if cutoffs.any() else np.inf
    return Patterns(tuple(ordered_on), tuple(promised_on), cutoff, float(cutoffs.max()))


def _effects(marks: Flags, slips: Floats, exclusive: Flags) -> Floats:
    """For each column: how much later its rows are. At most one of the `exclusive` columns has an effect."""
    count, sizes = len(slips), marks.sum(axis=0)
    free = np.minimum(sizes, count - sizes) >= _FEWEST_ON_A_SIDE
    chosen: list[int] = []
    while True:
        terms, targets = np.column_stack([np.ones(count), marks[:, chosen]]), np.column_stack([slips, marks])
        fitted = np.linalg.solve(terms.T @ terms, terms.T @ targets)
        left = targets - terms @ fitted
        squares = (left**2).sum(axis=0)
        free &= squares[1:] > 1e-6
        standing = free * (left[:, 0] @ left[:, 1:]) / np.sqrt((squares[0] + 1e-6) * (squares[1:] + 1e-6) / count)
        best = int(standing.round(6).argmax())
        if standing[best] < _STANDS_OUT:
            effects = np.zeros(marks.shape[1])
            effects[chosen] = fitted[1:, 0]
            return effects
        chosen.append(best)
        free &= ~(exclusive & exclusive[best])


def _on(days: tuple[float, ...], wall: Floats) -> Floats:
    return np.append(days, 0)[np.nan_to_num(weekday_of(wall), nan=7).astype(np.int64)]
