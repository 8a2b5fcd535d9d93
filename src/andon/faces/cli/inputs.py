"""A declared input as an argument or option, and typed text as a value of its type."""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from andon.base.operations import Parameter


def click_parameter(parameter: Parameter) -> click.Parameter:
    described, kind, several = parameter.input, parameter.value_type, parameter.container is not None
    flag = f"--{parameter.name.rstrip('_').replace('_', '-')}"
    if kind is bool:
        flags = f"{flag}/--{described.opposite.replace('_', '-')}" if described.opposite else flag
        return _Flag([flags, parameter.name], required=parameter.required, help=described.help)
    settings: dict[str, Any] = {"type": value_type(kind), "required": parameter.required}
    placeholder = described.placeholder or (parameter.name.upper() if _choices(kind) else None)
    if parameter.container is dict:
        placeholder = placeholder or "NAME=VALUE"
        settings |= {"type": click.STRING, "callback": _pairs(placeholder, settings["type"])}
    if parameter.positional:
        shown = placeholder or parameter.name.upper()
        shown = (shown if parameter.required else f"[{shown}]") + "..." * several
        return click.Argument([parameter.name], nargs=-1 if several else 1, metavar=shown, **settings)
    names = [flag, parameter.name]
    return click.Option(names, multiple=several, metavar=placeholder, help=help_for(parameter), **settings)


def help_for(parameter: Parameter) -> str:
    sentences, default = [parameter.input.help], parameter.default
    if choices := _choices(parameter.value_type):
        sentences.append(f"One of: {', '.join(choices)}.")
    if parameter.container and not parameter.positional:
        sentences.append("May be repeated.")
    if not parameter.required and not parameter.container and default not in (None, ""):
        sentences.append(f"Default: {_typed_as(default)}.")
    return " ".join(sentences)


def value_type(kind: Any) -> Any:
    if choices := _choices(kind):
        return _Choice(choices)
    return click.STRING if kind is str else _Parsed(*_PARSERS[kind])


def _path(text: str) -> Path:
    if not text:  # as an unset shell variable gives, and `Path` would take for the current folder
        raise ValueError
    return Path(text)


_PARSERS: dict[type, tuple[str, Callable[[str], object], str]] = {
    int: ("n", int, "a whole number"),
    float: ("number", float, "a number such as 1250.5"),
    Decimal: ("amount", Decimal, "a number such as 1250.50"),
    date: ("date", date.fromisoformat, "a date such as 2027-03-31"),
    datetime: ("time", datetime.fromisoformat, "a time such as 2027-03-31T14:00"),
    Path: ("path", _path, "a path"),
}


class _Parsed(click.types.StringParamType):
    def __init__(self, name: str, parse: Callable[[str], object], expected: str) -> None:
        self.name, self._parse, self._expected = name, parse, expected

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except (ValueError, ArithmeticError):
            self.fail(f"{value!r} is not {self._expected}.", param, ctx)


class _Flag(click.Option):
    """None where it was not typed. It sees every mention, since click would let the last of two opposites win."""

    def __init__(self, names: list[str], *, required: bool, help: str) -> None:
        super().__init__(names, is_flag=True, multiple=True, required=required, help=help)

    def process_value(self, ctx: click.Context, value: Any) -> bool | None:
        typed = set(super().process_value(ctx, value) or ())
        if len(typed) > 1:
            raise click.UsageError(f"Give {self.get_error_hint(ctx)}, not both.", ctx)
        return typed.pop() if typed else None

    def get_error_hint(self, ctx: click.Context | None) -> str:
        return " or ".join(map(repr, self.opts + self.secondary_opts))


class _Choice(click.Choice[str]):
    def __init__(self, values: dict[str, object]) -> None:
        super().__init__(values, case_sensitive=False)
        self._values = values

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._values[super().convert(value, param, ctx)]


def _choices(kind: Any) -> dict[str, object]:
    is_enum = isinstance(kind, type) and issubclass(kind, Enum)
    values = kind if is_enum else get_args(kind) if get_origin(kind) is Literal else ()
    return {_typed_as(value): value for value in values}


def _typed_as(value: object) -> str:
    return str(value.value if isinstance(value, Enum) else value)


def _pairs(placeholder: str, kind: Any) -> Callable[..., dict[str, Any] | None]:
    def parse(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[str, Any] | None:
        pairs: dict[str, Any] = {}
        for text in texts:
            key, _, value = (part.strip() for part in text.rpartition("="))
            if not key or not value:
                raise click.BadParameter(f"{text!r} is not of the form {placeholder}.")
            if key in pairs:
                raise click.BadParameter(f"{key!r} is given twice.")
            pairs[key] = kind.convert(value, param, ctx)
        return pairs or None

    return parse
