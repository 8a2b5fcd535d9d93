"""The ledger's fault simulation at length: python -m benchmarks.simulation [--actions N] [--seed N]

Each seed is one history of 500 actions in a new SQLite workspace. A broken promise names its seed.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.proof.simulation import simulation

ACTIONS_OF_A_SEED = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    given = parser.parse_args()
    counts: Counter[str] = Counter()
    seed = given.seed
    while counts["actions"] < given.actions:
        with TemporaryDirectory() as folder, simulation(Path(folder) / "data", seed) as run:
            run.run(ACTIONS_OF_A_SEED)
        counts.update(run.counts, actions=len(run.far_side.effects), proposals=len(run.model.letters), seeds=1)
        seed += 1
        print(f"{counts['actions']:,} actions", end="\r", file=sys.stderr)
    for name, count in sorted(counts.items()):
        print(f"{count:>9,}  {name}")
    print(f"No promise was broken, in {time.process_time():.0f} CPU s.")


if __name__ == "__main__":
    main()
