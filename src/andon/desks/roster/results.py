"""What the roster's operations return."""

from dataclasses import dataclass
from datetime import datetime

from andon.base.delegation import Status
from andon.base.errors import Fault
from andon.base.messages import Message


@dataclass(frozen=True, slots=True)
class SourceRead:
    source: str
    agents: int
    added: int
    changed: int
    removed: int
    faults: list[Fault]


@dataclass(frozen=True, slots=True)
class Refreshed:
    agents: int  # in the sources that were read
    total: int  # in the whole roster
    sources: list[SourceRead]
    method: str
    notice: Message | None


@dataclass(frozen=True, slots=True)
class Removed:
    removed: int
    total: int


@dataclass(frozen=True, slots=True)
class SourceListed:
    name: str
    kind: str
    location: str
    agents: int
    read_at: datetime


@dataclass(frozen=True, slots=True)
class Listed:
    slug: str
    name: str
    division: str
    description: str
    source: str


@dataclass(frozen=True, slots=True)
class Listing:
    agents: int
    specialists: list[Listed]
    divisions: dict[str, int]
    sources: list[SourceListed]
    notice: Message | None


@dataclass(frozen=True, slots=True)
class Hit:
    slug: str
    name: str
    division: str
    description: str
    score: float


@dataclass(frozen=True, slots=True)
class Search:
    results: list[Hit]
    confident: bool
    method: str
    notice: Message | None


@dataclass(frozen=True, slots=True)
class Searches:
    searches: list[Search]


@dataclass(frozen=True, slots=True)
class Inspected:
    slug: str
    name: str
    division: str
    description: str
    vibe: str
    examples: tuple[str, ...]
    source: str
    file: str
    body_characters: int
    body: str | None


@dataclass(frozen=True, slots=True)
class Loaded:
    slug: str
    name: str
    prompt: str


@dataclass(frozen=True, slots=True)
class Delegated:
    slug: str
    name: str
    delegated: bool
    status: Status
    means: str | None
    toolsets_honoured: bool | None  # None: none were asked for
    problem: str | None
    next: str
    answer: str | None
    prompt: str | None  # to use instead


@dataclass(frozen=True, slots=True)
class Instruction:
    instruction: str
