"""Rows under a header that are not data: totals, comments, a row of units and the header again."""

import math
import re
from collections.abc import Mapping, Sequence

import polars as pl

from andon.base.tables.numbers import is_unit, read_numbers
from andon.base.tables.specs import ROW, Kind, Table, missing

_TOTAL = r"(?i)^(grand |sub-? ?)?(totals?|sum|summe|gesamt|totale|totaal|tổng( cộng)?|合计|合計):?$"
_COMMENT = r"^(#( |$)|```)"
_FIGURE = re.compile(r"[^\w]*\d[\d.,\s]*[^\w]*")
_NUMERIC = (Kind.NUMBER, Kind.WHOLE, Kind.MONEY)

Cells = Sequence[str | None]


def without_asides(
    body: pl.DataFrame, table: Table, found: Mapping[str, int], header: Cells
) -> tuple[pl.DataFrame, list[int]]:
    """The other rows, and the numbers of these. `found` has the position of each of the table's columns."""
    if not found or body.is_empty():
        return body, []
    numeric = {position for name, position in found.items() if table.by_name[name].kind in _NUMERIC}
    flags = {position for name, position in found.items() if table.by_name[name].kind is Kind.FLAG}
    first = next(position for position, text in enumerate(header) if text)
    labels = body[str(first)]
    suspects = labels.str.contains(f"{_TOTAL}|{_COMMENT}") | (labels == header[first])
    skipped = []
    for *cells, row in body.filter(suspects).iter_rows() if suspects.any() else ():
        others = {position: cell for position, cell in enumerate(cells) if cell and position != first}
        if re.match(_TOTAL, cells[first]):
            is_aside = all(
                n in numeric or (n not in flags and _FIGURE.fullmatch(cell)) for n, cell in others.items()
            ) and (_lacks_something(cells, table, found) or _sums_up(body, row, cells[first], numeric & others.keys()))
        elif re.match(_COMMENT, cells[first]):
            is_aside = not numeric & others.keys()
        else:
            is_aside = len(found) > 1 and tuple(cells) == tuple(header)
        if is_aside:
            skipped.append(row)
    *cells, row = body.row(0)
    given = [(cells[position], table.by_name[name]) for name, position in found.items() if cells[position]]
    if given and all(text == "-" or is_unit(text.strip("()[]"), column) for text, column in given):
        skipped.insert(0, row)
    return (body.filter(~pl.col(ROW).is_in(skipped)) if skipped else body), skipped


def _lacks_something(cells: Cells, table: Table, found: Mapping[str, int]) -> bool:
    return bool(missing(table, {name for name, position in found.items() if cells[position]}))


def _sums_up(body: pl.DataFrame, row: int, label: str, figures: set[int]) -> bool:
    """A supplier or an item may be called Total, so a row that could be data must be a sum or say nothing."""
    if label.lower().startswith(("sub", "grand")):
        return True
    if row != body[ROW][-1]:
        return False
    readings = (read_numbers(body[str(position)], mark).fill_null(0) for position in figures for mark in ".,")
    return not figures or any(math.isclose(numbers.sum(), 2 * numbers[-1], abs_tol=0.01) for numbers in readings)
