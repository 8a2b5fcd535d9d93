"""What the ledger's operations answer. The field names are the JSON's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from andon.base.messages import Message
from andon.base.money import Money
from andon.base.operations import Access
from andon.ledger.roles import Role

T = TypeVar("T")


@dataclass(frozen=True)
class Items(Generic[T]):
    items: Sequence[T]


@dataclass(frozen=True, kw_only=True)
class Listed:
    """A proposal as it appears in a list."""

    id: str
    desk: str
    kind: str
    title: Message
    risk: str
    status: str
    note: Message | None
    cost_minor: Money | None
    currency: str | None
    simulated: bool
    subject: str | None
    created_at: datetime
    expires_at: datetime | None
    snoozed_until: datetime | None
    agent_id: str | None  # the profile that it is for
    source: str | None  # the lead or conversation that it comes from


@dataclass(frozen=True, kw_only=True)
class Step:
    """An action, or before approval the effect that would become one."""

    id: str
    title: Message
    status: str
    connector: str
    destination: str
    payload: Mapping[str, Any]
    attempts: int = 0
    reference: str | None = None
    note: Message | None = None


@dataclass(frozen=True, kw_only=True)
class Handled(Listed):
    actions: Sequence[Step]


class Asked(NamedTuple):
    """A decision that an agent has asked a person for."""

    decision: str
    reason: str | None
    proposal: Handled
    evidence: Sequence[Message]
    enrolled: bool  # the person must say who they are


@dataclass(frozen=True, slots=True)
class StoryStep:
    id: str | None  # None where it stands for steps that are left out
    desk: str
    kind: str
    title: Message
    status: str  # a signal is open or resolved
    depth: int  # it follows from the nearest step before it that is less deep
    is_proposal: bool


@dataclass(frozen=True, kw_only=True)
class Story:
    id: str  # of the signal that began it
    title: Message
    simulated: bool
    began_at: datetime
    waiting: int  # proposals that are not yet decided or carried out
    steps: Sequence[StoryStep]


@dataclass(frozen=True)
class Inbox:
    status: str
    total: int
    offset: int
    items: Sequence[Listed]
    waiting: Mapping[str, int]  # how many are snoozed, or decided but not finished
    stories: Sequence[Story] = ()  # those that need a person, on the first page of what is pending


@dataclass(frozen=True, slots=True)
class Entry:
    seq: int
    at: datetime
    actor: str  # a person's name where it is known
    face: str
    event: str
    about: str
    simulated: bool
    details: Mapping[str, Any] | None
    hash: str


@dataclass(frozen=True, kw_only=True)
class Shown(Handled):
    payload: Mapping[str, Any]
    forecast: Mapping[str, Any]
    evidence: Sequence[Message]
    causes: Sequence[Message]  # its signal, then what caused that
    story: Story | None  # the chain of cause and effect that it is part of
    first_approved_by: str | None  # where it takes two
    approved_by: str | None
    approved_at: datetime | None
    reservations: Sequence[Mapping[str, Any]]
    outcomes: Sequence[Mapping[str, Any]]
    audit: Sequence[Entry]
    total: int
    items: Sequence[Listed]  # this proposal, then the earlier versions that it replaced


@dataclass(frozen=True)
class Trail:
    total: int
    head: str | None  # the last entry's hash
    intact: bool | None  # None unless it was verified
    problem: str | None
    items: Sequence[Entry]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    role: Role
    added_at: datetime
    removed: bool
    limit_minor: Money | None  # the most that they may approve in one proposal
    currency: str | None


@dataclass(frozen=True, slots=True)
class Recoverable(Person):
    recovery_code: str | None


@dataclass(frozen=True, slots=True)
class ChatAccount:
    name: str  # the person's
    account: str
    linked: bool


@dataclass(frozen=True, slots=True)
class SecondApproval:
    above_minor: Money | None
    currency: str | None


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    name: str
    access: Access
    issued_by: str
    issued_at: datetime


@dataclass(frozen=True, slots=True)
class IssuedToken(Token):
    token: str


@dataclass(frozen=True, slots=True)
class Erased:
    proposals: int
    signals: int
    audit_details: int


@dataclass(frozen=True, slots=True)
class JobRun:
    job: str
    error: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class PolicyVersion:
    desk: str
    simulated: bool
    version: int
    values: Mapping[str, Any]
    proposal_id: str | None
    activated_at: datetime | None
    title: Message | None
    evidence: Sequence[Message]
    approved_by: str | None
