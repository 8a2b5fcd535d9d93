"""A file's cells as text, before anything is known of their meaning."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from andon.base.errors import Fault
from andon.base.tables import limits
from andon.base.tables.specs import ROW

_INVISIBLE = r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff]"


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` has the text columns "0", "1" ... and `ROW`. Blank cells are null, and no row is empty."""

    file: str  # as a fault cites it
    name: str
    file_stem: str
    cells: pl.DataFrame
    separator: str = ""  # blank in a workbook
    fault: Fault | None = None  # why it could not be read
    encoding: str = "utf_8"
    formats_lost: bool = False  # so a cell that shows 5% reads as 0.05
    # Where this is only the first slice of a long file: each later one, and the share of the file read with it.
    later: Callable[[], Iterator[tuple[pl.DataFrame, float]]] | None = None

    @cached_property
    def top(self) -> list[tuple[str | None, ...]]:
        """The rows among which the header must be."""
        return [row[:-1] for row in self.cells.head(limits.TITLE_ROWS).rows()]


def no_cells() -> pl.DataFrame:
    return pl.DataFrame(schema={"0": pl.String, ROW: pl.UInt32})


def tidy(
    cells: pl.DataFrame, *, padded: bool = True, printable_ascii: bool = False, first_row: int = 1
) -> pl.DataFrame:
    """Cleans cells, numbers the rows and drops the empty ones. What is known of the text spares some of the work."""
    text = pl.all()
    if not printable_ascii:
        text = text.str.replace_all(_INVISIBLE, "").str.replace_all(r"\s*[\s&&[^ ]]\s*", " ").str.normalize("NFC")
    if padded:
        # A column at a time, so that a large file is never in memory twice.
        for name in cells.columns:
            cells.replace_column(int(name), cells[[name]].select(text.str.strip_chars().replace("", None)).to_series())
    names = cells.columns
    cells = cells.with_row_index(ROW, first_row)[[*names, ROW]]
    if all(cells.null_count().row(0)[:-1]):
        cells = cells.filter(pl.any_horizontal(pl.col(names).is_not_null()))
    return cells
