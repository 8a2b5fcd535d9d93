"""Workbooks to cells, each as the text that it stands for."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from andon.base.errors import Fault, InputError
from andon.base.tables import limits
from andon.base.tables.grid import Sheet, no_cells, tidy
from andon.base.tables.markup import PERCENT, UNCALCULATED, WITH_TIME, Markup, SheetMarkup, open_document_spans
from andon.base.tables.specs import EXACT

Place = tuple[int, int]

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


def read_workbook(path: Path, on_share: Callable[[float], None]) -> Iterator[Sheet]:
    """`on_share` is told how much of the work is done."""
    try:
        with ZipFile(path) if is_zipfile(path) else nullcontext() as archive:
            size = sum(part.file_size for part in archive.infolist()) if archive else path.stat().st_size
            if size > limits.WORKBOOK_UNPACKED_BYTES:
                problem = f"The workbook unpacks to more than {limits.WORKBOOK_UNPACKED_BYTES // 10**6} MB"
                raise InputError([Fault(problem, path.name, fix="Save its tables as CSV files.")])
            for span in open_document_spans(archive) if archive and not _is_excel(path) else ():
                _check_span(*span, path.name)
            markup = Markup(archive) if archive and _is_excel(path) else None
            yield from _sheets(path, markup, on_share)
    except _DAMAGED:
        fix = "Open it and save it again as .xlsx, without a password."
        raise InputError([Fault("The file is not a workbook that can be read", path.name, fix=fix)]) from None


def _sheets(path: Path, markup: Markup | None, on_share: Callable[[float], None]) -> Iterator[Sheet]:
    with CalamineWorkbook.from_path(path) as book:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sizes = [markup.size(name) if markup else 1 for name in names]
        done, total = 0.0, sum(sizes)
        for name, size in zip(names, sizes, strict=True):
            file = f"{path.name}, sheet {name}"
            marks = markup.sheet(name) if markup else None
            if marks:
                _check_span(marks.width, marks.height, file)
            sheet = book.get_sheet_by_name(name, load_merged_cells=_is_excel(path))
            _check_span(sheet.total_width, sheet.total_height, file)
            rows = _rows(sheet, marks, sheet.merged_cell_ranges if _is_excel(path) else [])
            columns = {}
            for position, cells in enumerate(zip(*rows, strict=True)):
                columns[str(position)] = pl.Series(list(map(_text, cells)), dtype=pl.String)
                done += size / len(rows[0])
                on_share(done / total)
            texts = tidy(pl.DataFrame(columns)) if columns else no_cells()
            yield Sheet(file, name, path.stem, texts, formats_lost=markup is None)


def _rows(sheet: CalamineSheet, marks: SheetMarkup | None, merges: Sequence[tuple[Place, Place]]) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    height, width = len(rows), len(rows[0]) if rows else 0
    for row, column, mark in marks.cells if marks else ():
        if row < height and column < width:
            rows[row][column] = _as_shown(rows[row][column], mark)
    # A cell merged down a column, such as an order's number, holds for each of its rows.
    for (top, left), (bottom, right) in merges:
        if left == right < width:
            for row in range(top + 1, min(bottom + 1, height)):
                rows[row][left] = rows[top][left]
    return rows


def _is_excel(path: Path) -> bool:
    return path.suffix.lower() != ".ods"


def _check_span(width: int, height: int, file: str) -> None:
    if width > limits.COLUMNS or width * height > limits.SHEET_CELLS:
        problem = f"It spans more than {limits.COLUMNS:,} columns or {limits.SHEET_CELLS:,} cells"
        raise InputError([Fault(problem, file, fix="Delete what lies outside the table, or save it as CSV.")])


def _as_shown(cell: object, mark: str) -> object:
    if mark == UNCALCULATED:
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
        case CellError():
            return cell.value
        case _:
            return str(cell)
