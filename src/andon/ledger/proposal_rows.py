"""Proposals as they are stored."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, insert, select, update

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.base.money import Money
from andon.ledger import audit
from andon.ledger.messages import ERASED
from andon.ledger.records import Draft, Effect, Json, Proposal, Risk, Status
from andon.ledger.schema import audit_details, audit_entries, proposal_bodies, proposals
from andon.ledger.transaction import Transaction
from andon.store.database import encode_json
from andon.store.prepared import Prepared

RISKS = (Risk.LOW, Risk.MEDIUM, Risk.HIGH)  # stored by position
_CREATED = "proposal.created"
_SEALED = ("desk", "kind", "sandbox", "title", "risk", "cost_minor", "currency")

WHOLE = select(proposals, proposal_bodies.c.body).join_from(proposals, proposal_bodies)
_BY_ID = Prepared(WHOLE.where(proposals.c.id == bindparam("id")))
_MOVING = ("status", "snoozed_until", "first_approved_by", "approved_by", "approved_at")
_STANDING = Prepared(select(proposals.c.note, *proposals.c[_MOVING]).where(proposals.c.id == bindparam("id")))
_INSERT, _INSERT_BODIES = Prepared(insert(proposals)), Prepared(insert(proposal_bodies))
_UPDATE = Prepared(update(proposals).where(proposals.c.id == bindparam("target")))


def get(tx: Transaction, id: str) -> Proposal:
    row = _BY_ID.first(tx.db, id=id.strip().lower()) if id.isprintable() else None
    if row is None:
        raise NotFoundError(f"There is no proposal {id!r}. `andon inbox --status all` lists them.")
    return from_row(row)


def about(tx: Transaction, subject: str) -> list[Proposal]:
    """Oldest first."""
    return where(tx, proposals.c.subject == subject)


def where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Proposal]:
    # Sorted here, since ORDER BY tempts SQLite to scan in that order and pass over a better index.
    return [from_row(row) for row in sorted(tx.db.execute(WHOLE.where(*conditions)), key=lambda row: row.seq)]


def refresh(tx: Transaction, proposal: Proposal) -> Proposal:
    """How it stands now, without reading its body again."""
    if (row := _STANDING.first(tx.db, id=proposal.id)) is None:
        raise gone(proposal.id)
    standing = _standing(row)
    unchanged = all(getattr(proposal, name) == value for name, value in standing.items())
    return proposal if unchanged else replace(proposal, **standing)


def gone(id: str) -> NotFoundError:
    return NotFoundError(f"{id} is no longer there: a backup was restored meanwhile.")


def change(tx: Transaction, id: str, **columns: object) -> None:
    _UPDATE.write(tx.db, [{"target": id, **columns}])


def add(tx: Transaction, new: Sequence[Proposal], fingerprints: Sequence[str]) -> None:
    rows, bodies = [], []
    for proposal, mark in zip(new, fingerprints, strict=True):
        row, body = _row(proposal) | {"fingerprint": mark}, _body(proposal)
        rows.append(row)
        bodies.append({"proposal_id": proposal.id, "body": body})
        tx.audit(_CREATED, proposal.id, {"content": _seal(row, body)}, sandbox=proposal.sandbox)
    _INSERT.write(tx.db, rows)
    _INSERT_BODIES.write(tx.db, bodies)


def blank(tx: Transaction, proposal: Proposal) -> None:
    effects = [replace(effect, destination="", title=ERASED(), payload={}) for effect in proposal.effects]
    body = _body(replace(proposal, effects=effects, payload={}, forecast={}, evidence=()))
    tx.db.execute(update(proposal_bodies).where(proposal_bodies.c.proposal_id == proposal.id), {"body": body})
    change(tx, proposal.id, title=ERASED().to_record(), note=None, subject=None, fingerprint=None)


def first_altered(db: Connection) -> str | None:
    """The id of a proposal that no longer reads as the audit trail says that it was made."""
    query = (
        select(audit_entries.c.about, audit_details.c.details, proposal_bodies.c.body, *proposals.c[_SEALED])
        .join_from(audit_entries, audit_details, audit_details.c.seq == audit_entries.c.seq)
        .outerjoin(proposals, proposals.c.id == audit_entries.c.about)
        .outerjoin(proposal_bodies, proposal_bodies.c.proposal_id == audit_entries.c.about)
        .where(audit_entries.c.event == _CREATED)
    )
    with db.execute(query.execution_options(yield_per=200)) as rows:
        altered = (row.about for row in rows if json.loads(row.details)["content"] != _seal(row._asdict(), row.body))
        return next(altered, None)


def fingerprint(draft: Draft) -> str:
    """The same for drafts that would do the same, however their forecasts and wording have moved."""
    effects = [(effect.connector, effect.destination, effect.payload) for effect in draft.effects]
    cost = draft.cost and (draft.cost.minor, draft.cost.currency)
    return audit.digest(json.dumps([draft.kind, effects, draft.payload, cost], sort_keys=True))[:32]


def from_row(row: Row[Any]) -> Proposal:
    body = json.loads(row.body)
    return Proposal(
        id=row.id,
        desk=row.desk,
        kind=row.kind,
        key=row.key,
        sandbox=row.sandbox,
        subject=row.subject,
        signal_id=row.signal_id,
        title=Message.from_record(row.title),
        risk=RISKS[row.risk],
        cost=cost_of(row),
        effects=tuple(Effect(**each | {"title": Message.from_record(each["title"])}) for each in body["effects"]),
        payload=body["payload"],
        forecast=body["forecast"],
        evidence=tuple(map(Message.from_record, body["evidence"])),
        created_at=row.created_at,
        proposed_by=row.proposed_by,
        expires_at=row.expires_at,
        supersedes=row.supersedes,
        **_standing(row),
    )


def cost_of(row: Row[Any]) -> Money | None:
    return None if row.currency is None else Money(row.cost_minor, row.currency)


def note_of(row: Row[Any]) -> Message | None:
    return Message.from_record(row.note) if row.note else None


def _standing(row: Row[Any]) -> dict[str, Any]:
    return {
        "status": Status(row.status),
        "note": note_of(row),
        "snoozed_until": row.snoozed_until,
        "first_approved_by": row.first_approved_by,
        "approved_by": row.approved_by,
        "approved_at": row.approved_at,
    }


def _row(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.id,
        "desk": proposal.desk,
        "kind": proposal.kind,
        "key": proposal.key,
        "holds_key": True,
        "sandbox": proposal.sandbox,
        "subject": proposal.subject,
        "signal_id": proposal.signal_id,
        "title": proposal.title.to_record(),
        "risk": RISKS.index(proposal.risk),
        "cost_minor": proposal.cost.minor if proposal.cost else 0,
        "currency": proposal.cost.currency if proposal.cost else None,
        "created_at": proposal.created_at,
        "proposed_by": proposal.proposed_by,
        "expires_at": proposal.expires_at,
        "supersedes": proposal.supersedes,
        "snoozed_until": proposal.snoozed_until,
        "status": proposal.status.value,
    }


def _body(draft: Draft) -> str:
    effects: list[Json] = [
        {"connector": e.connector, "destination": e.destination, "title": e.title.to_record(), "payload": e.payload}
        for e in draft.effects
    ]
    evidence = [message.to_record() for message in draft.evidence]
    return encode_json({"effects": effects, "payload": draft.payload, "forecast": draft.forecast, "evidence": evidence})


def _seal(row: Mapping[str, Any], body: str | None) -> str:
    return audit.digest(f"{encode_json([row[name] for name in _SEALED])}{body}")
