"""How a desk declares its tables."""

import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from functools import cached_property, lru_cache

# Beside its declared columns, a table says where each row came from and whether it has a fault.
FILE = "_file"
ROW = "_row"
FAULTY = "_faulty"

# Follows a workbook's fractional number, whose point is known to be no thousands mark. It is invisible.
EXACT = "\u2060"

HELP_SHEET = "help"  # in a template
LARGEST_NUMBER = 1e12
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class Kind(Enum):
    ID = "id"
    TEXT = "text"
    WORD = "word"  # one of the column's `words`
    FLAG = "yes or no"
    NUMBER = "number"
    WHOLE = "whole number"
    MONEY = "money"  # kept as exact decimal text
    TIME = "date or time"  # seconds since the epoch; a bare date is the end of that day
    START = "start date or time"  # a bare date is the beginning of that day
    CLOCK = "time of day"  # seconds after midnight
    DAYS = "days of the week"  # such as "Mon Tue"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    help: str
    synonyms: str = ""  # separated by commas; the likelier come first
    required: bool = False
    least: float = 0
    most: float = LARGEST_NUMBER
    units: str = ""  # what may be typed beside a number, separated by spaces
    words: Mapping[str, str] = field(default_factory=dict)  # each meaning, and its other spellings

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return keys_of(self.name, self.synonyms)

    @cached_property
    def meanings(self) -> dict[str, str]:
        return {key: meaning for meaning, spellings in self.words.items() for key in keys_of(meaning, spellings)}


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    help: str
    columns: tuple[Column, ...]
    synonyms: str = ""
    one_of: tuple[tuple[str, ...], ...] = ()  # each row needs a value in one column of each group
    # A row whose `status` is one of these is not used, so nothing else in it can be a fault.
    left_out: tuple[str, ...] = ()

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return keys_of(self.name, self.synonyms)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def needs(self) -> tuple[tuple[str, ...], ...]:
        return (*((column.name,) for column in self.columns if column.required), *self.one_of)


def missing(table: Table, names: Container[str]) -> list[tuple[str, ...]]:
    """The table's needs that these columns leave unmet."""
    return [group for group in table.needs if not any(name in names for name in group)]


@lru_cache(4096)
def name_key(text: str) -> str:
    """What is left of a name without letter case, spaces and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", text).casefold())


def keys_of(name: str, synonyms: str) -> tuple[str, ...]:
    return tuple(name_key(spelling) for spelling in (name, *synonyms.split(",")) if spelling)


def nearest(text: str, names: Iterable[str], *, likeness: float = 0.75) -> str | None:
    """The name that `text` most likely misspells."""
    by_key = {name_key(name): name for name in names}
    matches = get_close_matches(name_key(text), by_key, 1, likeness)
    return by_key[matches[0]] if matches else None
