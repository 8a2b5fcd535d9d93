"""Builds customers' orders and released work. Each function gives one entry for each row, kept or not."""

import numpy as np

from andon.base.columns import Ints
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.model import LAST_PRIORITY, Orders, WorkOrders
from andon.desks.supply.plant.rows import exact


def read_orders(draft: Draft) -> Orders:
    rows = draft.rows["orders"]
    if rows.frame["line"].count():
        fix = "Remove the copy, or give it a line of its own."
        rows.add(rows.copies() & rows.given("line"), "order", "has this same line in an earlier row", fix)
    outstanding = exact(rows.numbers("quantity") - rows.numbers("shipped", 0))
    rows.leave_out(outstanding <= 0, "nothing outstanding")
    return Orders(
        order=rows.texts("order"),
        number=numbered(rows.frame["order"].fill_null("").rank("dense").to_numpy().astype(np.int64)),
        line=rows.texts("line"),
        customer=rows.texts("customer"),
        item=draft.item_of("orders"),
        quantity=outstanding,
        due=rows.numbers("due"),
        priority=rows.numbers("priority", LAST_PRIORITY).astype(np.int64),
        late_cost_per_day=rows.numbers("late_cost_per_day"),
    )


def numbered(keys: Ints) -> Ints:
    """0, 1, 2 ... for the distinct keys, in the order in which they first appear."""
    _, first, key = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[key]


def read_work_orders(draft: Draft) -> WorkOrders:
    rows = draft.rows["work_orders"]
    rows.refuse_repeats("work_order", "item", "finishes")
    outstanding = exact(rows.numbers("quantity") - rows.numbers("completed", 0))
    rows.leave_out(outstanding <= 0, "nothing outstanding")
    return WorkOrders(
        id=rows.texts("work_order"),
        item=draft.item_of("work_orders"),
        quantity=outstanding,
        finishes=rows.numbers("finishes"),
        material_issued=rows.flags("material_issued", True),
    )
