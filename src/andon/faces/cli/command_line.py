"""One run of a command: parse, call the operation, print the result or the refusal, and choose the exit code."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import Generic, TypeVar

import click

from andon.base.errors import AndonError, FailedResultError, system_error
from andon.base.operations import AnyOperation, Caller, Face
from andon.faces.cli.commands import Request, command_tree

C = TypeVar("C")

DONE, REFUSED, USAGE, INTERRUPTED = 0, 1, 2, 130
# What Hermes sets for its model's shell, and for its code tool.
AGENT_MARKS = ("HERMES_SESSION_ID", "HERMES_RPC_TOKEN")


class CommandLine(Generic[C]):
    def __init__(
        self,
        operations: Iterable[AnyOperation[C]],
        groups: Mapping[str, str],
        open_context: Callable[[Path | None, Caller], AbstractContextManager[C]],
    ) -> None:
        self._root = command_tree(operations, groups)
        self._open_context = open_context

    def run(self, arguments: Sequence[str], *, catch_bugs: bool = False) -> int:
        as_json = "--json" in arguments  # all that is known if parsing fails
        try:
            request = self._root.main(list(arguments), "andon", standalone_mode=False)
            if isinstance(request, Request):  # otherwise click has shown help or the version
                as_json = request.as_json
                _show(request, self._result(request))
        except click.UsageError as error:
            if not as_json:
                error.show()
                return USAGE
            return _refuse(AndonError(error.format_message(), code="usage"), as_json, USAGE)
        except (KeyboardInterrupt, click.Abort):
            return _refuse(AndonError("Interrupted.", code="interrupted"), as_json, INTERRUPTED)
        except AndonError as error:
            return _refuse(error, as_json)
        except OSError as error:
            return _refuse(system_error(error), as_json)
        except Exception as error:
            if not catch_bugs:
                raise
            message = f"This is a fault in Andon: {error!r}. Run it again with ANDON_DEBUG=1 to see where."
            return _refuse(AndonError(message, code="internal_error"), as_json)
        return DONE

    def _result(self, request: Request) -> object:
        # `--help` needs none of these.
        from andon.faces.cli.passwords import read_passwords
        from andon.faces.cli.status import Status

        if destination := os.environ.get("ANDON_LOG"):
            from andon.base import logs

            logs.write_to(destination)
        password, secrets = read_passwords(request)
        with closing(Status()) as status:
            attended = sys.stdout.isatty() and not request.as_json
            caller = Caller(_face(), request.name, password, status.warn, status.progress, attended=attended)
            with self._open_context(request.data_dir, caller) as context:
                try:
                    return request.operation.run(context, request.inputs | secrets)
                except FailedResultError as failure:
                    if not request.as_json:  # where it goes with the error
                        _show(request, failure.result)
                    raise


def _show(request: Request, result: object) -> None:
    from andon.base.encoding import to_json
    from andon.faces.cli.text import lines_of

    _print(to_json(result) if request.as_json else "\n".join(lines_of(request.operation.view(result), _width())))


def _face() -> Face:
    """The marks can be removed, so this only stops a hasty agent."""
    return Face.HERMES if any(map(os.environ.get, AGENT_MARKS)) else Face.CLI


def _width() -> int | None:
    """The terminal's, or None for a pipe or a file."""
    import shutil

    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _print(text: str) -> None:
    with suppress(BrokenPipeError):  # the reader has seen enough, as `head` does
        print(text, end="\n" if text else "", flush=True)


def _refuse(error: AndonError, as_json: bool, exit_code: int = REFUSED) -> int:
    from andon.base.encoding import refusal, to_json
    from andon.faces.cli.text import refusal_lines

    if as_json:
        with suppress(OSError):  # the refusal may be that stdout cannot be written
            _print(to_json(refusal(error)))
            return exit_code
    print(*refusal_lines(error), sep="\n", file=sys.stderr)
    return exit_code
