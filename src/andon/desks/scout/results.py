"""What Scout's commands answer."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from andon.base.messages import Message
from andon.desks.scout.policy import Standing


@dataclass(frozen=True, slots=True)
class Initialised:
    policy_file: Path
    created: bool


@dataclass(frozen=True, slots=True)
class Preview:
    outgoing: str  # what a remote search would send
    proposal: str | None  # a listing's id
    title: str | None


@dataclass(frozen=True, slots=True)
class Previews:
    previews: list[Preview]
    listings: int | None  # that the tenant may see; None with no catalog


@dataclass(frozen=True, slots=True)
class Mutes:
    muted: list[str]


@dataclass(frozen=True, slots=True)
class Sent:
    at: datetime
    outgoing: str


@dataclass(frozen=True, slots=True)
class Proposed:
    at: datetime
    listing_id: str
    title: str
    shown_by: str | None
    deep_link: str


@dataclass(frozen=True, slots=True)
class Status:
    status: Standing
    reason: Message
    tenant_id: str | None
    source: str | None  # the catalog file or the memory API
    quiet_until: datetime | None
    problem: str | None
    muted: list[str]
    sent: list[Sent]  # newest first
    proposals: list[Proposed]
    policy_file: Path
    outbox: Path
