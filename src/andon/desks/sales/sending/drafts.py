"""The desk's proposals. Code sets their risk and expiry, and the settings their destination."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from andon.base.errors import Fault, InputError
from andon.base.mail import is_address
from andon.base.messages import Message
from andon.desks.sales.sending import messages
from andon.ledger.records import REAL, Draft, Effect, Risk
from andon.ledger.transaction import Transaction

SEND_EMAIL, SEND_SLACK, UPDATE_CRM, REVIEW_CONVERSATION = (
    "send_email",
    "send_slack",
    "update_crm",
    "review_conversation",
)
TELL_CUSTOMER = "tell_customer"
NOTICE_KEY = "late:"  # how the keys of notices about late orders begin
MAIL, SLACK, HUBSPOT = "sales_mail", "slack", "hubspot"  # the connectors
GOOD_FOR = timedelta(days=7)
UNSUBSCRIBE_LINE = 'If you would rather not hear from us, reply "unsubscribe" and we will not write again.'

_DESK = "sales"
_LONGEST_SUBJECT, _LONGEST_BODY, _LONGEST_POST, _LONGEST_VALUE, _MOST_PROPERTIES = 250, 20_000, 4_000, 2_000, 30
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_PROPERTY = re.compile(r"[a-z][a-z0-9_]{0,99}")


class Purpose(StrEnum):
    FOLLOW_UP = "follow_up"
    OUTREACH = "outreach"
    NOTICE = "notice"  # about the lead's own order, so it is no outreach
    CUSTOM = "custom"  # an agent wrote it, perhaps under the sway of something that it read


_TITLES = {Purpose.FOLLOW_UP: messages.FOLLOW_UP, Purpose.OUTREACH: messages.OUTREACH}


class Recipient(NamedTuple):
    """A lead as it stands when the draft is made. A mail goes stale when any of the last three moves."""

    lead: str
    name: str
    email: str
    last_reply: datetime | None = None
    last_contact: datetime | None = None


class Drafts:
    """Makes the drafts of one run. `agent` is the profile that owns them. Unfit text raises InputError."""

    def __init__(self, tx: Transaction, agent: str, sandbox: str = REAL) -> None:
        self._context, self._agent, self._sandbox = tx.context, agent, sandbox
        self._expires_at = tx.now + GOOD_FOR

    def mail(
        self,
        key: str,
        to: Recipient,
        subject: str,
        body: str,
        purpose: Purpose,
        *,
        evidence: Sequence[Message] = (),
        signal_id: str | None = None,
        unsubscribe_line: str = UNSUBSCRIBE_LINE,
    ) -> Draft:
        """Mail is outreach, and says how to unsubscribe, unless the lead has written to us."""
        if not is_address(to.email):
            raise InputError([Fault("is not an address that mail can be sent to", value=to.email)])
        line = unsubscribe_line if purpose is Purpose.OUTREACH or to.last_reply is None else None
        line = None if purpose is Purpose.NOTICE else line
        payload = {
            "agent": self._agent,
            "source": to.lead,
            "purpose": purpose.value,
            "unsubscribe_line": line,
            "last_reply": to.last_reply and to.last_reply.isoformat(),
            "last_contact": to.last_contact and to.last_contact.isoformat(),
        }
        sent = mail_payload(to.email, subject, body, line)
        return Draft(
            desk=_DESK,
            kind=SEND_EMAIL,
            key=key,
            title=_TITLES.get(purpose, messages.WRITE)(name=to.name or to.email),
            effects=(
                Effect(connector=MAIL, destination=self._mail, title=messages.SEND_MAIL(to=to.email), payload=sent),
            ),
            payload=payload,
            evidence=evidence,
            risk=Risk.HIGH if purpose is Purpose.CUSTOM else Risk.MEDIUM,
            subject=to.lead,
            signal_id=signal_id,
            expires_at=self._expires_at,
            sandbox=self._sandbox,
        )

    def slack(self, key: str, text: str, *, lead: str | None = None, evidence: Sequence[Message] = ()) -> Draft:
        """A message to the channel in the settings."""
        effect = self._effect(SLACK, messages.POST(), slack_payload(text))
        return self._draft(SEND_SLACK, key, effect, Risk.LOW, lead, evidence)

    def hubspot(
        self, key: str, to: Recipient, properties: Mapping[str, str], *, evidence: Sequence[Message] = ()
    ) -> Draft:
        """Sets properties of the contact that has the lead's address, and makes one if there is none."""
        if not is_address(to.email):
            raise InputError([Fault(f"{to.lead} has no address, by which HubSpot would know the contact")])
        title = messages.CHANGE_CONTACT(name=to.name or to.email)
        effect = self._effect(HUBSPOT, title, contact_payload(to.email, properties))
        return self._draft(UPDATE_CRM, key, effect, Risk.MEDIUM, to.lead, evidence)

    def review(
        self,
        key: str,
        conversation: str,
        *,
        lead: str | None = None,
        evidence: Sequence[Message] = (),
        signal_id: str | None = None,
    ) -> Draft:
        """Asks a person to read a conversation. Approving it says that they have."""
        return Draft(
            desk=_DESK,
            kind=REVIEW_CONVERSATION,
            key=key,
            title=messages.REVIEW(conversation=conversation),
            payload={"agent": self._agent, "source": conversation},
            evidence=evidence,
            subject=lead,
            signal_id=signal_id,
            sandbox=self._sandbox,
        )

    @cached_property
    def _mail(self) -> str:
        return self._context.connector(MAIL, self._sandbox).destination

    def _effect(self, connector: str, title: Message, payload: Mapping[str, object]) -> Effect:
        destination = self._context.connector(connector, self._sandbox).destination
        return Effect(connector=connector, destination=destination, title=title, payload=payload)

    def _draft(
        self, kind: str, key: str, effect: Effect, risk: Risk, lead: str | None, evidence: Sequence[Message]
    ) -> Draft:
        return Draft(
            desk=_DESK,
            kind=kind,
            key=key,
            title=effect.title,
            effects=(effect,),
            payload={"agent": self._agent, "source": lead},
            evidence=evidence,
            risk=risk,
            subject=lead,
            expires_at=self._expires_at,
            sandbox=self._sandbox,
        )


def mail_payload(to: str, subject: str, body: str, unsubscribe_line: str | None) -> dict[str, object]:
    subject = " ".join(_text("subject", subject, _LONGEST_SUBJECT).split())
    body = _text("body", body, _LONGEST_BODY)
    if unsubscribe_line and unsubscribe_line not in body:
        body = f"{body}\n\n{unsubscribe_line}"
    return {"to": to, "subject": subject, "body": body}


def slack_payload(text: str) -> dict[str, object]:
    return {"text": _text("text", text, _LONGEST_POST)}


def contact_payload(email: str, properties: Mapping[str, str]) -> dict[str, object]:
    faults = [
        Fault("is not a property that may be set", value=name, fix="Use HubSpot's internal name, such as jobtitle.")
        for name in properties
        if name == "email" or not _PROPERTY.fullmatch(name)
    ]
    if not 0 < len(properties) <= _MOST_PROPERTIES:
        faults.append(Fault(f"Give from 1 to {_MOST_PROPERTIES} properties"))
    if faults:
        raise InputError(faults)
    values = {name: value.strip() and _text(name, value, _LONGEST_VALUE) for name, value in properties.items()}
    return {"email": email, "properties": values}


def _text(name: str, text: str, longest: int) -> str:
    text = _CONTROLS.sub("", text).strip()
    if not text:
        raise InputError([Fault(f"The {name} is empty")])
    if len(text) > longest:
        raise InputError([Fault(f"The {name} has {len(text):,} characters, and may have {longest:,}")])
    return text
