"""The cheapest way to make up each item's shortage from the rush offers and pull-ins that are allowed."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations
from math import inf
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats, Ints, total
from andon.desks.supply.planning.balance import UNIT, Balance, Lots, millionths
from andon.desks.supply.planning.buying import TimedNeeds
from andon.desks.supply.planning.shop import Shop

# With more ways than this for one item, only pairs are all tried.
_FEW_WAYS = 5


class Rush(NamedTuple):
    premium: float  # for each millionth of a unit
    price: float
    arrives: float
    fee: float
    least: int
    step: int
    most: int
    offer: int


class PullIn(NamedTuple):
    fee: float
    line: int
    moves: tuple[tuple[float, float, int], ...]  # for each line that moves with it: its new time, old time and quantity


class Cover(NamedTuple):
    cost: float
    value: float
    rush: dict[int, int]
    pull_ins: tuple[int, ...]


NO_COVER = Cover(inf, inf, {}, ())
_NOTHING_NEEDED = Cover(0.0, 0.0, {}, ())


class Shortage:
    """One item's needs in periods, each of which starts where a lot does or could arrive."""

    def __init__(self, ways: Sequence[Rush | PullIn], lot_times: list[float], arrived: list[int]) -> None:
        self._ways = ways
        times = {time for way in ways for time in _arrivals(way)}
        self.starts = sorted(times.union(lot_times, [-inf]))
        self._arrived = [[0, *arrived][bisect_right(lot_times, start)] for start in self.starts]
        self.needed = [0] * len(self.starts)
        self.ends = lot_times[-1]  # when there is enough for all needs without any of these ways

    @property
    def worth_waiting_until(self) -> float:
        """With no end to the shortage, a need can still wait for the last offer, which may be the cheapest."""
        return self.ends if self.ends < inf else self.starts[-2]

    def period(self, time: float) -> int:
        return bisect_right(self.starts, time) - 1

    def cheapest(self) -> Cover:
        """Tries sets of ways. A gap is a period's start, with what is missing in all by then."""
        gaps, needed = [], 0
        for start, more, arrived in zip(self.starts, self.needed, self._arrived, strict=True):
            needed += more
            if needed > arrived:
                gaps.append((start, needed - arrived))
        if not gaps:
            return _NOTHING_NEEDED
        ways = [way for way in self._ways if min(_arrivals(way)) <= gaps[-1][0]]
        sizes = range(1, len(ways) if len(ways) <= _FEW_WAYS else 3)
        best = _fill(gaps, ways)
        if len(ways) > _FEW_WAYS:
            best = _thinned(gaps, ways, best)
        for size in sizes:
            for some in combinations(ways, size):
                if (cover := _fill(gaps, some))[:2] <= best[:2]:
                    best = cover
        return best


def _arrivals(way: Rush | PullIn) -> list[float]:
    return [way.arrives] if isinstance(way, Rush) else [new for new, _, _ in way.moves]


def _thinned(gaps: list[tuple[float, int]], ways: list[Rush | PullIn], best: Cover) -> Cover:
    """Drops each way, the highest fee first, where the rest do no worse."""
    for way in sorted(ways, key=lambda way: -way.fee):
        others = [other for other in ways if other is not way]
        if (cover := _fill(gaps, others))[:2] <= best[:2]:
            ways, best = others, cover
    return best


def _fill(gaps: list[tuple[float, int]], ways: Sequence[Rush | PullIn]) -> Cover:
    """Makes all the pull-ins, and buys what is still missing at the lowest price that arrives in time."""
    offers = sorted(way for way in ways if isinstance(way, Rush))
    pulled = [way for way in ways if isinstance(way, PullIn)]
    bought: dict[int, int] = {}
    cost, value = sum(way.fee for way in pulled), 0.0
    for time, missing in gaps:
        missing -= sum(bought.values())
        missing -= sum(quantity for way in pulled for new, old, quantity in way.moves if new <= time < old)
        for premium, price, arrives, fee, least, step, most, offer in offers:
            if missing > 0 and arrives <= time:
                before = bought.get(offer, 0)
                bought[offer] = min(most, max(least, -(-(before + missing) // step) * step))
                more = bought[offer] - before
                missing, cost, value = missing - more, cost + more * premium + (not before) * fee, value + more * price
        if missing > 0:
            return NO_COVER
    return Cover(round(cost, 7), value, bought, tuple(way.line for way in pulled))


class Shortages:
    """The items that usual purchases and open orders leave short, and the needs that fall in that time."""

    def __init__(self, shop: Shop, needs: TimedNeeds, rush: Lots, pull_ins: Collection[int]) -> None:
        sources = shop.sources
        needs = needs.of_tasks()
        lots = sources.existing(()).join(sources.usual)
        short = needs.missing(lots) > 0
        needs = needs.for_items(np.flatnonzero(short))
        demand, balance = needs.demand, Balance(needs.demand, lots)
        ways: dict[int, list[Rush | PullIn]] = {item: [] for item in np.flatnonzero(short).tolist()}
        offered: list[tuple[int, Rush | PullIn]] = [*_rushes(shop, rush.take(short[rush.item]))]
        for item, way in chain(offered, _pull_ins(shop, pull_ins)):
            if item in ways:
                ways[item].append(way)

        drawn = balance.ends > balance.starts
        item_of, times = balance.lots.item[drawn], balance.lots.time[drawn].tolist()
        arrived = (balance.ends[drawn] - demand.base[item_of]).tolist()
        edges = np.searchsorted(item_of, [*ways, len(short)]).tolist()
        self.by_item = {
            item: Shortage(theirs, times[first:last], arrived[first:last])
            for (item, theirs), first, last in zip(ways.items(), edges, edges[1:], strict=False)
        }
        ends: Floats = np.zeros(len(short))
        ends[list(ways)] = [shortage.ends for shortage in self.by_item.values()]
        rows = np.flatnonzero(needs.time < ends[demand.item])
        self.task: Ints = needs.task[rows]
        self.time: Floats = needs.time[rows]
        # For each of those needs: its item, period and quantity.
        self.claims: list[tuple[int, int, int]] = []
        for item, time, quantity in zip(
            *(c.tolist() for c in (demand.item[rows], self.time, demand.quantity[rows])), strict=True
        ):
            shortage = self.by_item[item]
            shortage.needed[period := shortage.period(time)] += quantity
            self.claims.append((item, period, quantity))


def _rushes(shop: Shop, rush: Lots) -> Iterator[tuple[int, Rush]]:
    offers, pricing, offer = shop.plant.offers, shop.sources.pricing, rush.row
    price, premium = offers.unit_price[offer], pricing.least_premium[offer]
    least = millionths(pricing.round_up(offer, np.zeros(len(offer))))
    step = np.maximum(millionths(pricing.step[offer]), 1)
    columns = (premium / UNIT, price / UNIT, rush.time, offers.fee[offer], least, step, rush.quantity, offer)
    return zip(rush.item.tolist(), map(Rush, *(column.tolist() for column in columns)), strict=True)


def _pull_ins(shop: Shop, allowed: Collection[int]) -> Iterator[tuple[int, PullIn]]:
    sources, orders = shop.sources, shop.plant.purchase_orders
    lines = sources.pulled_lines(allowed)
    leader = sources.pull_in_leader[lines]
    fees = total(leader, orders.pull_in_fee[lines], len(orders))
    moves: dict[int, list[tuple[float, float, int]]] = {}
    columns = (leader, sources.pulled_receipts[lines], sources.receipts[lines], millionths(orders.quantity[lines]))
    for line, new, old, quantity in zip(*(column.tolist() for column in columns), strict=True):
        moves.setdefault(line, []).append((new, old, quantity))
    for line, theirs in moves.items():
        yield int(orders.item[line]), PullIn(float(fees[line]), line, tuple(theirs))
