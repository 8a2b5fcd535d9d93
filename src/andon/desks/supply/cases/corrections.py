"""From a case's late receipts to better estimates for their suppliers."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

from andon.base.errors import ConflictError
from andon.base.messages import Message
from andon.base.working_time import HOUR
from andon.desks.supply.cases import messages, records
from andon.desks.supply.stored import placed_rows, sites
from andon.desks.supply.stored.estimates import Cutoff
from andon.desks.supply.stored.placed import Placed
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import decisions, people, policy, proposals
from andon.ledger.context import Context
from andon.ledger.records import Proposal
from andon.ledger.transaction import Transaction

# A delivery that is this little behind its forecast teaches nothing.
_TOLERANCE_SECONDS = HOUR


def propose_correction(context: Context, id: str, expected_version: int) -> Proposal:
    """The half of `correction` that needs no person."""
    with context.write() as tx:
        case = records.get(tx, id)
        site = sites.get(tx, case.sandbox)
        base = policy.current(tx, DESK, simulated=site.simulated)
        if base.version != expected_version:
            raise ConflictError(
                f"The policy is at version {base.version}, not {expected_version}. See `andon supply playbook`.",
                code="stale_policy",
            )
        late = _late_purchases(tx, site, case.id)
        if not late:
            raise ConflictError(
                f"Case {case.id} has no evidence for a correction: none of its purchases has a receipt that is "
                "later than its forecast.",
                code="no_evidence",
            )
        values, evidence = _learn(tx, site, late, dict(base.values))
        if not evidence:
            raise ConflictError(
                f"No new estimate for the late suppliers of case {case.id} beats policy {base.version} in a backtest "
                "on their deliveries so far. See `andon supply scorecard`.",
                code="no_evidence",
            )
        title = messages.correction(list(dict.fromkeys(str(each.values["supplier"]) for each in evidence)))
        draft = policy.correction(base, values, title=title, evidence=evidence, sandbox=case.sandbox, subject=case.id)
        return proposals.propose(tx, [draft])[0].proposal


def correct(context: Context, id: str, expected_version: int) -> None:
    people.authorise(context)
    decisions.approve(context, [propose_correction(context, id, expected_version).id])


def lessons(tx: Transaction, id: str) -> list[Message]:
    """What a correction from this case would change, with its evidence."""
    site = sites.get(tx, records.get(tx, id).sandbox)
    base = policy.current(tx, DESK, simulated=site.simulated)
    return _learn(tx, site, _late_purchases(tx, site, id), dict(base.values))[1]


def _late_purchases(tx: Transaction, site: Site, id: str) -> list[Placed]:
    placed = placed_rows.of_case(tx, id)
    return [each for each in placed if each.is_purchase and _slip_seconds(site, each) > _TOLERANCE_SECONDS]


def _slip_seconds(site: Site, placed: Placed) -> float:
    if placed.received_at is None:
        return 0
    received, forecast = site.moment(placed.received_at), site.moment(placed.forecast)
    if received.time() == time() != forecast.time():
        # A bare date says nothing of the hour, so only whole days count.
        forecast = datetime.combine(forecast.date() + timedelta(days=1), time(), forecast.tzinfo)
    return (received - forecast).total_seconds()


def _learn(
    tx: Transaction, site: Site, late: Sequence[Placed], values: dict[str, Any]
) -> tuple[dict[str, Any], list[Message]]:
    """A cutoff that a simulated supplier states is a fact. Any other delay must show in the supplier's history."""
    cutoffs: list[Cutoff] = list(values.get("cutoffs", ()))
    stated = [each for each in late if each.missed_cutoff and site.simulated]
    evidence = [message for each in stated if (message := _learn_cutoff(site, each, cutoffs))]
    values = values | {"cutoffs": cutoffs}
    if unexplained := {each.supplier for each in late if each not in stated}:
        from andon.desks.supply.hindsight.proposing import winning_lessons
        from andon.desks.supply.learning.lessons import with_lessons

        won = winning_lessons(tx, site, values, unexplained)
        return with_lessons(values, won), [*evidence, *(message for each in won for message in each.evidence())]
    return values, evidence


def _learn_cutoff(site: Site, placed: Placed, cutoffs: list[Cutoff]) -> Message | None:
    """The supplier said that the order missed a cutoff, and the receipt bears it out."""
    assert placed.missed_cutoff
    cutoff = Cutoff(supplier=placed.supplier, **placed.missed_cutoff)
    if cutoff in cutoffs:
        return None
    cutoffs[:] = [*(each for each in cutoffs if each["supplier"] != placed.supplier), cutoff]
    return messages.CUTOFF_EVIDENCE(
        supplier=placed.supplier,
        po=placed.po or placed.key,
        ordered=site.moment(placed.ordered),
        forecast=site.moment(placed.forecast),
        received=site.moment(placed.received_at or 0),
        cutoff=cutoff["cutoff"],
        hours=cutoff["delay_hours"],
    )
