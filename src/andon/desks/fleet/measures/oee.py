"""OEE by the definitions of ISO 22400-2. Times and counts are added first, and divided last."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import MachineLog
from andon.desks.fleet.measures.results import Oee as Oee


@dataclass(frozen=True, eq=False, repr=False)
class Tallies(Columns):
    """A row for each shift of a machine, up to now."""

    start: Floats
    seconds: Floats  # scheduled time, with a column for each `State`; micro-stops are under running
    micro_stop_seconds: Floats
    micro_stops: Floats
    good: Floats
    scrap: Floats
    # The time that the pieces take at the ideal cycle. NaN where that is not known, or nothing is ever counted.
    ideal_good_seconds: Floats
    ideal_scrap_seconds: Floats

    @property
    def planned_seconds(self) -> Floats:
        """The standard's planned busy time."""
        return np.asarray(self.seconds.sum(axis=1) - self.seconds[:, State.PLANNED])


def tallies(log: MachineLog, shifts: Flags | None = None) -> Tallies:
    """Of the chosen shifts of `log.shifts`, or else of all that have data."""
    calendar, spells, counts = log.shifts, log.spells, log.counts
    edges = np.concatenate([spells.start, calendar.start, [log.now]])
    edges = np.unique(edges[(edges >= spells.start[0]) & (edges <= log.now)])
    spell = spells.start.searchsorted(edges[:-1], "right") - 1
    shift = np.maximum(calendar.start.searchsorted(edges[:-1], "right") - 1, 0)
    seconds, micro = np.diff(calendar.clock(edges)), spells.micro[spell]
    state = np.where(micro, State.RUNNING, spells.state[spell])
    begins = micro & ~np.roll(micro, 1) & (seconds > 0)
    counted, size = calendar.holding(counts.time) + 1, max(len(calendar), 1)
    rated = log.is_counted and (log.machine.ideal_cycle_seconds is not None or np.isfinite(log.ideal_cycles).any())
    ideal = (np.where(made > 0, made * log.ideal_cycles, 0) for made in (counts.good, counts.scrap))
    every = Tallies(
        calendar.start,
        np.bincount(shift * len(State) + state, seconds, size * len(State)).reshape(size, -1).astype(float),
        np.bincount(shift, seconds * micro, size).astype(float),
        np.bincount(shift, begins, size).astype(float),
        np.bincount(counted, counts.good, size + 1)[1:].astype(float),
        np.bincount(counted, counts.scrap, size + 1)[1:].astype(float),
        *(np.bincount(counted, each, size + 1)[1:].astype(float) + (0 if rated else np.nan) for each in ideal),
    )
    for inferred, unwatched in log.unwatched_seconds.items():
        moved = np.minimum(unwatched, every.seconds[:, State.UNKNOWN])
        every.seconds[:, State.UNKNOWN] -= moved
        every.seconds[:, inferred] += moved
    return every.take(np.flatnonzero(log.has_data if shifts is None else shifts))


def each_oee(rows: Tallies) -> list[Oee]:
    return [_divided(terms) for terms in _terms(rows).tolist()]


def total_oee(parts: Iterable[Tallies]) -> Oee:
    """A row that cannot give a ratio is left out of both of its sides."""
    return _divided(sum((_terms(rows).sum(axis=0) for rows in parts), np.zeros(_TERMS)).tolist())


def shift_so_far(logs: Iterable[MachineLog]) -> Oee:
    return total_oee(map(latest_tallies, logs))


def latest_tallies(log: MachineLog) -> Tallies:
    """Of its latest shift. A machine that has reported nothing in it counts if its state is known."""
    rows = tallies(log, np.arange(len(log.shifts)) == log.shifts.latest(log.now))
    return rows.take(_has_states(rows) | (rows.good + rows.scrap > 0))


_TERMS = 13


def _has_states(rows: Tallies) -> Flags:
    return np.asarray(rows.seconds[:, State.UNKNOWN + 1 :].any(axis=1))


def _terms(rows: Tallies) -> Floats:
    planned, running = rows.planned_seconds, rows.seconds[:, State.RUNNING]
    timed, rated = _has_states(rows), ~np.isnan(rows.ideal_good_seconds + rows.ideal_scrap_seconds)
    ideal_good, ideal_scrap = (np.where(rated, each, 0) for each in (rows.ideal_good_seconds, rows.ideal_scrap_seconds))
    return np.column_stack(
        [
            *(planned * timed, (ideal_good + ideal_scrap) * timed, running * rated),
            *(ideal_good, planned * rated, rows.good, rows.scrap, planned, running),
            *(rows.seconds[:, State.DOWN], rows.seconds[:, State.UNKNOWN], rows.micro_stop_seconds, rows.micro_stops),
        ]
    )


def _divided(terms: list[float]) -> Oee:
    timed, ideal_made, rated_running, ideal_good, rated, good, scrap, planned, running, down, unknown, micro, stops = (
        terms
    )
    ratios = ((running, timed), (ideal_made, rated_running), (good, good + scrap), (ideal_good, rated))
    availability, performance, quality, oee = (part / whole if whole > 0 else None for part, whole in ratios)
    return Oee(
        availability,
        performance,
        quality,
        oee,
        round(good, 6),
        round(scrap, 6),
        planned / 60,
        running / 60,
        down / 60,
        unknown / 60,
        micro / 60,
        round(stops),
    )
