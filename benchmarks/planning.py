"""`supply check`, a what-if and `supply recover` on generated plants, beside frePPLe's figures.

python -m benchmarks.planning GENERATOR CHECKER [--seed N]

GENERATOR writes a plant (`GENERATOR FOLDER --items N --orders N --seed N [--rich --load L]`), and CHECKER scores a
written plan as JSON (`CHECKER PLANT PLAN`). frePPLe's figures, and the limits taken from them, are for seed 7.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.command import REFERENCE_YARDSTICK_SECONDS, Run, andon, median_run, yardstick_seconds


@dataclass(frozen=True)
class Frepple:
    cpu_seconds: float
    megabytes: int
    orders_late: int
    extra_spend: int
    mean_order_day: int


FREPPLE = {
    (2_000, 1_000): Frepple(0.57, 51, 97, 57_618, 92),
    (2_000, 10_000): Frepple(13.4, 169, 83, 8_663, 102),
    (20_000, 10_000): Frepple(8.7, 249, 145, 494_957, 97),
}


class Bench:
    def __init__(self, generator: Path, checker: Path, seed: int, folder: Path) -> None:
        self._generator, self._checker, self._seed, self._folder = generator, checker, seed, folder
        yardstick = yardstick_seconds()
        self.scale = REFERENCE_YARDSTICK_SECONDS / yardstick
        print(f"Yardstick {yardstick:.2f} s; scaled CPU seconds are these times {self.scale:.2f}")

    def plant(self, items: int, orders: int, *more: str) -> Path:
        folder = self._folder / f"{items}-{orders}{''.join(more)}"
        sizes = ["--items", str(items), "--orders", str(orders), "--seed", str(self._seed)]
        subprocess.run([sys.executable, self._generator, folder, *sizes, *more], check=True)
        return folder

    def run(self, verb: str, plant: Path, *options: object, runs: int = 1) -> Run:
        plan = self._folder / "plan"
        run = median_run(lambda: andon("supply", verb, plant, "--out", plan, *options), runs)
        figures = json.loads(subprocess.run([sys.executable, self._checker, plant, plan], capture_output=True).stdout)
        names = ("valid", "orders_late", "extra_spend", "purchase_value", "mean_order_day")
        print(
            f"{verb} {plant.name}: {run.cpu_seconds:.2f} CPU s ({run.cpu_seconds * self.scale:.2f} scaled), "
            f"{run.wall_seconds:.2f} s, {run.megabytes:.0f} MB;",
            ", ".join(f"{name} {figures[name]}" for name in names),
        )
        return run


def what_if_seconds(folder: Path) -> float:
    # Imported late: a child process starts with its parent's peak memory.
    from andon.desks.supply.planning.what_if import delayed
    from andon.desks.supply.plant.loading import load_plant
    from andon.desks.supply.recovery.usual import plan_as_usual
    from andon.desks.supply.reporting import check_report

    loaded = load_plant(folder, now=0)
    usual, seconds = plan_as_usual(loaded.plant), []
    for supplier in loaded.plant.suppliers.id[:5]:
        started = process_time()
        plant = delayed(loaded.plant, {supplier: 14})
        check_report(plant, loaded.report, plan_as_usual(plant), without_delay=usual)
        seconds.append(process_time() - started)
    return sorted(seconds)[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", type=Path)
    parser.add_argument("checker", type=Path)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = Bench(options.generator, options.checker, options.seed, Path(folder))
        plants = {size: bench.plant(*size) for size in FREPPLE}
        for size, frepple in FREPPLE.items():
            print(frepple)
            bench.run("check", plants[size], runs=3)
            bench.run("recover", plants[size], "--time-limit", 4, "--expedite-limit", frepple.extra_spend)
        for orders in (10_000, 100_000):
            bench.run("check", bench.plant(20_000, orders, "--rich", "--load", "0.6"))
        for plant in list(plants.values())[1:]:
            seconds = what_if_seconds(plant)
            print(f"what-if {plant.name}: {seconds:.2f} CPU s ({seconds * bench.scale:.2f} scaled)")


if __name__ == "__main__":
    main()
