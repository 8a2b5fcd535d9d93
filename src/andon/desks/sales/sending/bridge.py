"""What the desk needs of its connectors, beyond what the ledger does."""

from collections.abc import Iterator
from typing import Protocol

from andon.desks.sales.records import Contact
from andon.ledger.connector import Connector


class Bridged(Connector, Protocol):
    def require_ready(self) -> None:
        """Refuses, with what to set, unless it can send."""


class Sources(Protocol):
    def contacts(self) -> Iterator[Contact]:
        """HubSpot's."""

    def cells(self, sheet: str, tab: str | None) -> list[list[str]]:
        """A Google Sheet's."""
