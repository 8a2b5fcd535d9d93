"""A plant with a purchase order or a supplier running later than its tables say."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from andon.base.columns import Flags, Texts
from andon.base.errors import Fault, InputError
from andon.base.working_time import DAY
from andon.desks.supply.plant.model import Plant


def delayed(plant: Plant, days_by_name: Mapping[str, float]) -> Plant:
    """A late supplier is late with everything: its open orders, new purchases and subcontracted steps."""
    orders, suppliers = plant.purchase_orders, plant.suppliers
    by_order, by_supplier = np.zeros(len(orders)), np.zeros(len(suppliers) + 1)
    faults = []
    for name, days in days_by_name.items():
        lines, supplier = _find(name, orders.po, suppliers.id, suppliers.name)
        by_order[lines] += days * DAY
        by_supplier[:-1][supplier] += days * DAY
        if not (lines.any() or supplier.any()):
            near = get_close_matches(name, {*orders.po, *suppliers.id, *suppliers.name} - {""}, 1)
            fix = f"Did you mean {near[0]!r}?" if near else None
            faults.append(Fault("is not an open purchase order or a supplier of this plant", value=name, fix=fix))
    if faults:
        raise InputError(faults, code="not_found")

    slip = by_order + by_supplier[orders.supplier]
    planned = np.where((orders.expected < plant.now) & (slip > 0), plant.now + plant.overdue_seconds, orders.expected)
    offers, steps = plant.offers, plant.steps
    return replace(
        plant,
        purchase_orders=replace(orders, expected=planned + slip, pull_in_to=orders.pull_in_to + slip),
        offers=replace(offers, lead_seconds=offers.lead_seconds + by_supplier[offers.supplier]),
        steps=replace(steps, lead_seconds=steps.lead_seconds + by_supplier[steps.supplier]),
    )


def _find(name: str, orders: Texts, supplier_ids: Texts, supplier_names: Texts) -> tuple[Flags, Flags]:
    """An exact match wins over one in another letter case, and an order over a supplier."""
    for spelling in (str, str.casefold):
        lines, by_id, by_name = (
            np.array([spelling(text) == spelling(name) != "" for text in texts.tolist()], dtype=bool)
            for texts in (orders, supplier_ids, supplier_names)
        )
        supplier = (by_id if by_id.any() else by_name) & ~lines.any()
        if lines.any() or supplier.any():
            break
    return lines, supplier
