"""The desk's proposals, read as decisions."""

from datetime import datetime
from typing import Any

from sqlalchemy import func, select

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.desks.fleet.loop import routes
from andon.desks.fleet.loop.results import Decision, Decisions, MeasuredOutcome
from andon.ledger import actions, execution, outcomes, people, proposal_rows, schema
from andon.ledger.context import Context
from andon.ledger.records import REAL, Json, Proposal, Status
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows

ACTED, MEASURED = "acted", "measured"  # the keys of its outcomes

_STATUSES = {
    Status.PENDING: "awaiting_approval",
    Status.EXECUTING: "dispatched",
    Status.EXECUTED: "dispatched",  # until its outcome is known
    Status.STALE: "expired",
    Status.WITHDRAWN: "expired",
}
_rows = schema.proposals.c
OURS = (_rows.desk == routes.FLEET, _rows.subject.is_not(None))  # an erased one has no subject


def history(context: Context, sandbox: str | None = None, limit: int = 50, offset: int = 0) -> Decisions:
    chosen = (*OURS, *[_rows.sandbox == sandbox] * (sandbox is not None))
    page = select(_rows.seq).where(*chosen).order_by(_rows.seq.desc()).limit(limit).offset(offset)
    with context.read() as tx:
        total = count_rows(tx.db, schema.proposals, *chosen)
        return Decisions(total, [of(tx, each) for each in reversed(proposal_rows.where(tx, _rows.seq.in_(page)))])


def one(context: Context, id: str) -> Decision:
    with context.read() as tx:
        return of(tx, find(tx, id))


def find(tx: Transaction, id: str) -> Proposal:
    proposal = execution.owner(tx, id)
    if proposal.desk != routes.FLEET or not proposal.payload:
        raise NotFoundError(f"{proposal.id} is no decision of the fleet desk. `andon fleet decisions` lists them.")
    return proposal


def instant(proposal: Proposal, name: str) -> float:
    return datetime.fromisoformat(proposal.payload[name]).timestamp()


def of(tx: Transaction, proposal: Proposal) -> Decision:
    measured = {each.key: each.facts for each in outcomes.of(tx, proposal.id)}.get(MEASURED)
    by_hand = proposal.kind == routes.INSTRUCTION
    awaits = by_hand and proposal.status is Status.UNCERTAIN
    notes = [proposal.note, *(action.note for action in actions.of(tx, proposal))]
    return Decision(
        id=proposal.id,
        title=proposal.title,
        status="completed" if measured else "dispatched" if awaits else _STATUSES.get(proposal.status, proposal.status),
        ledger_status=proposal.status,
        note=next(filter(None, notes), None),
        kind=proposal.payload["kind"],
        line=proposal.payload["line"],
        machine=proposal.payload["machine"],
        by_hand=by_hand,
        awaits_confirmation=awaits,
        simulated=proposal.sandbox != REAL,
        execution_id=proposal.forecast["execution_id"],
        at=datetime.fromisoformat(proposal.payload["at"]),
        created_at=proposal.created_at,
        approved_by=proposal.approved_by and people.name_of(tx, proposal.approved_by),
        approved_at=proposal.approved_at,
        expected_units=proposal.payload["expected_units"],
        cost_minor=proposal.cost,
        currency=proposal.cost.currency if proposal.cost else None,
        risk=proposal.risk,
        outcome=_outcome(measured) if measured else None,
    )


def document(tx: Transaction, proposal: Proposal) -> dict[str, Any]:
    """The whole decision as it was proposed, and how it stands."""
    stored, decision = proposal.forecast, of(tx, proposal)
    frame, log = stored["_frame"], zip(stored["_evidence_stages"], proposal.evidence, strict=True)
    line = _rows.subject == proposal.subject, _rows.sandbox == proposal.sandbox
    own_seq = select(_rows.seq).where(_rows.id == proposal.id).correlate(None).scalar_subquery()
    return {
        "recommendation_id": proposal.id,
        "recommendation_version": tx.db.scalar(select(func.count()).where(*OURS, *line, _rows.seq <= own_seq)),
        "status": decision.status,
        "scope": {name: frame["scope"][name] for name in ("plant", "line", "work_order", "shift")},
        **{name: stored[name] for name in ("execution_id", "current_state", "expected_effect")},
        **stored["_decision"],
        "consideration_log": [{"stage": stage, "text": message} for stage, message in log],
        "confidence": {"overall": frame["confidence"]["score"]},
        "risk": {"level": proposal.risk},
        "evidence": frame["evidence"],
        "approval": {
            "required": True,
            "required_role": "approver",
            "approved_by": decision.approved_by,
            "approved_at": decision.approved_at,
        },
    }


def _outcome(facts: Json) -> MeasuredOutcome:
    times = {name: datetime.fromisoformat(facts[name]) for name in ("window_start", "window_end") if facts.get(name)}
    fields: dict[str, Any] = {**facts, **times}
    summary = Message.from_record(fields.pop("_summary"))
    return MeasuredOutcome(**fields, summary=summary)
