"""How good a plan is."""

import numpy as np

from andon.base.columns import Flags, Floats, Ints, least
from andon.base.working_time import DAY
from andon.desks.supply.planning.plan import Score
from andon.desks.supply.plant.model import NONE, Plant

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
