"""What to buy, and when, for needs whose times are settled."""

from dataclasses import dataclass, replace

import numpy as np

from andon.base.columns import Floats, Ints, best_in_group, members
from andon.base.working_time import DAY
from andon.desks.supply.planning.balance import UNIT, Balance, Demand, Lots, Origin, by_item_and_time, millionths
from andon.desks.supply.planning.network import Takes
from andon.desks.supply.planning.plan import Purchases
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import NONE

# Needs for one item that fall this close together are bought together.
GROUP_SECONDS = 7 * DAY


@dataclass(frozen=True, eq=False)
class TimedNeeds:
    """Needs for bought parts in order of time. Each item's safety stock comes last, with no task."""

    demand: Demand
    time: Floats
    task: Ints

    @classmethod
    def of(cls, shop: Shop, takes: Takes, start: Floats) -> "TimedNeeds":
        kept = np.flatnonzero((shop.safety_stock > 0) & ~shop.routes.made[:-1])
        takes = takes.join(Takes(kept, shop.safety_stock[kept], np.full(len(kept), NONE)))
        time = np.append(start, np.inf)[takes.task]
        order = np.argsort(by_item_and_time(takes.item, time), kind="stable")
        demand = Demand(takes.item[order], takes.quantity[order], len(shop.plant.items))
        return cls(demand, time[order], takes.task[order])

    def of_tasks(self) -> "TimedNeeds":
        """Without the safety stock."""
        return self if (self.task != NONE).all() else self._take(np.flatnonzero(self.task != NONE))

    def for_items(self, items: Ints) -> "TimedNeeds":
        return self._take(members(self.demand.edges, items)[1])

    def _take(self, rows: Ints) -> "TimedNeeds":
        demand = Demand(self.demand.item[rows], self.demand.quantity[rows], len(self.demand.total))
        return TimedNeeds(demand, self.time[rows], self.task[rows])

    def missing(self, lots: Lots) -> Ints:
        """For each item, the most by which these lots ever fall short."""
        return self.demand.peak(Balance(self.demand, lots).shortfall(self.time))


def buy(shop: Shop, needs: TimedNeeds, least: Lots, safe_start: Floats) -> tuple[Purchases, Lots]:
    """Each purchase, placed as late as its first need allows, and all lots with those that the purchases bring.

    A task may start later than the safety margin asks. Its purchases still come by `safe_start`, if they can.
    """
    wanted = np.minimum(needs.time, np.append(safe_start, np.inf)[needs.task])
    sources, offers = shop.sources, shop.plant.offers
    existing, rush = least.take(least.origin < Origin.RUSH), least.take(least.origin == Origin.RUSH)
    if len(rush):
        queue = Balance(needs.demand, least)
        is_rush = queue.lots.origin == Origin.RUSH
        first_use = np.zeros(len(offers))
        first_use[queue.lots.row[is_rush]] = np.append(wanted, 0)[queue.first_need()[is_rush]]
        rush = replace(rush, time=np.maximum(rush.time, np.nan_to_num(first_use[rush.row], posinf=0)))
    lots = rush.join(_usual_purchases(shop, needs, existing.join(rush), wanted))
    ordered = sources.lead_times.order_by(lots.row, lots.time)
    order = np.argsort(ordered, kind="stable")
    lots, ordered = lots.take(order), ordered[order]
    promised = sources.lead_times.stated.arrival(lots.row, ordered)
    lots = replace(lots, time=sources.lead_times.usable(lots.row, ordered, promised))
    units = lots.quantity / UNIT
    extra = sources.pricing.extra_spend(lots.row, units)
    purchases = Purchases(lots.row, units, ordered, promised, units * offers.unit_price[lots.row], extra)
    return purchases, existing.join(lots)


class _Requirement:
    """What the usual offers must bring beyond some lots. Arrays are by item, unless they say otherwise."""

    def __init__(self, shop: Shop, needs: TimedNeeds, lots: Lots) -> None:
        demand, usual, count = needs.demand, shop.sources.usual, len(shop.plant.items)
        self.soonest, self.most = np.full(count, shop.plant.now), np.zeros(count, dtype=np.int64)
        self.soonest[usual.item], self.most[usual.item] = usual.time, usual.quantity
        self.time: Floats = np.maximum(needs.time, self.soonest[demand.item])  # by need
        queue = Balance(demand, lots)
        short = queue.shortfall(self.time)
        self.in_all: Ints = np.minimum(demand.peak(short), self.most)

        # Safety stock brings purchases forward, but adds nothing to the total, so it causes no second order either.
        item, below_safety = demand.item[needs.task == NONE], np.zeros(count, dtype=np.int64)
        below_safety[item] = demand.base[item] + shop.safety_stock[item] - queue.arrived(item, self.soonest[item])
        self.at_once: Ints = np.clip(below_safety, 0, self.in_all)
        wanted = np.minimum(short + shop.safety_stock[demand.item] * (needs.task != NONE), self.in_all[demand.item])
        wanted = demand.running_peak(np.maximum(wanted, self.at_once[demand.item]))
        # By need: how far along the demand's axis the purchases must reach by its time.
        self.reach: Ints = demand.base[demand.item] + wanted


def _usual_purchases(shop: Shop, needs: TimedNeeds, lots: Lots, wanted_by: Floats) -> Lots:
    """Each round places the next purchase of every item at once, since what is left of one shapes the next."""
    demand, required = needs.demand, _Requirement(shop, needs, lots)
    keys = by_item_and_time(demand.item, required.time)
    bought = np.zeros(len(shop.plant.items), dtype=np.int64)
    rounds = [shop.sources.usual.take(np.zeros(0, dtype=np.int64))]
    item = np.flatnonzero(required.in_all)
    while len(item):
        covered, soonest = demand.base[item] + bought[item], required.soonest[item]
        first = np.searchsorted(required.reach, covered, "right")
        at_once = required.at_once[item] - bought[item]
        when = np.where((at_once > 0) | np.isinf(required.time[first]), soonest, required.time[first])
        last = np.searchsorted(keys, by_item_and_time(item, when + GROUP_SECONDS), "right") - 1
        for_the_group = np.maximum(np.where(last < demand.edges[item], 0, required.reach[last] - covered), at_once)
        # What is left of a maximum could be under the minimum, so such an offer is used once.
        is_last = (for_the_group <= 0) | (required.most[item] < millionths(np.array(np.inf)))
        placed = _best_break(shop, item, np.where(is_last, required.in_all[item] - bought[item], for_the_group), when)
        rounds.append(replace(placed, time=np.minimum(when, np.maximum(wanted_by[first], soonest))))
        bought[item] += placed.quantity
        item = item[bought[item] < required.in_all[item]]
    return Lots.join(*rounds)


def _best_break(shop: Shop, item: Ints, quantity: Ints, when: Floats) -> Lots:
    """The usual supplier's lowest total among the price breaks that arrive in time."""
    sources = shop.sources
    need, row = members(sources.usual_edges, item)
    offer = sources.usual_offers[row]
    units = sources.pricing.round_up(offer, quantity[need] / UNIT)
    if len(offer) > len(item):
        too_late = sources.lead_times.soonest[offer] > when[need]
        best = best_in_group(need, too_late, np.round(units * shop.plant.offers.unit_price[offer], 6), units)
        offer, units = offer[best], units[best]
    return Lots.of(Origin.PURCHASE, item, np.maximum(np.rint(units * UNIT).astype(np.int64), quantity), when, offer)
