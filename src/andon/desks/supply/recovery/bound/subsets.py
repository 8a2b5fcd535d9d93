"""The least that lateness can cost a few order lines, over every order in which they could ship.

Whatever the plan, the line that ships k-th leaves no sooner than the first k could all be ready. So the least cost
of a set is that of the set without its last line, plus that line's cost at the time when the set is ready.
"""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Flags, Floats, Ints
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.readiness import Readiness

_SETS_AT_ONCE = 4_096
_NEVER = 1e12  # stands for infinity, which no cost of 0 could be multiplied by


@dataclass(frozen=True)
class Shipping:
    cost: float
    ships: Floats | None  # for each line; None where every order reaches the ceiling


class Subsets:
    def __init__(self, readiness: Readiness, due: Floats, cost_per_second: Floats, penalty: Floats) -> None:
        self._readiness, count = readiness, len(due)
        self._due, self._cost_per_second, self._penalty = due[:, None], cost_per_second[:, None], penalty[:, None]
        self._bits = (1 << np.arange(count))[:, None]
        self._alone = np.clip(readiness.soonest(np.eye(count, dtype=bool)), 0, _NEVER)[:, None]
        self._least = np.full(1 << count, np.inf)
        self._least[0] = 0

    def cheapest(self, ceiling: float, allowance: Allowance) -> Shipping:
        sets = np.zeros(1, dtype=np.int64)
        for _ in self._bits:
            reached = np.zeros(len(self._least), dtype=bool)
            for bit in self._bits:
                reached[sets | bit] = True
            reached[sets] = False
            sets = np.flatnonzero(reached)
            for first in range(0, len(sets), _SETS_AT_ONCE):
                allowance.check()
                self._settle(sets[first : first + _SETS_AT_ONCE], ceiling)
            sets = sets[np.isfinite(self._least[sets])]
        return Shipping(float(self._least[-1]), self._ships()) if len(sets) else Shipping(ceiling, None)

    def _settle(self, sets: Ints, ceiling: float) -> None:
        members, _, costs = self._last_costs(sets)
        # Flipping the bit of a line outside the set gives a larger set, whose cost is still infinite.
        least = (self._least.take(sets ^ self._bits) + costs).min(axis=0)
        outside = np.einsum("ls,ls->s", costs, ~members)
        self._least[sets] = np.where(least + outside < ceiling, least, np.inf)

    def _last_costs(self, sets: Ints) -> tuple[Flags, Floats, Floats]:
        """Which lines are in each set, and when and at what cost each line would ship once the set is ready."""
        members = (sets & self._bits) != 0
        ships = np.maximum(np.minimum(self._readiness.soonest(members), _NEVER), self._alone)
        costs = ships - self._due
        late = costs > TOLERANCE_SECONDS + 0.01
        costs *= self._cost_per_second
        costs += self._penalty
        costs *= late
        return members, ships, costs

    def _ships(self) -> Floats:
        times, left = np.zeros(len(self._bits)), np.array([len(self._least) - 1])
        while left[0]:
            members, ships, costs = self._last_costs(left)
            totals = np.where(members, self._least[left ^ self._bits] + costs, np.inf)
            last = np.lexsort((-self._due[:, 0], totals[:, 0]))[0]
            times[last], left = ships[last, 0], left ^ self._bits[last]
        return times
