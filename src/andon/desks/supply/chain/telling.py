"""Raises the signals that follow from setbacks, for people and for other desks."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from andon.base.messages import Message
from andon.desks.supply.chain import messages, slips
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.stored.setbacks import Setback
from andon.desks.supply.stored.sites import DESK
from andon.ledger import signals
from andon.ledger.records import Sighting, Signal
from andon.ledger.transaction import Transaction

ORDERS_SLIP, ORDER_LATE = "orders_slip", "order_late"
_NAMED = 5


class Outcome(NamedTuple):
    plant: Plant
    plan: Plan  # the one that waits for a decision, else the one that the plant is working to
    unaided: slips.Late  # if the plan that waits is not approved
    shortage: str | None  # the signal of the case that has the plan
    undecided: bool


def tell(tx: Transaction, sandbox: str, setbacks: Sequence[Setback], outcome: Outcome | None) -> None:
    """Also lets go of the orders that a setback which has ended no longer holds up."""
    wanted = list(_raise(tx, sandbox, setbacks, outcome)) if outcome else []
    held = (signals.open_signals(tx, DESK, kind=kind, sandbox=sandbox) for kind in (ORDER_LATE, ORDERS_SLIP))
    ids = {each.id for each in wanted}
    signals.resolve(tx, [each.id for some in held for each in some if each.id not in ids])


def _raise(tx: Transaction, sandbox: str, setbacks: Sequence[Setback], outcome: Outcome) -> Iterator[Signal]:
    plant = outcome.plant
    late, lines = slips.late_in(plant, outcome.plan), slips.late_lines(plant, outcome.plan)
    lost: dict[str, str] = {}  # each order that cannot be saved, and the latest signal that says that it slips
    for setback in setbacks:
        still = slips.worse(plant, late, setback.orders)
        at_risk = list(dict.fromkeys([*still, *slips.worse(plant, outcome.unaided, setback.orders)]))
        if not setback.in_force:
            setback.orders = {order: setback.orders[order] for order in at_risk}
        if at_risk:
            ((signal, _),) = signals.raise_signals(tx, [_slip(setback, sorted(at_risk), outcome.shortage)])
            lost |= dict.fromkeys(still, signal.id)
            yield signal
    sightings = [_late(sandbox, outcome, order, lines[order], cause) for order, cause in lost.items()]
    yield from (each.signal for each in signals.raise_signals(tx, sightings))


def _slip(setback: Setback, orders: Sequence[str], shortage: str | None) -> Sighting:
    named, more = tuple(orders[:_NAMED]), len(orders) - _NAMED
    return Sighting(
        desk=DESK,
        kind=ORDERS_SLIP,
        key=f"{ORDERS_SLIP}:{setback.signal_id}",
        title=messages.SLIP(
            count=len(orders), orders=messages.AND_MORE(orders=named, count=more) if more > 0 else named
        ),
        details={"orders": list(orders), "answered_with": shortage},
        caused_by=setback.signal_id,
        sandbox=setback.sandbox,
    )


def _late(sandbox: str, outcome: Outcome, order: str, lines: list[int], cause: str) -> Sighting:
    """A new day is a new signal, so that whatever was drafted for the old one is withdrawn."""
    plant, orders, ships = outcome.plant, outcome.plant.orders, outcome.plan.ships
    due, last = float(orders.due[lines].min()), float(ships[lines].max())
    customer = next(filter(None, orders.customer[lines]), "")
    name: str | Message = messages.ORDER_FOR(order=order, customer=customer) if customer else order
    if last < slips.NEVER:
        day, title = plant.day(last), messages.LATE(order=name, due=plant.moment(due), ships=plant.moment(last))
    else:
        day, title = None, messages.NEVER(order=name, due=plant.moment(due))
    return Sighting(
        desk=DESK,
        kind=ORDER_LATE,
        key=f"{ORDER_LATE}:{sha256(order.encode()).hexdigest()[:16]}:{day}",
        title=title,
        details={
            "order": order,
            "customer": customer,
            "due": slips.shipping(plant, due),
            "ships": slips.shipping(plant, last),
            "lines": [_line(plant, line) for line in lines],
            "plan_undecided": outcome.undecided,
        },
        caused_by=cause,
        sandbox=sandbox,
    )


def _line(plant: Plant, line: int) -> dict[str, object]:
    item, items = plant.orders.item[line], plant.items
    quantity = float(plant.orders.quantity[line])
    return {"item": items.id[item], "name": items.name[item], "quantity": quantity, "uom": items.uom[item]}
