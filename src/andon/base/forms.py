"""An operation's inputs from a form, a query string or a JSON object."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from andon.base.errors import Fault, InputError
from andon.base.operations import Parameter

_TRUTHS = {"true": True, "on": True, "1": True, "false": False, "0": False}
_EXPECTED: dict[Any, str] = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    Decimal: "a number",
    date: "a date such as 2027-03-31",
    datetime: "a time such as 2027-03-31T14:00",
}


def typed_inputs(parameters: Mapping[str, Parameter], given: Mapping[str, Any], *, as_text: bool) -> dict[str, Any]:
    """`parameters` are keyed as the caller names them. With `as_text`, each value is the list of texts sent."""
    inputs, faults = {}, [Fault("is not an input here", value=key[:100]) for key in given if key not in parameters]
    for key, parameter in parameters.items():
        value = given.get(key)
        if as_text and value is not None:
            value = _from_texts(parameter, value)
        if value is None or (value == [] and parameter.container is tuple):
            faults += [Fault(f"The value for {key} is missing")] * parameter.required
            continue
        try:
            inputs[parameter.name] = _typed(parameter, value, as_text)
        except (ValueError, ArithmeticError, KeyError):
            faults.append(Fault(f"The value for {key} must be {_expected(parameter)}"))
    if faults:
        raise InputError(faults)
    return inputs


def choices_of(kind: Any) -> dict[str, object]:
    """The values of an Enum or a Literal, by how they are typed."""
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {str(each.value): each for each in kind}
    return {str(each): each for each in get_args(kind)} if get_origin(kind) is Literal else {}


def _from_texts(parameter: Parameter, texts: list[str]) -> object:
    """A blank field was left out."""
    filled = [text for text in texts if text]
    if parameter.container is dict:
        return dict(text.rpartition("=")[::2] for text in filled) or None
    return filled if parameter.container else filled[-1] if filled else None


def _typed(parameter: Parameter, value: Any, as_text: bool) -> object:
    kind = parameter.value_type
    if parameter.container is None:
        return _value(kind, value, as_text)
    if parameter.container is tuple and isinstance(value, list):
        return tuple(_value(kind, each, as_text) for each in value)
    if parameter.container is dict and isinstance(value, dict):
        return {key: _value(kind, each, as_text) for key, each in value.items()}
    raise ValueError


def _value(kind: Any, value: object, as_text: bool) -> object:
    if choices := choices_of(kind):
        return choices[str(value)]
    if isinstance(value, str):
        if kind in (date, datetime):
            return kind.fromisoformat(value)
        if kind is str or (as_text and kind in (int, float, Decimal)):
            return kind(value)
        if as_text and kind is bool:
            return _TRUTHS[value]
    elif type(value) is kind or (type(value) in (int, float) and kind in (float, Decimal)):
        return kind(str(value)) if kind is Decimal else kind(value)
    elif kind is int and isinstance(value, float) and value.is_integer():  # JSON does not tell 2.0 from 2
        return int(value)
    raise ValueError


def _expected(parameter: Parameter) -> str:
    choices = choices_of(parameter.value_type)
    one = f"one of {', '.join(choices)}" if choices else _EXPECTED[parameter.value_type]
    if parameter.container is None:
        return one
    return f"a list, each item {one}" if parameter.container is tuple else f"an object, each value {one}"
