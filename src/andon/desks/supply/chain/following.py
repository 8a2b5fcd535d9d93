"""The job that follows each setback up. It plans only when something has changed, and with no transaction open."""

import json
from collections.abc import Sequence
from copy import deepcopy
from hashlib import sha256
from typing import NamedTuple

from andon.desks.supply.cases import deciding, freshness, opening, records, sending
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import State
from andon.desks.supply.chain import slips, stops, telling
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.stored import setbacks, sites
from andon.desks.supply.stored.current import StoredPlant, stored_plant
from andon.desks.supply.stored.setbacks import Setback
from andon.ledger import lifecycle, proposals
from andon.ledger.context import Context
from andon.ledger.records import Proposal, Status
from andon.ledger.transaction import Transaction


class _Prospect(NamedTuple):
    stored: StoredPlant
    approved: Choices | None  # None: usual offers alone
    intended: Choices | None  # those of the plan that waits for a decision, if one does
    case: Case | None
    undecided: bool


def follow(context: Context, sandbox: str, budget: Budget) -> None:
    with context.read() as tx:
        # The rest of a plan that is being sent is cancelled if the plant changes under it.
        if any(each.status is Status.EXECUTING for each in sending.in_flight(tx, sandbox)):
            return
    stops.keep_up(context, sandbox)
    with context.read() as tx:
        found, standing = setbacks.of_site(tx, sandbox), _standing(tx, sandbox)
        if all(each.looked_at == standing for each in found):
            return
        site = stops.site_for(tx, sandbox)
        prospect = _prospect(tx, sandbox) if site and site.sandbox == sandbox else None
    if prospect is None:
        _give_up(context, found)
        return
    looked = deepcopy(found)
    late = slips.blame(prospect.stored.undisturbed, prospect.intended, looked)
    if any(each.orders for each in looked):
        _recover(context, sandbox, looked, budget)
    with context.read() as tx:
        standing = _standing(tx, sandbox)
        after = _prospect(tx, sandbox) if any(each.orders for each in looked) else None
    outcome = _outcome(prospect, late, after, looked) if after else None
    with context.write() as tx:
        if setbacks.of_site(tx, sandbox) == found:
            telling.tell(tx, sandbox, looked, outcome)
            for each in looked:
                each.looked_at = standing
                (setbacks.save if each.in_force or each.orders else setbacks.forget)(tx, each)


def _standing(tx: Transaction, sandbox: str) -> str:
    """Changes with the plant and with every decision on a plan, and not with time alone."""
    cases = [(each.id, each.revision) for each in records.active(tx, sandbox)]
    offered = [each.id for each in sending.with_status(tx, sandbox, [sending.PLAN], [Status.PENDING])]
    current = stops.site_for(tx, sandbox)
    facts = sites.get(tx, sandbox).revision, cases, offered, current and current.sandbox
    return sha256(json.dumps(facts).encode()).hexdigest()[:16]


def _undecided(tx: Transaction, sandbox: str) -> Case | None:
    return next((each for each in records.active(tx, sandbox) if not each.selected), None)


def _last_offer(tx: Transaction, case: Case) -> Proposal | None:
    return next((each for each in reversed(proposals.about(tx, case.id)) if each.kind == sending.PLAN), None)


def _prospect(tx: Transaction, sandbox: str) -> _Prospect:
    followed, undecided = records.followed(tx, sandbox), _undecided(tx, sandbox)
    case = undecided or followed
    stored = freshness.plant_of(tx, case) if case else stored_plant(tx.context, sandbox)
    approved = freshness.choices_left(tx, followed, stored.plant) if followed else None
    offer = _last_offer(tx, undecided) if undecided else None
    if undecided and offer and offer.status is Status.PENDING:
        # As it will be built once it is approved, so that approving it moves no customer's date.
        offered = freshness.choices_left(tx, undecided, stored.plant, offer.payload["option"])
        return _Prospect(stored, approved, offered, case, True)
    return _Prospect(stored, approved, approved, case, False)


def _hurting(looked: Sequence[Setback]) -> list[Setback]:
    """Those that are news, and make an order slip."""
    return [each for each in looked if each.orders and each.in_force and each.looked_at is None]


def _recover(context: Context, sandbox: str, looked: Sequence[Setback], budget: Budget) -> None:
    """Only news opens a case or brings a plan back after a rejection, so a person's no stands."""
    hurting = _hurting(looked)
    with context.write() as tx:
        # Sending it would only show that it is stale, and until then no other plan can be approved.
        for plan in sending.in_flight(tx, sandbox) if hurting else ():
            if plan.status is Status.APPROVED and (void := lifecycle.why_void(tx, plan)):
                lifecycle.close(tx, plan, *void)
        case = _undecided(tx, sandbox)
        last = _last_offer(tx, case) if case else None
        outdated = last is not None and last.status is Status.PENDING and lifecycle.why_void(tx, last) is not None
    declined = last is not None and last.status is Status.REJECTED
    if not hurting and (case is None or declined or (last and last.status is Status.PENDING and not outdated)):
        return
    case = opening.open_case(context, sandbox, budget)
    if case.state is State.READY and case.signal_id:
        deciding.propose_option(context, case.id, str(case.recommended), case.revision)


def _outcome(
    before: _Prospect, late: slips.Late | None, after: _Prospect, looked: Sequence[Setback]
) -> telling.Outcome:
    """`late` is what was late before any recovery, where that has been worked out."""
    plant = after.stored.plant
    plan = freshness.plan_again(plant, after.intended)
    if late is not None and (hurting := _hurting(looked)):
        # Saving one order may be at the cost of another.
        hurting[-1].orders |= {order: None for order in slips.late_in(plant, plan) if order not in late}
    if after.undecided and (late is None or before.undecided):
        late = slips.late_in(plant, freshness.plan_again(plant, after.approved))
    unaided = late if late and after.undecided else {}
    return telling.Outcome(plant, plan, unaided, after.case.signal_id if after.case else None, after.undecided)


def _give_up(context: Context, found: Sequence[Setback]) -> None:
    """The sample company has started afresh, in another sandbox."""
    with context.write() as tx:
        telling.tell(tx, found[0].sandbox, [], None)
        for each in found:
            setbacks.end(tx, each)
            setbacks.forget(tx, each)
