"""The tools, by toolset, with their schemas. A host lists them as it starts, so nothing heavy is imported."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from andon import app
from andon.base.errors import Fault, InputError
from andon.base.forms import typed_inputs
from andon.base.operations import Access, AnyOperation, Input, Parameter
from andon.base.schemas import Schema, input_schema
from andon.base.tools import Argument, Tool
from andon.ledger.context import Context

INBOX = "inbox"
MOST_VALUES = 50  # in one argument
_LONGEST_PATH = 1000
_PAGING = {
    "part": Parameter("part", str, Input("", max_length=200), None, False),
    "offset": Parameter("offset", int, Input("", minimum=0, maximum=10**7), None, False),
}


class Offer:
    """An operation as agents are offered it."""

    def __init__(self, toolset: str, operation: AnyOperation[Context], tool: Tool) -> None:
        self.toolset, self.operation, self.tool = toolset, operation, tool
        self.name, self.description = tool.name, tool.description
        self.read_only = operation.access is Access.READ
        self.arguments = {
            name: Argument(each) if isinstance(each, str) else each for name, each in tool.arguments.items()
        }

    @property
    def schema(self) -> Schema:
        """In the form that OpenAI's functions and Hermes take."""
        closed: Schema = {"type": "object", "properties": {name: _bounded(each) for name, each in self.takes.items()}}
        if required := [name for name, each in self.takes.items() if each.required]:
            closed["required"] = required
        return {
            "name": self.name,
            "description": self.description,
            "parameters": closed | {"additionalProperties": False},
        }

    @cached_property
    def takes(self) -> dict[str, Parameter]:
        narrowed = {name: _narrowed(name, self.declared(name), each) for name, each in self.arguments.items()}
        return narrowed | (_PAGING if self.tool.parts else {})

    def declared(self, argument: str) -> Parameter:
        return next(each for each in self.operation.parameters if each.name == self.arguments[argument].input)

    def _may_be_empty(self, name: str) -> bool:
        return name in self.arguments and self.arguments[name].may_be_empty

    def checked(self, arguments: object) -> dict[str, Any]:
        """Hosts coerce arguments and do not validate them. A path is still text here."""
        if not isinstance(arguments, Mapping):
            raise InputError([Fault("The arguments must be a JSON object")])
        given = typed_inputs(self.takes, {str(key): value for key, value in arguments.items()}, as_text=False)
        given = {name: value for name, value in given.items() if value != "" or not self._may_be_empty(name)}
        if faults := [fault for name, value in given.items() for fault in _faults(self.takes[name], value)]:
            raise InputError(faults)
        if self.tool.parts and given.get("offset") and "part" not in given:
            raise InputError([Fault("An offset needs a part", fix="Give a key of `cut`.")])
        return {name: each.default for name, each in self.arguments.items() if each.default is not None} | given


@cache
def offers() -> Mapping[str, Offer]:
    desk_of = {each.name: desk.name for desk in app.DESKS for each in desk.operations}
    return {
        each.tool.name: Offer(each.tool.toolset or desk_of.get(each.name, INBOX), each, each.tool)
        for each in app.OPERATIONS
        if each.tool
    }


def toolsets() -> dict[str, list[Offer]]:
    """One for each desk, and the inbox."""
    found: dict[str, list[Offer]] = {}
    for offer in offers().values():
        found.setdefault(offer.toolset, []).append(offer)
    return found


def _narrowed(name: str, declared: Parameter, argument: Argument) -> Parameter:
    if declared.input.writes or declared.input.secret:
        raise ValueError(f"No tool may take {declared.name!r}")
    bounds: dict[str, Any] = {"minimum": argument.minimum, "maximum": argument.maximum}
    if declared.is_path:
        bounds["max_length"] = _LONGEST_PATH
    return replace(
        declared,
        name=name,
        annotation=str if declared.is_path else declared.value_type if argument.one else declared.annotation,
        input=replace(declared.input, **{key: bound for key, bound in bounds.items() if bound is not None}),
        default=declared.default if argument.default is None else argument.default,
    )


def _bounded(parameter: Parameter) -> Schema:
    if parameter.container:
        return input_schema(parameter) | {"maxItems" if parameter.container is tuple else "maxProperties": MOST_VALUES}
    return input_schema(parameter) | ({"minLength": 1} if parameter.required and parameter.value_type is str else {})


def _faults(parameter: Parameter, value: Any) -> list[Fault]:
    if parameter.container and len(value) > MOST_VALUES:
        return [Fault(f"There are more than {MOST_VALUES} values for {parameter.name}")]
    if value == "":
        return [Fault(f"The value for {parameter.name} is empty", fix=None if parameter.required else "Leave it out.")]
    return parameter.faults(value)
