"""The desk's part of Today."""

from collections.abc import Iterator
from datetime import timedelta

from andon.base.errors import NotFoundError
from andon.base.languages import _, _n
from andon.base.listing import Listing
from andon.desks.sales.conversations import rows
from andon.desks.sales.pages import words
from andon.desks.sales.pages.books import Book, book_of
from andon.desks.sales.sending import drafts
from andon.desks.sales.workflows import listing, runs
from andon.ledger.context import Context
from andon.ledger.pages import Card, EffectDetails, Field, Link, Notice
from andon.ledger.records import Proposal, Risk
from andon.ledger.transaction import Transaction

_FRESH = timedelta(hours=12)
_LAST_TURNS, _QUOTED_CHARACTERS = 6, 400


def notices(context: Context) -> list[Notice]:
    """The sample company has none, since its proposals are in the list already."""
    with context.read() as tx:
        own = book_of(tx, simulated=False)
        return [*_waiting(tx, own), *_briefed(tx, own)]


def _waiting(tx: Transaction, book: Book) -> Iterator[Notice]:
    missed, flagged = (listing.count_signals(tx, kind, book.sandbox) for kind in words.SIGNALS)
    follow_ups = _n("{count} follow-up is overdue", "{count} follow-ups are overdue", count=missed)
    reviews = _n("{count} conversation needs a person", "{count} conversations need a person", count=flagged)
    if missed or flagged:
        yield Notice(
            title=follow_ups if missed else reviews,
            text=reviews if missed and flagged else None,
            link=Link(book.link("signals"), _("See who is waiting")),
            risk=Risk.MEDIUM,
        )


def _briefed(tx: Transaction, book: Book) -> Iterator[Notice]:
    for latest in runs.page(tx, Listing(size=1), workflow=runs.BRIEFING).rows:
        if tx.now - latest.at < _FRESH:
            yield Notice(title=_("The briefing is ready"), link=Link(book.link("briefing"), _("Read it"), "list"))


def card(context: Context, proposal: Proposal) -> Card | None:
    if proposal.kind == drafts.REVIEW_CONVERSATION:
        return _review(context, proposal)
    if proposal.kind == drafts.TELL_CUSTOMER:
        return Card(summary=_("No mail could be drafted. Approving records that you have told them."))
    source, sent = proposal.payload.get("source"), proposal.effects[0].payload if proposal.effects else {}
    link = Link(f"/sales/leads/{source}", _("Open the lead")) if source else None
    if proposal.kind == drafts.SEND_EMAIL:
        details = EffectDetails(facts=[(_("To"), sent["to"]), (_("Subject"), sent["subject"])], text=sent["body"])
        editable = [Field("subject", _("Subject"), sent["subject"]), Field("body", _("Text"), sent["body"], lines=16)]
    elif proposal.kind == drafts.SEND_SLACK:
        details, editable = EffectDetails(text=sent["text"]), [Field("text", _("Text"), sent["text"], lines=8)]
    elif proposal.kind == drafts.UPDATE_CRM:
        changes = sent["properties"].items()
        details = EffectDetails(
            facts=[(_("Contact"), sent["email"])], columns=[_("Property"), _("New value")], lines=list(changes)
        )
        editable = [Field(name, name, value) for name, value in changes]
    else:
        return None
    return Card(effects=[details], link=link, editable=editable)


def _review(context: Context, proposal: Proposal) -> Card | None:
    with context.read() as tx:
        try:
            talk = rows.get(tx, proposal.payload["source"])
        except NotFoundError:
            return None
        last = rows.turns_of(tx, talk.id)[-_LAST_TURNS:]
    return Card(
        summary=_("These are its last messages. Approving records that you have read it."),
        facts=[(words.SPEAKERS[turn.role], _shortened(turn.text)) for turn in last],
        link=Link(f"/sales/conversations/{talk.id}", _("Read the conversation")),
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}\N{HORIZONTAL ELLIPSIS}"
