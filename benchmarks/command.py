"""Runs `andon` as a user does, and measures the whole process."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from time import monotonic
from timeit import repeat
from typing import Any

REFERENCE_YARDSTICK_SECONDS = 0.55


@dataclass(frozen=True)
class Run:
    result: dict[str, Any]
    cpu_seconds: float
    wall_seconds: float
    megabytes: float


def andon(*arguments: object) -> Run:
    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "andon", "--data-dir", data, *map(str, arguments), "--json"]
        started = monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            output = process.stdout.read()
            _, _, usage = os.wait4(process.pid, 0)
        wall_seconds = monotonic() - started
    result = json.loads(output)
    if "error" in result:
        raise SystemExit(result["error"]["message"])
    return Run(result, usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


def yardstick_seconds() -> float:
    """How fast this machine is, to compare figures from different ones."""
    return min(repeat("sum(i*i for i in range(10**7))", number=1, repeat=3))
