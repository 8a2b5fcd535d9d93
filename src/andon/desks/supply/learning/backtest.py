"""The P90 of each delivery, predicted from earlier periods alone, beside the promise."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from andon.base.columns import Columns, Floats, Ints
from andon.base.working_time import DAY
from andon.desks.supply.learning.estimates import estimate
from andon.desks.supply.learning.evidence import History, day_of


@dataclass(frozen=True, eq=False, repr=False)
class Calls(Columns):
    """One row for each line that has come."""

    period: Ints
    slip: Floats
    p90: Floats


def last_periods(history: History, months: int, most: int) -> list[date]:
    """The first days of the last periods that have a promise, and an earlier period to learn from.

    One that has not begun holds only early deliveries and mistyped years.
    """
    promised = [lines.promised[~lines.open] for lines in history.by_supplier.values()]
    periods = np.unique(_period(np.concatenate([[], *promised]), months))
    periods = periods[periods <= _period(np.array([history.now]), months)][1:][-most:]
    starts: list[date] = (periods * months).astype("datetime64[M]").astype("datetime64[D]").tolist()
    return starts


def backtest(history: History, starts: list[date], months: int) -> Calls:
    """A line belongs to the period of its promise. One that was overdue when a period began counts as just that."""
    walls = np.array(starts, dtype="datetime64[D]").astype(float) * DAY
    parts = [Calls(np.zeros(0, dtype=np.int64), np.zeros(0), np.zeros(0))]
    for lines in history.by_supplier.values():
        periods = _period(lines.promised, months)
        for number, (start, period) in enumerate(zip(walls, _period(walls + 1, months), strict=True)):
            if len(due := lines.take((periods == period) & ~lines.open)):
                found = estimate(lines.known_at(start))
                parts.append(Calls(np.full(len(due), number), due.slip, found.p90 + found.patterns.of(due)))
    return Calls.join(*parts)


def _period(wall: Floats, months: int) -> Ints:
    numbers: Ints = day_of(wall).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) // months
    return numbers
