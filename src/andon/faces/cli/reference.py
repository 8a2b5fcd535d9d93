"""Writes the command reference from the declarations: `python -m andon.faces.cli.reference FILE`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from andon.base.operations import Access, AnyOperation, Face
from andon.faces.cli.commands import argument_help, own_parameters
from andon.faces.cli.offered import OPERATIONS

INTRODUCTION = """\
# Commands

<!-- Made from the operation declarations by `make docs`. Change those, not this page. -->

    andon [--data-dir DIR] COMMAND ... [--json]

`--data-dir` names the workspace folder; the default is `ANDON_DATA_DIR`, or your user data folder. `--help` works on
every command, and `andon --version` gives the release.

## Output

A command prints sentences and tables. They are fitted to a terminal's width, and in a pipe each row is one line. A long
table is cut, with a line that says how to see the rest. Warnings and the progress bar go to stderr.

With `--json`, stdout holds one JSON object and nothing is cut, except by `--limit`. Times are ISO 8601 with an offset.
Money is a whole number of minor units, such as cents, in fields that end in `_minor`.

| Exit code | Meaning |
|---|---|
| 0 | Done. Late orders are a result, not an error. |
| 1 | Refused. |
| 2 | The command line could not be understood. |
| 130 | Interrupted by Ctrl-C. |

With `--json`, any exit but 0 prints `{"error": {"code": ..., "message": ...}}`. For bad input the error also has
`faults`, each with `problem`, `file`, `row`, `column`, `value` and `fix`. The code `internal_error` is a fault in
Andon; set `ANDON_DEBUG=1` to get its traceback.

## Deciding

Once anyone is enrolled, a command that decides needs `--as NAME` and that person's password. At a terminal Andon asks
for it. In a script, add `--password-stdin` and give one password on each line, the `--as` person's first:

    printf '%s\\n' "$ANN_PASSWORD" | andon approve ID --as ann --password-stdin
    printf '%s\\n' "$ANN_PASSWORD" "$BEN_PASSWORD" | andon people add ben --as ann --password-stdin

## All commands
"""

_ACCESS = {Access.READ: "reads", Access.PROPOSE: "records or executes", Access.DECIDE: "decides"}


def reference(operations: Iterable[AnyOperation[Any]]) -> str:
    offered = [each for each in operations if Face.CLI in each.faces]
    rows = [(f"[{op.name}](#andon-{op.name.replace(' ', '-')})", op.summary, _ACCESS[op.access]) for op in offered]
    index = _table(("Command", "Summary", "In the workspace it"), rows)
    sections = (part for each in offered for part in _section(each))
    return "\n\n".join([INTRODUCTION.rstrip(), index, *sections]) + "\n"


def _section(operation: AnyOperation[Any]) -> Iterator[str]:
    parameters = own_parameters(operation)
    arguments = [each.metavar or "" for each in parameters if isinstance(each, click.Argument)]
    options = [each for each in parameters if isinstance(each, click.Option)]
    usage = [_spelled(each) if each.required else f"[{_spelled(each)}]" for each in options]
    yield f"### andon {operation.name}"
    yield "    " + " ".join(["andon", operation.name, *arguments, *usage])
    yield operation.description
    if inputs := [*argument_help(operation), *((_spelled(each), each.help or "") for each in options)]:
        yield _table(("Input", "Meaning"), [(f"`{name}`", meaning) for name, meaning in inputs])
    fields = f"JSON fields: {', '.join(f'`{name}`' for name in operation.result_fields)}."
    yield f"{fields} Over HTTP: `{operation.route.replace(' ', ' /api')}`." if operation.route else fields


def _spelled(option: click.Option) -> str:
    flags = "|".join(option.opts + option.secondary_opts)
    return flags if option.is_flag else f"{flags} {option.metavar or option.type.name.upper()}"


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (titles, *rows)]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(OPERATIONS), "utf-8")
