"""Nothing is used before it is there, and safety stock is refilled."""

from collections.abc import Mapping
from math import inf

from andon.desks.supply.checking import messages
from andon.desks.supply.checking.inspection import Inspection
from andon.desks.supply.checking.prices import PriceList
from andon.desks.supply.checking.written import SPARE_UNITS
from andon.desks.supply.plant.model import Source


def obtainable_items(inspection: Inspection, price_lists: Mapping[int, PriceList]) -> frozenset[int]:
    """The items that can be had in any quantity with no extra spend."""
    plant, found = inspection.plant, set[int]()
    routed = set(plant.steps.item.tolist())
    for item in (-plant.items.level).argsort().tolist():
        if plant.items.source[item] == Source.BUY:
            usual = price_lists[item].usual if item in price_lists else []
            if any(plant.offers.max_quantity[offer] == inf for offer in usual):
                found.add(item)
        elif (plant.items.has_bom[item] or item in routed) and all(
            part in found for part, _ in inspection.components[item]
        ):
            found.add(item)
    return frozenset(found)


def take_stock(inspection: Inspection, obtainable: frozenset[int]) -> None:
    plant, items = inspection.plant, inspection.plant.items
    # Parents come first, since a phantom passes what it lacks on to its components.
    for item in items.level.argsort(kind="stable").tolist():
        account, name = inspection.stock[item], items.id[item]
        account.receive(-inf, float(items.stock[item]))
        if items.source[item] == Source.PHANTOM and items.has_bom[item]:
            for instant, quantity in account.unmet_issues():
                inspection.issue_components(item, instant, quantity)
        elif items.source[item] != Source.UNTRACKED:
            overdrawn, left = account.audit()
            safety_stock = float(items.safety_stock[item])
            if overdrawn:
                instant, quantity = overdrawn
                inspection.breaches.append(messages.SHORT(item=name, quantity=quantity, time=plant.moment(instant)))
            elif left < safety_stock - SPARE_UNITS and item in obtainable:
                inspection.breaches.append(
                    messages.NOT_REFILLED(item=name, quantity=max(left, 0), safety_stock=safety_stock)
                )
