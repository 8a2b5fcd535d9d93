"""Keeps a used workspace of this release's format for later ones to open: python tests/store/formats/keep.py

Run it from the checkout once a release has a new migration. A kept file never changes.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

PASSWORD = "correct horse"
AS_ANN = "--as ann --password-stdin"
# Each is left out where the release does not have its desk.
BY_DESK = {
    "supply": ["supply seed", "supply open examples/orange"],
    "fleet": ["fleet import examples/fleet", "fleet analyze"],
    "sales": ["sales import examples/sales/leads.csv", "sales run inbound_sales", "sales run daily_ops_briefing"],
}


def use(folder):
    def andon(line):
        command = [sys.executable, "-m", "andon", "--data-dir", folder, *line.split(), "--json"]
        return subprocess.run(command, input=PASSWORD, stdout=subprocess.PIPE, text=True, check=True).stdout

    andon("demo")
    desks = andon("--help").split()
    for line in (line for desk, lines in BY_DESK.items() if desk in desks for line in lines):
        andon(line)
    andon("people add ann --password-stdin")
    andon(f"tokens add monitor --read-only {AS_ANN}")
    first = next(each for each in json.loads(andon("inbox"))["items"] if each["simulated"] and each["desk"] == "supply")
    andon(f"approve {first['id']} {AS_ANN}")


def main():
    with TemporaryDirectory() as folder:
        use(folder)
        with closing(sqlite3.connect(Path(folder, "andon.db"))) as db:
            (revision,) = db.execute("SELECT version_num FROM alembic_version").fetchone()
        with ZipFile(Path(__file__).with_name(f"{revision}.zip"), "x", ZIP_LZMA) as kept:
            for file in Path(folder).glob("*.db"):
                kept.write(file, file.name)


if __name__ == "__main__":
    main()
