"""What needs attention. A desk reports all that it sees on each run, and a key keeps each thing one signal."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, bindparam, insert, select, update

from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.ledger import lifecycle, proposal_rows
from andon.ledger.messages import CAUSE_GONE, ERASED
from andon.ledger.records import Sighting, Signal, Status
from andon.ledger.schema import proposals, signals
from andon.ledger.transaction import Transaction
from andon.store.database import batches, encode_json
from andon.store.prepared import Prepared

_SIGHTING_FIELDS = [field.name for field in fields(Sighting)]
_INSERT, _UPDATE = Prepared(insert(signals)), Prepared(update(signals).where(signals.c.id == bindparam("target")))


class Seen(NamedTuple):
    signal: Signal
    created: bool  # or reopened


def raise_signals(tx: Transaction, sightings: Sequence[Sighting]) -> list[Seen]:
    """A known key keeps its signal, which takes the latest wording and is reopened if it was resolved."""
    latest = {_key(each): each for each in sightings}
    known = {
        _key(signal): signal
        for keys in batches([each.key for each in latest.values()])
        for signal in _fetch(tx, select(signals).where(signals.c.key.in_(keys)))
    }
    ids = iter(tx.new_ids("s", signals.c.id, len(latest.keys() - known.keys())))
    current, raised, inserts, updates = {}, {}, [], []
    for key, sighting in latest.items():
        old = known.get(key)
        raised_at = old.raised_at if old and not old.resolved_at else tx.now
        content = {name: getattr(sighting, name) for name in _SIGHTING_FIELDS}
        signal = current[key] = Signal(**content, id=old.id if old else next(ids), raised_at=raised_at)
        if old is None:
            inserts.append(_row(signal) | {"id": signal.id})
        elif old.resolved_at or _wording(old) != _wording(signal):
            updates.append(_row(signal) | {"target": signal.id})
        if old is None or old.resolved_at:
            raised[key] = True
    _INSERT.write(tx.db, inserts)
    _UPDATE.write(tx.db, updates)
    for key in raised:
        _announce(tx, "signal.raised", current[key])
    return [Seen(current[key], raised.pop(key, False)) for key in map(_key, sightings)]


def resolve(tx: Transaction, ids: Sequence[str]) -> None:
    """The cause is gone, so the proposals that still wait for a decision on it are withdrawn."""
    for batch in batches(ids):
        still_open = signals.c.id.in_(batch), signals.c.resolved_at.is_(None)
        resolved = _fetch(tx, select(signals).where(*still_open).order_by(signals.c.seq))
        tx.db.execute(update(signals).where(*still_open).values(resolved_at=tx.now))
        for proposal in proposal_rows.where(tx, proposals.c.signal_id.in_(batch)):
            if proposal.status is Status.PENDING:
                lifecycle.withdraw(tx, proposal, CAUSE_GONE())
        for signal in resolved:
            _announce(tx, "signal.resolved", replace(signal, resolved_at=tx.now))


def get(tx: Transaction, id: str) -> Signal:
    for signal in _fetch(tx, select(signals).where(signals.c.id == id)):
        return signal
    raise NotFoundError(f"There is no signal {id!r}.")


def chain(tx: Transaction, id: str | None) -> list[Signal]:
    """A signal, then what caused it, and so on."""
    found: dict[str, Signal] = {}
    while id and id not in found:
        found[id] = get(tx, id)
        id = found[id].caused_by
    return list(found.values())


def open_signals(
    tx: Transaction,
    desk: str,
    *,
    kind: str | None = None,
    sandbox: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Signal]:
    query = select(signals).where(signals.c.desk == desk, signals.c.resolved_at.is_(None))
    if kind is not None:
        query = query.where(signals.c.kind == kind)
    if sandbox is not None:
        query = query.where(signals.c.sandbox == sandbox)
    return _fetch(tx, query.order_by(signals.c.seq).limit(limit).offset(offset))


def open_of_kind(tx: Transaction, kind: str) -> list[Signal]:
    """Whichever desk raised them. For a desk that reacts to the kind."""
    anyone = signals.c.desk.in_(list(tx.context.desks))  # which lets the index be used
    query = select(signals).where(anyone, signals.c.resolved_at.is_(None), signals.c.kind == kind)
    return _fetch(tx, query.order_by(signals.c.seq))


def erase(tx: Transaction, subject: str) -> list[str]:
    """Resolves and blanks a subject's signals, and gives their ids."""
    ids = list(tx.db.scalars(select(signals.c.id).where(signals.c.subject == subject)))
    resolve(tx, ids)
    blank = {"title": ERASED().to_record(), "details": {}, "subject": None}
    tx.db.execute(update(signals).where(signals.c.subject == subject).values(blank))
    return ids


def _announce(tx: Transaction, event: str, signal: Signal) -> None:
    tx.audit(event, signal.id, sandbox=signal.sandbox)
    for desk in tx.context.desks.values():
        if react := desk.reactions.get(signal.kind):
            react(tx, signal)


def _key(sighting: Sighting) -> tuple[str, str, str]:
    return sighting.desk, sighting.sandbox, sighting.key


def _wording(signal: Signal) -> str:
    return encode_json([signal.kind, signal.title.to_record(), signal.details, signal.subject, signal.caused_by])


def _row(signal: Signal) -> dict[str, Any]:
    content = {name: getattr(signal, name) for name in _SIGHTING_FIELDS}
    return content | {"title": signal.title.to_record(), "raised_at": signal.raised_at, "resolved_at": None}


def _fetch(tx: Transaction, query: Select[Any]) -> list[Signal]:
    return [_signal(row) for row in tx.db.execute(query)]


def _signal(row: Row[Any]) -> Signal:
    content = row._asdict()
    del content["seq"], content["title"]
    return Signal(**content, title=Message.from_record(row.title))
