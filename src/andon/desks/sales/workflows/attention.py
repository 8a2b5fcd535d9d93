"""Who needs attention now, and why."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, or_

from andon.base.messages import Message
from andon.desks.sales import messages
from andon.desks.sales.conversations import rows as conversation_rows
from andon.desks.sales.leads import rows as lead_rows
from andon.desks.sales.records import Conversation, Lead, Stage
from andon.desks.sales.schema import conversations, leads
from andon.desks.sales.settings import sales_settings
from andon.ledger.transaction import Transaction

CLOSED = (Stage.WON.value, Stage.LOST.value)


class Attention(NamedTuple):
    overdue_before: datetime
    leads: dict[str, Lead]  # the open ones that are hot, due or of high priority, and any who wait
    waiting: dict[str, Conversation]  # for an answer, by subject: the one that has waited longest
    flagged: list[Conversation]


class Missed(NamedTuple):
    title: Message
    rank: float  # the higher, the sooner
    conversation: str | None = None


def gather(tx: Transaction, sandbox: str, subjects: Sequence[str] | None = None) -> Attention:
    """`subjects` narrows it to some leads and conversations."""
    of_leads: list[ColumnElement[bool]] = [leads.c.sandbox == sandbox]
    of_talks: list[ColumnElement[bool]] = [conversations.c.sandbox == sandbox]
    if subjects is not None:
        of_leads.append(leads.c.id.in_(subjects))
        of_talks.append(or_(conversations.c.lead_id.in_(subjects), conversations.c.id.in_(subjects)))
    notable = or_(conversations.c.waiting_since.is_not(None), conversation_rows.NEEDS_REVIEW)
    talks = conversation_rows.where(tx, *of_talks, notable)
    pressing = or_(leads.c.urgent, leads.c.stage.in_((Stage.HOT.value, Stage.DUE.value)))
    found = {lead.id: lead for lead in lead_rows.where(tx, *of_leads, pressing, leads.c.stage.not_in(CLOSED))}
    unanswered = sorted((each for each in talks if each.waiting_since), key=lambda each: each.waiting_since or tx.now)
    writers = lead_rows.by_id(tx, (each.lead_id for each in unanswered if each.lead_id))
    waiting: dict[str, Conversation] = {}
    for talk in unanswered:
        lead = writers.get(talk.lead_id or "")
        # An answer may have gone by another way, such as a call that the CRM recorded.
        if not (lead and lead.last_contact and talk.last_at and lead.last_contact > talk.last_at):
            waiting.setdefault(talk.subject, talk)
            found.update({lead.id: lead} if lead else {})
    overdue_before = tx.now - timedelta(hours=sales_settings(tx.context.settings).follow_up_hours)
    return Attention(overdue_before, found, waiting, [each for each in talks if each.needs_review])


def missed_follow_ups(tx: Transaction, attention: Attention) -> dict[str, Missed]:
    """By subject. A customer who waits ranks above any lead who has merely not been called, and the longest first."""
    zone, missed = sales_settings(tx.context.settings).timezone, {}
    for lead in attention.leads.values():
        since = lead.last_contact or lead.created_at
        if not lead.urgent or lead.opted_out or lead.stage in CLOSED or (since and since > attention.overdue_before):
            continue
        if lead.last_contact:
            title = messages.NO_FOLLOW_UP(name=_called(lead), since=lead.last_contact.astimezone(zone))
        else:
            title = messages.NEVER_CONTACTED(name=_called(lead))
        missed[lead.id] = Missed(title, 1 + _age(since))
    for subject, talk in attention.waiting.items():
        if talk.waiting_since and talk.waiting_since <= attention.overdue_before:
            since = talk.waiting_since.astimezone(zone)
            if writer := attention.leads.get(subject):
                title = messages.UNANSWERED(name=_called(writer), since=since)
            else:
                title = messages.UNANSWERED_IN(conversation=talk.name, since=since)
            missed[subject] = Missed(title, 2 + _age(since), talk.id)
    return missed


def _called(lead: Lead) -> str:
    return f"{lead.name} ({lead.company})" if lead.name and lead.company else lead.label


def _age(since: datetime | None) -> float:
    """Between 0 and 1, and more for what is older. It does not move with the clock, so a signal is not rewritten."""
    return 1 - since.timestamp() / 1e10 if since else 0
