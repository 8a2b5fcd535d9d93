"""A situation as text, and back."""

import json
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import Any
from zlib import crc32

from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.fleet.loop import situation
from andon.desks.fleet.loop.situation import Situation

_TAG = "$"
_TYPES = {name: each for name, each in vars(situation).items() if isinstance(each, type) and is_dataclass(each)}

# Changes with any field, so that a release never misreads another's snapshot. It takes a new one instead.
FORM = crc32(repr({name: [each.name for each in fields(kind)] for name, kind in _TYPES.items()}).encode()) >> 1


def to_text(value: Situation) -> str:
    return json.dumps(value, default=_tagged, separators=(",", ":"), allow_nan=False)


def from_text(text: str) -> Situation:
    restored: Situation = json.loads(text, object_hook=_restored)
    return restored


def _tagged(value: Any) -> dict[str, Any]:
    match value:
        case datetime():
            return {_TAG: "time", "value": value.isoformat()}
        case Message():
            return {_TAG: "message", "value": value.to_record()}
        case Money():
            return {_TAG: "money", "value": [value.minor, value.currency]}
    return {_TAG: type(value).__name__} | {each.name: getattr(value, each.name) for each in fields(value)}


def _restored(stored: dict[str, Any]) -> Any:
    match stored.pop(_TAG, None):
        case None:
            return stored
        case "time":
            return datetime.fromisoformat(stored["value"])
        case "message":
            return Message.from_record(stored["value"])
        case "money":
            return Money(*stored["value"])
        case name:
            return _TYPES[name](**stored)


def to_plain(value: object) -> Any:
    """JSON for a proposal, in which a message is `{"message": its record}`."""

    def plain(each: datetime | Message) -> object:
        return each.isoformat() if isinstance(each, datetime) else {"message": each.to_record()}

    return json.loads(json.dumps(value, default=plain))
