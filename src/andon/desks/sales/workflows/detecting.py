"""Raises the desk's signals, and resolves those whose cause is gone."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import select

from andon.desks.sales import messages
from andon.desks.sales.records import DESK
from andon.desks.sales.workflows.attention import Attention, gather, missed_follow_ups
from andon.ledger import schema, signals
from andon.ledger.context import Context
from andon.ledger.records import REAL, Sighting, Signal
from andon.ledger.transaction import Transaction

MISSED_FOLLOW_UP, BOT_QA = "missed_followup", "bot_qa"
KINDS = (MISSED_FOLLOW_UP, BOT_QA)
_FEW = 400  # subjects, which one query can name
_columns = schema.signals.c


class Detected(NamedTuple):
    open: dict[str, Signal]  # by `key`
    created: int
    resolved: int


def key(kind: str, id: str) -> str:
    return f"{kind}:{id}"


def detect(context: Context, sandbox: str = REAL) -> Detected:
    with context.write() as tx:
        return raise_and_resolve(tx, gather(tx, sandbox), sandbox)


def raise_and_resolve(tx: Transaction, attention: Attention, sandbox: str) -> Detected:
    seen = _sightings(tx, attention, sandbox)
    resolved = _resolve(tx, _open(tx, sandbox), {each.key for each in seen})
    raised = signals.raise_signals(tx, seen)
    return Detected({signal.key: signal for signal, _ in raised}, sum(created for _, created in raised), resolved)


def settle(tx: Transaction, sandbox: str, subjects: Sequence[str] | None = None) -> None:
    """Resolves what is no longer so, after a change to these leads and conversations or to any. It raises nothing."""
    subjects = subjects if subjects is not None and len(subjects) <= _FEW else None
    if held := _open(tx, sandbox, subjects):
        _resolve(tx, held, {each.key for each in _sightings(tx, gather(tx, sandbox, subjects), sandbox)})


def _open(tx: Transaction, sandbox: str, subjects: Sequence[str] | None = None) -> dict[str, str]:
    """The id of each open signal, by key."""
    query = select(*_columns["key", "id", "kind", "desk", "sandbox"]).where(_columns.resolved_at.is_(None))
    # One condition at a time, so that SQLite takes the index that fits it.
    query = query.where(_columns.desk == DESK if subjects is None else _columns.subject.in_(subjects))
    rows = tx.db.execute(query)
    return {key: id for key, id, kind, *place in rows if kind in KINDS and place == [DESK, sandbox]}


def _resolve(tx: Transaction, held: dict[str, str], still_so: Collection[str]) -> int:
    gone = [id for key, id in held.items() if key not in still_so]
    signals.resolve(tx, gone)
    return len(gone)


def _sightings(tx: Transaction, attention: Attention, sandbox: str) -> list[Sighting]:
    missed = [
        Sighting(
            desk=DESK,
            kind=MISSED_FOLLOW_UP,
            key=key(MISSED_FOLLOW_UP, subject),
            title=each.title,
            details={"rank": each.rank, "conversation": each.conversation},
            subject=subject,
            sandbox=sandbox,
        )
        for subject, each in missed_follow_ups(tx, attention).items()
    ]
    flagged = [
        Sighting(
            desk=DESK,
            kind=BOT_QA,
            key=key(BOT_QA, talk.id),
            title=messages.BOT_QA(conversation=talk.name),
            details={"rank": talk.score, "conversation": talk.id, "reasons": [r.to_record() for r in talk.reasons]},
            subject=talk.subject,
            sandbox=sandbox,
        )
        for talk in attention.flagged
    ]
    return missed + flagged
