"""Turns the rows that break a rule into faults that cite the user's own file, row and header."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from andon.base.columns import Flags
from andon.base.errors import Fault
from andon.base.messages import spell
from andon.base.tables import limits
from andon.base.tables.specs import EXACT, FILE, ROW

Headers = Mapping[str, Mapping[str, str]]  # for each file, its own name for each column
Wording = str | Callable[[int], str]  # the function is given the row's position


class FaultList:
    """The faults of one frame, which has the columns `FILE` and `ROW`."""

    def __init__(self, frame: pl.DataFrame, headers: Headers) -> None:
        self.frame, self._headers = frame, headers
        self.faults: list[Fault] = []
        self.faulty: Flags = np.zeros(len(frame), dtype=bool)
        self.excused: Flags = np.zeros(len(frame), dtype=bool)

    def add(self, rows: Flags, column: str, problem: Wording, fix: Wording = "", *, quote: bool = True) -> None:
        """`problem` follows the cell's value, or without `quote` is a sentence of its own."""
        if not rows.any():
            return
        positions = np.flatnonzero(rows & ~self.excused)
        self.faulty[positions] = True
        for position in positions[: limits.FAULTS_OF_A_KIND].tolist():
            file, row = self.frame[FILE][position], self.frame[ROW][position]
            header = self._headers.get(file, {}).get(column, column)
            value = _shown(self.frame[column][position]) if quote else None
            self.faults.append(Fault(_said(problem, position), file, row, header, value, _said(fix, position) or None))
        if (more := len(positions) - limits.FAULTS_OF_A_KIND) > 0:
            position = int(positions[limits.FAULTS_OF_A_KIND])
            problem = f"This row and {more - 1:,} later ones have the same kind of fault"
            self.faults.append(Fault(problem, self.frame[FILE][position], self.frame[ROW][position], header))


def _said(wording: Wording, position: int) -> str:
    return wording if isinstance(wording, str) else wording(position)


def _shown(value: str | float | None) -> str:
    return shortened("" if value is None else spell(value).replace(EXACT, ""))


def shortened(text: str) -> str:
    """As much of a cell as a fault quotes."""
    return text if len(text) <= 80 else f"{text[:77]}..."
