"""Mail as desks see it: what is sent, what was received, and where it is read from."""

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
    BOUNCE = "bounce"  # a mail was not delivered


@dataclass(frozen=True, slots=True, kw_only=True)
class Received:
    """A message found in a mailbox. Addresses are in lower case, and anyone can forge the sender's."""

    id: str  # its `Outgoing.key` if Andon sent it, else its Message-ID, else a digest of it
    sender: str
    recipients: tuple[str, ...] = ()
    subject: str = ""
    text: str = ""  # plain, and without the earlier messages that it quotes
    at: datetime | None = None
    ours: bool | None = None  # the company sent it; None where the mailbox does not tell
    nature: Nature = Nature.PERSONAL
    failed: tuple[str, ...] = ()  # of a bounce: the addresses that cannot be reached
    keys: tuple[str, ...] = ()  # of Andon's mails that it is a copy of or an answer to, so they did go out


class Batch(NamedTuple):
    """Store `position` in the transaction that stores the messages, and pass it to the next `read`."""

    messages: list[Received]
    position: str | None  # None: it has not moved


class Mailbox(Protocol):
    @property
    def name(self) -> str:
        """Which one it is, without secrets. A position means nothing in another."""

    def read(self, position: str | None) -> Iterator[Batch]:
        """What has come since `position`. It changes nothing in the mailbox, and may give a message twice."""
