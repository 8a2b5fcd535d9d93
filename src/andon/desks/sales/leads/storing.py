"""Writes a sheet's leads into the store."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import starmap
from operator import attrgetter
from typing import Any

from sqlalchemy import BigInteger, Text, cast, delete, or_, select, type_coerce

from andon.base.listing import fold
from andon.base.tables.specs import ROW
from andon.desks.sales.leads import opt_outs
from andon.desks.sales.leads.merging import Card, Merged, merge
from andon.desks.sales.leads.reading import LeadRows
from andon.desks.sales.leads.standing import standing
from andon.desks.sales.schema import leads
from andon.ledger.transaction import Transaction
from andon.store.database import batches, insert_rows
from andon.store.schema import Instant, microseconds

_CARD = [each.name for each in fields(Card)]
_DERIVED = ("address", "stage", "urgent", "search")
_UNTOUCHED = ("sandbox", "added_at", "unanswered_mails", "last_mail", "seq")
_FEW = 300  # rows, for which it is quicker to look their leads up than to read all
_values = attrgetter(*_CARD)


def compare(tx: Transaction, rows: LeadRows, sandbox: str) -> Merged:
    """What the rows would change."""
    query = select(*as_stored(_CARD)).where(leads.c.sandbox == sandbox).order_by(leads.c.seq)
    frame = rows.frame
    if len(frame) <= _FEW and not frame["email"].has_nulls():
        addresses = [email.lower() for email in frame["email"]]
        known = (leads.c[name].in_(frame[name].drop_nulls().to_list()) for name in ("reference", "id"))
        query = query.where(or_(leads.c.address.in_(addresses), leads.c.address.is_(None), *known))
    stored = [Card(*row) for row in tx.db.execute(query)]
    cards = starmap(Card, frame.select(_CARD).iter_rows())
    return merge(stored, zip(frame[ROW], cards, strict=True), rows.file)


def store(tx: Transaction, merged: Merged, opted_out: Sequence[str], sandbox: str) -> None:
    cards = [*merged.new, *merged.changed]
    listed = opt_outs.among(tx, (card.email for card in cards if card.email), sandbox)
    for card in cards if listed else ():
        card.opted_out |= (card.email or "").lower() in listed
    # In order, since an index takes ordered values much faster.
    for card, id in zip(merged.new, sorted(tx.new_ids("l", leads.c.id, len(merged.new))), strict=True):
        card.id = id
    untouched = (sandbox, microseconds(tx.now), 0)
    for batch in batches(merged.new):
        insert_rows(tx.db, leads, [*_CARD, *_DERIVED, *_UNTOUCHED[:3]], [_row(card) + untouched for card in batch])
    for batch in batches(merged.changed):
        these = leads.c.id.in_([card.id for card in batch])
        kept = {row[0]: row[1:] for row in tx.db.execute(select(leads.c.id, *as_stored(_UNTOUCHED)).where(these))}
        tx.db.execute(delete(leads).where(these))
        insert_rows(tx.db, leads, [*_CARD, *_DERIVED, *_UNTOUCHED], [_row(card) + kept[card.id] for card in batch])
    opt_outs.add(tx, [*opted_out, *(card.email for card in cards if card.opted_out and card.email)], sandbox)


def _row(card: Card) -> tuple[Any, ...]:
    search = fold(" ".join(filter(None, (card.name, card.company, card.email, card.phone, card.reference))))
    return (*_values(card), card.email and card.email.lower(), *standing(card.status, card.priority), search)


def as_stored(names: Sequence[str]) -> Iterator[Any]:
    """The columns, read with times in microseconds and JSON as text."""
    for column in leads.c[tuple(names)]:
        if isinstance(column.type, Instant):
            yield type_coerce(column, BigInteger)
        else:
            yield cast(column, Text) if column.name == "fields" else column
