"""All that is known of one lead, or of one conversation."""

from sqlalchemy import select

from andon.base.messages import Message
from andon.desks.sales import messages
from andon.desks.sales.conversations import rows as conversation_rows
from andon.desks.sales.leads import searching
from andon.desks.sales.records import Lead
from andon.desks.sales.results import Event, Timeline, Transcript
from andon.desks.sales.schema import conversations, leads, scores
from andon.ledger import proposals
from andon.ledger.records import REAL
from andon.ledger.schema import signals
from andon.ledger.transaction import Transaction


def of(tx: Transaction, lead: Lead) -> Timeline:
    """Newest first. What was said at no known time comes last."""
    held = tx.db.execute(select(*leads.c["seq", "notes", "fields", "added_at"]).where(leads.c.id == lead.id)).one()
    reasons = tx.db.scalar(select(scores.c.reasons).where(scores.c.lead == held.seq)) or ()
    events = [Event(held.added_at, "added", messages.ADDED())]
    for talk in conversation_rows.where(tx, conversations.c.lead_id == lead.id):
        events += _spoken(tx, talk.id)
    for row in tx.db.execute(select(signals).where(signals.c.subject == lead.id)):
        status = "resolved" if row.resolved_at else "open"
        events.append(Event(row.raised_at, "signal", Message.from_record(row.title), row.id, status))
    events += [
        Event(each.created_at, "proposal", each.title, each.id, each.status) for each in proposals.about(tx, lead.id)
    ]
    events.sort(key=lambda event: event.at.timestamp() if event.at else 0)
    listed = searching.row_of(tx, lead.id)
    return Timeline(listed, held.notes, held.fields, list(map(Message.from_record, reasons)), events[::-1])


def _spoken(tx: Transaction, conversation_id: str) -> list[Event]:
    return [
        Event(turn.at, turn.role, "\n".join(filter(None, (turn.subject, turn.text))), conversation_id)
        for turn in conversation_rows.turns_of(tx, conversation_id)
    ]


def transcript(tx: Transaction, name: str) -> Transcript:
    talk = conversation_rows.get(tx, name)
    return Transcript(
        id=talk.id,
        name=talk.name,
        lead=talk.lead_id,
        score=talk.score,
        needs_review=talk.needs_review,
        reasons=talk.reasons,
        waiting_since=talk.waiting_since,
        simulated=talk.sandbox != REAL,
        turns=_spoken(tx, talk.id),
    )
