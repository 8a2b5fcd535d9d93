"""The `andon` command, derived from the operation declarations."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from signal import SIGINT

from andon.faces.hermes.homes import command_workspace


def run(
    arguments: Sequence[str], *, catch_bugs: bool = False, workspace: Callable[[], Path | None] = command_workspace
) -> int:
    """Runs one command and returns its exit code. It changes nothing about the process, so a host may call it.

    `workspace` finds the one to open where the command names none.
    """
    # Imported here so that `main` sets up the process before anything loads.
    from andon import app
    from andon.faces.cli.command_line import CommandLine
    from andon.faces.cli.offered import GROUPS, OPERATIONS

    line = CommandLine(OPERATIONS, GROUPS, lambda named, caller: app.open_context(named or workspace(), caller))
    return line.run(arguments, catch_bugs=catch_bugs)


def main(arguments: Sequence[str] | None = None, workspace: Callable[[], Path | None] = command_workspace) -> None:
    # No command multiplies large matrices, and OpenBLAS's idle threads spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Polars frees memory after a delay, by when a plan has piled its own on top.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:0,muzzy_decay_ms:0")
    # A plan is millions of small objects with no cycles, which the default threshold would scan again and again.
    gc.set_threshold(200_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        words = sys.argv[1:] if arguments is None else arguments
        code = run(words, catch_bugs=not os.environ.get("ANDON_DEBUG"), workspace=workspace)
    except KeyboardInterrupt:  # while still loading, or a second time
        code = 128 + SIGINT
    try:
        sys.stdout.flush()
    except OSError:
        # Output that nobody takes would otherwise be reported again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # spares the collections that Python runs as it exits
    sys.exit(code)
