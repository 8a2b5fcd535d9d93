"""The share of plants with up to 20 orders in trouble whose best plan `recover` proves in time, by kind of plant.

python -m benchmarks.proofs [--plants N] [--seconds S]
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from andon.desks.supply.plant.loading import load_plant
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.recovery.search import recover
from benchmarks.troubled_plants import KINDS, Kind, write_plant

TROUBLED = (5, 10, 15, 20)
OTHERS = (0, 300)


def measure(kind: Kind, seed: int, others: int, seconds: float) -> tuple[bool, float]:
    """Whether the recommended plan is proven, and the CPU seconds taken."""
    with TemporaryDirectory() as folder:
        written = write_plant(Path(folder), kind, seed, TROUBLED[seed % len(TROUBLED)], others)
        plant = load_plant(written, now=0).plant
    began = process_time()
    recovery = recover(plant, Budget(seconds))
    proven = any(option.proven_best for option in recovery.options if option.id == recovery.recommended)
    return proven, process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plants", type=int, default=12, help="of each kind and size")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--seed", type=int, default=1000, help="of the first plant")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.plants)
    print("| Kind of plant | Other orders | Proven | Median CPU s of a proof |\n|---|---|---|---|")
    for name, kind in KINDS.items():
        for others in OTHERS:
            results = [measure(kind, seed, others, options.seconds) for seed in seeds]
            times = [seconds for proven, seconds in results if proven]
            usual = f"{median(times):.2f}" if times else ""
            print(f"| {name} | {others} | {len(times)} of {len(results)} | {usual} |", flush=True)


if __name__ == "__main__":
    main()
