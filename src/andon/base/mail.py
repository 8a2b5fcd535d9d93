"""Mail as desks see it: what is sent, what was received, and the two protocols that connectors implement."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Protocol

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[^\W_](?:[\w-]{0,61}[^\W_])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_LABEL}(?:\.{_LABEL})*")


def is_address(text: str) -> bool:
    """Whether it is one bare address, with nothing that a header would read as a second or as an encoded word."""
    return len(text) <= 254 and "=?" not in text and _ADDRESS.fullmatch(text) is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class Outgoing:
    key: str  # unique to it, in letters, digits and hyphens; its Message-ID is made from this
    to: str
    subject: str
    body: str
    headers: Mapping[str, str] = field(default_factory=dict)


class Nature(StrEnum):
    PERSONAL = "personal"  # someone wrote it
    AUTOMATIC = "automatic"  # an out-of-office answer, a receipt, a warning of delay, or another program's mail
    BOUNCE = "bounce"  # delivery has failed for good


@dataclass(frozen=True, slots=True, kw_only=True)
class Received:
    """A message found in a mailbox. Addresses are in lower case."""

    id: str  # its Message-ID, or a digest of it where it has none
    sender: str
    sender_name: str = ""
    recipients: tuple[str, ...] = ()
    subject: str = ""
    text: str = ""  # what this message adds, without the earlier ones that it quotes
    at: datetime | None = None
    nature: Nature = Nature.PERSONAL
    references: tuple[str, ...] = ()  # the ids of the messages before it, oldest first
    failed: tuple[str, ...] = ()  # of a bounce: the addresses that were not reached
    key: str | None = None  # `Outgoing.key`, where Andon sent it


class Batch(NamedTuple):
    """Store `position` in the transaction that stores the messages, and pass it to the next `read`."""

    messages: list[Received]
    position: str


class Mailbox(Protocol):
    @property
    def name(self) -> str:
        """Which one it is, without secrets. A position means nothing in another."""

    def read(self, position: str | None) -> Iterator[Batch]:
        """What has come since `position`. It changes nothing in the mailbox, and may give a message twice."""
