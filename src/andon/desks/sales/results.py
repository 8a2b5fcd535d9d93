"""What the sales desk's operations answer. The field names are the JSON's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from andon.base.errors import Fault
from andon.base.messages import Message
from andon.ledger.results import Story


@dataclass(frozen=True, kw_only=True)
class Imported:
    """`created`, `updated`, `unchanged` and the rows in `rejected` add up to `rows`."""

    table: str  # leads or conversations
    rows: int
    created: int
    updated: int
    unchanged: int
    rejected: Sequence[Fault]
    duplicates: int = 0  # of the updated and unchanged rows, those that repeat an earlier row's lead
    dry_run: bool
    columns: Mapping[str, str]  # what each header was read as
    notes: Sequence[Message]


@dataclass(frozen=True, slots=True)
class Recorded:
    messages: int
    recorded: int
    known: int
    unmatched: int  # neither from nor to a lead
    replies: int
    bounces: int
    opt_outs: int


@dataclass(frozen=True, slots=True)
class Exported:
    leads: int
    written_to: Path


@dataclass(frozen=True, slots=True, kw_only=True)
class LeadRow:
    id: str
    reference: str | None
    name: str | None
    email: str | None
    company: str | None
    phone: str | None
    source: str | None
    status: str | None
    priority: str | None
    stage: str
    last_contact: datetime | None
    last_reply: datetime | None
    opted_out: bool
    bounced: bool
    score: float | None
    learned: bool | None  # the score is a chance of winning, and otherwise points by plain rules
    segment: str | None
    simulated: bool


@dataclass(frozen=True)
class Leads:
    total: int
    offset: int
    leads: Sequence[LeadRow]


@dataclass(frozen=True, slots=True)
class Event:
    at: datetime | None
    kind: str  # added, signal, proposal, or the role of whoever spoke
    text: str | Message
    id: str | None = None  # of the conversation, signal or proposal
    status: str | None = None


@dataclass(frozen=True)
class Timeline:
    lead: LeadRow
    notes: str | None
    fields: Mapping[str, str]
    reasons: Sequence[Message]
    events: Sequence[Event]


@dataclass(frozen=True, slots=True)
class OptedOut:
    lead: str | None  # None: the address is no lead's
    opted_out: bool = True


@dataclass(frozen=True, kw_only=True)
class Transcript:
    id: str
    name: str
    lead: str | None
    score: float
    needs_review: bool
    reasons: Sequence[Message]
    waiting_since: datetime | None
    simulated: bool
    turns: Sequence[Event]


@dataclass(frozen=True, slots=True, kw_only=True)
class SignalRow:
    id: str
    kind: str
    title: Message
    reasons: Sequence[Message]
    score: float | None  # of a conversation
    lead: str | None
    conversation: str | None
    raised_at: datetime
    simulated: bool


@dataclass(frozen=True, kw_only=True)
class Signals:
    signals_created: int
    signals_resolved: int
    total: int
    offset: int
    signals: Sequence[SignalRow]


@dataclass(frozen=True, slots=True)
class Point:
    text: Message
    desk: str | None = None
    id: str | None = None  # of the signal or proposal that it names
    simulated: bool = False


@dataclass(frozen=True, kw_only=True)
class Briefing:
    id: str
    at: datetime
    since: datetime  # of the changes
    simulated: bool
    summary: Message
    open_signals: int
    pending_approvals: int
    stories: Sequence[Story]  # those that were unfinished then, as they stand now
    priorities: Sequence[Point]
    risks: Sequence[Point]
    pending: Sequence[Point]
    changes: Sequence[Point]
    next_actions: Sequence[Point]


@dataclass(frozen=True, slots=True)
class Batch:
    segment: str
    leads: int  # that outreach may go to
    drafted: int


@dataclass(frozen=True, kw_only=True)
class PastRun:
    id: str
    workflow: str
    agent: str
    at: datetime
    actor: str
    simulated: bool
    signals_created: int
    signals_resolved: int
    proposals_created: int
    notes: Sequence[Message]
    batches: Sequence[Batch]


@dataclass(frozen=True, kw_only=True)
class Run(PastRun):
    proposals: Sequence[str] = field(default_factory=list)  # the ids of the first that it made
    briefing: Briefing | None = None


@dataclass(frozen=True)
class Runs:
    total: int
    runs: Sequence[PastRun]


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    company: str = ""
    products: str = ""
    tone: str = ""
    sender_name: str = ""
    sender_title: str = ""
    phone: str = ""
    website: str = ""
    address: str = ""


@dataclass(frozen=True, slots=True)
class Template:
    name: str
    subject: str
    body: str
    edited: bool = False
