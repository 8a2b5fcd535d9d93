"""Reading the ledger: pages of proposals, one proposal in full, the audit trail and the policy's history."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Row, or_, select

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.ledger import (
    actions,
    audit,
    lifecycle,
    outcomes,
    people,
    policy,
    proposal_rows,
    reservations,
    signals,
    stories,
)
from andon.ledger.context import Context
from andon.ledger.records import REAL, Effect, Json, Policy, Proposal, Status
from andon.ledger.results import Handled, Inbox, Items, Listed, PolicyVersion, Shown, Step, Trail
from andon.ledger.schema import proposals
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows

SNOOZED = "snoozed"
ALL = "all"
_UNFINISHED = (SNOOZED, Status.APPROVED, Status.EXECUTING, Status.FAILED, Status.UNCERTAIN)
MOST_AT_STAKE = (proposals.c.risk.desc(), proposals.c.cost_minor.desc(), proposals.c.seq)


def page(tx: Transaction, status: str, *, desk: str | None = None, limit: int = 50, offset: int = 0) -> Inbox:
    """Those that wait for a decision come by risk, then cost. The others come newest first."""
    if desk is not None and desk not in tx.context.desks:
        raise NotFoundError(f"There is no desk {desk!r}. There are: {', '.join(tx.context.desks)}.")

    def count(status: str) -> int:
        return count_rows(tx.db, proposals, *_matching(tx, status, desk))

    order = MOST_AT_STAKE if status in (Status.PENDING, SNOOZED) else (proposals.c.seq.desc(),)
    # The rows that are skipped are passed over in the index alone.
    chosen = select(proposals.c.seq).where(*_matching(tx, status, desk)).order_by(*order).limit(limit).offset(offset)
    rows = tx.db.execute(select(proposals).where(proposals.c.seq.in_(chosen)).order_by(*order))
    items = [Listed(**_heading(tx, row)) for row in rows]
    told = stories.waiting(tx) if status == Status.PENDING and not offset else []
    told = [each for each in told if desk is None or any(step.desk == desk for step in each.steps)]
    return Inbox(status, count(status), offset, items, {str(each): count(each) for each in _UNFINISHED}, told)


def handled(context: Context, chosen: Sequence[Proposal]) -> Items[Handled]:
    with context.read() as tx:
        return Items([Handled(**_heading(tx, _row(tx, each.id)), actions=_steps(tx, each)) for each in chosen])


def show(tx: Transaction, proposal: Proposal, *, brief: bool = False) -> Shown:
    """`brief` leaves out the reservations and outcomes, of which there may be thousands."""
    versions = [_row(tx, proposal.id)]
    while versions[-1].supersedes:
        versions.append(_row(tx, versions[-1].supersedes))
    steps = _steps(tx, proposal)
    return Shown(
        **_heading(tx, versions[0]),
        actions=steps,
        payload=proposal.payload,
        forecast=_shown(proposal.forecast),
        evidence=proposal.evidence,
        causes=[signal.title for signal in signals.chain(tx, proposal.signal_id)],
        story=stories.around(tx, proposal),
        first_approved_by=proposal.first_approved_by and people.name_of(tx, proposal.first_approved_by),
        approved_by=proposal.approved_by and people.name_of(tx, proposal.approved_by),
        approved_at=proposal.approved_at,
        reservations=[] if brief else [asdict(each) for each in reservations.of(tx, proposal.id)],
        outcomes=[] if brief else [asdict(o) | {"facts": _shown(o.facts)} for o in outcomes.of(tx, proposal.id)],
        audit=audit.entries(tx.db, about=[proposal.id, *(step.id for step in steps)]),
        total=len(versions),
        items=[Listed(**_heading(tx, row)) for row in versions],
    )


def trail(tx: Transaction, *, verify: bool, expect: str | None, limit: int | None, before: int | None) -> Trail:
    total, head = audit.head(tx.db) or (0, "")
    try:
        problem = audit.first_break(tx.db, expect) if verify else None
        if verify and not problem and (altered := proposal_rows.first_altered(tx.db)):
            problem = f"The proposal {altered} is not as it was made."
        items = [] if problem else audit.entries(tx.db, limit=limit, before=before)
    except (ValueError, TypeError, OverflowError):
        verify, problem, items = True, "The store holds a value that Andon did not write.", []
    return Trail(total, head or None, problem is None if verify else None, problem, items)


def policy_history(tx: Transaction) -> Items[PolicyVersion]:
    desks = [name for name, desk in tx.context.desks.items() if desk.has_policy]
    scopes = [(desk, simulated) for desk in desks for simulated in (False, True)]
    return Items([_version(tx, each) for desk, sim in scopes for each in policy.history(tx, desk, simulated=sim)])


def _shown(data: Json) -> Json:
    """A key that begins with an underscore holds what the desk keeps for itself."""
    return {key: value for key, value in data.items() if not key.startswith("_")}


def _version(tx: Transaction, version: Policy) -> PolicyVersion:
    source = proposal_rows.get(tx, version.proposal_id) if version.proposal_id else None
    return PolicyVersion(
        **asdict(version),
        title=source.title if source else None,
        evidence=source.evidence if source else (),
        approved_by=people.name_of(tx, source.approved_by) if source and source.approved_by else None,
    )


def _matching(tx: Transaction, status: str, desk: str | None) -> list[ColumnElement[bool]]:
    until = proposals.c.snoozed_until
    conditions = [] if desk is None else [proposals.c.desk == desk]
    if status == SNOOZED:
        return [*conditions, proposals.c.status == Status.PENDING.value, until > tx.now]
    if status == Status.PENDING:
        conditions.append(or_(until.is_(None), until <= tx.now))
    return conditions if status == ALL else [*conditions, proposals.c.status == str(status)]


def _row(tx: Transaction, id: str) -> Row[Any]:
    return tx.db.execute(select(proposals).where(proposals.c.id == id)).one()


def _heading(tx: Transaction, row: Row[Any]) -> dict[str, Any]:
    plain = ("id", "desk", "kind", "status", "currency", "subject", "created_at", "expires_at")
    attributed = row.desk in tx.context.desks and tx.context.desks[row.desk].attributed
    payload = proposal_rows.get(tx, row.id).payload if attributed else {}
    return {name: getattr(row, name) for name in plain} | {
        "agent_id": payload.get("agent"),
        "source": payload.get("source"),
        "title": Message.from_record(row.title),
        "risk": proposal_rows.RISKS[row.risk],
        "note": proposal_rows.note_of(row),
        "cost_minor": proposal_rows.cost_of(row),
        "simulated": row.sandbox != REAL,
        "snoozed_until": row.snoozed_until if row.snoozed_until and row.snoozed_until > tx.now else None,
    }


def _steps(tx: Transaction, proposal: Proposal) -> list[Step]:
    approved = actions.of(tx, proposal)
    standing: dict[str, dict[str, Any]] = {
        each.id: {"status": each.status, "attempts": each.attempts, "reference": each.reference, "note": each.note}
        for each in approved
    }
    return [
        Step(
            id=proposal.action_id(position),
            title=effect.title,
            connector=effect.connector,
            destination=effect.destination or _destination_to_come(tx, proposal, effect),
            payload=effect.payload,
            **standing.get(proposal.action_id(position), {"status": proposal.status}),
        )
        for position, effect in enumerate([each.effect for each in approved] or proposal.effects)
    ]


def _destination_to_come(tx: Transaction, proposal: Proposal, effect: Effect) -> str:
    if proposal.status not in lifecycle.WAITING:
        return ""
    return tx.context.connector(effect.connector, proposal.sandbox).destination or "not set up yet"
