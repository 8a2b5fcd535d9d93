"""`supply import` of a folder of CSV tables into a new workspace, and of the same tables as one workbook.

python -m benchmarks.importing PLANT
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from andon.base.tables.writing import write_workbook
from benchmarks.command import andon, yardstick_seconds


def main(plant: Path) -> None:
    print(f"Yardstick {yardstick_seconds():.2f} s")
    with TemporaryDirectory() as folder:
        workbook = Path(folder) / "plant.xlsx"
        write_workbook(
            {file.stem: pl.read_csv(file, infer_schema_length=None) for file in plant.glob("*.csv")}, workbook
        )
        for name, source in (("CSV", plant), ("Workbook", workbook)):
            print(f"{name}: {andon('supply', 'import', source).cpu_seconds:.2f} CPU s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
