"""Frames to CSV files and workbooks. A file appears whole or not at all, and text never becomes a formula."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from andon.base.columns import Floats
from andon.base.errors import AndonError
from andon.base.working_time import DAY, LocalTime

_SHEET_ROWS = 1_048_575
_FORMULA = r"^'*\s*[=+\-@]"
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


# A table, or its rows in one or more slices, which keeps a long one out of memory.
Rows = pl.DataFrame | Iterator[pl.DataFrame]


def write_tables(tables: Mapping[str, Rows], path: Path) -> None:
    """A workbook where the path ends in .xlsx, and otherwise a folder of CSV files."""
    if path.suffix.lower() == ".xlsx":
        write_workbook({name: pl.concat(_slices(rows)) for name, rows in tables.items()}, path)
        return
    for name, rows in tables.items():
        write_csv(rows, path / f"{name}.csv")


def write_csv(rows: Rows, path: Path) -> None:
    with _whole(path) as draft, draft.open("wb") as file:
        for number, frame in enumerate(_slices(rows)):
            safe = pl.DataFrame([_csv_column(column) for column in frame])
            safe.write_csv(file, include_header=number == 0, float_scientific=False)


def _slices(rows: Rows) -> Iterator[pl.DataFrame]:
    return iter([rows]) if isinstance(rows, pl.DataFrame) else rows


def write_workbook(
    frames: Mapping[str, pl.DataFrame], path: Path, *, hints: Mapping[str, Mapping[str, str]] | None = None
) -> None:
    """`hints` has, for a sheet and column, the help that appears when one of its cells is chosen."""
    from xlsxwriter import Workbook

    for name, frame in frames.items():
        if len(frame) > _SHEET_ROWS:
            raise AndonError(f"{name} has {len(frame):,} rows, more than a sheet holds. Write CSV files instead.")
    with _whole(path) as draft, draft.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
        for name, frame in frames.items():
            _write_sheet(book, name, frame, (hints or {}).get(name, {}))


def time_texts(instants: Floats, zone: ZoneInfo) -> pl.Series:
    """ISO 8601 with the zone's offset, to the nearest second. Null where an instant is not finite."""
    known = np.isfinite(instants)
    if not known.any():
        return pl.Series(dtype=pl.String).clear(len(instants))
    seconds: Floats = np.where(known, instants, instants[known][0]).round()
    wall = LocalTime(zone, seconds.min() - DAY, seconds.max() + DAY).wall(seconds)
    days, clock = np.divmod(wall.astype(np.int64), int(DAY))
    # Gathering ready-made pieces of bytes is several times quicker than formatting each time.
    dates = np.arange(days.min(), days.max() + 1).astype("datetime64[D]").astype("S10")
    minutes = np.array([b"T%02d:%02d" % divmod(minute, 60) for minute in range(1440)])
    offsets = ((wall - seconds) // 60).astype(np.int64)
    marks = [b"%c%02d:%02d" % (b"+-"[n < 0], *divmod(abs(n), 60)) for n in range(offsets.min(), offsets.max() + 1)]
    texts = np.empty(len(seconds), dtype="S10,S6,S3,S6")
    texts["f0"], texts["f1"] = dates[days - days.min()], minutes[clock // 60]
    texts["f2"] = np.array([b":%02d" % second for second in range(60)])[clock % 60]
    texts["f3"] = np.array(marks)[offsets - offsets.min()]
    series = pl.Series(texts.view("S25")).cast(pl.String)
    return series if known.all() else series.set(pl.Series(~known), None)


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        problem = (
            f"{path} cannot be written: {error.strerror or error}. Close it if it is open, or choose another place."
        )
        raise AndonError(problem, code="cannot_write") from None


def _rounded(column: pl.Series) -> pl.Series:
    # Adding zero turns -0 into 0.
    return pl.Series(column.name, column.cast(pl.Float64).to_numpy().round(6) + 0.0, nan_to_null=True)


def _csv_column(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        return _rounded(column)
    if column.dtype == pl.Boolean:
        return column.replace_strict({True: "yes", False: "no"}, return_dtype=pl.String)
    if column.dtype.is_numeric():
        return column
    texts = column.cast(pl.String)
    if texts.str.contains(f"{_FORMULA}|^$").any():
        runs = (texts.str.contains(_FORMULA) & ~texts.str.contains(_NEGATIVE_NUMBER)).fill_null(False)
        texts = ("'" + texts).zip_with(runs, texts).replace("", None).alias(column.name)
    return texts


def _write_sheet(book: Any, name: str, frame: pl.DataFrame, hints: Mapping[str, str]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    # The text format stops a spreadsheet from turning an id such as 00123 into a number.
    formats: dict[object, Any] = {
        pl.String: book.add_format({"num_format": "@"}),
        pl.Date: book.add_format({"num_format": "yyyy-mm-dd"}),
    }
    columns = [_sheet_column(column) for column in frame]
    for position, column in enumerate(columns):
        longest = max((len(str(value)) for value in column.head(100)), default=0)
        width = min(max(len(column.name), longest) + 2, 100)
        sheet.set_column(position, position, width, formats.get(column.dtype.base_type()))
        sheet.write_string(0, position, column.name, bold)
        if hint := hints.get(column.name):
            help_text = {"validate": "any", "input_title": column.name, "input_message": hint}
            sheet.data_validation(0, position, _SHEET_ROWS, position, help_text)
    sheet.freeze_panes(1, 0)
    by_type: dict[object, Any] = {pl.String: sheet.write_string, pl.Date: sheet.write_datetime}
    writers = [by_type.get(column.dtype.base_type(), sheet.write_number) for column in columns]
    for number, row in enumerate(pl.DataFrame(columns).iter_rows(), 1):
        for position, value in enumerate(row):
            if value is not None and value != "":
                writers[position](number, position, value)


def _sheet_column(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        return _rounded(column).replace([np.inf, -np.inf], None)
    if column.dtype == pl.Boolean:
        return _csv_column(column)
    return column if column.dtype.is_numeric() or column.dtype == pl.Date else column.cast(pl.String)
