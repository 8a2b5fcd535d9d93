"""How a result reads for people, in terms that every face can draw."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import Path

from andon.base.messages import Message, Value

Cell = Value | bool | date | Decimal | Enum | Path | None


@dataclass(frozen=True, slots=True)
class Heading:
    text: str | Message


@dataclass(frozen=True, slots=True)
class Facts:
    """Labelled values. Those that are None are left out."""

    pairs: Sequence[tuple[str, Cell]]


@dataclass(frozen=True, slots=True)
class Table:
    """Rows under column titles. A table with no rows is left out.

    A face shows the first `limit` rows, then how many are left and `rest`, which says how to see them.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    limit: int | None = None
    rest: str | Message | None = None


class Verbatim(str):
    """Text whose lines and indents are kept, since it may be copied."""


Block = str | Message | Heading | Facts | Table
View = Iterable[Block]
