"""What a planner should know besides late orders: items that nothing supplies, and orders that rest on overdue ones."""

from dataclasses import replace

import numpy as np

from andon.base.columns import Ints, group_edges, members, starts_run
from andon.desks.supply.planning import messages
from andon.desks.supply.planning.allotment import Allotment, Links
from andon.desks.supply.planning.balance import UNIT, Balance, Origin, overlaps
from andon.desks.supply.planning.buying import TimedNeeds
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Cause, CauseKind, Unsupplied
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import NONE, Source


def find_unsupplied(draft: Draft, balance: Balance) -> tuple[tuple[Unsupplied, ...], dict[int, Cause]]:
    """The items that are missing, and the cause of each order line that never ships."""
    shop = draft.shop
    missing = np.maximum.reduce([_missing(queue) for queue in (balance, *(tried.balance for tried in draft.failed))])
    items = np.flatnonzero(missing).tolist()
    found = {item: _unsupplied(shop, item, int(missing[item]) / UNIT) for item in items}
    causes: dict[int, Cause] = {}
    for attempt in draft.failed:
        for line, chain in _blocked(attempt, shop.plant.orders.item):
            names = tuple(shop.plant.items.id[chain])
            causes[line] = Cause(CauseKind.NO_SUPPLY, names[-1], names, found[chain[-1]].message)
    blocking = {cause.subject for cause in causes.values()}
    for item, finding in found.items():
        if shop.plant.items.id[item] not in blocking and missing[item] <= shop.safety_stock[item]:
            found[item] = replace(finding, message=messages.ONLY_SAFETY_STOCK(finding=finding.message))
    return tuple(found.values()), causes


def _missing(balance: Balance) -> Ints:
    missing = np.zeros(len(balance.demand.total), dtype=np.int64)
    nothing = balance.lots.origin == Origin.NOTHING
    missing[balance.lots.item[nothing]] = (balance.ends - balance.starts)[nothing]
    return missing


def _unsupplied(shop: Shop, item: int, quantity: float) -> Unsupplied:
    plant, sources = shop.plant, shop.sources
    usual = sources.pricing.usual[slice(*sources.pricing.usual_edges[item : item + 2])]
    name = plant.items.id[item]
    if plant.items.source[item] != Source.BUY:
        message = messages.CANNOT_MAKE(item=name, quantity=quantity)
    elif len(usual):
        supplier = plant.suppliers.id[plant.offers.supplier[usual[0]]]
        message = messages.OFFER_USED_UP(item=name, quantity=quantity, supplier=supplier)
    else:
        offered = (plant.offers.item == item).any()
        message = (messages.NO_USUAL_OFFER if offered else messages.NO_SOURCE)(item=name, quantity=quantity)
    return Unsupplied(item, quantity, message)


def _blocked(attempt: Allotment, ordered: Ints) -> list[tuple[int, list[int]]]:
    """Each order line that is stuck, with the items from its own down to a missing one."""
    work = attempt.netting.work
    lacks, feeder = np.full((2, len(work)), NONE)
    never = np.isinf(attempt.balance.available())
    lacks[attempt.netting.bought.job[never]] = attempt.netting.bought.item[never]
    for _, child, user in Links(attempt.netting).by_level:
        stuck = np.isinf(attempt.earliest[child])
        feeder[user[stuck]] = child[stuck]
    chains = []
    for line in np.flatnonzero(np.isinf(attempt.earliest[: len(ordered)])).tolist():
        job, chain = line, [int(ordered[line])]
        while lacks[job] == NONE:
            job = feeder[job]
            chain.append(int(work.item[job]))
        chains.append((line, list(dict.fromkeys([*chain, int(lacks[job])]))))
    return chains


def find_at_risk(draft: Draft, needs: TimedNeeds, balance: Balance) -> dict[int, tuple[int, ...]]:
    """For each overdue purchase order line: the order lines reached by following the tasks that take it."""
    plant, network = draft.shop.plant, draft.network
    overdue = plant.purchase_orders.expected < plant.now
    if not overdue.any():
        return {}
    need, lot = overlaps(balance.ends, needs.demand.low, needs.demand.high)
    lots, task = balance.lots.take(lot).join(network.waited_for), np.concatenate([needs.task[need], network.waiting])
    relies = (lots.origin == Origin.PURCHASE_ORDER) & (task != NONE)
    relies[relies] = overdue[lots.row[relies]]
    order, task = lots.row[relies], task[relies]

    count, first_goal = len(network.tasks), len(network.tasks) - len(draft.goal_tasks)
    edges, after = group_edges(network.before, count), network.after[np.argsort(network.before)]
    reached = [np.zeros(0, dtype=np.int64)]
    while len(task):
        pairs = _distinct(order * count + task)
        order, task = pairs // count, pairs % count
        reached.append(pairs[(task >= first_goal) & (task < first_goal + len(plant.orders))])
        pair, link = members(edges, task)
        order, task = order[pair], after[link]
    pairs = _distinct(np.concatenate(reached))
    firsts = np.flatnonzero(starts_run(pairs // count))
    lines = np.split(pairs % count - first_goal, firsts[1:])
    return {row: tuple(theirs.tolist()) for row, theirs in zip((pairs[firsts] // count).tolist(), lines, strict=False)}


def _distinct(values: Ints) -> Ints:
    values = np.sort(values)
    return values[starts_run(values)]
