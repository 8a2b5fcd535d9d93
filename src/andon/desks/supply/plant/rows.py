"""One table's rows while a plant is built: their values as arrays, and what becomes of each."""

from collections import Counter

import numpy as np
import polars as pl

from andon.base.columns import Flags, Floats, Texts
from andon.base.tables.faults import FaultList
from andon.base.tables.specs import FAULTY, ROW, Table
from andon.base.tables.typed import TypedTable


class Rows(FaultList):
    """Rows that their status leaves out are only counted."""

    def __init__(self, spec: Table, table: TypedTable) -> None:
        self._spec, self.name, self.total = spec, spec.name, len(table.frame)
        self.left_out: Counter[str] = Counter()
        frame = table.frame
        if spec.left_out and frame["status"].count():
            unused = frame["status"].is_in(spec.left_out).fill_null(False)
            self.left_out.update(frame["status"].filter(unused).to_list())
            frame = frame.filter(~unused)
        super().__init__(frame, table.headers)
        self.faults += table.faults
        self.faulty |= self.flags(FAULTY, False)
        self.spoilt = bool(table.fatal)
        self._left: Flags = np.zeros(len(frame), dtype=bool)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def kept(self) -> Flags:
        return ~self.faulty & ~self._left

    def leave_out(self, rows: Flags, reason: str) -> None:
        if count := int(np.count_nonzero(rows & self.kept)):
            self.left_out[reason] += count
            self._left |= rows & ~self.faulty

    def given(self, name: str) -> Flags:
        column = self.frame[name]
        blanks = column.null_count()
        return np.full(len(self), blanks == 0) if blanks in (0, len(self)) else column.is_not_null().to_numpy()

    def numbers(self, name: str, default: float = np.nan) -> Floats:
        column = self.frame[name]
        if column.null_count() == len(self):
            return np.full(len(self), default, dtype=float)
        values = column.cast(pl.Float64).to_numpy()
        return np.where(np.isnan(values), default, values)

    def flags(self, name: str, default: bool) -> Flags:
        return self.numbers(name, default) > 0

    def texts(self, name: str, default: str = "") -> Texts:
        column = self.frame[name]
        if column.null_count() == len(self):
            return repeated(default, len(self))
        return (column.fill_null(default) if column.has_nulls() else column).to_numpy()

    def repeats(self, *names: str) -> Flags:
        """The rows whose values in these columns, the first of them filled in, are those of an earlier row."""
        first = self.frame[names[0]]
        if len(self) < 2 or not first.count() or first.n_unique() == len(self):
            return np.zeros(len(self), dtype=bool)
        filled = [name for name in names if self.frame[name].count()]
        firsts: Flags = self.frame.select(pl.struct(filled).is_first_distinct()).to_series().to_numpy()
        return ~firsts & self.given(names[0])

    def copies(self) -> Flags:
        """The rows that repeat an earlier one in every column."""
        required = [column.name for column in self._spec.columns if column.required]
        return self.repeats(*required, *(name for name in self._spec.by_name if name not in required))

    def refuse_repeats(self, *names: str, fix: str = "Keep one of the two rows.") -> None:
        """A second row with the same key is left out if it is a copy, and is a fault if it says something else."""
        repeats = self.repeats(*names)
        if not repeats.any():
            return
        self.leave_out(repeats & self.copies(), "repeated")
        first_rows = self.frame.select(pl.col(ROW).first().over(names)).to_series()
        self.add(repeats & ~self._left, names[0], lambda position: f"is also in row {first_rows[position]}", fix)


def repeated(text: str, count: int) -> Texts:
    texts = np.empty(count, dtype=object)
    texts.fill(text)
    return texts


def exact(quantities: Floats) -> Floats:
    """Without the binary noise that would turn 0.3 - 0.1 - 0.2 into something to buy."""
    return np.where(np.abs(quantities) < 1e6, quantities.round(9), quantities)
