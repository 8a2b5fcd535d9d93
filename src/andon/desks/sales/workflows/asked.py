"""An action that an agent proposes. It chooses the words; code and the settings choose the risk and the destination."""

import json
import re
from collections.abc import Mapping
from hashlib import blake2b

from sqlalchemy import select

from andon.base.errors import ConflictError, Fault, InputError
from andon.base.listing import fold
from andon.desks.sales import messages
from andon.desks.sales.leads import rows
from andon.desks.sales.records import Lead
from andon.desks.sales.schema import leads
from andon.desks.sales.sending.drafts import SEND_EMAIL, SEND_SLACK, Drafts, Purpose
from andon.desks.sales.workflows import letters
from andon.ledger import proposals, schema
from andon.ledger.context import Context
from andon.ledger.records import REAL, Proposal, Status
from andon.ledger.transaction import Transaction

_LEAKED_WORDS = 5  # in a row


def propose(
    context: Context,
    kind: str,
    *,
    lead: str | None,
    subject: str,
    text: str,
    properties: Mapping[str, str],
    reason: str,
    agent: str,
) -> Proposal:
    """Asking for the same again gives the same proposal, however it was decided."""
    with context.write() as tx:
        about = rows.get(tx, lead) if lead else None
        make = Drafts(tx, agent, about.sandbox if about else REAL)
        evidence = [messages.BY_AGENT(reason=reason)] * bool(reason)
        # The key outlives erasure, and a digest of a whole text gives none of it away.
        asked = json.dumps(
            [about and about.id, subject, text, properties, not about and str(tx.now.date())], sort_keys=True
        )
        key = f"{kind}:{blake2b(asked.encode(), digest_size=12).hexdigest()}"
        if kind == SEND_SLACK:
            draft = make.slack(key, text, lead=about and about.id, evidence=evidence)
        elif about is None:
            raise InputError([Fault(f"{kind} needs a lead", fix="Give its id, from a search of the leads.")])
        elif kind == SEND_EMAIL:
            _make_way(tx, about, key, f"{subject} {text}")
            draft = make.mail(key, letters.recipient(about), subject, text, Purpose.CUSTOM, evidence=evidence)
        else:
            draft = make.hubspot(key, letters.recipient(about), properties, evidence=evidence)
        return proposals.propose(tx, [draft])[0].proposal


def _make_way(tx: Transaction, lead: Lead, key: str, text: str) -> None:
    """A lead has one open mail, so this takes the place of a pending one that nobody has edited."""
    if lead.opted_out or lead.bounced or not lead.email:
        why = "has opted out" if lead.opted_out else "has no address that works"
        raise ConflictError(f"The lead {lead.id} {why}, so no mail can be proposed.", code="not_mailable")
    if _quotes(text, tx.db.scalar(select(leads.c.notes).where(leads.c.id == lead.id)) or ""):
        raise InputError([Fault("The mail repeats an internal note on the lead", fix="Leave that out.")])
    held = letters.proposed_mail(tx, lead.sandbox, schema.proposals.c.subject == lead.id)
    if any(each.key == key for each in held):
        return
    others = [each for each in held if each.is_open]
    for each in others:
        if each.edited or each.status != Status.PENDING:
            how = "edited by a person" if each.status == Status.PENDING else each.status
            raise ConflictError(f"The lead already has a mail that is {how}: {each.id}.", code="mail_open")
    letters.withdraw(tx, [each.id for each in others], messages.TAKEN_OVER())


def _quotes(text: str, notes: str) -> bool:
    said, noted = (re.findall(r"\w+", fold(each)) for each in (text, notes))
    length = min(_LEAKED_WORDS, len(noted))
    runs = (" ".join(noted[at : at + length]) for at in range(len(noted) - length + 1))
    spoken = f" {' '.join(said)} "
    return length > 1 and any(f" {run} " in spoken for run in runs)
