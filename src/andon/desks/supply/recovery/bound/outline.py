"""A model's solution as the outline of a plan, and the choices that ask the planner for that plan."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil

import numpy as np

from andon.base.columns import Flags, Floats
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.queueing import work_ends
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.readiness import Readiness
from andon.desks.supply.recovery.bound.relaxation import Relaxation

_MOST_LINES_CUT = 60
_MOST_CELLS = 2_000_000


class Outline:
    def __init__(self, reach: Reach, model: Relaxation, values: Floats) -> None:
        self._reach, self._network, self._needed = reach, reach.network, model.materials.most_needed
        self._loads, self._values = model.materials.loads, values
        self.bought = model.bought(values)
        # Each line ships after one time and by another.
        self.lines, self.after, self.by = model.slots(values)
        self._due = self._network.plant.orders.due[self.lines]
        self.late: Flags = self.by > self._due + TOLERANCE_SECONDS

    @cached_property
    def ready(self) -> Floats:
        """When the lines could ship at the soonest, with these purchases and in this order."""
        points = self._reach.beneath(self._network.plant.orders.item[self.lines].tolist())
        if len(self.lines) * (len(self.lines) + len(points)) > _MOST_CELLS:
            return self.by
        caps = {extra: self.bought.get(extra, 0.0) for point in points for extra in self._network[point].extras}
        order = np.lexsort((self._due, self.after, self.by))
        ready = np.empty(len(order))
        readiness = Readiness(self._reach.capped(caps), self.lines[order])
        ready[order] = readiness.soonest(np.tri(len(order), dtype=bool).T)
        return np.maximum(ready, self.after + 1)

    def buying(self, best: Choices) -> Choices:
        """Buys as the solution does for the items that the model holds, and as `best` does for the rest."""
        plant, needed = self._network.plant, self._needed
        rush = {offer: units for offer, units in best.rush.items() if plant.offers.item[offer] not in needed}
        pull_ins = {line for line in best.pull_ins if plant.purchase_orders.item[line] not in needed}
        rush |= {offer: np.inf for point in needed for offer in self._network[point].free_offers}
        for extra, units in self.bought.items():
            if extra.offer == NONE:
                pull_ins.add(extra.pull_in)
            else:
                rush[extra.offer] = units if extra.premium else np.inf
        return replace(best, rush=rush, pull_ins=frozenset(pull_ins), wait_until={})

    def turns(self, *, timed: bool) -> Iterator[dict[int, float]]:
        """Orders of service that may realise the solution. It doesn't say when a late firm line ships."""
        if self.late.any():
            yield self._turn(np.where(self.late, self.ready, self._due))
        yield self._turn(np.where(self.late, self.by, self._due))
        if timed:
            yield self._turn(self.ready)
            for ends in work_ends(self._network, self._loads, self._values, self.lines, self.by):
                yield self._turn(np.where(np.isnan(ends), self.by, ends))

    def _turn(self, times: Floats) -> dict[int, float]:
        last = self._network.shop.last_turn
        return dict(zip(self.lines.tolist(), np.where(times < np.inf, times, last).tolist(), strict=True))


def in_small_lots(choices: Choices, quantity: Floats, most: int) -> Choices:
    """The models let work be cut freely, and small lots come nearest to that."""
    first = sorted(choices.turn, key=choices.turn.__getitem__)[:_MOST_LINES_CUT]
    return replace(choices, lots={line: min(ceil(quantity[line]), most) for line in first})
