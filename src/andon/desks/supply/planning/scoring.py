"""How good a plan is."""

import numpy as np

from andon.base.columns import Flags, Floats, Ints, least, starts_run
from andon.base.working_time import DAY
from andon.desks.supply.planning.plan import Score
from andon.desks.supply.plant.model import NONE, Orders, Plant

TOLERANCE_SECONDS = 1.0


class Scoring:
    def __init__(self, plant: Plant) -> None:
        self._orders = orders = plant.orders
        self.order_count = int(orders.number.max(initial=-1)) + 1
        self.firm: Flags = np.isnan(orders.late_cost_per_day)
        self.past_due: Flags = orders.due < plant.now
        self.cost_per_second: Floats = np.nan_to_num(orders.late_cost_per_day) / DAY
        # Lines whose lateness makes a plan infeasible.
        self.decisive: Flags = self.firm & ~self.past_due
        priority = least(orders.number[self.decisive], orders.priority[self.decisive].astype(float), self.order_count)
        self.priorities: list[int] = sorted({int(value) for value in set(priority.tolist()) if value < np.inf})
        # For each order: its place in `Score.firm_late`, or NONE. An order has the priority of its most urgent line.
        self.order_class: Ints = np.where(priority < np.inf, np.searchsorted(self.priorities, priority), NONE)
        self._repeats = _repeats(orders)

    def held_by(self, ships: Floats | Flags) -> Ints:
        """Rows with the same order, line and item ship in the order of their dates: the row that each waits for."""
        held = np.arange(len(self._orders))
        for earlier, row in self._repeats:
            if ships[held[earlier]] >= ships[row]:
                held[row] = held[earlier]
        return held

    def in_order(self, ships: Floats) -> Floats:
        return ships.take(self.held_by(ships)) if self._repeats else ships

    def is_late(self, ships: Floats) -> Flags:
        return ships > self._orders.due + TOLERANCE_SECONDS

    def late_seconds(self, ships: Floats) -> Floats:
        """0 for a line that never ships, which `Score.unshipped` counts."""
        return np.where(self.is_late(ships) & np.isfinite(ships), ships - self._orders.due, 0.0)

    def late_cost(self, ships: Floats) -> float:
        return float((self.late_seconds(ships) * self.cost_per_second).sum())

    def orders_among(self, lines: Flags) -> Ints:
        return np.flatnonzero(np.bincount(self._orders.number[lines], minlength=self.order_count))

    def score(self, ships: Floats, extra_spend: float, purchase_value: float) -> Score:
        late_classes = self.order_class[self.orders_among(self.is_late(ships) & self.decisive)]
        return Score(
            firm_late=tuple(np.bincount(late_classes, minlength=len(self.priorities)).tolist()),
            unshipped=len(self.orders_among(np.isinf(ships))),
            cost=round(extra_spend + self.late_cost(ships), 6),
            late_days=round(float(self.late_seconds(ships).sum()) / DAY, 6),
            purchase_value=round(purchase_value, 6),
        )


def _repeats(orders: Orders) -> list[tuple[int, int]]:
    """Each row that repeats an order, line and item, after the row that is due before it."""
    if orders.number.max(initial=-1) + 1 == len(orders):
        return []
    rows = np.lexsort((orders.due, orders.item, orders.number))
    opens = starts_run(orders.number[rows], orders.item[rows])
    rows = rows[~(opens & np.append(opens[1:], True))]
    latest: dict[tuple[int, int, str], int] = {}
    pairs = []
    keys = zip(orders.number[rows].tolist(), orders.item[rows].tolist(), orders.line[rows].tolist(), strict=True)
    for row, key in zip(rows.tolist(), keys, strict=True):
        if key in latest:
            pairs.append((latest[key], row))
        latest[key] = row
    return pairs
