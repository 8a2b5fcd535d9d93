"""Finding stored conversations."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, or_, select, update

from andon.base.errors import NotFoundError
from andon.base.listing import Listing, Paged, fold
from andon.base.messages import Message
from andon.desks.sales.conversations.assessing import assess
from andon.desks.sales.leads.rows import address_of
from andon.desks.sales.records import CHAT, Conversation, Turn
from andon.desks.sales.schema import conversations, leads, turns
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import batches, count_rows, insert_rows

_columns = conversations.c
NEEDS_REVIEW = _columns.flagged & (_columns.reviewed_turns < _columns.turns)
_ALL = select(*_columns[Conversation._fields])
_WORST_FIRST = (_columns.score.desc(), _columns.name)


def where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Conversation]:
    """Those that need a person soonest come first."""
    return list(map(_conversation, tx.db.execute(_ALL.where(*conditions).order_by(*_WORST_FIRST))))


def get(tx: Transaction, text: str) -> Conversation:
    """By Andon's id, or by its name in the file that it came from."""
    text = text.strip()
    found = where(tx, or_(_columns.id == text.lower(), _columns.name == text)) if text.isprintable() else []
    if not found:
        raise NotFoundError(f"There is no conversation {text!r}. `andon sales signals` lists those to review.")
    return min(found, key=lambda each: each.sandbox != REAL)


def page(tx: Transaction, listing: Listing, *, only_flagged: bool = False, sandbox: str = REAL) -> Paged[Conversation]:
    """Of chats. The search finds a conversation's name or its lead."""
    chosen = [_columns.sandbox == sandbox, _columns.channel == CHAT, *[NEEDS_REVIEW] * only_flagged]
    if listing.search:
        theirs = select(leads.c.id).where(leads.c.search.contains(fold(listing.search), autoescape=True))
        chosen.append(or_(_columns.name.icontains(listing.search, autoescape=True), _columns.lead_id.in_(theirs)))
    total = count_rows(tx.db, conversations, *chosen)
    listing = listing.within(total)
    query = _ALL.where(*chosen).order_by(*_WORST_FIRST).limit(listing.size).offset(listing.offset)
    return listing.of(list(map(_conversation, tx.db.execute(query))), total)


def turns_of(tx: Transaction, id: str) -> list[Turn]:
    query = select(*turns.c[Turn._fields]).where(turns.c.conversation_id == id).order_by(turns.c.seq)
    said = list(map(Turn._make, tx.db.execute(query)))
    return sorted(said, key=lambda turn: turn.at or tx.now) if all(turn.at for turn in said) else said


def mark_reviewed(tx: Transaction, id: str) -> None:
    """Its signal is resolved. It can be flagged again once more has been said."""
    from andon.desks.sales.workflows.detecting import settle

    tx.db.execute(update(conversations).where(_columns.id == id).values(reviewed_turns=_columns.turns))
    for conversation in where(tx, _columns.id == id):
        tx.audit("sales.conversation_reviewed", id, sandbox=conversation.sandbox)
        settle(tx, conversation.sandbox, [conversation.subject])


def ids_for(tx: Transaction, names: Sequence[str], channel: str, sandbox: str) -> dict[str, str]:
    """The id of the conversation of each name, which is made if there is none."""
    ids: dict[str, str] = {}
    for batch in batches(names):
        query = select(_columns.name, _columns.id).where(_columns.name.in_(batch), _columns.sandbox == sandbox)
        ids.update(tx.db.execute(query).all())
    unknown = [name for name in names if name not in ids]
    new = dict(zip(unknown, tx.new_ids("c", _columns.id, len(unknown)), strict=True))
    columns = ("id", "name", "channel", "sandbox", "turns", "reviewed_turns", "score", "flagged", "reasons")
    insert_rows(
        tx.db, conversations, columns, [(id, n, channel, sandbox, 0, 0, 0, False, "[]") for n, id in new.items()]
    )
    return ids | new


def link_to_leads(tx: Transaction, sandbox: str) -> None:
    """Joins conversations to the leads that their files named, whichever was imported first."""
    loose = (_columns.lead_id.is_(None), _columns.lead_reference.is_not(None), _columns.sandbox == sandbox)
    named = tx.db.execute(select(_columns.id, _columns.lead_reference).where(*loose)).all()
    found: dict[str, str] = {}
    for batch in batches(sorted({text for _, text in named})):
        for column, values in (
            (leads.c.id, batch),
            (leads.c.address, map(address_of, batch)),
            (leads.c.reference, batch),
        ):
            query = select(column.label("text"), leads.c.id).where(column.in_(list(values)), leads.c.sandbox == sandbox)
            found.update(tx.db.execute(query).all())
    links = {id: lead for id, text in named if (lead := found.get(text) or found.get(address_of(text)))}
    if links:
        link = update(conversations).where(_columns.id == bindparam("target"))
        tx.db.execute(link, [{"target": id, "lead_id": lead} for id, lead in links.items()])
        assess(tx, list(links))


def _conversation(row: Row[Any]) -> Conversation:
    return Conversation._make(row)._replace(reasons=tuple(map(Message.from_record, row.reasons)))
