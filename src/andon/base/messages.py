"""Sentences as an id with values, so that a stored one can be shown in any language."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Union

from andon.base.money import Money

Value = Union[str, int, float, datetime, Money, "Message", tuple["Value", ...]]

_PHRASES: dict[str, "Phrase"] = {}


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    values: Mapping[str, Value]

    @property
    def phrase(self) -> "Phrase":
        return _PHRASES[self.id]

    def __str__(self) -> str:
        phrase = self.phrase
        text = phrase.one if phrase.one and self.values.get("count") == 1 else phrase.text
        return text.format_map({name: spell(value) for name, value in self.values.items()})

    def to_record(self) -> dict[str, Any]:
        """The JSON form in which it is stored."""
        return {"id": self.id, "values": {name: _stored(value) for name, value in self.values.items()}}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Message":
        return cls(record["id"], {name: _restored(value) for name, value in record["values"].items()})


class Phrase:
    """The English text of one message. `one` is the wording for when the value `count` is 1."""

    def __init__(self, id: str, text: str, *, one: str | None = None) -> None:
        if id in _PHRASES:
            raise ValueError(f"The message id {id!r} is taken")
        self.id, self.text, self.one = id, text, one
        self.module = sys._getframe(1).f_globals["__name__"]  # which decides the catalog that translates it
        _PHRASES[id] = self

    def __call__(self, **values: Value) -> Message:
        return Message(self.id, values)


def phrases() -> list[Phrase]:
    """Those of the modules that have been imported."""
    return list(_PHRASES.values())


def spell(value: Value) -> str:
    """A value as it reads in an English sentence or table."""
    match value:
        case str():
            return value
        case datetime() if value.hour == value.minute == 0:
            # A bare date in a table means the end of that day, so midnight is shown as the day that it ends.
            return f"{(value - timedelta(days=1)).date()} 24:00"
        case datetime():
            return value.isoformat(" ", "minutes")[:16]
        case int() | float():
            return f"{value:z,.6f}".rstrip("0").rstrip(".")
        case tuple():
            return ", ".join(map(spell, value))
        case _:
            return str(value)


def _stored(value: Value) -> Any:
    match value:
        case datetime():
            return {"time": value.isoformat()}
        case Money():
            return {"minor": value.minor, "currency": value.currency}
        case Message():
            return value.to_record()
        case tuple():
            return [_stored(part) for part in value]
        case _:
            return value


def _restored(stored: Any) -> Value:
    match stored:
        case {"time": text}:
            return datetime.fromisoformat(text)
        case {"minor": minor, "currency": currency}:
            return Money(minor, currency)
        case dict():
            return Message.from_record(stored)
        case list():
            return tuple(map(_restored, stored))
        case _:
            value: Value = stored
            return value
