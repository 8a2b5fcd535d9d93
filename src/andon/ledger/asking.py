"""What an agent does in place of deciding: it asks a person. The proposal stays as it is."""

from typing import Literal

from andon.ledger import execution, inbox, lifecycle, people, worker
from andon.ledger.context import Context
from andon.ledger.records import Status
from andon.ledger.refusals import wrong_status
from andon.ledger.results import Asked


def ask(context: Context, id: str, decision: Literal["approve", "reject"], reason: str | None = None) -> Asked:
    worker.expire(context)
    with context.write() as tx:
        proposal = execution.owner(tx, id)
        if decision == "approve" and proposal.status is not Status.PENDING:
            raise wrong_status(proposal, "put up for approval")
        if proposal.status not in lifecycle.WAITING:
            raise wrong_status(proposal, "rejected")
        details = {"decision": decision, "reason": reason}
        tx.audit(
            "proposal.decision_requested", proposal.id, details, subject=proposal.subject, sandbox=proposal.sandbox
        )
        (shown,) = inbox.handled(context, [proposal]).items
        return Asked(decision, reason, shown, proposal.evidence, people.anyone_enrolled(tx))
