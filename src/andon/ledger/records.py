"""What the ledger keeps. Keys hold ids only: they outlive erasure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from andon.base.messages import Message
from andon.base.money import Money

Json = Mapping[str, Any]

REAL = ""  # the `sandbox` of everything that is not simulated
SAMPLE = "sample"  # how the names of the sample company's sandboxes begin


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    EXECUTING = "executing"
    EXECUTED = "executed"
    FAILED = "failed"  # known not to have happened, so it may be executed again
    UNCERTAIN = "uncertain"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    STALE = "stale"
    WITHDRAWN = "withdrawn"


class ActionStatus(StrEnum):
    APPROVED = "approved"
    EXECUTING = "executing"
    EXECUTED = "executed"
    FAILED = "failed"
    UNCERTAIN = "uncertain"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True, kw_only=True)
class Sighting:
    """Something that a desk saw. Seeing the same key again gives the same signal."""

    desk: str
    kind: str
    key: str
    title: Message
    details: Json = field(default_factory=dict)
    subject: str | None = None
    caused_by: str | None = None  # a signal's id
    sandbox: str = REAL


@dataclass(frozen=True, slots=True, kw_only=True)
class Signal(Sighting):
    id: str
    raised_at: datetime
    resolved_at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    """One thing to be done outside, exactly as it will be sent."""

    connector: str
    destination: str  # the connector's `destination` when this was proposed
    title: Message
    payload: Json


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """What a desk proposes. One key has one proposal at a time; see `proposals.propose`."""

    desk: str
    kind: str
    key: str
    title: Message
    effects: Sequence[Effect] = ()
    payload: Json = field(default_factory=dict)
    forecast: Json = field(default_factory=dict)
    evidence: Sequence[Message] = ()
    cost: Money | None = None
    risk: Risk = Risk.LOW
    subject: str | None = None  # what it is about, such as a case's id; erasure goes by it
    signal_id: str | None = None
    expires_at: datetime | None = None
    sandbox: str = REAL


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal(Draft):
    """A stored draft, which never changes, and how it stands."""

    id: str
    created_at: datetime
    proposed_by: str
    status: Status = Status.PENDING
    note: Message | None = None  # why it was rejected, went stale or was withdrawn
    supersedes: str | None = None
    snoozed_until: datetime | None = None
    first_approved_by: str | None = None  # where it takes two people
    approved_by: str | None = None
    approved_at: datetime | None = None

    def action_id(self, position: int) -> str:
        """The id of the action for `effects[position]`: the key under which it is sent."""
        return f"{self.id}-{position + 1}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    id: str
    proposal_id: str
    sandbox: str
    effect: Effect
    status: ActionStatus
    attempts: int = 0  # also the fence: an answer names the attempt that it belongs to
    lease_until: datetime | None = None
    reference: str | None = None  # the far side's name for what it made
    result: Json = field(default_factory=dict)
    note: Message | None = None


@dataclass(frozen=True, slots=True)
class Quantity:
    """A share of something of which there is `capacity` in all."""

    resource: str
    quantity: float
    capacity: float


@dataclass(frozen=True, slots=True)
class Span:
    """Sole use of a machine from `start` up to `end`."""

    resource: str
    start: datetime
    end: datetime


class ReservationState(StrEnum):
    HELD = "HELD"
    CONSUMED = "CONSUMED"
    RELEASED = "RELEASED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reservation:
    proposal_id: str
    resource: str
    state: ReservationState
    quantity: float | None
    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What a source system reported about a proposal's subject."""

    key: str
    source: str
    observed_at: datetime
    facts: Json


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    """Version 1 has no values: it is the desk's own defaults."""

    desk: str
    simulated: bool
    version: int = 1
    values: Json = field(default_factory=dict)
    proposal_id: str | None = None
    activated_at: datetime | None = None
