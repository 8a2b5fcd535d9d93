"""Who goes without when a bought part is short, and for how long."""

from bisect import bisect_right
from itertools import groupby
from operator import itemgetter

import numpy as np

from andon.base.columns import Flags, Floats, Ints, group_edges, total
from andon.desks.supply.planning.balance import Balance
from andon.desks.supply.planning.netting import Goals
from andon.desks.supply.planning.shop import Shop

# A claim on a part: goal, quantity, time, and the part's lots as first, last by that time, and last needed.
_Claim = tuple[int, int, float, int, int, int]


def postponements(shop: Shop, goals: Goals, placed: Flags, balance: Balance, goal: Ints, time: Floats) -> Floats:
    """For each goal, how much later its turn must come.

    Goals are admitted whole, the most important first, so that one which is late anyway takes nothing from one
    that can be saved. Goals that are `placed` have had their turn chosen, and keep it.
    """
    delays = np.zeros(len(goals))
    demand, time = balance.demand, np.maximum(time, shop.plant.now)
    is_short = np.zeros(len(demand.total), dtype=bool)
    is_short[demand.item[balance.available() > time]] = True
    rows = np.flatnonzero(is_short[demand.item])
    item = demand.item[rows]
    arrived = balance.lot_by(item, time[rows])
    last = np.searchsorted(balance.ends, demand.base[item + 1])
    contested = arrived < last
    rows, item, arrived, last = rows[contested], item[contested], arrived[contested], last[contested]
    if placed[goal[rows]].all():
        return delays

    first = group_edges(balance.lots.item, len(demand.total))[item]
    spare = balance.ends - demand.base[balance.lots.item]
    size = total(goal[rows], demand.quantity[rows] / np.maximum(spare[np.maximum(last - 1, first)], 1), len(goals))
    order = np.argsort(_ranks(shop, goals, placed, size)[goal[rows]], kind="stable")
    columns = (goal[rows], demand.quantity[rows], time[rows], first, arrived, last)
    claims = zip(*(column[order].tolist() for column in columns), strict=True)

    book = _Book(spare.tolist(), balance.lots.time.tolist())
    refused = []
    for owner, group in groupby(claims, itemgetter(0)):
        theirs = list(group)
        if placed[owner]:
            book.enter(theirs, 0)
        elif not book.admit(theirs):
            refused.append(theirs)
    for theirs in refused:
        delays[theirs[0][0]] = delay = book.delay(theirs)
        book.enter(theirs, delay)
    return delays


def _ranks(shop: Shop, goals: Goals, placed: Flags, size: Floats) -> Ints:
    """Firm orders by priority, the small before the large; then the others by what lateness costs."""
    scoring, line = shop.scoring, goals.line
    decisive = np.append(scoring.decisive, False)[line]
    cost = np.append(scoring.cost_per_second, -1)[line]
    priority = np.append(shop.plant.orders.priority, 0)[line]
    # An overdue firm order can't be saved, but it has waited longest.
    overdue = np.append(scoring.firm & scoring.past_due, False)[line]
    order = np.lexsort((goals.turn, size, priority, -cost, ~overdue, ~decisive, ~placed))
    return np.argsort(order)


class _Book:
    """For each lot: what is still unclaimed once it has arrived."""

    def __init__(self, spare: list[int], times: list[float]) -> None:
        self._spare, self._times = spare, times

    def admit(self, claims: list[_Claim]) -> bool:
        spare = self._spare
        for count, (_, quantity, _, first, arrived, last) in enumerate(claims):
            if arrived < first or min(spare[arrived:last]) < quantity:
                for _, taken, _, _, since, until in claims[:count]:
                    self._take(-taken, since, until)
                return False
            self._take(quantity, arrived, last)
        return True

    def delay(self, claims: list[_Claim]) -> float:
        longest, asked = 0.0, dict[int, int]()
        for _, quantity, time, first, _, lot in claims:
            asked[first] = quantity = asked.get(first, 0) + quantity
            while lot > first and self._spare[lot - 1] >= quantity:
                lot -= 1
            longest = max(longest, self._times[lot] - time)
        return longest

    def enter(self, claims: list[_Claim], delay: float) -> None:
        for _, quantity, time, first, _, last in claims:
            self._take(quantity, max(bisect_right(self._times, time + delay, first, last + 1) - 1, first), last)

    def _take(self, quantity: int, since: int, until: int) -> None:
        spare = self._spare
        for lot in range(since, until):
            spare[lot] -= quantity
