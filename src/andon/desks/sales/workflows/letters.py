"""From the leads that a workflow chose to drafts of mail."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, select

from andon.base.messages import Message
from andon.base.models import ModelError
from andon.desks.sales import messages, profile, templates
from andon.desks.sales.records import DESK, Lead
from andon.desks.sales.results import Batch
from andon.desks.sales.sending.drafts import NOTICE_KEY, SEND_EMAIL, Drafts, Purpose, Recipient
from andon.desks.sales.workflows import model_drafts
from andon.desks.sales.workflows.wording import Letter, Wording
from andon.ledger import lifecycle, proposal_rows
from andon.ledger.context import Context
from andon.ledger.messages import CAUSE_GONE
from andon.ledger.records import Draft, Risk, Status
from andon.ledger.schema import proposals
from andon.ledger.transaction import Transaction
from andon.store.database import batches

_columns, _earlier = proposals.c, proposals.alias().c
# An edit inherits the fingerprint of the proposal that it replaces, and a new draft does not.
_EDITED = exists().where(
    _earlier.id == _columns.supersedes,
    _earlier.status == Status.SUPERSEDED.value,
    _earlier.fingerprint == _columns.fingerprint,
)
_PROPOSED = select(*_columns["id", "key", "subject", "status", "risk"], _EDITED)


class Wanted(NamedTuple):
    """A mail that is called for."""

    key: str
    lead: Lead
    template: str
    evidence: Sequence[Message]
    signal_id: str | None = None


class Plan(NamedTuple):
    """What a workflow found, and would propose."""

    signals_created: int = 0
    signals_resolved: int = 0
    mail: Sequence[Wanted] = ()
    others: Sequence[Draft] = ()
    held_back: int = 0  # mails whose lead has another open
    notes: Sequence[Message] = ()
    batches: Sequence[Batch] = ()


class Proposed(NamedTuple):
    """A mail that holds its key in the ledger."""

    id: str
    key: str
    subject: str
    status: str
    risk: int
    edited: bool  # by a person

    @property
    def is_open(self) -> bool:
        return self.status in lifecycle.OPEN

    @property
    def is_a_template(self) -> bool:
        """And still pending, so a newer draft may take its place."""
        return self.status == Status.PENDING and not self.edited and proposal_rows.RISKS[self.risk] is not Risk.HIGH


def proposed_mail(tx: Transaction, sandbox: str, *conditions: ColumnElement[bool]) -> list[Proposed]:
    ours = _columns.desk == DESK, _columns.kind == SEND_EMAIL, _columns.sandbox == sandbox, _columns.holds_key
    conditions += (~_columns.key.startswith(NOTICE_KEY),)  # a notice neither gives way to other mail nor holds it up
    return list(map(Proposed._make, tx.db.execute(_PROPOSED.where(*ours, *conditions))))


def withdraw(tx: Transaction, ids: Sequence[str], reason: Message | None = None) -> None:
    for batch in batches(ids):
        for proposal in proposal_rows.where(tx, _columns.id.in_(batch)):
            lifecycle.withdraw(tx, proposal, reason or CAUSE_GONE())


def recipient(lead: Lead) -> Recipient:
    return Recipient(lead.id, lead.label, lead.email or "", lead.last_reply, lead.last_contact)


def drafts(
    tx: Transaction, wanted: Sequence[Wanted], worded: Mapping[str, Letter], agent: str, sandbox: str
) -> Iterator[Draft]:
    """`worded` has the model's letters, by key. Nobody has read those words yet, so their risk is high."""
    make, wordings = Drafts(tx, agent, sandbox), _wordings(tx, sandbox)
    for key, lead, template, evidence, signal_id in wanted:
        purpose = Purpose.OUTREACH if template == templates.OUTREACH else Purpose.FOLLOW_UP
        subject, body = worded.get(key) or wordings[template].letter(lead)
        draft = make.mail(key, recipient(lead), subject, body, purpose, evidence=evidence, signal_id=signal_id)
        yield replace(draft, risk=Risk.HIGH, evidence=(*evidence, messages.BY_MODEL())) if key in worded else draft


def ask_model(context: Context, wanted: Sequence[Wanted], sandbox: str) -> tuple[dict[str, Letter], list[Message]]:
    """Its letters for the first few, and what to tell of that. No transaction is open while it writes."""
    model = context.model()
    if model is None:
        return {}, [messages.NO_MODEL()]
    with context.read() as tx:
        wordings, tone = _wordings(tx, sandbox), profile.read(tx, sandbox).tone
    first, worded, notes = wanted[: model_drafts.MOST_DRAFTS], {}, []
    try:
        for done, each in enumerate(first):
            context.caller.progress("Writing the drafts", done, len(first))
            wording = wordings[each.template]
            if letter := model_drafts.reword(model, wording.letter(each.lead), wording.facts(each.lead), tone):
                worded[each.key] = letter
    except ModelError as error:
        notes.append(messages.MODEL_FAILED(error=str(error)))
    return worded, [*notes, *[messages.MODEL_WROTE(count=len(worded))] * bool(first)]


def _wordings(tx: Transaction, sandbox: str) -> dict[str, Wording]:
    business = profile.read(tx, sandbox)
    return {template.name: Wording(template, business) for template in templates.read_all(tx, sandbox)}
