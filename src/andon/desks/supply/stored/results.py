"""What the commands about a stored plant return."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from andon.base.messages import Message
from andon.desks.supply.plant.report import ReadingReport


@dataclass(frozen=True, slots=True)
class TableChange:
    table: str
    rows: int
    added: int
    changed: int
    removed: int


@dataclass(frozen=True, slots=True)
class Moved:
    po: str
    item: str
    first_promised: datetime
    was_expected: datetime
    expected: datetime


@dataclass(frozen=True, slots=True)
class PlacedLine:
    id: str
    case: str
    supplier: str
    item: str
    quantity: float
    arrives: datetime
    standing: str
    po: str | None
    received: float
    candidates: Sequence[str]
    doubt: Message | None


@dataclass(frozen=True, slots=True)
class PlacedList:
    reading: ReadingReport
    placed: Sequence[PlacedLine]
