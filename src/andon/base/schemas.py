"""An operation's inputs as JSON Schema. `forms` reads values of the same types."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from andon.base.forms import choices_of
from andon.base.operations import Parameter

Schema = dict[str, Any]

SCALARS: dict[Any, Schema] = {
    **{kind: {"type": "string"} for kind in (str, Path)},
    **{kind: {"type": "number"} for kind in (float, Decimal)},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    date: {"type": "string", "format": "date"},
    datetime: {"type": "string", "format": "date-time"},
}


def input_schema(parameter: Parameter) -> Schema:
    kind, described = parameter.value_type, parameter.input
    choices = choices_of(kind)
    bounds = {
        "minimum": described.minimum,
        "maximum": described.maximum,
        "maxLength": described.max_length if kind is str else None,
    }
    one = {"type": "string", "enum": list(choices)} if choices else SCALARS[kind]
    one = one | {name: bound for name, bound in bounds.items() if bound is not None}
    if parameter.container is tuple:
        return {"type": "array", "items": one}
    return {"type": "object", "additionalProperties": one} if parameter.container is dict else one
