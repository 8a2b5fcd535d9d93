"""Each operation is declared once. Every face derives its command, route or tool from the declaration."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, Generic, ParamSpec, TypeVar, Union, get_args, get_origin

from andon.base.deferred import DeferredFunction
from andon.base.errors import Fault, InputError
from andon.base.messages import Message, spell
from andon.base.progress import Progress, unwatched
from andon.base.tools import Tool

if TYPE_CHECKING:
    from andon.base.delegation import Delegate
    from andon.base.models import Model
    from andon.base.views import View

C = TypeVar("C")
P = ParamSpec("P")
R = TypeVar("R")

REQUIRED: Any = inspect.Parameter.empty
LARGEST = 10**15  # whole numbers up to here survive JSON and both stores


class Access(StrEnum):
    READ = "read"  # anyone; changes nothing in the workspace
    PROPOSE = "propose"  # agents too: records, proposes, or executes what is approved
    DECIDE = "decide"  # only a person


class Face(StrEnum):
    CLI = "cli"
    HTTP = "http"
    HERMES = "hermes"
    MCP = "mcp"
    CONNECTOR = "connector"  # a Minder host
    CHAT = "chat"  # a slash command, which a person types and a model cannot


def _unheard(warning: str | Message) -> None:
    """Drops a warning."""


@dataclass(frozen=True, slots=True)
class Caller:
    """What a face knows of whoever is calling, and how to reach them while the work runs.

    `name` and `password` are only a claim, which the ledger checks.
    """

    face: Face = Face.CLI
    name: str | None = None
    password: str | None = field(default=None, repr=False)
    warn: Callable[[str | Message], None] = _unheard
    progress: Progress = unwatched
    model: "Model | None" = None  # the host's own
    attended: bool = False  # a person reads the answer in a terminal, and can interrupt
    delegate: "Delegate | None" = None  # the host's way to start a subagent


@dataclass(frozen=True, slots=True)
class Input:
    """Describes a parameter, as in `Annotated[int, Input("How many to list.", minimum=1)]`."""

    help: str
    placeholder: str | None = None  # stands for the value in help, such as DIR
    minimum: float | None = None
    maximum: float | None = None
    max_length: int = 4000  # of each text
    writes: bool = False  # a path that is written to, not read
    secret: bool = False  # a new password, which is never part of a command line
    opposite: str | None = None  # what a bool is called when it is false
    alias: str | None = None  # what programs call it, where that is not its name


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any  # as declared, without its `Input`
    input: Input
    default: Any
    positional: bool

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def container(self) -> type | None:
        """`tuple` or `dict` where the parameter takes several values."""
        origin = get_origin(_without_none(self.annotation))
        return tuple if origin is tuple else dict if origin in (dict, Mapping) else None

    @property
    def value_type(self) -> Any:
        """The type of the value, or of each one where there are several."""
        declared = _without_none(self.annotation)
        return get_args(declared)[0 if self.container is tuple else 1] if self.container else declared

    @property
    def is_path(self) -> bool:
        """A face that serves others than the machine's user must not pass such a value on unchecked."""
        return self.value_type is Path

    def faults(self, given: Any) -> list[Fault]:
        """What is out of bounds in a value of the right type."""
        values = [given]
        if given is not None and self.container:
            values = [*given, *given.values()] if self.container is dict else given
        name = self.name.replace("_", " ").strip()
        return [Fault(f"The value for {name} {problem}") for problem in map(self._problem, values) if problem]

    def _problem(self, value: object) -> str | None:
        bounds = self.input
        if isinstance(value, str) and len(value) > bounds.max_length:
            return f"is longer than {bounds.max_length:,} characters"
        if isinstance(value, str) and any(each == "\0" or "\ud800" <= each <= "\udfff" for each in value):
            return "holds bytes that are not text"
        if not isinstance(value, int | float | Decimal):
            return None
        low = -LARGEST if bounds.minimum is None else bounds.minimum
        high = LARGEST if bounds.maximum is None else bounds.maximum
        if not Decimal(value).is_finite():
            return f"must be a number, not {value}"
        if value < low:
            return f"must be at least {spell(low)}, not {value}"
        return f"must be at most {spell(high)}, not {value}" if value > high else None


@dataclass(frozen=True)
class Operation(Generic[C, P, R]):
    """A function of a context and named inputs. Calling the operation calls the function."""

    name: str
    function: Callable[Concatenate[C, P], R]
    access: Access
    view: Callable[[R], "View"]
    faces: frozenset[Face]
    tool: Tool | None
    route: str | None = None  # its method and path under /api, such as "POST /cases/{id}/plan"

    def __call__(self, context: C, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(context, *args, **kwargs)

    def run(self, context: C, inputs: Mapping[str, Any]) -> R:
        """How a face calls it, with inputs of the declared types. Bounds are checked here, for every face."""
        given = [parameter for parameter in self.parameters if parameter.name in inputs]
        if faults := [fault for parameter in given for fault in parameter.faults(inputs[parameter.name])]:
            raise InputError(faults)
        function: Callable[..., R] = self.function
        return function(context, **inputs)

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        _context, *declared = inspect.signature(self.function).parameters.values()
        return tuple(self._parameter(each) for each in declared)

    @property
    def result_type(self) -> Any:
        """A result that is imported only for type checking is found beside its view."""
        beside = vars(import_module(self.view.module)) if isinstance(self.view, DeferredFunction) else None
        return self._resolve(self.function.__annotations__["return"], beside)

    @property
    def result_fields(self) -> list[str]:
        declared = self.result_type
        kinds = get_args(declared) if get_origin(declared) in (Union, UnionType) else (declared,)
        return [each.name for kind in kinds for each in fields(get_origin(kind) or kind)]

    def _parameter(self, declared: inspect.Parameter) -> Parameter:
        match self._resolve(declared.annotation):
            case hint if get_origin(hint) is Annotated and isinstance(get_args(hint)[-1], Input):
                annotation, *_, described = get_args(hint)
                positional = declared.kind is not declared.KEYWORD_ONLY
                return Parameter(declared.name, annotation, described, declared.default, positional)
        raise TypeError(f"The input {declared.name!r} of {self.name!r} must be Annotated[TYPE, Input(...)]")

    def _resolve(self, annotation: Any, names: Mapping[str, Any] | None = None) -> Any:
        # One at a time, so that the context's own type may be imported for type checking alone.
        return eval(annotation, self.function.__globals__, names) if isinstance(annotation, str) else annotation


AnyOperation = Operation[C, ..., Any]


def operation(
    name: str,
    access: Access,
    *,
    view: Callable[[R], "View"],
    faces: Iterable[Face] = (Face.CLI,),
    tool: Tool | None = None,
    route: str | None = None,
) -> Callable[[Callable[Concatenate[C, P], R]], Operation[C, P, R]]:
    """Declares an operation. The first line of the function's docstring is its summary.

    A route offers it over HTTP, and a tool to agents.
    """
    offered = frozenset((*faces, *[Face.HTTP] * bool(route), *[Face.HERMES, Face.MCP] * bool(tool)))
    return lambda function: Operation(name, function, access, view, offered, tool, route)


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    (only,) = (part for part in get_args(annotation) if part is not NoneType)
    return only
