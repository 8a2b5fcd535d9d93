"""Hands finished stock to a late firm order where one that matters less would take it by being due sooner."""

import numpy as np

from andon.base.columns import Floats, Ints, least, starts_run, total
from andon.desks.supply.planning.draft import Draft


def turns_by_priority(draft: Draft, *, from_the_late: bool) -> dict[int, float]:
    """The turns that put such orders first in the queue for their item. `draft` has everyone's turn by due date.

    With `from_the_late`, they also take the stock of orders that are late even with it.
    """
    shop, scoring, orders = draft.shop, draft.shop.scoring, draft.shop.plant.orders
    stock = shop.plant.items.stock * shop.routes.made[:-1]
    late = scoring.is_late(draft.soonest)
    savable = late & scoring.decisive & (orders.quantity <= stock[orders.item])
    contested = total(orders.item, savable, len(stock)) > 0
    lines = np.flatnonzero(contested[orders.item])
    lines = lines[np.lexsort((orders.due[lines], orders.item[lines]))]
    rank = np.where(scoring.decisive, scoring.order_class[orders.number], len(scoring.priorities))
    first_due = least(orders.item[lines], orders.due[lines], len(stock))

    turns: dict[int, float] = {}
    for queue in np.split(lines, np.flatnonzero(starts_run(orders.item[lines])))[1:]:
        item, quantity = orders.item[queue[0]], orders.quantity[queue]
        holds = (np.cumsum(quantity) - quantity < stock[item]) & ~late[queue]
        claimants = queue[holds | savable[queue]]
        claimants = claimants[np.lexsort((late[claimants], rank[claimants]))]
        served = _fitting(claimants, orders.quantity, stock[item])
        if late[served].any() and (from_the_late or np.setdiff1d(queue[holds], served).size):
            turns |= dict.fromkeys(served.tolist(), float(first_due[item]) - 1)
    return turns


def _fitting(lines: Ints, quantity: Floats, stock: float) -> Ints:
    """Each line in turn, if what is left covers it."""
    served = []
    for line in lines.tolist():
        if quantity[line] <= stock:
            stock -= quantity[line]
            served.append(line)
    return np.array(served, dtype=np.int64)
