"""What a person decides about proposals. Several are decided together or not at all."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from andon.base.errors import AndonError, ConflictError, Fault, ForbiddenError, InputError
from andon.base.messages import Message
from andon.ledger import actions, execution, lifecycle, limits, people, proposal_rows, proposals, reservations
from andon.ledger.connector import Reach
from andon.ledger.context import Context
from andon.ledger.messages import REJECTED
from andon.ledger.records import REAL, Proposal, Status
from andon.ledger.refusals import combined, wrong_status
from andon.ledger.transaction import UNNAMED, Transaction


class _VoidError(ConflictError):
    """A refusal that also closes the proposal, once the decision itself has been rolled back."""

    def __init__(self, proposal: Proposal, status: Status, reason: Message) -> None:
        super().__init__(f"{proposal.id} is {status}. {reason}", code=status.value)
        self.proposal, self.status, self.reason = proposal, status, reason


def approve(context: Context, ids: Sequence[str]) -> list[Proposal]:
    """Reserves and records. Nothing is sent."""
    return _decide(context, ids, _approve)


def reject(context: Context, ids: Sequence[str], reason: str) -> list[Proposal]:
    if not reason.strip():
        raise InputError([Fault("The reason is empty", fix="Say why, so that others can see it later.")])

    def reject_one(tx: Transaction, proposal: Proposal) -> None:
        if proposal.status is Status.REJECTED:
            return
        if proposal.status not in lifecycle.OPEN:
            raise wrong_status(proposal, "rejected")
        lifecycle.refuse_if_in_doubt(tx, proposal)
        lifecycle.close(tx, proposal, Status.REJECTED, REJECTED(reason=reason.strip()))

    return _decide(context, ids, reject_one)


def snooze(context: Context, ids: Sequence[str], until: datetime) -> list[Proposal]:
    """Keeps them out of the inbox until then. They can still be decided, and they still expire."""

    def snooze_one(tx: Transaction, proposal: Proposal) -> None:
        if proposal.status is not Status.PENDING:
            raise wrong_status(proposal, "snoozed")
        if proposal.expires_at and proposal.expires_at <= until:
            context.caller.warn(f"{proposal.id} will expire before it comes back.")
        proposal_rows.change(tx, proposal.id, snoozed_until=until if until > tx.now else None)
        tx.audit("proposal.snoozed", proposal.id, {"until": until.isoformat()}, sandbox=proposal.sandbox)

    return _decide(context, ids, snooze_one)


def edit(context: Context, id: str, changes: Mapping[str, str]) -> Proposal:
    """Makes a new proposal, which passes the same checks and needs its own approval. The old one cannot run."""
    with people.deciding(context) as tx:
        old = execution.owner(tx, id)
        if old.status not in lifecycle.WAITING or actions.statuses(tx, old) & actions.GONE_OUT:
            raise wrong_status(old, "edited")
        new = proposals.supersede(tx, old, context.kind(old.desk, old.kind).edit(tx, old, changes))
        if void := lifecycle.why_void(tx, new):
            raise ConflictError(f"{old.id} was not edited. {void[1]}", code=void[0].value)
        return new


def _decide(context: Context, ids: Sequence[str], step: Callable[[Transaction, Proposal], None]) -> list[Proposal]:
    refusals: list[AndonError] = []
    try:
        with people.deciding(context) as tx:
            decided = {}
            for id in dict.fromkeys(ids):
                try:
                    proposal = execution.owner(tx, id)
                    if proposal.id not in decided:
                        step(tx, proposal)
                    decided[proposal.id] = proposal
                except AndonError as refusal:
                    refusals.append(refusal)
            if refusals:
                raise combined(refusals, "Nothing else was changed." if len(ids) > 1 else None)
            return [proposal_rows.refresh(tx, proposal) for proposal in decided.values()]
    except AndonError:
        _close_void(context, [each for each in refusals if isinstance(each, _VoidError)], len(ids))
        raise


def _close_void(context: Context, found: Sequence[_VoidError], decided_together: int) -> None:
    if not found:
        return
    with context.write() as tx:
        for void in found:
            proposal = proposal_rows.refresh(tx, void.proposal)
            if proposal.status not in lifecycle.WAITING:
                continue
            # It may have been void only because of an approval that was rolled back with it.
            verdict = lifecycle.why_void(tx, proposal) if decided_together > 1 else (void.status, void.reason)
            if verdict:
                lifecycle.close(tx, proposal, *verdict)


def _approve(tx: Transaction, proposal: Proposal) -> None:
    if proposal.status in (Status.APPROVED, Status.FAILED):
        _countersign(tx, proposal)
        return
    if proposal.status is not Status.PENDING:
        raise wrong_status(proposal, "approved")
    for name in {effect.connector for effect in proposal.effects}:
        if (tx.context.connector(name, proposal.sandbox).reach is Reach.SIMULATED) != (proposal.sandbox != REAL):
            raise ForbiddenError(f"{proposal.id} names {name}, but simulated and real work are never mixed.")
    if void := lifecycle.why_void(tx, proposal):
        raise _VoidError(proposal, *void)
    limits.require_within_limit(tx, proposal)
    if limits.awaits_second(tx, proposal):
        return
    kind = tx.context.kind(proposal.desk, proposal.kind)
    reservations.hold(tx, proposal, kind.reserves(tx, proposal))
    actions.create(tx, proposal)
    approved = lifecycle.move(tx, proposal, Status.APPROVED, approved_by=tx.actor, approved_at=tx.now)
    if kind.done_on_approval and not proposal.effects:
        lifecycle.move(tx, approved, Status.EXECUTED)


def _countersign(tx: Transaction, proposal: Proposal) -> None:
    """An enrolled person puts their name to an approval that was given with nobody enrolled."""
    if not proposal.approved_by == UNNAMED != tx.actor:
        return
    limits.require_within_limit(tx, proposal)
    if not limits.awaits_second(tx, proposal):
        proposal_rows.change(tx, proposal.id, approved_by=tx.actor, approved_at=tx.now)
        tx.audit("proposal.approved", proposal.id, sandbox=proposal.sandbox)
