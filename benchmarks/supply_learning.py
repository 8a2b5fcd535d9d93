"""What a history of receipts costs `recover`, and how long learning takes: python -m benchmarks.supply_learning PLANT.

The plant is copied, and each of its suppliers is given two years of simulated receipts.
"""

import csv
import shutil
import sys
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from andon.desks.supply.plant.loading import load_plant
from benchmarks.command import andon

DELIVERIES = 100


def add_receipts(folder: Path) -> None:
    plant, random = load_plant(folder, now=0).plant, Random(7)
    today: date = plant.moment(plant.now).date()
    with (folder / "receipts.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["po", "supplier", "promised", "received"])
        for supplier in plant.suppliers.id:
            late_share = random.choice((0.02, 0.02, 0.1, 0.4))
            for number in range(DELIVERIES):
                promised = today - timedelta(random.randrange(30, 730))
                slip = min(round(random.expovariate(1 / 4)), 29) * (random.random() < late_share)
                rows.writerow([f"{supplier}-{number}", supplier, promised, promised + timedelta(slip)])


def measure(label: str, data_dir: Path, *words: object) -> None:
    run = andon("supply", *words, data=data_dir)
    result = run.result
    samples = [f"{each['samples']} samples" for each in result.get("options", ())[:1] if each["samples"]]
    print(f"{label:24} {run.cpu_seconds:5.2f} CPU s", *samples, result.get("sure") or "")


def main(plant: Path) -> None:
    with TemporaryDirectory() as scratch:
        copy, data_dir = Path(shutil.copytree(plant, Path(scratch, "plant"))), Path(scratch, "data")
        measure("recover, no receipts", data_dir, "recover", copy)
        add_receipts(copy)
        measure("recover", data_dir, "recover", copy)
        measure("recover --sure 90", data_dir, "recover", copy, "--sure", 90)
        measure("scorecard", data_dir, "scorecard", copy)
        measure("backtest", data_dir, "backtest", copy)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
