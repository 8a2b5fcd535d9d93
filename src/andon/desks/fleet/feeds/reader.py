"""What the desk needs of a feed's connector."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from andon.base.errors import AndonError
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.logs.events import Events
from andon.desks.fleet.logs.layout import Layout
from andon.ledger.records import REAL

Json = Mapping[str, Any]


class SourceError(AndonError):
    code = "source_unavailable"

    def __init__(self, feed: Feed, problem: str) -> None:
        super().__init__(f"The feed {feed.name} at {feed.url} {problem}")


class Batch(NamedTuple):
    events: Events
    cursor: Json  # stored with the events, and given back to go on from there
    now: float  # on the source's clock: nothing up to this is missing
    more: bool = False
    skipped: Sequence[str] = ()  # why, for each message that could not be used
    layout: Layout | None = None
    sandbox: str = REAL
    snapshot: Json = MappingProxyType({})


class Reader(Protocol):
    """Each method raises `SourceError` when the source fails. The next `read` connects again."""

    def read(self, cursor: Json, tables: Layout) -> Batch:
        """`tables` is what the user's own tables say of the fleet."""

    def acknowledge(self) -> None:
        """The last batch is stored, so the source may forget it."""

    def check(self) -> str:
        """What it finds at the address, without consuming anything."""

    def close(self) -> None: ...
