"""Which orders are worth their rush purchases, and which should wait."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from andon.base.columns import Floats, Ints, greatest, total
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.plant.model import NONE

# Each round lets this share of the remaining orders wait before their costs are shared out again.
_ROUND_SHARE = 0.04


@dataclass
class _Order:
    rank: tuple[int, float]  # what it loses by waiting: a firm order's standing, and late cost
    claims: list[tuple[int, int, int]] = field(default_factory=list)


def shared_out(item_costs: Mapping[int, float], item: Ints, quantity: Ints) -> Floats:
    """Each item's cost, shared among the claims on it, so that a common fee is seen by all of them."""
    costs = np.zeros(max(item_costs, default=-1) + 1)
    costs[list(item_costs)] = np.minimum(list(item_costs.values()), 1e18)
    shares: Floats = costs[item] * quantity / total(item, quantity, len(costs))[item]
    return shares


class Savings:
    """Estimates, from a draft's shortages, how extra spend falls as orders are left to wait."""

    def __init__(self, draft: Draft) -> None:
        shop, self._draft = draft.shop, draft
        plant, scoring, lines = shop.plant, shop.scoring, len(draft.shop.plant.orders)
        self._shortages = shortages = draft.shortages()
        line = draft.allotment.goals.line[draft.task_goal[shortages.task]]
        self._item, _, self._quantity = np.array(shortages.claims, dtype=np.int64).reshape(-1, 3).T
        ends = np.array([shortages.by_item[item].worth_waiting_until for item in self._item.tolist()])
        self._delay = greatest(line, ends - shortages.time, lines + 1, 0)[:lines]
        self._number = np.append(plant.orders.number, NONE)[line]

        ships = np.where(np.isinf(draft.soonest), plant.orders.due, draft.soonest)
        later = scoring.late_seconds(draft.deadline[:lines] + self._delay) - scoring.late_seconds(ships)
        late_cost = total(plant.orders.number, later * scoring.cost_per_second, scoring.order_count)
        standing = len(scoring.priorities) - scoring.order_class
        standing[scoring.orders_among(scoring.is_late(draft.soonest) & scoring.decisive)] = 0
        at_stake = np.zeros(scoring.order_count, dtype=bool)
        at_stake[scoring.orders_among((self._delay > 0) & scoring.decisive)] = True
        self._orders: dict[int, _Order] = {}
        for number, claim in zip(self._number.tolist(), shortages.claims, strict=True):
            if number != NONE:
                rank = (int(standing[number] * at_stake[number]), float(late_cost[number]))
                self._orders.setdefault(number, _Order(rank)).claims.append(claim)
        self._costs = {item: shortage.cheapest().cost for item, shortage in shortages.by_item.items()}
        self._waiting: dict[int, None] = {}

    def wait_until(self, limit: float) -> dict[int, float]:
        """Lets orders wait, the least deserving first, until the rest fit the limit and are worth what they cost."""
        while (spend := sum(self._costs.values())) > 0 and (unwanted := self._unwanted(over=spend > limit)):
            for number in unwanted:
                if spend > limit or self._orders[number].rank[0] == 0:
                    spend += self._move(number, -1)
        self._take_back(limit)
        plant, deadline = self._draft.shop.plant, self._draft.deadline
        lines = np.flatnonzero(np.isin(plant.orders.number, list(self._waiting)) & (self._delay > 0))
        return dict(zip(lines.tolist(), (deadline[lines] + self._delay[lines]).tolist(), strict=True))

    def _unwanted(self, *, over: bool) -> list[int]:
        active = ~np.isin(self._number, list(self._waiting))
        shares = shared_out(self._costs, self._item[active], self._quantity[active])
        share = total(self._number[active] + 1, shares, 1)[1:]
        ranked = []
        for number in np.flatnonzero(share).tolist():
            standing, late_cost = self._orders[number].rank
            if over or (standing == 0 and late_cost < share[number]):
                ranked.append((standing, (1.0 if standing else late_cost) / share[number], number))
        ranked.sort()
        worthless = sum(rank[:2] == (0, 0) for rank in ranked)
        return [number for _, _, number in ranked[: max(worthless, int(len(ranked) * _ROUND_SHARE), 1)]]

    def _take_back(self, limit: float) -> None:
        spend = sum(self._costs.values())
        for number in reversed(sorted(self._waiting, key=lambda number: self._orders[number].rank[0])):  # noqa: C413
            standing, late_cost = self._orders[number].rank
            more = self._move(number, 1)
            if spend + more <= limit and (standing or more <= late_cost):
                spend += more
            else:
                self._move(number, -1)

    def _move(self, number: int, sign: int) -> float:
        """Takes an order's claims out, or puts them back, and returns the change in cost."""
        by_item, claims = self._shortages.by_item, self._orders[number].claims
        if sign < 0:
            self._waiting[number] = None
        else:
            del self._waiting[number]
        for item, period, quantity in claims:
            by_item[item].needed[period] += sign * quantity
        change = 0.0
        for item in {item for item, _, _ in claims}:
            cost = by_item[item].cheapest().cost
            change, self._costs[item] = change + cost - self._costs[item], cost
        return change
