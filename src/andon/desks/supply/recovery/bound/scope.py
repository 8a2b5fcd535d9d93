"""Which order lines and machines a model takes in. Leaving any out only lowers the bound."""

from collections import Counter
from collections.abc import Iterator
from math import inf

import numpy as np

from andon.base.columns import Flags, Ints
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.network import NOISE_SECONDS
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.shortfalls import least_extra_spend
from andon.desks.supply.recovery.bound.standing import Standing

# What a model can take in, and still be built and solved in a second.
_LINES_A_SECOND = 2_500
_POINTS_A_SECOND = 5_000
# Machines are modelled only for this many late orders, with this many lines around them.
_MOST_LATE = 30
_MOST_ON_MACHINES = 1_000


class Scope:
    def __init__(self, reach: Reach, standing: Standing) -> None:
        self._reach, self._standing, self._scoring = reach, standing, standing.scoring
        self._plant, self._orders = reach.network.plant, reach.network.plant.orders
        self._soonest = self._orders.due.copy()  # of the lines not judged alone, only that they are not late
        self._contested = np.zeros(0, dtype=np.int64)
        self._on_machines = np.zeros(0, dtype=np.int64)
        self._trees: dict[int, list[int]] = {}

    def judge_alone(self) -> None:
        """Bounds the plan by the late lines that would be late with the plant and every offer to themselves."""
        orders, scoring, late = self._orders, self._scoring, self._standing.best.late
        try:
            for line in late[np.lexsort((orders.priority[late], ~scoring.decisive[late]))].tolist():
                most = self._reach[int(orders.item[line])].most
                self._soonest[line] = most.time_of(orders.quantity[line : line + 1])[0] - NOISE_SECONDS
        finally:
            self._raise_bound(0)

    def judge_by_item(self) -> None:
        """A plan in which only the hopeless firm orders are late must pay to keep all the others on time."""
        on_time = self._scoring.decisive & ~np.isin(self._orders.number, self._hopeless())
        self._raise_bound(least_extra_spend(self._reach.network.shop, np.flatnonzero(on_time)))

    def _raise_bound(self, extra_spend: float) -> None:
        orders, scoring = self._orders, self._scoring
        score = scoring.score(self._soonest, 0, 0)
        # A line costs nothing if its order is among those that never ship.
        late_cost = scoring.late_cost(np.where(np.isin(orders.number, self._never()), orders.due, self._soonest))
        self._standing.raise_to((*score.firm_late, score.unshipped), late_cost + extra_spend)

    def sharing_materials(self, seconds: float) -> Ints:
        """The late lines, and by due date those that fall due before all they need can be had at no extra spend."""
        orders, late = self._orders, self._standing.best.late
        lines, points = set[int](), set[int]()
        for place, line in enumerate(np.append(late, np.argsort(orders.due, kind="stable")).tolist()):
            if len(lines) >= _LINES_A_SECOND * seconds or len(points) >= _POINTS_A_SECOND * seconds:
                break
            item = int(orders.item[line])
            points.update(self._reach.network.beneath([item], known=points))
            if place < len(late) or orders.due[line] < self._reach[item].free_from:
                lines.add(line)
        self._contested = np.array(sorted(lines), dtype=np.int64)
        return self._contested

    def sharing_machines(self) -> Iterator[tuple[Ints, set[int]]]:
        """Ever wider sets of lines, each with the points whose machine time is to count."""
        orders, troubled = self._orders, self._troubled()
        late = np.unique(orders.number[np.intersect1d(troubled, self._standing.best.late)])
        if len(late) > _MOST_LATE or len(troubled) > _MOST_ON_MACHINES or not (centres := self._centres(troubled)):
            return
        by_due = np.argsort(orders.due, kind="stable")[:_MOST_ON_MACHINES]
        sharing = [line for line in by_due.tolist() if self._centres(np.array([line])) & centres]
        self._on_machines = everyone = np.union1d(troubled, np.array(sharing, dtype=np.int64))
        ships = self._standing.best.ships[troubled]
        last = np.maximum(orders.due[troubled], np.where(ships < inf, ships, 0)).max()
        meanwhile = everyone[orders.due[everyone] <= last]
        widths = [troubled, meanwhile, everyone] if len(everyone) > _MOST_LATE else [everyone]
        for lines in {len(lines): lines for lines in widths}.values():
            yield np.union1d(lines, self._contested), self._timed(lines)

    def competing(self) -> tuple[Ints, dict[int, int]]:
        """The lines on machines, costliest first, and by priority how many of their firm orders may be late."""
        orders, scoring, standing = self._orders, self._scoring, self._standing
        lines, never = self._on_machines, self._never()
        if standing.counts[-1] > len(never):
            return lines[:0], {}
        lines = lines[self._matters()[lines] & ~np.isin(orders.number[lines], never)]
        lines = lines[np.array([bool(self._timed(line)) for line in lines[:, None]], dtype=bool)]
        late_cost = (scoring.late_seconds(standing.best.ships) * scoring.cost_per_second)[lines]
        on_time = ~scoring.is_late(standing.best.ships)[lines]
        lost = Counter(scoring.order_class[self._hopeless()].tolist())
        savable = {priority: max(count - lost[priority], 0) for priority, count in enumerate(standing.counts[:-1])}
        return lines[np.lexsort((orders.due[lines], -late_cost, on_time))], savable

    def _matters(self) -> Flags:
        """The lines whose ship time can change a plan's score."""
        savable = self._scoring.decisive & ~np.isin(self._orders.number, self._hopeless())
        return savable | (self._scoring.cost_per_second > 0)

    def _hopeless(self) -> Ints:
        return self._scoring.orders_among(self._scoring.is_late(self._soonest) & self._scoring.decisive)

    def _never(self) -> Ints:
        return self._scoring.orders_among(self._soonest == inf)

    def _troubled(self) -> Ints:
        """The late lines, and those that may be why the best plan spends extra."""
        plant, best = self._plant, self._standing.best
        paid = set(plant.offers.item[best.purchases.offer[best.purchases.extra_spend > 0]].tolist())
        paid.update(plant.purchase_orders.item[list(best.choices.pull_ins)].tolist())
        needy = [line for line in self._contested.tolist() if not paid.isdisjoint(self._tree(line))]
        lines = np.union1d(best.late, np.array(needy, dtype=np.int64))
        return lines[self._matters()[lines]]

    def _tree(self, line: int) -> list[int]:
        if (item := int(self._orders.item[line])) not in self._trees:
            self._trees[item] = self._reach.beneath([item])
        return self._trees[item]

    def _timed(self, lines: Ints) -> set[int]:
        points = {point for line in lines.tolist() for point in self._tree(line)}
        processes = ((point, self._reach.network[point].process) for point in points)
        return {point for point, does in processes if does and does.centre != NONE and does.takes_time}

    def _centres(self, lines: Ints) -> set[int]:
        return {process.centre for point in self._timed(lines) if (process := self._reach.network[point].process)}
