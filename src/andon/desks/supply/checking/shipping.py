"""Matches shipments with order lines."""

from collections import defaultdict, deque
from collections.abc import Sequence
from math import ceil, inf

from andon.desks.supply.checking import messages
from andon.desks.supply.checking.inspection import Inspection
from andon.desks.supply.checking.written import SPARE_UNITS, Shipment


def ship(inspection: Inspection, shipments: Sequence[Shipment]) -> list[float]:
    """When each order line is complete; infinite where it never is. Lines that look alike are filled by due date."""
    orders, items = inspection.plant.orders, inspection.plant.items
    owed: list[float] = orders.quantity.tolist()
    complete = [inf] * len(orders)
    waiting: defaultdict[tuple[str, str, int], deque[int]] = defaultdict(deque)
    for line in orders.due.argsort(kind="stable").tolist():
        waiting[orders.order[line], orders.line[line], int(orders.item[line])].append(line)

    for shipment in sorted(shipments, key=lambda shipment: shipment.ships):
        item = inspection.admit(shipment, shipment.ships)
        if item is None:
            continue
        inspection.stock[item].issue(shipment.ships, shipment.quantity)
        lines, left = waiting[shipment.order, shipment.line, item], shipment.quantity
        while lines and left > 0:
            line = lines[0]
            sent = min(left, ceil(owed[line] - SPARE_UNITS) if items.whole[item] else owed[line])
            owed[line] -= sent
            left -= sent
            if owed[line] > SPARE_UNITS:
                break
            complete[lines.popleft()] = shipment.ships
        if left > SPARE_UNITS:
            inspection.flag(shipment, messages.NOT_ORDERED, item=shipment.item, order=shipment.order)
    return complete
