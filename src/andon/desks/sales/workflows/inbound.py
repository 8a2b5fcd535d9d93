"""inbound_sales: a follow-up for each hot or due lead, and a review for each flagged conversation."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from andon.base.messages import Phrase
from andon.desks.sales import messages, templates
from andon.desks.sales.records import Lead, Stage
from andon.desks.sales.sending.drafts import Drafts
from andon.desks.sales.sending.messages import REVIEW
from andon.desks.sales.settings import sales_settings
from andon.desks.sales.workflows import detecting, letters
from andon.desks.sales.workflows.attention import Attention, gather
from andon.desks.sales.workflows.letters import Plan, Wanted
from andon.desks.sales.workflows.runs import AGENTS, INBOUND
from andon.ledger import lifecycle, schema
from andon.ledger.records import Draft, Signal, Status
from andon.ledger.transaction import Transaction

_MARKED = {Stage.HOT.value: (messages.IS_HOT(),), Stage.DUE.value: (messages.IS_DUE(),)}


def plan(tx: Transaction, sandbox: str) -> Plan:
    attention = gather(tx, sandbox)
    detected = detecting.raise_and_resolve(tx, attention, sandbox)
    wanted, passed_over = _follow_ups(tx, attention, detected.open)
    mail = _one_at_a_time(tx, wanted, sandbox)
    return Plan(
        signals_created=detected.created,
        signals_resolved=detected.resolved,
        mail=mail,
        others=_reviews(tx, attention, detected.open, sandbox),
        held_back=len(wanted) - len(mail),
        notes=[phrase(count=count) for phrase, count in passed_over.items()],
    )


def _follow_ups(
    tx: Transaction, attention: Attention, signals: Mapping[str, Signal]
) -> tuple[list[Wanted], Counter[Phrase]]:
    """The most pressing first, and how many leads get no mail for each reason."""
    most_mails, wanted = sales_settings(tx.context.settings).most_unanswered_mails, []
    passed_over: Counter[Phrase] = Counter()
    for lead in attention.leads.values():
        signal = signals.get(detecting.key(detecting.MISSED_FOLLOW_UP, lead.id))
        waits, evidence = lead.id in attention.waiting, _MARKED.get(lead.stage, ())
        just_mailed = lead.last_mail and lead.last_mail > attention.overdue_before and not waits
        if not (signal or evidence) or just_mailed:
            continue
        if obstacle := _obstacle(lead, most_mails):
            passed_over[obstacle] += 1
            continue
        # A rejection stands until someone has been in touch.
        key = f"follow_up:{lead.id}:{_seconds(lead.last_contact)}:{_seconds(lead.last_reply)}"
        template = templates.REPLY if waits else templates.FOLLOW_UP
        wanted.append(
            (
                signal.details["rank"] if signal else 0,
                Wanted(key, lead, template, evidence, signal.id if signal else None),
            )
        )
    wanted.sort(key=lambda each: -each[0])
    return [each for _, each in wanted], passed_over


def _obstacle(lead: Lead, most_mails: int) -> Phrase | None:
    if lead.opted_out:
        return messages.OPTED_OUT
    if lead.bounced or not lead.email:
        return messages.UNREACHABLE
    return messages.GONE_QUIET if lead.unanswered_mails >= most_mails else None


def _one_at_a_time(tx: Transaction, wanted: list[Wanted], sandbox: str) -> list[Wanted]:
    """A lead has one open mail. A pending template, or a follow-up that is out of date, gives way to a follow-up."""
    keys = {each.lead.id: each.key for each in wanted}
    outdated, busy = [], set()
    for held in letters.proposed_mail(tx, sandbox, schema.proposals.c.status.in_(sorted(map(str, lifecycle.OPEN)))):
        if held.key.startswith("follow_up:"):
            # One that was approved before someone was in touch would be stopped at sending anyway.
            gives_way = held.status == Status.PENDING or (held.status in lifecycle.WAITING and held.subject in keys)
        else:
            gives_way = held.is_a_template and held.subject in keys
        if gives_way and held.key != keys.get(held.subject):
            outdated.append(held.id)
        elif not held.is_a_template:
            busy.add(held.subject)
    letters.withdraw(tx, outdated)
    return [each for each in wanted if each.lead.id not in busy]


def _reviews(tx: Transaction, attention: Attention, signals: Mapping[str, Signal], sandbox: str) -> list[Draft]:
    """A conversation keeps its proposal as it grows, and gets another only after a review."""
    make = Drafts(tx, AGENTS[INBOUND], sandbox)
    return [
        replace(
            make.review(
                f"review:{talk.id}:{talk.reviewed_turns}",
                talk.id,
                lead=talk.subject,
                evidence=talk.reasons,
                signal_id=signals[detecting.key(detecting.BOT_QA, talk.id)].id,
            ),
            title=REVIEW(conversation=talk.name),
        )
        for talk in attention.flagged
    ]


def _seconds(instant: datetime | None) -> int:
    return int(instant.timestamp()) if instant else 0
