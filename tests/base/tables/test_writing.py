import csv
from datetime import datetime
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest

from andon.base.errors import AndonError
from andon.base.tables.writing import time_texts, write_csv, write_tables
from tests.base.tables.deliveries import at, read_path, values

TEXTS = [
    "00123",
    "1E5",
    "-5",
    "=1+1",
    "+A1",
    "-A1",
    "@sum",
    "'=quoted",
    "it's",
    'a "b", c',
    "Größe",
    "http://a.example",
]


@pytest.mark.parametrize("target", ["folder", "book.xlsx"])
def test_the_reader_reads_back_what_was_written(tmp_path, target):
    count = len(TEXTS)
    numbers = [-2.5, 1.234, 1e-6, 123456789.0, None] + [0.0] * (count - 5)
    times = np.full(count, at("2026-07-01T00:00"))
    frame = pl.DataFrame(
        {
            "part": TEXTS,
            "quantity": numbers,
            "urgent": [True] * count,
            "due": time_texts(times, ZoneInfo("Asia/Kolkata")),
        }
    )
    write_tables({"deliveries": frame}, tmp_path / target)
    rows = values(read_path(tmp_path / target), "part", "quantity", "urgent", "due")
    assert rows == list(zip(TEXTS, numbers, [True] * count, times, strict=True))


def test_text_never_becomes_a_formula(tmp_path):
    frame = pl.DataFrame({"part": ["=1+1", " =1", "\t@x", "-2+3", "-5", "A-1"]})
    write_tables({"t": frame}, tmp_path)
    write_tables({"t": frame}, tmp_path / "t.xlsx")
    with (tmp_path / "t.csv").open(newline="") as file:
        assert [row["part"] for row in csv.DictReader(file)] == ["'=1+1", "' =1", "'\t@x", "'-2+3", "-5", "A-1"]
    with ZipFile(tmp_path / "t.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_numbers_have_up_to_six_decimals_and_no_exponent(tmp_path):
    write_csv(pl.DataFrame({"a": [6.0, 1 / 3, 1e-6, 1e15, float("nan"), -1e-9], "b": [""] * 6}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text().split() == [
        "a,b",
        "6,",
        "0.333333,",
        "0.000001,",
        "1000000000000000,",
        ",",
        "0,",
    ]


@pytest.mark.parametrize("zone", ["UTC", "America/St_Johns", "Australia/Sydney"])
def test_times_are_written_as_python_writes_them(zone):
    instants = np.random.default_rng(1).integers(1.7e9, 1.9e9, 300).astype(float)
    expected = [datetime.fromtimestamp(instant, ZoneInfo(zone)).isoformat() for instant in instants]
    assert time_texts(np.append(instants, np.inf), ZoneInfo(zone)).to_list() == [*expected, None]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_failed_write_is_a_refusal_and_leaves_nothing(tmp_path, name):
    (tmp_path / name).mkdir()
    with pytest.raises(AndonError, match="cannot be written"):
        write_tables({"t": pl.DataFrame({"a": [1]})}, tmp_path if name == "t.csv" else tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]
