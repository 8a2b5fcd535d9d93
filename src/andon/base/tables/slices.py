"""Types a long file a slice at a time, so that its text is never all in memory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import polars as pl

from andon.base.progress import Progress, unwatched
from andon.base.tables.grid import Sheet
from andon.base.tables.headers import find_header, under_header
from andon.base.tables.specs import ROW, Table
from andon.base.tables.typed import Conventions, TypedTable, type_table

Kept = TypeVar("Kept")


def type_in_slices(
    table: Table,
    sheet: Sheet,
    conventions: Conventions,
    keep: Callable[[TypedTable], Kept],
    progress: Progress = unwatched,
) -> list[Kept]:
    """What `keep` makes of each slice. A date order or decimal mark that one slice shows holds for them all."""
    kept: list[Kept] = []
    for part, share in _slices(sheet, table):
        typed = type_table(table, [under_header(part, table)], conventions)
        order, mark = typed.shown.get("date_order"), typed.shown.get("decimal_mark")
        known = replace(
            conventions, date_order=conventions.date_order or order, decimal_mark=conventions.decimal_mark or mark
        )
        if kept and known != conventions:
            kept.clear()
            return type_in_slices(table, sheet, known, keep, progress)
        conventions = known
        kept.append(keep(typed))
        if typed.fatal:
            break
        progress(f"Reading {table.name}", share, 1)
    return kept


def _slices(sheet: Sheet, table: Table) -> Iterator[tuple[Sheet, float]]:
    yield sheet, 0
    if sheet.later:
        header = sheet.cells.slice(find_header(sheet, table)[0], 1)
        for cells, share in sheet.later():
            headed = pl.concat([header, cells], how="diagonal")
            yield replace(sheet, cells=headed.select(pl.exclude(ROW), ROW)), share
