"""Runs `andon` as a user does, and measures the whole process."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import clock_gettime, monotonic, process_time
from timeit import repeat
from typing import Any

REFERENCE_YARDSTICK_SECONDS = 0.55


@dataclass(frozen=True)
class Run:
    output: str
    cpu_seconds: float
    wall_seconds: float
    megabytes: float

    @property
    def result(self) -> dict[str, Any]:
        return json.loads(self.output)


def command_line(data: str | Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "andon", "--data-dir", str(data), *map(str, arguments)]


def timed(command: Sequence[str], typed: str = "") -> Run:
    """`typed` is its standard input."""
    started = monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        with process.stdin:
            process.stdin.write(typed)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{shlex.join(command)} failed: {output}")
    return Run(output, usage.ru_utime + usage.ru_stime, monotonic() - started, usage.ru_maxrss / 1024)


def andon(*arguments: object, data: str | Path | None = None) -> Run:
    """With --json, in the workspace `data` or in an empty one."""
    with TemporaryDirectory() as empty:
        return timed(command_line(data or empty, *arguments, "--json"))


def median_run(run: Callable[[], Run], times: int) -> Run:
    return sorted((run() for _ in range(times)), key=lambda each: each.cpu_seconds)[times // 2]


def cpu_seconds_of(process: subprocess.Popen[str]) -> float:
    """So far, by the clock that Linux keeps for each process."""
    return clock_gettime(~process.pid << 3 | 2)


@contextmanager
def serving(data: str | Path, *arguments: object) -> Iterator[str]:
    with server_process(data, *arguments) as (_, address):
        yield address


@contextmanager
def server_process(data: str | Path, *arguments: object) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """Starts a command that serves, on a free port, and gives it with its address."""
    command = command_line(data, *arguments, "--port", 0)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


def yardstick_seconds() -> float:
    """How fast this machine is, to compare figures from different ones."""
    return min(repeat("sum(i*i for i in range(10**7))", timer=process_time, number=1, repeat=3))
