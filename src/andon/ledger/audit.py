"""The append-only, hash-chained audit trail.

An entry holds ids and the salted digest of its details. The details and their salt sit in another table, so
erasing them leaves the chain whole and leaves nothing from which to guess them.
"""

import json
import secrets
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, Row, delete, func, insert, select, type_coerce, update

from andon.base.errors import AndonError
from andon.ledger.records import Json
from andon.ledger.results import Entry
from andon.ledger.schema import audit_details, audit_entries, audit_head, people, tokens
from andon.store.database import batches, encode_json
from andon.store.prepared import Prepared
from andon.store.schema import microseconds

ERASURE = "subject.erased"  # its details list, as "entries", those whose details it removed

# These fields, in this order, are part of the stored format.
_CHAINED = ("seq", "at", "actor", "face", "event", "about", "sandbox", "digest")
_encode_link = json.JSONEncoder(separators=(",", ":"), default=repr).encode
_WITH_DETAILS = audit_entries.outerjoin(audit_details, audit_details.c.seq == audit_entries.c.seq)
_HEAD, _MOVE_HEAD = Prepared(select(audit_head)), Prepared(update(audit_head))
_ADD_ENTRIES, _ADD_DETAILS = Prepared(insert(audit_entries)), Prepared(insert(audit_details))
_NAMED = select(
    audit_entries, audit_details.c.details, func.coalesce(people.c.name, tokens.c.name + " (token)").label("name")
).select_from(
    _WITH_DETAILS.outerjoin(people, people.c.id == audit_entries.c.actor).outerjoin(
        tokens, tokens.c.id == audit_entries.c.actor
    )
)


class Event(NamedTuple):
    name: str
    about: str
    details: Json | None
    subject: str | None
    sandbox: str


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def append(db: Connection, events: Sequence[Event], at: datetime, actor: str, face: str) -> None:
    last = head(db)
    if last is None:
        raise AndonError("The audit trail has lost its head. Restore a backup.", code="audit_broken")
    seq, link = last
    entries, details = [], []
    for event in events:
        seq += 1
        salted = None
        if event.details:
            salt, text = secrets.token_hex(16), encode_json(event.details)
            salted = digest(salt + text)
            details.append({"seq": seq, "subject": event.subject, "salt": salt, "details": text})
        chained = (seq, microseconds(at), actor, str(face), event.name, event.about, event.sandbox, salted)
        link = digest(_encode_link([link, *chained]))
        entries.append(dict(zip(_CHAINED, chained, strict=True), at=at, hash=link))
    _ADD_ENTRIES.write(db, entries)
    _ADD_DETAILS.write(db, details)
    _MOVE_HEAD.write(db, [{"seq": seq, "hash": link}])


def head(db: Connection) -> tuple[int, str] | None:
    """The number and hash of the last entry that was written."""
    row = _HEAD.first(db)
    return (row.seq, row.hash) if row else None


def entries(
    db: Connection, *, about: Sequence[str] | None = None, limit: int | None = None, before: int | None = None
) -> list[Entry]:
    """The last `limit` entries, oldest first."""
    query = _NAMED.order_by(audit_entries.c.seq.desc()).limit(limit)
    if before is not None:
        query = query.where(audit_entries.c.seq < before)
    queries = [query] if about is None else [query.where(audit_entries.c.about.in_(ids)) for ids in batches(about)]
    found = sorted((_entry(row) for each in queries for row in db.execute(each)), key=lambda entry: entry.seq)
    return found[-limit:] if limit else found


def numbered(db: Connection, numbers: Sequence[int]) -> list[Entry]:
    found = {row.seq: _entry(row) for row in db.execute(_NAMED.where(audit_entries.c.seq.in_(numbers)))}
    return [found[number] for number in numbers]


def erase_details(db: Connection, subject: str, about: Sequence[str]) -> list[int]:
    """Removes the details of entries on a subject or about these ids, and says which entries they were."""
    found = set(db.scalars(select(audit_details.c.seq).where(audit_details.c.subject == subject)))
    detailed = select(audit_details.c.seq).select_from(_WITH_DETAILS).where(audit_entries.c.event != ERASURE)
    for ids in batches(about):
        found.update(db.scalars(detailed.where(audit_entries.c.about.in_(ids), audit_details.c.seq.is_not(None))))
    erased = sorted(found)
    for numbers in batches(erased):
        db.execute(delete(audit_details).where(audit_details.c.seq.in_(numbers)))
    return erased


def first_break(db: Connection, expected_hash: str | None = None) -> str | None:
    """What is wrong with the chain, if anything. `expected_hash` is a head that was noted down earlier."""
    chained = [
        type_coerce(audit_entries.c.at, BigInteger) if name == "at" else audit_entries.c[name] for name in _CHAINED
    ]
    query = select(*chained, audit_entries.c.hash, audit_details.c.salt, audit_details.c.details)
    query = query.select_from(_WITH_DETAILS).order_by(audit_entries.c.seq).execution_options(yield_per=2000)
    seq, link, missing = 0, "", set()
    with db.execute(query) as rows:
        for row in rows:
            seq += 1
            if row.seq != seq:
                return f"Entry {seq} is missing."
            link = digest(_encode_link([link, *row[: len(_CHAINED)]]))
            if link != row.hash:
                return f"Entry {seq} was altered."
            if row.details is None:
                missing |= {seq} if row.digest else set()
            elif digest(f"{row.salt}{row.details}") != row.digest:
                return f"The details of entry {seq} were altered."
            elif row.event == ERASURE:
                missing.difference_update(json.loads(row.details)["entries"])
            if link == expected_hash:
                expected_hash = None
    if head(db) != (seq, link):
        return f"The trail ends at entry {seq}, which is not the last that was written."
    if missing:
        return f"The details of entry {min(missing)} were removed, and no erasure accounts for it."
    return f"No entry has the hash {expected_hash}." if expected_hash else None


def _entry(row: Row[tuple[object, ...]]) -> Entry:
    details = json.loads(row.details) if row.details else None
    actor = row.name or row.actor
    return Entry(row.seq, row.at, actor, row.face, row.event, row.about, bool(row.sandbox), details, row.hash)
