"""outbound_growth: a batch of outreach to the best-scored leads that nobody is talking to."""

from collections import Counter
from datetime import timedelta

from sqlalchemy import ColumnElement, or_, select

from andon.base.messages import Message
from andon.desks.sales import messages, templates
from andon.desks.sales.leads import rows
from andon.desks.sales.records import SEGMENTS, Lead
from andon.desks.sales.results import Batch
from andon.desks.sales.schema import leads, scores
from andon.desks.sales.settings import sales_settings
from andon.desks.sales.workflows import letters
from andon.desks.sales.workflows.attention import CLOSED
from andon.desks.sales.workflows.letters import Plan, Wanted
from andon.ledger.records import Status
from andon.ledger.schema import proposals
from andon.ledger.transaction import Transaction
from andon.store.database import batches

_KEY = "outreach:"  # and the lead's id, so that nobody is introduced to twice
_QUIET = timedelta(days=14)
_BATCH_LASTS = timedelta(days=1)


def plan(tx: Transaction, sandbox: str) -> Plan:
    """The scores are stored already. Running it again adds nothing to a full batch."""
    held = letters.proposed_mail(tx, sandbox, proposals.c.status != Status.EXPIRED.value)
    ours = [each for each in held if each.key.startswith(_KEY)]
    today = letters.proposed_mail(tx, sandbox, proposals.c.created_at > tx.now - _BATCH_LASTS)
    in_batch = {each.id for each in ours if each.is_open} | {each.id for each in today if each.key.startswith(_KEY)}
    query = select(leads.c.id, scores.c.segment).join_from(leads, scores, scores.c.lead == leads.c.seq)
    ranked = dict(tx.db.execute(query.where(*_cold(tx, sandbox)).order_by(scores.c.score.desc(), leads.c.seq)).all())
    letters.withdraw(tx, [each.id for each in ours if each.status == Status.PENDING and each.subject not in ranked])
    taken, size = {each.subject for each in held}, sales_settings(tx.context.settings).outreach_batch
    free = [id for id in ranked if id not in taken]
    new = free[: max(0, size - len(in_batch))]
    # Those that are pending are drafted again, so that they follow a change of template or address.
    again = [each.subject for each in ours if each.is_a_template and each.subject in ranked]
    waiting, drafted = Counter(ranked[id] for id in free), Counter(ranked[id] for id in new)
    return Plan(
        mail=_wanted(tx, [*new, *again]),
        notes=[messages.BATCH_FULL(size=size)] * (len(new) < len(free)),
        batches=[Batch(segment, waiting[segment], drafted[segment]) for segment in SEGMENTS if waiting[segment]],
    )


def _cold(tx: Transaction, sandbox: str) -> list[ColumnElement[bool]]:
    lead = leads.c
    reachable = [lead.email.is_not(None), ~lead.opted_out, ~lead.bounced]
    strangers = [lead.last_mail.is_(None), lead.last_reply.is_(None)]
    quiet = or_(lead.last_contact.is_(None), lead.last_contact < tx.now - _QUIET)
    return [lead.sandbox == sandbox, lead.stage.not_in(CLOSED), *reachable, *strangers, quiet]


def _wanted(tx: Transaction, ids: list[str]) -> list[Wanted]:
    query = select(*rows.COLUMNS, *scores.c["score", "learned", "reasons"])
    query = query.join_from(leads, scores, scores.c.lead == leads.c.seq)
    wanted = {}
    for batch in batches(ids):
        for *columns, score, learned, reasons in tx.db.execute(query.where(leads.c.id.in_(batch))):
            lead, hundredths = Lead._make(columns), round(100 * score)
            standing = messages.CHANCE(percent=hundredths) if learned else messages.POINTS(points=hundredths)
            evidence = (standing, *map(Message.from_record, reasons))
            wanted[lead.id] = Wanted(_KEY + lead.id, lead, templates.OUTREACH, evidence)
    return [wanted[id] for id in ids]
