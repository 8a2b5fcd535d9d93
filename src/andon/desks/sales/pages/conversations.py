"""Conversations, the one that most needs a person first."""

from sqlalchemy import func, select

from andon.base.languages import _
from andon.base.listing import Listing
from andon.desks.sales.conversations import rows
from andon.desks.sales.leads import rows as lead_rows
from andon.desks.sales.pages import words
from andon.desks.sales.pages.books import asked_book, book_of
from andon.desks.sales.records import CHAT
from andon.desks.sales.schema import conversations
from andon.ledger import people
from andon.ledger.context import Context
from andon.ledger.pages import Go, Show, Visit
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

_TURNS = 200


def list_page(context: Context, visit: Visit) -> Show:
    book, everything = asked_book(context, visit), visit.query.get("show") == "all"
    with context.read() as tx:
        found = rows.page(tx, visit.listing(["-score"]), only_flagged=not everything, sandbox=book.sandbox)
        flagged, total = _counts(tx, book.sandbox)
        leads = lead_rows.by_id(tx, (each.lead_id for each in found.rows if each.lead_id))
    values = {"everything": everything, "flagged": flagged, "total": total, "leads": leads}
    return Show("sales/conversations.html", book=book, conversations=found, **values)


def _counts(tx: Transaction, sandbox: str) -> tuple[int, int]:
    """Of the chats that need a review, and of all."""
    query = select(func.count().filter(rows.NEEDS_REVIEW), func.count())
    flagged, total = tx.db.execute(
        query.where(conversations.c.sandbox == sandbox, conversations.c.channel == CHAT)
    ).one()
    return flagged, total


def transcript_page(context: Context, visit: Visit) -> Show:
    with context.read() as tx:
        talk = rows.get(tx, visit.path["id"])
        turns = visit.listing(["time"], _TURNS).cut(rows.turns_of(tx, talk.id), text=lambda turn: turn.text, keys={})
        lead = lead_rows.find(tx, talk.lead_id) if talk.lead_id else None
        book = book_of(tx, simulated=talk.sandbox != REAL)
    return Show("sales/conversation.html", book=book, talk=talk, turns=turns, lead=lead, words=words)


def mark_reviewed(context: Context, visit: Visit) -> Go:
    """Leads on to the next that needs a review."""
    with people.deciding(context) as tx:
        talk = rows.get(tx, visit.path["id"])
        rows.mark_reviewed(tx, talk.id)
        left = rows.page(tx, Listing(size=1), only_flagged=True, sandbox=talk.sandbox).rows
        book = book_of(tx, simulated=talk.sandbox != REAL)
    if left:
        return Go(f"/sales/conversations/{left[0].id}", _("Marked as reviewed. Here is the next."))
    return Go(book.link("conversations"), _("Marked as reviewed."))
