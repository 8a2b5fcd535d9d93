"""Workbooks to cells, each as the text that it stands for."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from andon.base.errors import Fault, InputError
from andon.base.tables.grid import EXACT, no_cells, tidy

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook(path: Path) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each sheet's name and cells."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            for sheet in book.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet:
                    rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                    columns = {str(n): list(map(_text, cells)) for n, cells in enumerate(zip(*rows, strict=True))}
                    yield sheet.name, tidy(pl.DataFrame(columns)) if columns else no_cells()
    except CalamineError:
        fix = "Open it and save it again as .xlsx, without a password."
        raise InputError([Fault("The file is not a workbook that can be read", path.name, fix=fix)]) from None


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float() if cell.is_integer():
            return str(int(cell))
        case float():
            text = f"{cell:.15g}"
            return text + EXACT if _LIKE_THOUSANDS.fullmatch(text) else text
        case datetime():
            return (cell + timedelta(seconds=0.5)).isoformat(timespec="seconds")
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(cell)
