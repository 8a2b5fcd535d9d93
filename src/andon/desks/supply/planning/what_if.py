"""A plant with a purchase order, a supplier or an item running later than its tables say."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from andon.base.errors import Fault, InputError
from andon.base.working_time import DAY
from andon.desks.supply.planning import naming
from andon.desks.supply.plant.model import Plant


def delayed(plant: Plant, days_by_name: Mapping[str, float]) -> Plant:
    """A late supplier is late with everything: its open orders, new purchases and subcontracted steps."""
    orders, suppliers = plant.purchase_orders, plant.suppliers
    by_order, by_supplier = np.zeros(len(orders)), np.zeros(len(suppliers) + 1)
    faults = []
    for name, days in days_by_name.items():
        named = naming.find(plant, name)
        if named is None:
            faults.append(naming.unknown(plant, name))
        elif named.suppliers.any():
            by_supplier[:-1][named.suppliers] += days * DAY
        elif named.lines.any():
            by_order[named.lines] += days * DAY
        else:
            faults.append(Fault("has no open purchase order", value=name, fix="To delay new ones, name its supplier."))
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
