"""How a proposal's status moves. Each move is audited, and told to its desk in the same transaction."""

from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, or_, select

from andon.base.errors import ConflictError
from andon.base.messages import Message
from andon.ledger import actions, proposal_rows, reservations
from andon.ledger.messages import DESTINATION_CHANGED, EXPIRED
from andon.ledger.records import ActionStatus, Effect, Proposal, Status
from andon.ledger.schema import proposals
from andon.ledger.transaction import Transaction
from andon.store.prepared import Prepared

WAITING = frozenset({Status.PENDING, Status.APPROVED, Status.FAILED})
OPEN = WAITING | {Status.EXECUTING, Status.UNCERTAIN}
_FREES_KEY = frozenset({Status.SUPERSEDED, Status.STALE, Status.WITHDRAWN})
_IS_WAITING = or_(*(proposals.c.status == each.value for each in sorted(WAITING)))
_ANY_DUE_TO_EXPIRE = Prepared(
    select(select(proposals.c.seq).where(_IS_WAITING, proposals.c.expires_at <= bindparam("now")).exists())
)


def move(tx: Transaction, proposal: Proposal, status: Status, note: Message | None = None, **changes: Any) -> Proposal:
    moved = replace(proposal, status=status, note=note, snoozed_until=None, **changes)
    record = note and note.to_record()
    key = {"holds_key": None} if status in _FREES_KEY else {}
    proposal_rows.change(tx, proposal.id, status=status.value, note=record, snoozed_until=None, **key, **changes)
    tx.audit(f"proposal.{status}", proposal.id, {"note": record} if record else None, sandbox=proposal.sandbox)
    tx.context.kind(proposal.desk, proposal.kind).changed(tx, moved)
    return moved


def close(tx: Transaction, proposal: Proposal, status: Status, reason: Message) -> Proposal:
    """Cancels what has not been sent. If part has gone out, the status goes on telling what became of that part."""
    if proposal.status is not Status.PENDING:
        for action in actions.of(tx, proposal):
            if action.status in actions.UNSENT:
                actions.move(tx, action, ActionStatus.CANCELLED, note=reason)
        if actions.statuses(tx, proposal) & actions.GONE_OUT:
            return follow_actions(tx, proposal, reason)
        reservations.release(tx, proposal)
    return move(tx, proposal, status, reason)


def withdraw(tx: Transaction, proposal: Proposal, reason: Message) -> Proposal:
    """A desk takes back what has not been sent. A proposal that is already closed stays as it is."""
    proposal = proposal_rows.refresh(tx, proposal)
    if proposal.status not in OPEN:
        return proposal
    refuse_if_in_doubt(tx, proposal)
    return close(tx, proposal, Status.WITHDRAWN, reason)


def refuse_if_in_doubt(tx: Transaction, proposal: Proposal) -> None:
    if proposal.status not in WAITING and actions.statuses(tx, proposal) & actions.IN_DOUBT:
        raise ConflictError(
            f"{proposal.id} is being sent, or may have been. Run `andon reconcile {proposal.id}` first.", code="claimed"
        )


def follow_actions(tx: Transaction, proposal: Proposal, note: Message | None = None) -> Proposal:
    """Gives the proposal the status that its actions add up to."""
    present = actions.statuses(tx, proposal)
    if ActionStatus.UNCERTAIN in present:
        status = Status.UNCERTAIN
    elif present & {ActionStatus.EXECUTING, ActionStatus.APPROVED}:
        status, note = Status.EXECUTING, None
    elif ActionStatus.FAILED in present:
        status = Status.FAILED
    elif ActionStatus.EXECUTED in present:
        status = Status.EXECUTED
    else:
        reservations.release(tx, proposal)
        status = Status.STALE
    return proposal if status is proposal.status else move(tx, proposal, status, note)


def why_void(tx: Transaction, proposal: Proposal, only: Effect | None = None) -> tuple[Status, Message] | None:
    """Why it can no longer be carried out as it was shown, and the status that this earns it.

    With `only`, the desk is not asked, and no other effect's destination is looked at.
    """
    if proposal.expires_at and proposal.expires_at <= tx.now:
        return Status.EXPIRED, EXPIRED()
    effects = [only] if only else proposal.effects
    if not only and not all(effect.destination for effect in effects):
        effects = [action.effect for action in actions.of(tx, proposal)] or effects
    for name, proposed in dict.fromkeys((effect.connector, effect.destination) for effect in effects):
        current = tx.context.connector(name, proposal.sandbox).destination
        if proposed and current and current != proposed:
            return Status.STALE, DESTINATION_CHANGED(connector=name, proposed=proposed, current=current)
    reason = None if only else tx.context.kind(proposal.desk, proposal.kind).why_stale(tx, proposal)
    return (Status.STALE, reason) if reason else None


def expire_due(tx: Transaction) -> None:
    if not any_due_to_expire(tx):
        return
    for proposal in proposal_rows.where(tx, _IS_WAITING, proposals.c.expires_at <= tx.now):
        # A desk's hook for an earlier one may have closed this one.
        if (current := proposal_rows.refresh(tx, proposal)).status in WAITING:
            close(tx, current, Status.EXPIRED, EXPIRED())


def any_due_to_expire(tx: Transaction) -> bool:
    return bool(_ANY_DUE_TO_EXPIRE.first(tx.db, now=tx.now)[0])
