"""A mixed-integer program, built from arrays and solved by HiGHS. Variables start at 0; rows are upper limits."""

from dataclasses import dataclass, field
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from andon.base.columns import Flags, Floats, Ints, group_edges, total
from andon.desks.supply.recovery.bound.allowance import Allowance, SpentError

_ENTRIES_A_SECOND = 100_000  # in the largest program that is worth starting on
_LARGEST_NUMBER = 1e10  # beyond this, the solver's tolerances mean nothing
_SHARE_OF_THE_TIME = 0.8  # the rest is for trying what a run has found
_WITHOUT_A_CLOCK = {"mip_max_nodes": 2_000}


@dataclass
class Sum:
    """A constant, plus variables times their weights."""

    constant: float = 0.0
    columns: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, column: int, weight: float) -> None:
        self.columns.append(column)
        self.weights.append(weight)

    @classmethod
    def of(cls, parts: list["Sum"]) -> "Sum":
        columns = [column for part in parts for column in part.columns]
        weights = [weight for part in parts for weight in part.weights]
        return cls(sum(part.constant for part in parts), columns, weights)

    def value(self, values: Floats) -> float:
        return self.constant + float(values[self.columns] @ np.array(self.weights))


@dataclass(frozen=True)
class Solution:
    bound: float  # minus infinity where the solver has shown nothing
    values: Floats | None  # the best that it found


class Program:
    def __init__(self, allowance: Allowance, *, counting: bool) -> None:
        self._allowance = allowance
        self.counting = counting  # whether the units and set-ups on machines are to be whole numbers, which is slow
        self.columns = self.rows = 0
        self._room = _ENTRIES_A_SECOND * allowance.planning_seconds
        self._uppers: list[Floats] = []
        self._whole: list[Flags] = []
        self._limits: list[Floats] = []
        self._entries: list[tuple[Ints, Ints, Floats]] = []

    def variables(self, uppers: ArrayLike, *, whole: bool = False) -> Ints:
        self._uppers.append(np.array(uppers, dtype=float, ndmin=1))
        count = len(self._uppers[-1])
        self._whole.append(np.full(count, whole))
        self.columns += count
        return np.arange(self.columns - count, self.columns)

    def variable(self, upper: float = 1, *, whole: bool = True) -> int:
        return int(self.variables(upper, whole=whole)[0])

    def running_totals(self, uppers: ArrayLike, *, whole: bool = False) -> Ints:
        """Variables of which none is less than the one before."""
        columns = self.variables(uppers, whole=whole)
        if len(columns) > 1:
            self.at_most(np.zeros(len(columns) - 1), (columns[:-1], 1), (columns[1:], -1))
        return columns

    def at_most(self, limits: ArrayLike, *terms: tuple[ArrayLike, ArrayLike]) -> Ints:
        """One row for each limit. A term gives the column and the weight, for each row or for all."""
        self._limits.append(np.array(limits, dtype=float, ndmin=1))
        rows = np.arange(self.rows, self.rows + len(self._limits[-1]))
        self.rows += len(rows)
        for columns, weights in terms:
            self.extend(rows, columns, weights)
        return rows

    def extend(self, rows: Ints, columns: ArrayLike, weights: ArrayLike) -> None:
        """Adds a term to rows. A negative column stands for no variable."""
        self._entries.append((rows, np.full(len(rows), columns, np.int64), np.full(len(rows), weights, float)))
        self._room -= len(rows)
        if self._room < 0:
            raise SpentError

    def limit(self, amount: Sum, most: float) -> None:
        row = self.at_most(most - amount.constant)
        self.extend(row.repeat(len(amount.columns)), amount.columns, amount.weights)

    def minimise(self, amount: Sum, *, gap: float, known: float, below: float = inf) -> Solution:
        """Stops within `gap` of the optimum, which is at least `known` and less than `below`."""
        self._allowance.take_step()
        first = self._run(amount, {"mip_abs_gap": gap, "objective_bound": below})
        if first.bound <= known + gap or self._allowance.seconds <= 0:
            return first
        # The solver's presolve has been seen to cut off the optimum, so a run without it looks for something better.
        better = first.bound - gap / 2
        second = self._run(amount, {"mip_abs_gap": gap, "objective_bound": better, "presolve": "off"})
        return second if second.values is not None and amount.value(second.values) < better else first

    def _run(self, amount: Sum, options: dict[str, float | str]) -> Solution:
        import highspy

        whole = np.concatenate(self._whole)
        starts, columns, weights = self._matrix()
        costs = total(np.array(amount.columns, dtype=np.int64), np.array(amount.weights), self.columns)
        limits = np.concatenate([[], *self._limits])
        if np.abs(np.concatenate([weights, limits, costs])).max() > _LARGEST_NUMBER:
            return Solution(-inf, None)
        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        solver.silent()
        seconds = max(self._allowance.seconds * _SHARE_OF_THE_TIME, 0.001)
        stop = {"time_limit": seconds} if seconds < inf else _WITHOUT_A_CLOCK
        for name, value in {"threads": 1, "mip_rel_gap": 0.0, **stop, **options}.items():
            solver.setOptionValue(name, value)
        solver.addVars(self.columns, np.zeros(self.columns), np.concatenate(self._uppers))
        every = np.arange(self.columns, dtype=np.int32)
        solver.changeColsCost(self.columns, every, costs)
        solver.changeColsIntegrality(self.columns, every, whole.astype(np.uint8))
        solver.changeObjectiveOffset(amount.constant)
        added = solver.addRows(self.rows, np.full(self.rows, -inf), limits, len(weights), starts[:-1], columns, weights)
        if added == highspy.HighsStatus.kError:
            return Solution(-inf, None)
        solver.run()
        status, statuses, info = solver.getModelStatus(), highspy.HighsModelStatus, solver.getInfo()
        found = info.primal_solution_status == highspy.kSolutionStatusFeasible
        values = np.array(solver.getSolution().col_value) if found else None
        if whole.any() and status in (statuses.kOptimal, statuses.kTimeLimit, statuses.kSolutionLimit):
            return Solution(info.mip_dual_bound, values)
        return Solution(info.objective_function_value if status == statuses.kOptimal else -inf, values)

    def _matrix(self) -> tuple[Ints, Ints, Floats]:
        nothing = (np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
        rows, columns, weights = (np.concatenate(part) for part in zip(nothing, *self._entries, strict=True))
        real = columns >= 0
        cells, cell = np.unique(rows[real] * self.columns + columns[real], return_inverse=True)
        weights = total(cell, weights[real], len(cells))
        cells, weights = cells[weights != 0], weights[weights != 0]
        return group_edges(cells // self.columns, self.rows), cells % self.columns, weights
