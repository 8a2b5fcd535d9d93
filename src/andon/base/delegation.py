"""Handing a task to a subagent of the host that Andon runs in."""

from enum import StrEnum
from typing import NamedTuple, Protocol


class Status(StrEnum):
    NOT_RUN = "not_run"
    DISPATCHED = "dispatched"  # it runs on, and the host will bring its answer into the conversation
    COMPLETED = "completed"
    FAILED = "failed"


class Handover(NamedTuple):
    status: Status
    means: str | None = None  # the host's own name for it
    restricted: bool = False  # the subagent had only the toolsets that were asked for
    answer: str | None = None
    problem: str | None = None


class Delegate(Protocol):
    def __call__(self, task: str, role: str, toolsets: tuple[str, ...], /) -> Handover:
        """`role` is the subagent's instructions. A refusal by the host is a result."""
