"""The stock and machine time that the orders of approved cases rely on."""

from collections.abc import Collection

import numpy as np

from andon.base.columns import total
from andon.desks.supply.cases import freshness, records
from andon.desks.supply.cases.records import Case, orders_of
from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.pegging import Pegs, peg
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import Plant
from andon.ledger import proposals, reservations
from andon.ledger.records import Proposal, Quantity, Span
from andon.ledger.transaction import Transaction


def share_out(tx: Transaction, case: Case, proposal: Proposal, plant: Plant, plan: Plan) -> list[Quantity | Span]:
    """Gives what `proposal` must hold.

    A plan covers the whole plant, so it also says where the orders of earlier cases now get their stock and time.
    Their holds move there. An order that is in two cases is held by the newer.
    """
    pegs = peg(plant, plan)
    mine = orders_of(proposal)
    taken = set(mine)
    earlier = [
        proposals.get(tx, other.proposal_id)
        for other in records.active(tx, case.sandbox)
        if other.proposal_id and other.id != case.id
    ]
    for other in earlier:
        reservations.release(tx, other)
    for other in earlier:
        reservations.hold(tx, other, _needs(plant, plan, pegs, orders_of(other) - taken))
        taken |= orders_of(other)
    return _needs(plant, plan, pegs, mine)


def give_back(tx: Transaction, sandbox: str) -> None:
    """A case has let go, so the earlier ones hold again what it took over from them."""
    case = next((each for each in records.active(tx, sandbox) if each.proposal_id), None)
    if case and case.proposal_id:
        proposal, plant = proposals.get(tx, case.proposal_id), freshness.plant_of(tx, case).plant
        plan = freshness.plan_again(plant, freshness.choices_left(tx, case, plant))
        reservations.release(tx, proposal)
        reservations.hold(tx, proposal, share_out(tx, case, proposal, plant, plan))


def _needs(plant: Plant, plan: Plan, pegs: Pegs, orders: Collection[str]) -> list[Quantity | Span]:
    # The extra last entry answers for NONE, which is safety stock or released work.
    ours = np.array([*(order in orders for order in plant.orders.order.tolist()), False])
    from_stock = pegs.take(ours[pegs.line] & (pegs.origin == Origin.STOCK))
    held = total(from_stock.item, from_stock.quantity, len(plant.items))
    jobs = plan.jobs.take(ours[plan.jobs.line] & (plan.jobs.machine > 0) & np.isfinite(plan.jobs.end))
    centres = plant.centres.id[plant.steps.centre[jobs.step]]
    return [
        *(
            Quantity(f"stock:{plant.items.id[item]}", float(held[item]), float(plant.items.stock[item]))
            for item in np.flatnonzero(held)
        ),
        *(
            Span(f"machine:{centre}:{machine}", plant.moment(start), plant.moment(end))
            for centre, machine, start, end in zip(centres, jobs.machine, jobs.start, jobs.end, strict=True)
        ),
    ]
