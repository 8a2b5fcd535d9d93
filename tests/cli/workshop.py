"""A small program with one operation for each thing that the CLI must do. It also runs as a script."""

import os
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Literal

from andon.base.errors import ConflictError, Fault, InputError
from andon.base.operations import Access, Face, Input, operation
from andon.base.views import Facts, Table
from andon.faces.cli.command_line import CommandLine


class Grade(Enum):
    FINE = "fine"
    ROUGH = "rough"


@dataclass(frozen=True)
class Echo:
    got: dict


def _echo(result):
    yield Facts([(name, repr(value)) for name, value in result.got.items()])


@operation("parts cut", Access.READ, view=_echo)
def cut(
    context,
    drawing: Annotated[Path | None, Input("The drawing to follow.")] = None,
    *,
    count: Annotated[int, Input("How many.", minimum=1, maximum=500)] = 5,
    length_mm: Annotated[float | None, Input("How long.")] = None,
    budget: Annotated[Decimal | None, Input("The most to spend.")] = None,
    day: Annotated[date | None, Input("When.")] = None,
    at: Annotated[datetime | None, Input("Exactly when.")] = None,
    grade: Annotated[Grade, Input("The finish.")] = Grade.FINE,
    saw: Annotated[Literal["band", "chop"] | None, Input("Which saw.")] = None,
    dry_run: Annotated[bool, Input("Cut nothing.")] = False,
    tag: Annotated[tuple[str, ...], Input("A label.", max_length=10)] = (),
    delay: Annotated[Mapping[str, float] | None, Input("A wait.", "PART=DAYS", minimum=0)] = None,
) -> Echo:
    """Cut parts to length.

    Offcuts go back to stock.
    """
    given = dict(locals())
    return Echo(given | {"context": context.data_dir})


@dataclass(frozen=True)
class Parts:
    names: list[str]


def _parts(result):
    yield Table(["Part"], [(name,) for name in result.names], limit=20_000)


@operation("parts list", Access.READ, view=_parts)
def list_parts(context, count: Annotated[int, Input("How many.")]) -> Parts:
    """List parts."""
    context.caller.warn("The list is \x1b[31mold.")
    return Parts([f"part-{number}" for number in range(count)])


@operation("settle", Access.DECIDE, view=_echo)
def settle(
    context,
    ids: Annotated[tuple[str, ...], Input("What to settle.", "ID")],
    *,
    happened: Annotated[bool, Input("Whether it did.", opposite="did_not_happen")],
) -> Echo:
    """Settle some jobs."""
    return Echo({"ids": ids, "happened": happened, "name": context.caller.name, "password": context.caller.password})


@operation("enrol", Access.DECIDE, view=_echo)
def enrol(context, *, new_password: Annotated[str, Input("Theirs.", secret=True)]) -> Echo:
    """Enrol someone."""
    return Echo({"lengths": [len(context.caller.password or ""), len(new_password)]})


FAILURES = {
    "conflict": ConflictError("The job \x1b]0;x\x07 has moved on."),
    "input": InputError([Fault("is not a number", "stock.csv", 3, "quantity", "ten"), Fault("is empty", "bom.csv")]),
    "system": PermissionError(13, "Permission denied", "plan.xlsx"),
    "bug": KeyError("shelf"),
}


@operation("fail", Access.READ, view=_echo)
def fail(context, how: Annotated[str, Input("In what way.")]) -> Echo:
    """Go wrong."""
    raise FAILURES[how]


@operation("grind", Access.READ, view=_echo)
def grind(context, seconds: Annotated[float, Input("For how long.")]) -> Echo:
    """Work for a while."""
    context.caller.warn("Started.")
    context.caller.progress("Grinding [/bold]", 1, 4)
    time.sleep(seconds)
    return Echo({"blas_threads": os.environ.get("OPENBLAS_NUM_THREADS")})


@operation("review", Access.PROPOSE, view=_echo, faces=[Face.MCP])
def review(context) -> Echo:
    """Only for agents."""
    return Echo({})


OPERATIONS = (cut, list_parts, settle, enrol, fail, grind, review)
GROUPS = {"parts": "Work on parts."}


def open_context(data_dir, caller):
    return nullcontext(SimpleNamespace(data_dir=data_dir, caller=caller))


def run(*arguments, **settings):
    return CommandLine(OPERATIONS, GROUPS, open_context).run(arguments, **settings)


if __name__ == "__main__":
    from andon import app
    from andon.faces.cli import main

    app.OPERATIONS, app.GROUPS, app.open_context = OPERATIONS, GROUPS, open_context
    main()
