"""The times at which a model asks whether a line has shipped. Between two of them it charges for the earlier."""

from collections import defaultdict
from collections.abc import Mapping
from math import inf

import numpy as np

from andon.base.working_time import DAY
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.recovery.bound.outline import Outline
from andon.desks.supply.recovery.bound.relaxation import Relaxation

_BEFORE_SHIPPING_SECONDS = 0.5
_NEWS_SECONDS = 60  # a ship time that is nearer than this to a watched one tells nothing new
_PARTS = 4


class Watchlist:
    def __init__(self, shop: Shop) -> None:
        self._due, self._rates = shop.plant.orders.due, shop.scoring.cost_per_second
        self._times: defaultdict[int, set[float]] = defaultdict(set)

    def __getitem__(self, line: int) -> set[float]:
        return self._times[line]

    def __len__(self) -> int:
        return sum(map(len, self._times.values()))

    def add_ships(self, ships: Mapping[int, float]) -> None:
        for line, time in ships.items():
            if self._rates[line] and self._due[line] + 2 < time < inf:
                self._times[line].add(round(time, 1) - _BEFORE_SHIPPING_SECONDS)

    def add_plan(self, plan: Plan) -> None:
        self.add_ships({line: float(plan.ships[line]) for line in plan.late.tolist()})

    def add_arrivals(self, model: Relaxation, outline: Outline) -> None:
        """Enough where no machine counts, since a line then ships as something arrives."""
        for row in self._costly(outline):
            line = int(outline.lines[row])
            self._times[line].update(model.arrivals(line, outline.after[row], outline.by[row]))

    def split_slots(self, outline: Outline, least_cost: float) -> None:
        """Divides each span in which a solution hides more than `least_cost` of lateness."""
        for row in self._costly(outline):
            line, ready = int(outline.lines[row]), float(outline.ready[row])
            start = max(outline.after[row], self._due[line])
            if start + _NEWS_SECONDS < ready < inf:
                self.add_ships({line: ready})
                start = ready
            end = min(outline.by[row], start + 2 * max(start - self._due[line], DAY))
            if self._rates[line] * (end - start) > least_cost:
                self._times[line].update(np.linspace(start, end, _PARTS + 1)[1:-1].round().tolist())

    def _costly(self, outline: Outline) -> list[int]:
        rows: list[int] = np.flatnonzero(outline.late & (self._rates[outline.lines] > 0)).tolist()
        return rows
