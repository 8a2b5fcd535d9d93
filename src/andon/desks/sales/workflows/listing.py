"""The desk's open signals, the most pressing first."""

from typing import Any

from sqlalchemy import ColumnElement, Row, or_, select

from andon.base.listing import Listing, Paged, fold
from andon.base.messages import Message
from andon.desks.sales.records import DESK
from andon.desks.sales.results import SignalRow
from andon.desks.sales.schema import conversations, leads
from andon.desks.sales.workflows.detecting import BOT_QA
from andon.desks.sales.workflows.survey import MOST_PRESSING
from andon.ledger.records import REAL
from andon.ledger.schema import signals
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows


def signal_page(tx: Transaction, listing: Listing, *, kind: str | None = None, sandbox: str = REAL) -> Paged[SignalRow]:
    total = count_signals(tx, kind, sandbox, listing.search)
    listing = listing.within(total)
    return listing.of(signal_rows(tx, kind, sandbox, listing.size, listing.offset, listing.search), total)


def signal_rows(
    tx: Transaction, kind: str | None, sandbox: str, limit: int, offset: int, search: str = ""
) -> list[SignalRow]:
    query = select(signals).where(*_open(kind, search), signals.c.sandbox == sandbox).order_by(*MOST_PRESSING)
    return list(map(_row, tx.db.execute(query.limit(limit).offset(offset))))


def count_signals(tx: Transaction, kind: str | None, sandbox: str, search: str = "") -> int:
    return count_rows(tx.db, signals, signals.c.sandbox == sandbox, *_open(kind, search))


def _open(kind: str | None, search: str) -> list[ColumnElement[bool]]:
    chosen = [signals.c.desk == DESK, signals.c.resolved_at.is_(None), *[signals.c.kind == kind] * bool(kind)]
    if search:
        people = select(leads.c.id).where(leads.c.search.contains(fold(search), autoescape=True))
        talks = select(conversations.c.id).where(conversations.c.name.icontains(search, autoescape=True))
        chosen.append(or_(signals.c.subject.in_(people), signals.c.details["conversation"].as_string().in_(talks)))
    return chosen


def _row(row: Row[Any]) -> SignalRow:
    conversation = row.details.get("conversation")
    return SignalRow(
        id=row.id,
        kind=row.kind,
        title=Message.from_record(row.title),
        reasons=list(map(Message.from_record, row.details.get("reasons", ()))),
        score=row.details["rank"] if row.kind == BOT_QA else None,
        lead=None if row.subject == conversation else row.subject,
        conversation=conversation,
        raised_at=row.raised_at,
        simulated=row.sandbox != REAL,
    )
