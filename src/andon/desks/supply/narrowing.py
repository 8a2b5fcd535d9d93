"""A check, narrowed to what one purchase order, supplier or item does to the plant."""

from dataclasses import replace

import numpy as np

from andon.base.errors import InputError
from andon.desks.supply.planning import naming
from andon.desks.supply.planning.plan import CauseKind
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.reports import About, CheckReport, Delivery, LateOrder


def narrowed(report: CheckReport, plant: Plant, name: str) -> CheckReport:
    """The lists keep what concerns it. The totals stay the whole plant's."""
    named = naming.find(plant, name)
    if named is None:
        raise InputError([naming.unknown(plant, name)], code="not_found")
    items, suppliers = set(plant.items.id[named.items]), set(plant.suppliers.id[named.suppliers])
    purchase_orders = set(plant.purchase_orders.po[named.lines])
    subjects: dict[str, set[str]] = {CauseKind.PURCHASE_ORDER: purchase_orders, CauseKind.LEAD_TIME: suppliers}

    def is_held_up(order: LateOrder) -> bool:
        # An item's purchase order may also hold other items, so the chain decides.
        return bool(items & set(order.chain)) if items else order.cause_subject in subjects.get(order.cause_kind, ())

    late = list(filter(is_held_up, report.late))
    kept = {each.order for each in late}
    return replace(
        report,
        about=About(name, len(late), _deliveries(plant, named)),
        late=late,
        past_due=[order for order in report.past_due if order in kept],
        newly_late=report.newly_late and [order for order in report.newly_late if order in kept],
        at_risk=[each for each in report.at_risk if purchase_orders & set(each.purchase_orders)],
        unsupplied=[each for each in report.unsupplied if each.item in items],
        order_today=[each for each in report.order_today if each.item in items or each.supplier in suppliers],
    )


def _deliveries(plant: Plant, named: naming.Named) -> list[Delivery]:
    """Those that have slipped most come first."""
    orders, lines = plant.purchase_orders, np.flatnonzero(named.lines)
    slip = np.maximum(orders.expected[lines], plant.now) - orders.promised[lines]
    return [
        Delivery(
            orders.po[line],
            "" if orders.supplier[line] == NONE else plant.suppliers.id[orders.supplier[line]],
            plant.items.id[orders.item[line]],
            float(orders.quantity[line]),
            plant.moment(orders.promised[line]),
            plant.moment(orders.expected[line]),
        )
        for line in lines[np.argsort(-slip, kind="stable")]
    ]
