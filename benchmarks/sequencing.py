"""Late cost on one machine, through the whole `andon supply recover` command.

python -m benchmarks.sequencing [WT40] [--generated N]

WT40 holds a folder of tables for each OR-Library instance, and optimal.csv (instance, late_cost). The 100-order
instances follow the OR-Library's recipe; their reference is a long run of the sequencer, not a proven optimum.
"""

import argparse
import csv
from datetime import UTC, datetime, timedelta
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from andon.desks.supply.recovery.sequence import Queue, improve
from benchmarks.command import andon

START = datetime(2026, 1, 5, tzinfo=UTC)
SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)
REFERENCE_STEPS = 20_000


def generate(seed: int, orders: int = 100) -> Queue:
    """In hours. The seed also picks the tardiness factor and the range of due dates."""
    random = np.random.default_rng(seed)
    tardiness, width = list(product(SHARES, SHARES))[seed % len(SHARES) ** 2]
    work = random.integers(1, 101, orders)
    first, last = (int(work.sum() * (1 - tardiness + side * width / 2)) for side in (-1, 1))
    due = np.maximum(random.integers(first, last + 1, orders), 0)
    return Queue(work * 1.0, due * 1.0, random.integers(1, 11, orders) * 1.0, np.zeros(orders))


def reference(queue: Queue) -> float:
    start = np.arange(len(queue))
    found = [sequence for sequence in islice(improve(queue, start, seed=1), REFERENCE_STEPS) if sequence is not None]
    return queue.cost(found[-1] if found else start)


def write_plant(queue: Queue, folder: Path) -> Path:
    due = [(START + timedelta(hours=hours)).isoformat() for hours in queue.due]
    jobs = range(len(queue))
    tables = {
        "settings": ["setting,value", "currency,USD", f"as_of,{START.isoformat()}"],
        "items": ["item", *(f"J{job}" for job in jobs)],
        "work_centers": ["work_center", "W"],
        "routings": ["item,work_center,run_minutes", *(f"J{job},W,{60 * queue.work[job]:g}" for job in jobs)],
        "orders": [
            "order,item,quantity,due,late_cost_per_day",
            *(f"O{job},J{job},1,{due[job]},{24 * queue.cost_per_second[job]:g}" for job in jobs),
        ],
    }
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")
    return folder


def recover(plant: Path, seconds: float) -> tuple[float, float]:
    """The recommended plan's late cost, and the command's CPU seconds."""
    run = andon("supply", "recover", plant, "--time-limit", seconds)
    option = next(option for option in run.result["options"] if option["id"] == run.result["recommended"])
    return option["late_cost_minor"] / 100, run.cpu_seconds


def report(title: str, results: dict[str, tuple[float, float, float]]) -> None:
    """Each result is the value to reach, the value found, and the CPU seconds."""
    missed = {name: (wanted, found) for name, (wanted, found, _) in results.items() if found > wanted + 0.005}
    longest = max(cpu for _, _, cpu in results.values())
    print(f"{title}: {len(results) - len(missed)} of {len(results)} reached, in at most {longest:.2f} CPU s")
    for name, (wanted, found) in missed.items():
        print(f"  {name}: {found:g} against {wanted:g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wt40", type=Path, nargs="?")
    parser.add_argument("--generated", type=int, default=25, help="how many 100-order instances")
    options = parser.parse_args()
    if options.wt40:
        rows = csv.DictReader((options.wt40 / "optimal.csv").read_text().splitlines())
        published = {row["instance"]: float(row["late_cost"]) for row in rows}
        report("wt40, 1 s", {name: (cost, *recover(options.wt40 / name, 1)) for name, cost in published.items()})
    results = {}
    for seed in range(options.generated):
        with TemporaryDirectory() as folder:
            queue = generate(seed)
            results[f"seed {seed}"] = (reference(queue), *recover(write_plant(queue, Path(folder)), 3))
    if results:
        report("100 orders, 3 s", results)


if __name__ == "__main__":
    main()
