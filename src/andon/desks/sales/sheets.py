"""What the readers of leads and of conversations share: choosing a sheet, reading times and naming bad rows."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from andon.base.errors import Fault, InputError
from andon.base.progress import Progress, unwatched
from andon.base.tables.faults import shortened
from andon.base.tables.grid import Sheet, no_cells, tidy
from andon.base.tables.sheets import read_sheets
from andon.base.tables.specs import EXACT, ROW
from andon.base.tables.times import spell_dates
from andon.desks.sales.records import Contact
from andon.desks.sales.settings import SalesSettings

BLANKS = ["-", "--", "\u2013", "\u2014", "n/a", "#n/a", "none", "null", "(no value)"]
_AMBIGUOUS = 'Write dates like 2026-01-31, or put date_order = "dmy" or "mdy" under [sales] in andon.toml.'


def sheets_in(path: Path, progress: Progress = unwatched) -> list[Sheet]:
    if path.suffix.lower() in (".mbox", ".eml"):
        raise InputError([Fault("It holds mail, not a table", path.name, fix="Read it with `andon sales fetch-mail`.")])
    sheets = read_sheets(path, progress).sheets
    if faults := [sheet.fault for sheet in sheets if sheet.fault]:
        raise InputError(faults)
    if not (filled := [sheet for sheet in sheets if sheet.top]):
        raise InputError([Fault("There is no table in it", path.name, fix="Give a CSV file or a workbook with rows.")])
    return filled


def sheet_of(rows: Sequence[Contact], source: str) -> Sheet:
    headers = list(dict.fromkeys(header for row in rows for header in row))
    columns = {
        str(position): [header, *(None if (cell := row.get(header)) is None else str(cell) for row in rows)]
        for position, header in enumerate(headers)
    }
    cells = tidy(pl.DataFrame(columns, dict.fromkeys(columns, pl.String))) if headers else no_cells()
    return Sheet(source, source, source, cells)


def without_blanks(texts: pl.Series) -> pl.Series:
    """A dash, or a word for nothing, counts as an empty cell."""
    return texts.set(texts.str.to_lowercase().is_in(BLANKS).fill_null(False), None)


class Rejections:
    """The first fault of each row of `body` that has one."""

    def __init__(self, file: str, body: pl.DataFrame) -> None:
        self._file, self._rows = file, body[ROW]
        self.by_row: dict[int, Fault] = {}

    def add(self, where: pl.Series, problem: str, fix: str, texts: pl.Series | None = None) -> None:
        """`texts` is the column that is at fault, named by its header."""
        where = where.fill_null(False)
        rows = self._rows.filter(where).to_list()
        values = [None] * len(rows) if texts is None else [text and shortened(text) for text in texts.filter(where)]
        header = None if texts is None else texts.name
        self.extend(
            Fault(problem, self._file, row, header, value, fix) for row, value in zip(rows, values, strict=True)
        )

    def extend(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            self.by_row.setdefault(fault.row or 0, fault)

    @property
    def faulty(self) -> pl.Series:
        return self._rows.is_in(list(self.by_row))

    @property
    def faults(self) -> list[Fault]:
        return [self.by_row[row] for row in sorted(self.by_row)]


def order_shown(columns: Iterable[pl.Series]) -> str | None:
    """Whether the day or the month comes first, where these columns leave no doubt."""
    orders = {order for texts in columns if texts.count() for order in spell_dates(texts.unique()).orders}
    return orders.pop() if len(orders) == 1 else None


def read_times(
    texts: pl.Series, settings: SalesSettings, rejections: Rejections | None, others: Iterable[pl.Series] = ()
) -> pl.Series:
    """Microseconds since 1970. A bare date is the end of its day. `others` may show the order of day and month."""
    texts = without_blanks(texts)
    if not texts.count():
        return pl.Series(dtype=pl.Int64).clear(len(texts))
    dates = spell_dates(texts)
    order = next(iter(dates.orders)) if len(dates.orders) == 1 else settings.date_order
    if order is None and dates.ambiguous.any():
        order = order_shown(others)
    seconds = dates.instants(order, settings.timezone, end_of_day=True)
    seconds = np.where(np.isfinite(seconds), seconds, np.nan)
    times = pl.Series((seconds * 1000).round(), nan_to_null=True).cast(pl.Int64) * 1000
    if rejections:
        unread = times.is_null() & texts.is_not_null()
        rejections.add(unread & pl.Series(dates.ambiguous), "could have the day or the month first", _AMBIGUOUS, texts)
        rejections.add(unread, "is not a date", "Write it like 2026-01-31 or 2026-01-31 15:30.", texts)
    return times


def column(body: pl.DataFrame, position: int, header: str) -> pl.Series:
    return body[str(position)].str.strip_suffix(EXACT).alias(header)
