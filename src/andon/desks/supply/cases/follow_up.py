"""What an approved plan asks for as the days pass: purchases whose day has come, and chasing what is overdue."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import cast

from andon.base.messages import Message
from andon.desks.supply.cases import freshness, messages, paperwork, records, sending
from andon.desks.supply.cases.records import Basis, Case
from andon.desks.supply.planning.lead_times import ordering_horizon
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.current import StoredPlant
from andon.desks.supply.stored.documents import Chase, OverdueLine, iso
from andon.desks.supply.stored.sites import DESK
from andon.ledger import lifecycle, proposals
from andon.ledger.context import Context
from andon.ledger.records import Draft, Proposal, Status
from andon.ledger.transaction import Transaction

_ASKED = (Status.APPROVED, Status.EXECUTING, Status.EXECUTED, Status.FAILED, Status.UNCERTAIN, Status.REJECTED)


@dataclass(frozen=True)
class FollowUp:
    proposed: Sequence[Proposal] = ()  # those that wait for a decision
    newly_late: Sequence[str] = ()  # orders that no approved plan expected to be late


def follow_up(context: Context, sandbox: str, *, looking_often: bool = False) -> FollowUp:
    """The next look may be a day away. Whoever looks more often waits, and so gathers a day's purchases."""
    with context.read() as tx:
        case = records.followed(tx, sandbox)
        if case is None or sending.in_flight(tx, sandbox):
            return FollowUp()
        stored = freshness.plant_of(tx, case)
        approved = [each for each in (case, *records.active(tx, sandbox)) if each.selected]
        expected = {order for each in approved for order in records.plan_of(tx, each, each.selected)["basis"]["late"]}
        choices = freshness.choices_left(tx, case, stored.plant)
    plan = freshness.plan_again(stored.plant, choices)
    # The minutes that deciding took are no reason for another case.
    late = freshness.late_orders(stored.plant, plan, by_over_seconds=freshness.GRACE_SECONDS)
    newly_late = [order for order in late if order not in expected]
    with context.write() as tx:
        moved = records.followed(tx, sandbox) != case or sites.get(tx, sandbox).revision != stored.site.revision
        if moved or sending.in_flight(tx, sandbox):
            return FollowUp(newly_late=newly_late)
        wait = looking_often and not paperwork.due_today(stored.plant, plan)
        proposed = [*_propose_release(tx, case, stored, plan, wait=wait), *propose_chasing(tx, case, stored, plan)]
    return FollowUp([each for each in proposed if each.status is Status.PENDING], newly_late)


def propose_chasing(tx: Transaction, case: Case, stored: StoredPlant, plan: Plan) -> list[Proposal]:
    """One reminder for each supplier. A line that a person has decided on is not raised again."""
    plant = stored.plant
    asked = {
        _name(line)
        for each in sending.with_status(tx, case.sandbox, [sending.CHASE], _ASKED)
        for line in each.effects[0].payload.get("lines", ())  # an erased one has none
    }
    by_supplier: dict[str, list[int]] = defaultdict(list)
    for row, relying in plan.at_risk.items():
        if relying and _name(_overdue_line(plant, row)) not in asked:
            by_supplier[paperwork.supplier_of(plant, row)].append(row)
    drafts = [_chase(tx, case, stored, plan, *each) for each in sorted(by_supplier.items())]
    wanted = {draft.key for draft in drafts}
    for old in sending.with_status(tx, case.sandbox, [sending.CHASE], [Status.PENDING]):
        if old.key not in wanted:
            lifecycle.withdraw(tx, old, messages.REPLANNED())
    return [each.proposal for each in proposals.propose(tx, drafts)]


def _propose_release(tx: Transaction, case: Case, stored: StoredPlant, plan: Plan, *, wait: bool) -> list[Proposal]:
    plant = stored.plant
    for old in sending.with_status(tx, case.sandbox, [sending.RELEASE], [Status.PENDING]):
        reason = freshness.why_stale(plant, plan, cast(Basis, old.payload["basis"]), sending.planned_documents(old))
        if reason is None:
            return [old]
        lifecycle.withdraw(tx, old, reason)
    horizon = ordering_horizon(plant)
    documents = paperwork.due_documents(plant, plan, horizon, stored.site.order_form)
    if wait or not documents:
        return []
    # The same purchases can be needed again once these are placed, but not once they are rejected.
    placed_so_far = len(sending.with_status(tx, case.sandbox, [sending.RELEASE], [Status.EXECUTED]))
    draft = Draft(
        desk=DESK,
        kind=sending.RELEASE,
        key=f"release:{case.id}:{placed_so_far}:{_digest(paperwork.substance(documents))}",
        title=messages.RELEASE(count=len(documents)),
        effects=sending.effects(tx.context, case.sandbox, documents),
        payload={"case": case.id, "option": case.selected, "basis": freshness.basis_of(stored, plan, horizon)},
        evidence=[messages.RELEASE_EVIDENCE(by=plant.moment(horizon))],
        cost=paperwork.value(plant, documents),
        subject=case.id,
        sandbox=case.sandbox,
    )
    return [proposals.propose(tx, [draft])[0].proposal]


def _chase(tx: Transaction, case: Case, stored: StoredPlant, plan: Plan, supplier: str, rows: Sequence[int]) -> Draft:
    plant = stored.plant
    lines = sorted((_overdue_line(plant, row) for row in rows), key=_name)
    email = next(iter(plant.suppliers.email[plant.suppliers.id == supplier]), "")
    reminder = Chase(type="chase", supplier=supplier, email=email, lines=lines)
    return Draft(
        desk=DESK,
        kind=sending.CHASE,
        key=f"chase:{_digest(list(map(_name, lines)))}",
        title=paperwork.title(reminder),
        effects=sending.effects(tx.context, case.sandbox, [reminder]),
        forecast={"revision": stored.site.revision},
        evidence=[_relied_on(plant, row, plan.at_risk[row]) for row in rows],
        subject=case.id,
        sandbox=case.sandbox,
    )


def _overdue_line(plant: Plant, row: int) -> OverdueLine:
    lines = plant.purchase_orders
    expected = iso(plant, lines.expected[row])
    item = plant.items.id[lines.item[row]]
    return OverdueLine(po=lines.po[row], item=item, quantity=float(lines.quantity[row]), expected=expected)


def _relied_on(plant: Plant, row: int, order_lines: Sequence[int]) -> Message:
    line, orders = _overdue_line(plant, row), list(dict.fromkeys(plant.orders.order[list(order_lines)]))
    expected = plant.moment(plant.purchase_orders.expected[row])
    return messages.CHASE_EVIDENCE(
        item=line["item"], po=line["po"], expected=expected, count=len(orders), order=orders[0]
    )


def _name(line: OverdueLine) -> tuple[str, str, str]:
    return line["po"], line["item"], line["expected"]


def _digest(content: object) -> str:
    return sha256(json.dumps(content).encode()).hexdigest()[:16]
