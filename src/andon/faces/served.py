"""What a command that serves returns, once it has stopped."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Served:
    url: str
