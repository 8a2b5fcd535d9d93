"""The two transactions around a call to the outside: claiming an action, and recording the answer."""

from datetime import timedelta

from andon.base.errors import ForbiddenError
from andon.base.messages import Message
from andon.base.settings import MAX_LEASE_SECONDS
from andon.ledger import actions, lifecycle, proposal_rows, workspace
from andon.ledger.connector import Answer, Done, Reach, Refused
from andon.ledger.messages import LEASE_LAPSED, NO_TRACE, NOT_RESENT
from andon.ledger.records import Action, ActionStatus, Proposal
from andon.ledger.transaction import UNNAMED, Transaction

# A lease that ends later than this was given by a clock that has since been set back.
_FURTHEST_LEASE = timedelta(seconds=2 * MAX_LEASE_SECONDS)


def claim(tx: Transaction, proposal: Proposal, seen: Action, *, first_of_run: bool) -> Action | None:
    """Takes the sole right to send it: it comes back executing, unless it must no longer be sent.

    None means that it has moved since it was seen, so it is another process's.
    """
    proposal, action = proposal_rows.refresh(tx, proposal), actions.refresh(tx, proposal, seen)
    if (action.status, action.attempts) != (seen.status, seen.attempts):
        return None
    if action.status is ActionStatus.UNCERTAIN and workspace.predates_restore(tx.db, proposal.approved_at):
        # An approval that came back with a backup may have been taken back since.
        return leave_uncertain(tx, proposal, action, NO_TRACE(connector=action.effect.connector))
    _require_named_approver(tx, proposal, action)
    # Once part of a plan has gone out, that part would itself make the plan look stale.
    others = actions.of(tx, proposal) if first_of_run and len(proposal.effects) > 1 else ()
    untouched = first_of_run and not any(each.status in actions.GONE_OUT for each in others if each != action)
    void = lifecycle.why_void(tx, proposal, only=None if untouched else action.effect)
    reason = void[1] if void else tx.context.kind(proposal.desk, proposal.kind).why_stop(tx, proposal, action)
    if reason is None:
        # The checks may have taken a while, so the lease runs from now and not from the transaction's start.
        lease_until = tx.context.clock() + timedelta(seconds=tx.context.settings.lease_seconds)
        action = actions.bind(tx, action)
        claimed = actions.move(
            tx, action, ActionStatus.EXECUTING, attempts=action.attempts + 1, lease_until=lease_until
        )
        lifecycle.follow_actions(tx, proposal)
        return claimed
    if action.status is ActionStatus.UNCERTAIN:
        # The first attempt may still land, so it cannot be called cancelled.
        leave_uncertain(tx, proposal, action, NOT_RESENT(reason=reason))
    elif void:
        lifecycle.close(tx, proposal, *void)
    else:
        actions.move(tx, action, ActionStatus.CANCELLED, note=reason)
        lifecycle.follow_actions(tx, proposal, reason)
    return actions.refresh(tx, proposal, action)


def record(tx: Transaction, proposal: Proposal, attempt: Action, answer: Answer) -> Action:
    """Proof that the effect happened counts however late it comes. Any other answer counts only within its fence."""
    action = actions.refresh(tx, proposal, attempt)
    fenced_out = action.attempts != attempt.attempts
    if isinstance(answer, Done) and action.status is not ActionStatus.EXECUTED:
        return settle(tx, proposal, action, ActionStatus.EXECUTED, answer.note, done=answer)
    if isinstance(answer, Done) or fenced_out or action.status not in actions.IN_DOUBT:
        if fenced_out:
            details = {"attempt": attempt.attempts, "answer": type(answer).__name__.lower()}
            tx.audit("action.answered_late", action.id, details, sandbox=action.sandbox)
        return action
    if isinstance(answer, Refused):
        return settle(tx, proposal, action, ActionStatus.FAILED, answer.reason)
    return leave_uncertain(tx, proposal, action, answer.reason)


def lapse(tx: Transaction, proposal: Proposal) -> list[Action]:
    """Gives its actions, after making uncertain any whose sender has not reported back within the lease."""
    return [
        leave_uncertain(tx, proposal, action, LEASE_LAPSED())
        if action.lease_until and not tx.now < action.lease_until <= tx.now + _FURTHEST_LEASE
        else action
        for action in actions.of(tx, proposal)
    ]


def leave_uncertain(tx: Transaction, proposal: Proposal, action: Action, reason: Message) -> Action:
    if action.status is not ActionStatus.UNCERTAIN:
        return settle(tx, proposal, action, ActionStatus.UNCERTAIN, reason)
    # Looking again and learning nothing is not worth an audit entry each time.
    return action if action.note == reason else actions.move(tx, action, action.status, note=reason)


def settle(
    tx: Transaction,
    proposal: Proposal,
    action: Action,
    status: ActionStatus,
    note: Message | None = None,
    *,
    done: Done | None = None,
) -> Action:
    made = {"reference": done.reference, "result": done.result} if done else {}
    action = actions.move(tx, action, status, note=note, **made)
    tx.context.kind(proposal.desk, proposal.kind).action_changed(tx, proposal_rows.refresh(tx, proposal), action)
    # Read again, since the desk may have withdrawn it.
    proposal = proposal_rows.refresh(tx, proposal)
    if proposal.status in lifecycle.OPEN or status is ActionStatus.EXECUTED:
        lifecycle.follow_actions(tx, proposal)
    return action


def _require_named_approver(tx: Transaction, proposal: Proposal, action: Action) -> None:
    connector = tx.context.connector(action.effect.connector, proposal.sandbox)
    if connector.reach is Reach.OUTSIDE and proposal.approved_by == UNNAMED:
        raise ForbiddenError(
            f"{proposal.id} reaches the outside, and was approved with nobody enrolled. Run `andon people add NAME` "
            f"if need be, then `andon approve {proposal.id} --as NAME`.",
            code="enrolment_required",
        )
