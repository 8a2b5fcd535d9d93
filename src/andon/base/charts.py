"""Placing values on a chart's axis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Scale:
    """Maps `low` to the coordinate `start`, and `high` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def round(cls, values: Iterable[float], start: float, end: float, *, whole: bool = False) -> Self:
        """Covers the values and zero, and ends on round numbers."""
        covered = [0, *values]
        low, high = min(covered), max(covered)
        step = _step(high - low, whole)
        return cls(math.floor(low / step) * step, math.ceil(high / step) * step or step * (low == 0), start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high != self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, *, whole: bool = False) -> list[float]:
        step = _step(self.high - self.low, whole)
        first, last = math.ceil(round(self.low / step, 6)), math.floor(round(self.high / step, 6))
        return [round(each * step, 9) for each in range(first, last + 1)]


def _step(span: float, whole: bool) -> float:
    """1, 2 or 5 times a power of ten, for about four steps."""
    rough = (span or 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return max(step, 1) if whole else step
