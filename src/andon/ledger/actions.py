"""The row for each approved effect. What is sent comes from the proposal; the row holds how far it has got."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Row, bindparam, insert, select, update

from andon.ledger.proposal_rows import gone, note_of
from andon.ledger.records import Action, ActionStatus, Proposal
from andon.ledger.schema import actions
from andon.ledger.transaction import Transaction
from andon.store.prepared import Prepared

UNSENT = frozenset({ActionStatus.APPROVED, ActionStatus.FAILED})
IN_DOUBT = frozenset({ActionStatus.EXECUTING, ActionStatus.UNCERTAIN})
GONE_OUT = IN_DOUBT | {ActionStatus.EXECUTED}

_OF_PROPOSAL = actions.c.proposal_id == bindparam("proposal")
_ALL = Prepared(select(actions).where(_OF_PROPOSAL).order_by(actions.c.position))
_ONE = Prepared(select(actions).where(actions.c.id == bindparam("id")))
_INSERT = Prepared(insert(actions))
_UPDATE = Prepared(update(actions).where(actions.c.id == bindparam("target")))
# One probe of the index for each status, so that the cost does not grow with the number of actions.
_PRESENT = Prepared(
    select(*(select(actions.c.status).where(_OF_PROPOSAL, actions.c.status == s.value).exists() for s in ActionStatus))
)


def create(tx: Transaction, proposal: Proposal) -> None:
    fresh = {"proposal_id": proposal.id, "status": ActionStatus.APPROVED.value, "attempts": 0}
    _INSERT.write(tx.db, [fresh | {"id": proposal.action_id(n), "position": n} for n in range(len(proposal.effects))])
    if not all(effect.destination for effect in proposal.effects):
        for action in of(tx, proposal):
            bind(tx, action)


def bind(tx: Transaction, action: Action) -> Action:
    """Gives it its connector's destination, if it has none yet."""
    effect = action.effect
    if effect.destination or not (current := tx.context.connector(effect.connector, action.sandbox).destination):
        return action
    _UPDATE.write(tx.db, [{"target": action.id, "destination": current}])
    return replace(action, effect=replace(effect, destination=current))


def of(tx: Transaction, proposal: Proposal) -> list[Action]:
    """None until it is approved."""
    return [_action(proposal, row) for row in _ALL.rows(tx.db, proposal=proposal.id)]


def refresh(tx: Transaction, proposal: Proposal, action: Action) -> Action:
    if (row := _ONE.first(tx.db, id=action.id)) is None:
        raise gone(action.id)
    return _action(proposal, row)


def statuses(tx: Transaction, proposal: Proposal) -> set[ActionStatus]:
    present = _PRESENT.first(tx.db, proposal=proposal.id)
    return {status for status, is_present in zip(ActionStatus, present, strict=True) if is_present}


def move(tx: Transaction, action: Action, status: ActionStatus, **changes: Any) -> Action:
    """Stores and audits a new status. The lease and the note end with the old one, unless they are given."""
    changes = {"lease_until": None, "note": None} | changes
    moved = replace(action, status=status, **changes)
    outcome = {"reference": moved.reference, "note": moved.note and moved.note.to_record()}
    columns = {"status": status.value, "attempts": moved.attempts, "lease_until": moved.lease_until}
    _UPDATE.write(tx.db, [{"target": action.id, "result": moved.result, **columns, **outcome}])
    details = {name: value for name, value in outcome.items() if value} | {"attempt": moved.attempts}
    tx.audit(f"action.{status}", action.id, details, sandbox=action.sandbox)
    return moved


def blank(tx: Transaction, proposal: Proposal) -> None:
    blanked = dict.fromkeys(("reference", "result", "note", "destination"))
    tx.db.execute(update(actions).where(actions.c.proposal_id == proposal.id).values(blanked))


def _action(proposal: Proposal, row: Row[Any]) -> Action:
    effect = proposal.effects[row.position]
    return Action(
        id=row.id,
        proposal_id=proposal.id,
        sandbox=proposal.sandbox,
        effect=replace(effect, destination=row.destination) if row.destination else effect,
        status=ActionStatus(row.status),
        attempts=row.attempts,
        lease_until=row.lease_until,
        reference=row.reference,
        result=row.result or {},
        note=note_of(row),
    )
