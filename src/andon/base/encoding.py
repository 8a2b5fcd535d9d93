"""Results and refusals as JSON, the same in every face."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, time
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any

from andon.base.errors import AndonError, FailedResultError, InputError
from andon.base.messages import Message
from andon.base.money import Money


def to_json(result: object) -> str:
    """Dataclasses become objects, a `Message` its sentence, `Money` its minor units and times ISO 8601."""
    return json.dumps(result, default=plain, allow_nan=False)


def from_json(text: str | bytes) -> Any:
    """Raises ValueError, also for a repeated key, of which readers differ on which counts."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply") from None


def refusal(error: AndonError) -> dict[str, Any]:
    body: dict[str, Any] = {"code": error.code, "message": str(error)}
    if isinstance(error, InputError):
        body["faults"] = error.faults
    result: Any = plain(error.result) if isinstance(error, FailedResultError) else {}
    return {"error": body, **result}


def plain(value: Any) -> object:
    """One step towards JSON, for a value that it has no type for."""
    match value:
        case Message():
            return str(value)
        case date() | time():
            return value.isoformat()
        case Money():
            return value.minor
        case _ if is_dataclass(value):
            return {name: getattr(value, name) for name in _field_names(value.__class__)}
        case Enum():
            return value.value
        case Decimal():
            return float(value)
        case os.PathLike():
            return os.fspath(value)
        case Mapping():
            return dict(value)
        case _ if hasattr(value, "tolist"):  # numpy's scalars and arrays
            return value.tolist()
    raise TypeError(f"A result cannot hold a {type(value).__name__}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("A key is repeated")
    return found


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))
