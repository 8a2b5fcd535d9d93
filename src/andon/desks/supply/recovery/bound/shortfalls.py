"""The least extra spend that keeps some order lines on time, item by item. It is quick on a plant of any size.

Needs are netted level by level, with each job as short as one unit allows, no machine ever busy and every pull-in free.
"""

import numpy as np

from andon.base.columns import Floats, Ints, least, members, total
from andon.desks.supply.planning.balance import UNIT, Balance, Demand, Lots, Origin, by_item_and_time, millionths
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Source
from andon.desks.supply.recovery.bound.network import NOISE_SECONDS

# Needs within such a period count as one, at its end. Parts shared at many levels would otherwise double them at each.
_PERIOD_SECONDS = 600
_NOISE_MILLIONTHS = 1_000


def least_extra_spend(shop: Shop, on_time: Ints) -> float:
    plant, pricing = shop.plant, shop.sources.pricing
    usable = np.flatnonzero(pricing.approved & (pricing.most > 0))
    is_free = (plant.offers.fee[usable] == 0) & (pricing.least_premium[usable] == 0)
    short = _shortfalls(shop, on_time, _free_lots(shop, usable[is_free]))
    return _least_cost(shop, short, usable[~is_free])


def _free_lots(shop: Shop, offers: Ints) -> Lots:
    plant, sources, work = shop.plant, shop.sources, shop.plant.work_orders
    sooner = np.flatnonzero(sources.pulled_receipts < sources.receipts)
    existing = sources.existing(())
    existing.time[np.flatnonzero(existing.origin == Origin.PURCHASE_ORDER)[sooner]] = sources.pulled_receipts[sooner]
    most, arrives = millionths(sources.pricing.most[offers]), sources.lead_times.soonest[offers]
    unissued = work.take(~work.material_issued & (plant.items.source[work.item] != Source.MAKE))
    return existing.join(
        Lots.of(Origin.PURCHASE, plant.offers.item[offers], most, arrives),
        Lots.of(Origin.WORK_ORDER, unissued.item, millionths(unissued.quantity), plant.now),
    )


def _shortfalls(shop: Shop, lines: Ints, free: Lots) -> Floats:
    """For each bought item, the most units by which the free lots ever fall short."""
    plant, made, seconds = shop.plant, shop.routes.made, _shortest_jobs(shop)
    item, units = plant.orders.item[lines], plant.orders.quantity[lines]
    time = plant.orders.due[lines] + TOLERANCE_SECONDS + NOISE_SECONDS
    for level in range(int(plant.items.level.max(initial=0)) + 1):
        here = made[item] & (plant.items.level[item] == level)
        demand, due = _by_period(shop, item[here], units[here], time[here])
        more = demand.rises(demand.running_peak(Balance(demand, free).shortfall(due)))
        jobs = np.flatnonzero(more)
        job, row = members(shop.bom_edges, demand.item[jobs])
        item = np.append(item[~here], plant.bom.component[row])
        units = np.append(units[~here], more[jobs][job] / UNIT * plant.bom.per_unit[row])
        time = np.append(time[~here], (due - seconds[demand.item])[jobs][job])
    demand, due = _by_period(shop, item, units, time)
    short = demand.peak(Balance(demand, free).shortfall(due))
    return np.where(short > _NOISE_MILLIONTHS, short / UNIT, 0.0)


def _by_period(shop: Shop, item: Ints, units: Floats, time: Floats) -> tuple[Demand, Floats]:
    time = np.ceil(np.maximum(time, shop.plant.now) / _PERIOD_SECONDS) * _PERIOD_SECONDS
    _, first, need = np.unique(by_item_and_time(item, time), return_index=True, return_inverse=True)
    return Demand(item[first], millionths(total(need, units, len(first))), len(shop.plant.items)), time[first]


def _shortest_jobs(shop: Shop) -> Floats:
    items, stages = shop.plant.items, shop.routes.stages
    one_unit = np.append(items.whole, False)[stages.item]
    return total(stages.item, stages.fixed_seconds + stages.unit_seconds * one_unit, len(items) + 1)


def _least_cost(shop: Shop, short: Floats, offers: Ints) -> float:
    """Some offer's fee and minimum are paid for each short item, and the rest at the lowest premium."""
    pricing, item = shop.sources.pricing, shop.plant.offers.item[offers]
    premium, minimum = pricing.least_premium[offers], pricing.round_up(offers, np.zeros(len(offers)))
    rest = np.maximum(short[item] - minimum, 0) * least(item, premium, len(short))[item]
    cost = least(item, shop.plant.offers.fee[offers] + premium * minimum + rest, len(short))
    return float(cost[(short > 0) & (cost < np.inf)].sum())
