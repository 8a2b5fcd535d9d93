"""Times the refusal of input past each limit, under a memory cap: python -m benchmarks.limits [NAME...]

A command is timed as a whole process, its start included. The rest are timed in this process, both ends together.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from andon.store.database import Store
from benchmarks.command import REFERENCE_YARDSTICK_SECONDS, command_line, yardstick_seconds
from tests.proof.limits import LIMITS

CAP_MEGABYTES = 1000


def refuse(name: str, folder: Path) -> tuple[str, float, str]:
    """The refusal, its CPU seconds, and a command's peak memory."""
    Store.open(folder / "data").close()
    with LIMITS[name][0](folder) as attempt:
        if callable(attempt):
            started = time.process_time()
            return attempt(), time.process_time() - started, ""
        command = command_line(folder / "data", *attempt)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            told = process.stderr.read()
            usage = os.wait4(process.pid, 0)[2]
        return told, usage.ru_utime + usage.ru_stime, f"{usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    allowed = yardstick_seconds() / REFERENCE_YARDSTICK_SECONDS
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_MEGABYTES * 10**6,) * 2)
    print(f"A second on the reference machine is {allowed:.2f} s here.")
    misses = 0
    for name in sys.argv[1:] or LIMITS:
        with TemporaryDirectory() as folder:
            told, seconds, memory = refuse(name, Path(folder))
        miss = f"NOT REFUSED: {told[:300]}" if LIMITS[name][1] not in told else "SLOW" * (seconds > allowed)
        print(f"{name:32} {seconds:5.2f} s {memory:>7}  {miss}", flush=True)
        misses += bool(miss)
    sys.exit(misses > 0)


if __name__ == "__main__":
    main()
