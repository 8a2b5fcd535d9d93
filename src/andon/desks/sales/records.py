"""What the sales desk keeps."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from andon.base.messages import Message
from andon.ledger.records import SAMPLE

DESK = "sales"
SAMPLE_SALES = f"{SAMPLE}-sales"  # the sandbox of the sample company's sales
ORDER_LATE = "order_late"  # the kind of signal, another desk's, that calls for a notice to a customer
SEGMENTS = ("top", "middle", "rest")
CHAT, MAIL = "chat", "mail"
CUSTOMER, BOT, STAFF, NOTICE = "customer", "bot", "staff", "notice"
NEEDS_REVIEW, CLOSED = "needs_review", "closed"


class Stage(StrEnum):
    """What a lead's status means."""

    OPEN = "open"
    HOT = "hot"
    DUE = "due"  # marked as needing a follow-up
    WON = "won"
    LOST = "lost"


class Lead(NamedTuple):
    id: str  # Andon's own, and the subject of its signals and proposals
    sandbox: str
    reference: str | None  # its id in the user's own system
    name: str | None
    first_name: str | None
    email: str | None
    company: str | None
    phone: str | None
    source: str | None
    status: str | None
    priority: str | None
    stage: str
    urgent: bool  # its priority is high
    created_at: datetime | None
    last_contact: datetime | None  # by anyone at the company, in any way
    last_reply: datetime | None  # when the lead last wrote
    last_mail: datetime | None
    unanswered_mails: int
    opted_out: bool
    bounced: bool

    @property
    def label(self) -> str:
        return self.name or self.company or self.email or self.phone or self.reference or self.id


class Conversation(NamedTuple):
    id: str
    sandbox: str
    name: str
    channel: str
    lead_id: str | None
    turns: int
    last_at: datetime | None
    waiting_since: datetime | None
    score: float
    reasons: Sequence[Message]
    flagged: bool
    reviewed_turns: int

    @property
    def needs_review(self) -> bool:
        return self.flagged and self.reviewed_turns < self.turns

    @property
    def subject(self) -> str:
        """Erasing a lead also erases what was raised about their conversations."""
        return self.lead_id or self.id


class Turn(NamedTuple):
    conversation_id: str
    role: str  # a notice is a bounce or an automatic reply
    at: datetime | None
    subject: str | None
    text: str
    message_id: str | None


class Mail(NamedTuple):
    """One message, sent or received. Addresses are bare, with no display name."""

    message_id: str | None
    sender: str
    recipients: Sequence[str]
    at: datetime
    subject: str
    text: str
    outgoing: bool | None = None  # None: it is incoming if a lead sent it, else outgoing
    automatic: bool = False  # such as an out-of-office reply, which is neither a reply nor a contact
    bounced: Sequence[str] = ()  # the addresses that it reports as failed for good


Contact = Mapping[str, str | None]  # a row of leads, by the headers of its source
