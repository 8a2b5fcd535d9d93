"""Fuzzes our parsers at length: python -m benchmarks.fuzzing [NAME...] [--seconds S] [--seed N]

Each kind of crash is shown once, with the seed that gives it first. `--seconds 0` runs that seed alone.
"""

import argparse
import sys
import time
import traceback
from itertools import count
from pathlib import Path
from random import Random

from tests.proof.parsers import PARSERS, attempt

ROOT = str(Path(__file__).parents[1])
SLOW_SECONDS = 3


def fuzz(name: str, first: int, seconds: float) -> int:
    crashes: set[tuple[object, ...]] = set()
    deadline, read = time.process_time() + seconds, 0
    for seed in count(first):
        started = time.process_time()
        try:
            read += attempt(name, Random(seed))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in a library's Rust is no Exception
            ours = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(ROOT)]
            if (kind := (type(error), ours[-1].filename, ours[-1].lineno)) not in crashes:
                crashes.add(kind)
                print(f"{name}, seed {seed}: {error!r:.200}", *traceback.format_list(ours[-3:]), sep="\n", flush=True)
        if seed > first and (taken := time.process_time() - started) > SLOW_SECONDS:
            print(f"{name}, seed {seed}: took {taken:.0f} CPU s", flush=True)
        if time.process_time() >= deadline:
            break
    print(f"{name}: {seed - first + 1:,} inputs, {read:,} read, {len(crashes)} kinds of crash", flush=True)
    return len(crashes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PARSERS), help=", ".join(PARSERS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU, for each parser")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    given = parser.parse_args()
    sys.exit(sum(fuzz(name, given.seed, given.seconds) for name in given.names) > 0)


if __name__ == "__main__":
    main()
