"""A model that every valid plan fits, at a score no worse than its own. So the model's best score is a bound."""

from collections import defaultdict
from collections.abc import Container, Mapping, Set
from dataclasses import dataclass
from math import inf

import numpy as np

from andon.base.columns import Floats, Ints
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.machines import share_machines
from andon.desks.supply.recovery.bound.materials import JUST_BEFORE_SECONDS, Flow, Materials, thinned
from andon.desks.supply.recovery.bound.network import HALF_CENT, NOISE_SECONDS, Extra
from andon.desks.supply.recovery.bound.program import Program, Sum
from andon.desks.supply.recovery.bound.reach import Reach

_ARRIVALS_FOR_A_LINE = 9


@dataclass(frozen=True)
class Cut:
    """The late cost of these lines is at least `cost`, unless some extra is bought beyond its cap."""

    lines: tuple[int, ...]
    caps: Mapping[Extra, float]
    cost: float


class Relaxation:
    def __init__(self, reach: Reach, timed: Container[int], allowance: Allowance, *, counting: bool) -> None:
        self._reach, self._scoring, self._orders = reach, reach.network.shop.scoring, reach.network.plant.orders
        self._allowance = allowance
        self.program = Program(allowance, counting=counting)
        self.materials = Materials(self.program, reach, timed)
        self.shipped: dict[int, Flow] = {}  # for each line: whether it has shipped by each of its times
        # For each order: variables that must all be 1 for it to be on time, or to ship. NONE is never 1.
        self._on_time: defaultdict[int, list[int]] = defaultdict(list)
        self._in_the_end: defaultdict[int, list[int]] = defaultdict(list)
        self._late_costs: dict[int, Sum] = {}
        self._hidden_cost = self.program.variable(inf, whole=False)  # the late cost that only cuts reveal
        self._beyond: dict[tuple[Extra, float], int] = {}
        self.can_ship_freely = True  # whatever can ship at all can do so with no extra spend

    def add_line(self, line: int, watched: Set[float]) -> None:
        """`watched` are further times at which to ask whether the line has shipped."""
        self._allowance.check()
        orders, scoring = self._orders, self._scoring
        item, quantity, due = int(orders.item[line]), float(orders.quantity[line]), float(orders.due[line])
        supply, order, rate = self._reach[item], int(orders.number[line]), float(scoring.cost_per_second[line])
        soonest = float(supply.most.time_of(np.array([quantity]))[0])
        times = [due + TOLERANCE_SECONDS] if rate or scoring.decisive[line] else []
        if rate:
            arrivals = self.arrivals(line, max(times[0], soonest - 2 * JUST_BEFORE_SECONDS), inf)
            times += sorted(time for time in {*watched, *arrivals} if time > times[0])
        possible = np.array([time for time in [*times, inf] if soonest < time + NOISE_SECONDS])
        ones = np.ones(len(possible))
        flow = Flow(possible, self.program.running_totals(ones, whole=True), ones)
        *by_time, in_the_end = flow.by(np.array([*times, inf])).tolist()
        self._in_the_end[order].append(in_the_end)
        if scoring.decisive[line]:
            self._on_time[order].append(by_time[0])
        if soonest == inf:
            return
        self.shipped[line] = flow
        if supply.free_from < inf:
            # Holding back a line that costs nothing extra to make is no way to be rid of its late cost.
            self.program.at_most(-1, (in_the_end, -1))
        else:
            self.can_ship_freely = False
        self.materials.need(item, flow, quantity)
        if rate:
            self._late_costs[line] = cost = Sum(0, [in_the_end], [rate * (times[-1] - due)])
            for column, seconds in zip(by_time, np.diff([due, *times]).tolist(), strict=True):
                if column != NONE:
                    cost.add(column, -rate * seconds)

    def arrivals(self, line: int, after: float, until: float) -> list[float]:
        """Moments in a span just before more of a line's item may come."""
        times = self._reach[int(self._orders.item[line])].most.times - JUST_BEFORE_SECONDS
        moments: list[float] = thinned(times[(times > after) & (times < until)], _ARRIVALS_FOR_A_LINE).tolist()
        return moments

    def close(self) -> list[Sum]:
        """Adds the plant's rules. Returns the firm orders late at each priority, then the orders that never ship."""
        self.materials.balance(self._allowance)
        share_machines(self.program, self.materials.loads.values(), self._allowance)
        if (limit := self._reach.network.plant.expedite_limit) < inf:
            self.program.limit(self.materials.spend, limit + HALF_CENT)
        counts = [Sum() for _ in range(len(self._scoring.priorities) + 1)]
        for order, columns in self._on_time.items():
            self._count_failure(counts[self._scoring.order_class[order]], columns)
        for columns in self._in_the_end.values():
            self._count_failure(counts[-1], columns)
        return counts

    @property
    def never_shipped(self) -> int:
        return sum(NONE in columns for columns in self._in_the_end.values())

    @property
    def cost(self) -> Sum:
        return Sum.of([self.materials.spend, Sum(0, [self._hidden_cost], [1]), *self._late_costs.values()])

    def add_cut(self, cut: Cut) -> None:
        escapes = [self._buys_beyond(extra, cap) for extra, cap in cut.caps.items()]
        met = Sum(0, [self._hidden_cost, *escapes], [1, *[cut.cost] * len(escapes)])
        met = Sum.of([met, *(self._late_costs[line] for line in cut.lines if line in self._late_costs)])
        self.program.limit(Sum(0, met.columns, [-weight for weight in met.weights]), -cut.cost)

    def bought(self, values: Floats) -> dict[Extra, float]:
        """The units of each extra that a solution buys."""
        found = {}
        for extra, purchase in self.materials.purchases.items():
            count = round(float(values[purchase.column]), 0 if extra.step else 7)
            if count > 0 and (purchase.used == NONE or values[purchase.used] > 0.5):
                found[extra] = count * purchase.units
        return found

    def slots(self, values: Floats) -> tuple[Ints, Floats, Floats]:
        """The lines that a solution ships, each after one time and by another."""
        found = []
        for line, flow in self.shipped.items():
            if (waiting := int((values[flow.columns] < 0.5).sum())) < len(flow.times):
                found.append((line, flow.times[waiting - 1] if waiting else -inf, flow.times[waiting]))
        lines, after, by = np.array(found).reshape(-1, 3).T
        return lines.astype(np.int64), after, by

    def _count_failure(self, count: Sum, columns: list[int]) -> None:
        count.constant += 1
        if NONE in columns:
            return
        if len(columns) == 1:
            count.add(columns[0], -1)
        else:
            count.add(success := self.program.variable(), -1)
            self.program.at_most(np.zeros(len(columns)), (success, 1), (columns, -1))

    def _buys_beyond(self, extra: Extra, cap: float) -> int:
        """A yes-or-no variable that can be 1 only at the price of more than `cap` units."""
        if (extra, cap) in self._beyond:
            return self._beyond[extra, cap]
        self._beyond[extra, cap] = beyond = self.program.variable()
        purchase, units = self.materials.purchases.get(extra), max(cap + extra.step, extra.least)
        if purchase is None:
            self.materials.spend.add(beyond, extra.fee + extra.premium * units)
        elif not extra.step:
            self.program.at_most(0, (beyond, 1), (purchase.used, -1))
        else:
            # The model stops at the most that it can use, and a plan need not.
            within = min(units, purchase.most)
            self.program.at_most(0, (beyond, round(within / purchase.units)), (purchase.column, -1))
            self.materials.spend.add(beyond, extra.premium * (units - within))
        return beyond
