"""Samples when deliveries come. One delivery gets the same draws in every plan, so that plans compare fairly."""

from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from andon.base.columns import Columns, Flags, Floats, Ints, Texts
from andon.base.working_time import DAY
from andon.desks.supply.learning.estimates import FEWEST_DELIVERIES, estimate
from andon.desks.supply.learning.evidence import Deliveries, History, day_of
from andon.desks.supply.learning.spreads import Spread, spread_of
from andon.desks.supply.plant.model import Plant

_NEAR_DAYS, _SPELL_DAYS, _FEWEST_PAIRS = 7, 14, 10
_Hashes = NDArray[np.uint64]


@dataclass(frozen=True, eq=False, repr=False)
class Expected(Columns):
    """Lines that are to come. Times are on the wall clock."""

    supplier: Ints
    order: Ints  # tells a supplier's purchase orders apart
    item: Ints
    ordered: Floats  # NaN where it is not known
    promised: Floats
    not_before: Floats


class Habits:
    """All that is sampled of one supplier."""

    def __init__(self, lines: Deliveries, *, cutoff_planned: bool) -> None:
        self._lines, self._found = lines, estimate(lines).patterns
        self.patterns = replace(self._found, cutoff_days=0.0) if cutoff_planned else self._found
        self.of_new = spread_of(lines, lines.slip - self._found.of(lines))

    @cached_property
    def of_open(self) -> Spread:
        """When an open order was placed is not known, so what that does stays in its spread."""
        return spread_of(self._lines, self._lines.slip - self._found.of_promise(self._lines.promised))

    @cached_property
    def together(self) -> tuple[float, float]:
        """The correlation of two lines of a delivery, and of two deliveries that are due within a week."""
        came = self._lines.take(~self._lines.open)
        came = came.take(np.argsort(came.delivery, kind="stable"))
        slips = came.slip - self._found.of(came)
        ranks = (np.searchsorted(np.sort(slips), slips) + np.searchsorted(np.sort(slips), slips, "right")) / 2
        same = np.diff(came.delivery) == 0
        near = ~same & (np.diff(came.promised) <= _NEAR_DAYS * DAY)
        within, between = (_correlation(ranks[:-1][pairs], ranks[1:][pairs]) for pairs in (same, near))
        stands_out = between is not None and between > 2 / np.sqrt(near.sum())
        return 1.0 if within is None else max(within, 0.0), between if between and stands_out else 0.0


class Suppliers:
    def __init__(self, plant: Plant, history: History) -> None:
        self._plant, self._history = plant, history
        self._habits: dict[int, Habits | None] = {}

    def habits(self, supplier: int) -> Habits | None:
        """None where too little has come from it."""
        if supplier not in self._habits:
            listed = self._plant.suppliers
            lines = self._history.known(listed.id[supplier]) if supplier >= 0 else None
            self._habits[supplier] = None
            if lines and lines.arrived >= FEWEST_DELIVERIES:
                self._habits[supplier] = Habits(lines, cutoff_planned=listed.cutoff_seconds[supplier] < np.inf)
        return self._habits[supplier]

    def slips(self, lines: Expected, samples: int) -> tuple[Floats, Flags]:
        """Days, with a row for each line and a column for each sample, and the lines that nothing speaks for."""
        slips, unknown = np.zeros((len(lines), samples)), np.ones(len(lines), dtype=bool)
        for supplier in np.unique(lines.supplier).tolist():
            if habits := self.habits(supplier):
                rows = np.flatnonzero(lines.supplier == supplier)
                slips[rows], unknown[rows] = _slips(habits, lines.take(rows), samples)
        return slips, unknown


def numbered(names: Texts) -> Ints:
    return np.array([crc32(name.encode()) for name in names.tolist()], dtype=np.int64)


def _slips(habits: Habits, lines: Expected, samples: int) -> tuple[Floats, Flags]:
    levels = _levels(lines, *habits.together, samples)
    effect = habits.patterns.of_ordering(lines.ordered) + habits.patterns.of_promise(lines.promised)
    least, is_open = (lines.not_before - lines.promised) / DAY - effect, np.isnan(lines.ordered)
    slips, unknown = np.zeros(levels.shape), np.zeros(len(lines), dtype=bool)
    slips[~is_open] = np.maximum(habits.of_new.at(levels[~is_open]), least[~is_open, None])
    if is_open.any():
        # It has not come yet, which rules out the shorter slips. No delivery may ever have been this late.
        spread, so_far = habits.of_open, least[is_open, None]
        gone = spread.level_of(so_far)
        slips[is_open] = np.maximum(spread.at(gone + levels[is_open] * (1 - gone)), so_far)
        unknown[is_open] = least[is_open] > max(spread.days[-1], 0)
    return slips + effect[:, None], unknown


def _levels(lines: Expected, within: float, between: float, samples: int) -> Floats:
    """Two that each take a shared draw with the chance p are correlated by p squared, whatever their spread."""
    day = day_of(lines.promised).astype(np.int64)
    spell = _mixed(lines.supplier, day // _SPELL_DAYS)
    delivery = _mixed(lines.supplier, day, lines.order)
    levels = _evenly(delivery, samples)
    if between:
        shared = _tossed(delivery, samples) < np.sqrt(between / max(within, between))
        levels = np.where(shared, _evenly(spell, samples), levels)
    if within < 1:
        line = _mixed(delivery, lines.item)
        levels = np.where(_tossed(line, samples) < np.sqrt(within), levels, _evenly(line, samples))
    return levels


def _evenly(keys: _Hashes, samples: int) -> Floats:
    """For each key: evenly spaced levels, in an order of its own."""
    return (_mixed(keys[:, None], np.arange(samples)).argsort(axis=1) + 0.5) / samples


def _tossed(keys: _Hashes, samples: int) -> Floats:
    return _evenly(~keys, samples)


def _mixed(*parts: Ints | _Hashes) -> _Hashes:
    """SplitMix64 over each part in turn."""
    state: _Hashes = np.zeros(1, dtype=np.uint64)
    for part in parts:
        state = state + part.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state


def _correlation(first: Floats, second: Floats) -> float | None:
    if len(first) < _FEWEST_PAIRS or not (first.std() and second.std()):
        return None
    return round(float(np.corrcoef(first, second)[0, 1]), 6)
