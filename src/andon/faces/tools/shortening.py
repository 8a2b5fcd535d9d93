"""A result as JSON that fits in a model's context, and says what was cut from it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from itertools import islice
from typing import Any

from andon.base.encoding import plain
from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.money import Money
from andon.base.tools import fields_of

REPLY_BYTES = 7900
_SHORTEST_TEXT = 300  # characters; a text is cut no shorter while there are rows to drop
_MOST_FIELDS = 30  # a mapping with more is a table, and is cut as a list is
_NESTED_SHARE = 4  # a list within a row gets this much less room
_STEP_BYTES = 64
_UNSEEN = re.compile("[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]")


def encode(value: object) -> str:
    """Characters that a reader cannot see are written as escapes. Other scripts stay as they are, which is shorter."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _UNSEEN.sub(lambda found: json.dumps(found[0])[1:-1], text)


def fitted(result: Mapping[str, Any], more: str, whole: Sequence[str] = (), page: tuple[str, int] | None = None) -> str:
    """Each list gets the same room, as much as lets the reply fit. `page` is the part and offset of its `items`."""
    for spared in (whole, ()):
        low, high, best, room = 0, REPLY_BYTES, None, REPLY_BYTES
        while low <= high:
            text = _attempt(result, more, _Cutter(spared, paging=bool(page)), room, page)
            if len(text.encode()) <= REPLY_BYTES:
                low, best = room + _STEP_BYTES, text
            else:
                high = room - _STEP_BYTES
            room = (low + high) // 2
        if best:
            return best
    return encode({"cut": {"": "all"}, "more": more})


def record(result: object) -> dict[str, Any]:
    return dict(_opened(result))


def page(result: object, part: str, offset: int) -> str:
    """One list, table or text of a result, from `offset` on."""
    found: Any = result
    for step in part.split("."):
        found = _opened(found)
        if isinstance(found, list | tuple) and step.isdecimal() and int(step) < len(found):
            found = found[int(step)]
        else:
            found = found.get(step) if isinstance(found, Mapping) else None
    match found := _opened(found):
        case Mapping():
            rest: object = dict(islice(found.items(), offset, None))
        case str() | list() | tuple():
            rest = found[offset:]
        case _:
            raise InputError([Fault("is not a list or text of this reply", value=part, fix="Give a key of `cut`.")])
    shown = {"part": part, "total": len(found), "offset": offset, "items": rest}
    return fitted(
        shown, "Call again with `part` set to a key of `cut`, and `offset` to its `shown`.", (), (part, offset)
    )


def _attempt(result: Mapping[str, Any], more: str, cutter: "_Cutter", room: int, page: tuple[str, int] | None) -> str:
    shown = cutter.record(result, "", room)
    cut = dict(_rebased(path, counts, *page) for path, counts in cutter.cut.items()) if page else cutter.cut
    return encode(shown | {"cut": cut, "more": more} if cut else shown)


def _rebased(path: str, counts: dict[str, int], part: str, offset: int) -> tuple[str, dict[str, int]]:
    """From a place in a page to the same place in the whole result."""
    _items, *steps = path.split(".")
    if not steps:
        return part, {name: offset + count for name, count in counts.items()}
    row = str(offset + int(steps[0])) if steps[0].isdecimal() else steps[0]
    return ".".join([part, row, *steps[1:]]), counts


class _Cutter:
    def __init__(self, whole: Sequence[str], *, paging: bool) -> None:
        self.whole, self.paging = whole, paging
        self.cut: dict[str, dict[str, int]] = {}

    def record(self, fields: Mapping[str, Any], path: str, room: int) -> dict[str, Any]:
        shown = {}
        for name, value in fields.items():
            shown[name] = self.value(value, f"{path}.{name}" if path else name, room)
            if isinstance(value, Money) and name.endswith("_minor"):
                # A model that is given 6000 cents is apt to say 6,000 dollars.
                shown[name.removesuffix("_minor")] = str(value)
        return shown

    def value(self, value: Any, path: str, room: int) -> Any:
        match value := _opened(value):
            case str():
                longest = max(room, _SHORTEST_TEXT) if room >= _STEP_BYTES else 128
                self.note(path, min(len(value), longest), len(value))
                return value[:longest]
            case Mapping() if len(value) <= _MOST_FIELDS:
                return self.record(value, path, room)
            case Mapping():
                return dict(zip(value, self.rows(list(value), list(value.values()), path, room), strict=False))
            case list() | tuple():
                return self.rows(range(len(value)), value, path, room)
        return value

    def rows(self, keys: Sequence[object], values: Sequence[Any], path: str, room: int) -> list[Any]:
        kept: list[Any] = []
        left = REPLY_BYTES * 2 if path in self.whole else room
        for key, value in zip(keys, values, strict=True):
            inner = _Cutter(self.whole, paging=self.paging)
            row = inner.value(value, f"{path}.{key}", room // _NESTED_SHARE)
            left -= len(encode(row).encode()) + (len(key) if isinstance(key, str) else 0) + 1
            # A page with no row would leave the reader stuck.
            if left < 0 and (kept or not (self.paging and path == "items")):
                break
            kept.append(row)
            self.cut |= inner.cut
        self.note(path, len(kept), len(values))
        return kept

    def note(self, path: str, shown: int, total: int) -> None:
        if shown < total:
            self.cut[path] = {"shown": shown, "total": total}


def _opened(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float | Mapping | list | tuple):
        return value
    return fields_of(value) if is_dataclass(value) and not isinstance(value, Message | Money) else plain(value)
