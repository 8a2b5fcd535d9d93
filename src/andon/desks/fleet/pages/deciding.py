"""Deciding on exactly what the screen showed, and following that decision to its outcome."""

from andon.base.errors import ConflictError, NotFoundError
from andon.base.languages import _
from andon.desks.fleet.loop import decisions, dispatching, proposing, snapshots
from andon.desks.fleet.pages.places import LIVE, Place, show
from andon.ledger import decisions as ledger_decisions
from andon.ledger.context import Context
from andon.ledger.operations import deciding
from andon.ledger.pages import Go, Show, Visit, Work
from andon.ledger.records import Proposal, Status


def approve_and_send(context: Context, visit: Visit) -> Work:
    def run(context: Context) -> Go:
        proposal = _shown(context, visit)
        if proposal.status is Status.PENDING:
            (proposal,) = ledger_decisions.approve(context, [proposal.id])
        if proposal.status is Status.PENDING:
            return Go(f"/proposals/{proposal.id}", _("Your approval is recorded. A second person must approve too."))
        obstacle = dispatching.dispatch(context, proposal.id).obstacle if proposal.status is Status.APPROVED else None
        return Go(page_of(proposal.id), obstacle)

    return Work(_("Approving"), run, heavy=False)


def propose(context: Context, visit: Visit) -> Go:
    return Go(f"/proposals/{_shown(context, visit).id}")


def confirm(context: Context, visit: Visit) -> Go:
    (settled,) = visit.run(deciding.resolve, context).items
    return Go(page_of(settled.id))


def decision_page(context: Context, visit: Visit) -> Show:
    with context.read() as tx:
        proposal = decisions.find(tx, visit.path["id"])
        decision = decisions.of(tx, proposal)
    source = LIVE if proposal.payload["source_kind"] == "files" else proposal.payload["source"]
    return show("decision", visit, Place("shift/history", source, kept={"line": decision.line}), decision=decision)


def page_of(id: str) -> str:
    return f"/fleet/shift/history/{id}"


def _shown(context: Context, visit: Visit) -> Proposal:
    try:
        seen = snapshots.pinned(context, visit.form.get("execution", ""))
    except NotFoundError:
        raise ConflictError(visit.language.say(_("This page was out of date. Look again, and then decide."))) from None
    proposal = proposing.propose(context, seen, visit.form.get("action", ""))
    if proposal is None:
        raise ConflictError(visit.language.say(_("Doing nothing needs no approval.")))
    return proposal
