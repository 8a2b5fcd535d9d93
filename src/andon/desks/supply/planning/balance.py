"""First in, first out: which lot of an item serves which need."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from andon.base.columns import Columns, Floats, Ints, group_edges, spread, starts_run
from andon.base.errors import AndonError
from andon.desks.supply.plant.model import NONE

# Quantities are counted in millionths, so that sums are exact.
UNIT = 1_000_000
MAX_UNITS = 1e12
_TIME_BITS = 36
_NEVER = 2 ** (_TIME_BITS - 1) - 1


class Origin(IntEnum):
    STOCK = 0
    PURCHASE_ORDER = 1
    WORK_ORDER = 2
    RUSH = 3
    PURCHASE = 4
    JOB = 5
    NOTHING = 6


@dataclass(frozen=True, eq=False, repr=False)
class Lots(Columns):
    item: Ints
    quantity: Ints
    time: Floats
    origin: Ints
    row: Ints  # in the table that `origin` names; for a purchase, its offer

    @classmethod
    def of(cls, origin: Origin, item: Ints, quantity: Ints, time: Floats | float, row: Ints | int = NONE) -> "Lots":
        count = len(item)
        return cls(item, quantity, np.full(count, time, dtype=float), np.full(count, origin), np.full(count, row))


def millionths(units: Floats) -> Ints:
    """What is there: rounded down, and with "no limit" as the most that a plan can need."""
    return np.array(np.minimum(units, MAX_UNITS) * UNIT + 1e-3, dtype=np.int64)


def by_item_and_time(item: Ints, time: Floats) -> Ints:
    """A sort key."""
    seconds: Ints = np.clip(time, -_NEVER, _NEVER).astype(np.int64)
    key: Ints = (item << _TIME_BITS) + (seconds + _NEVER)
    return key


class Demand:
    """Needs, sorted by item and then by turn, laid end to end on one axis."""

    def __init__(self, item: Ints, quantity: Ints, item_count: int) -> None:
        if quantity.sum(dtype=float) > MAX_UNITS * UNIT:
            raise too_much()
        self.item, self.quantity = item, quantity
        self.high: Ints = np.cumsum(quantity)
        self.edges = group_edges(item, item_count)
        # Item i's needs lie from base[i] to base[i + 1].
        self.base: Ints = np.concatenate([[0], self.high])[self.edges]
        self.total: Ints = np.diff(self.base)

    @property
    def low(self) -> Ints:
        return self.high - self.quantity

    def running_peak(self, amounts: Ints) -> Ints:
        """For each need, the highest of `amounts` so far for its item, and at least 0."""
        base = self.base.take(self.item)
        return np.maximum.accumulate(base + np.maximum(amounts, 0)) - base

    def rises(self, peaks: Ints) -> Ints:
        """What each need adds to a `running_peak`."""
        return np.where(starts_run(self.item), peaks, np.diff(peaks, prepend=0))

    def peak(self, amounts: Ints) -> Ints:
        """For each item, the highest of `amounts`, and at least 0."""
        peaks = np.zeros(len(self.total), dtype=np.int64)
        np.maximum.at(peaks, self.item, amounts)
        return peaks


class Balance:
    """Lots in order of arrival on a demand's axis. What they don't cover comes from nothing, and never."""

    def __init__(self, demand: Demand, lots: Lots) -> None:
        self.demand = demand
        needed = np.flatnonzero(demand.total)
        lots = lots.take(demand.total[lots.item] > 0)
        lots = lots.join(Lots.of(Origin.NOTHING, needed, demand.total[needed], np.inf))
        keys = by_item_and_time(lots.item, lots.time)
        order = np.argsort(keys, kind="stable")
        self.lots, self._keys = lots.take(order), keys[order]
        item = self.lots.item
        total = demand.total[item]
        counted = np.minimum(self.lots.quantity, total)
        running = np.cumsum(counted)
        before_item = (running - counted)[group_edges(item, len(demand.total))[item]]
        self.ends: Ints = demand.base[item] + np.minimum(running - before_item, total)

    @property
    def starts(self) -> Ints:
        return np.concatenate([[0], self.ends])[:-1]

    def last_lot(self) -> Ints:
        """For each need, the lot that completes it."""
        return np.searchsorted(self.ends, self.demand.high)

    def available(self) -> Floats:
        return self.lots.time.take(self.last_lot())

    def lot_by(self, item: Ints, times: Floats) -> Ints:
        """The last lot of each item to arrive by then; where there is none, the row before that item's lots."""
        return np.searchsorted(self._keys, by_item_and_time(item, np.minimum(times, _NEVER - 1)), "right") - 1

    def arrived(self, item: Ints, times: Floats) -> Ints:
        """How far along the axis each item's lots reach by then."""
        reach: Ints = np.append(self.ends, 0).take(self.lot_by(item, times))
        return reach

    def shortfall(self, times: Floats) -> Ints:
        """By how much each need, with those before it, exceeds what has arrived by its time."""
        return self.demand.high - self.arrived(self.demand.item, times)

    def first_need(self) -> Ints:
        """For each lot, the first need that draws on it, or NONE."""
        starts = self.starts
        return np.where(self.ends > starts, np.searchsorted(self.demand.high, starts, "right"), NONE)


def overlaps(ends: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """Pairs each span from `low` to `high` with the lots that it draws on. `ends` are the lots' ends on that axis."""
    first = np.searchsorted(ends, low, "right")
    span, lot = spread(first, np.maximum(np.searchsorted(ends, high) - first + 1, 0))
    drawn = np.diff(ends, prepend=0)[lot] > 0
    return span[drawn], lot[drawn]


def too_much() -> AndonError:
    return AndonError(
        f"The plan needs more than {MAX_UNITS:,.0f} units in all. "
        "Check the quantities in orders and bom, or use a larger unit of measure.",
        code="too_large",
    )
