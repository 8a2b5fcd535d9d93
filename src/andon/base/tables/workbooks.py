"""Workbooks to cells, each as the text that it stands for."""

import zlib
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from andon.base.errors import Fault, InputError
from andon.base.tables import limits
from andon.base.tables.grid import EXACT, no_cells, tidy
from andon.base.tables.markup import PERCENT, WITH_TIME, Markup, SheetMarkup

_DAMAGED = (
    CalamineError,
    BadZipFile,
    ParseError,
    zlib.error,
    KeyError,
    ValueError,
    OverflowError,
    EOFError,
    RuntimeError,
)


def read_workbook(path: Path, on_share: Callable[[float], None]) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each sheet's name and cells. `on_share` is told how much of the work is done."""
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
                problem = f"The workbook unpacks to more than {limits.WORKBOOK_UNPACKED_BYTES // 10**6} MB"
                raise InputError([Fault(problem, path.name, fix="Save its tables as CSV files.")])
            yield from _sheets(path, Markup(archive), on_share)
    except _DAMAGED:
        fix = "Open it and save it again as .xlsx, without a password."
        raise InputError([Fault("The file is not a workbook that can be read", path.name, fix=fix)]) from None


def _sheets(path: Path, markup: Markup, on_share: Callable[[float], None]) -> Iterator[tuple[str, pl.DataFrame]]:
    with CalamineWorkbook.from_path(path) as book:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        done, total = 0.0, sum(map(markup.size, names))
        for name in names:
            marks = markup.sheet(name)
            if marks.width > limits.COLUMNS or marks.width * marks.height > limits.SHEET_CELLS:
                problem = f"It spans more than {limits.COLUMNS:,} columns or {limits.SHEET_CELLS:,} cells"
                fix = "Delete what lies outside the table, or save it as CSV."
                raise InputError([Fault(problem, f"{path.name}, sheet {name}", fix=fix)])
            rows = _rows(book.get_sheet_by_name(name, load_merged_cells=True), marks)
            columns = {}
            for position, cells in enumerate(zip(*rows, strict=True)):
                columns[str(position)] = pl.Series(list(map(_text, cells)), dtype=pl.String)
                done += markup.size(name) / len(rows[0])
                on_share(done / total)
            yield name, tidy(pl.DataFrame(columns)) if columns else no_cells()


def _rows(sheet: CalamineSheet, marks: SheetMarkup) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    height, width = len(rows), len(rows[0]) if rows else 0
    for row, column, mark in marks.cells:
        if row < height and column < width:
            rows[row][column] = _as_shown(rows[row][column], mark)
    # A cell merged down a column, such as an order's number, holds for each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right < width:
            for row in range(top + 1, min(bottom + 1, height)):
                rows[row][left] = rows[top][left]
    return rows


def _as_shown(cell: object, mark: str) -> object:
    if mark.startswith("#"):
        return mark
    if mark == WITH_TIME:
        return f"{cell}T00:00:00" if type(cell) is date else cell
    if not isinstance(cell, float):
        return cell
    if mark == PERCENT:
        return f"{cell * 100:.15g}{EXACT}%"
    return f"{int(cell):0{len(mark)}}" if cell.is_integer() else cell


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float() if cell.is_integer():
            return str(int(cell))
        case float():
            return f"{cell:.15g}{EXACT}"
        case datetime():
            return (cell + timedelta(seconds=0.5)).isoformat(timespec="seconds")
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(cell)
