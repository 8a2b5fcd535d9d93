"""The one way to the outside. The ledger calls a connector with no transaction open."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from andon.base.messages import Message
from andon.ledger.records import Action, Json


class Reach(StrEnum):
    SIMULATED = "simulated"  # for sandboxes, and only for them
    FILE = "file"
    OUTSIDE = "outside"  # needs the approval of an enrolled person


@dataclass(frozen=True, slots=True)
class Done:
    reference: str | None = None
    result: Json = field(default_factory=dict)
    note: Message | None = None  # what a person should know of it


@dataclass(frozen=True, slots=True)
class Refused:
    """The effect certainly did not happen."""

    reason: Message


@dataclass(frozen=True, slots=True)
class Unknown:
    """The effect may have happened. Any exception from a connector means the same."""

    reason: Message


Answer = Done | Refused | Unknown


class Connector(Protocol):
    @property
    def reach(self) -> Reach: ...

    @property
    def destination(self) -> str:
        """Where it is set up to send, without secrets. An approval is void once this changes.

        It is empty while the connector is not set up. An action proposed then is bound to the first destination
        that it meets, at approval or else at sending.
        """

    @property
    def unique_keys(self) -> bool:
        """Whether the far side itself refuses a second effect under one key, which makes resending safe."""

    def send(self, action: Action) -> Answer:
        """Carry out `action.effect` under the key `action.id`, in one try."""

    def look_up(self, action: Action) -> Answer | None:
        """What became of the key `action.id`, or None where there is no trace of it."""
