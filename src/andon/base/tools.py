"""How an operation is offered to agents."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


def read_on(how: str) -> str:
    """How to get the rest of a reply, by calling "again" or a tool that takes `part`."""
    return f"Call {how} with `part` set to a key of `cut`, and `offset` to how many were shown."


class Argument(NamedTuple):
    """One of the operation's inputs, narrowed for agents."""

    input: str
    one: bool = False  # a single value, where the operation takes several
    default: Any = None
    minimum: int | None = None
    maximum: int | None = None
    may_be_empty: bool = False  # an empty text then counts as left out, as some models fill every argument


class Tool(NamedTuple):
    name: str
    # A host may show only the first 60 characters, so the first sentence says when to call it.
    description: str
    # By what agents call each. The operation's other inputs keep their defaults.
    arguments: Mapping[str, str | Argument] = {}
    # Runs in place of an operation that only a person may run, on the same inputs. It returns an `Asked`.
    request: Callable[..., Any] | None = None
    # What an agent is told of the result, where that is not all of it.
    brief: Callable[[Any], Any] | None = None
    # How to get what was cut from a long reply.
    more: str = read_on("again")
    after: Mapping[str, str] = {}  # by the code of a refusal: what to do next, where this tool knows better
    parts: bool = False  # it takes `part` and `offset`, which read one list or text of the reply
    whole: tuple[str, ...] = ()  # lists that are cut last
    bodies: tuple[str, ...] = ()  # texts that the caller asked for, and that are never cut
    sends: bool = False  # it can have an effect outside Andon that cannot be undone
    toolset: str | None = None  # where it is not its desk's
    repeatable: bool = True  # a second call with the same arguments changes nothing more


def fields_of(result: Any, *, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """A dataclass's fields, for a `brief` to change."""
    return {name: getattr(result, name) for name in result.__dataclass_fields__ if name not in without}
