"""When a machine's feed was silent, and when its counter stood still while it ran."""

import numpy as np

from andon.base.columns import Floats
from andon.base.working_time import HOUR
from andon.desks.fleet.logs.counts import Counts
from andon.desks.fleet.logs.doubts import Doubt, DoubtKind
from andon.desks.fleet.logs.events import Series, State
from andon.desks.fleet.logs.shifts import Shifts
from andon.desks.fleet.logs.spells import Spans, Spells

_SHORTEST_SECONDS = HOUR / 4
_MISSED_REPORTS = 3
_MISSED_CYCLES = 10


def silent_spans(
    states: Series, counts: Counts, confirmed: Floats, shifts: Shifts, now: float, limit_seconds: float | None
) -> Spans:
    """Where running cannot be believed. A machine that reports only changes is believed to the end of a shift."""
    heard = np.unique(np.concatenate([states.time, counts.time, confirmed]))
    if not len(heard) or not len(shifts):
        return Spans(np.empty(0), np.empty(0))
    following = np.append(heard[1:], np.inf)
    beat = _heartbeat(states, counts, shifts)
    if limit_seconds is None and beat is not None:
        limit_seconds = max(_MISSED_REPORTS * beat, _SHORTEST_SECONDS)
    if limit_seconds is not None:
        long = np.diff(shifts.clock(np.append(heard, now))) > limit_seconds
        last, following = heard[long], following[long]
        resumed = np.where(np.isinf(following), np.inf, shifts.instant(shifts.clock(following) - (beat or 0)))
        return Spans(last, np.maximum(last, resumed))
    # The first shift that begins with or after each record, and so has not heard it. A state at its start is its own.
    unheard = shifts.start.searchsorted(np.where(np.isin(heard, states.time), np.nextafter(heard, np.inf), heard))
    starts, ends = (np.append(edges, np.inf)[unheard] for edges in (shifts.start, shifts.end))
    long = (following > ends) & (starts < now)
    return Spans(starts[long], following[long])


def _heartbeat(states: Series, counts: Counts, shifts: Shifts) -> float | None:
    """The steady interval at which counts come, or else at which an unchanged state is repeated."""
    repeated = (states.label[1:] == states.label[:-1]) & np.isnan(states.value[1:])
    polled = np.diff(shifts.clock(states.time))[repeated] if repeated.sum() > len(repeated) / 2 else np.empty(0)
    for gaps in (np.diff(shifts.clock(counts.time)), polled):
        gaps = gaps[gaps > 0]
        if len(gaps) >= 4:
            usual = float(np.partition(gaps, len(gaps) // 2)[len(gaps) // 2])
            if np.count_nonzero(np.abs(gaps - usual) <= usual / 2) >= 0.75 * len(gaps):
                return usual
    return None


def silences(spells: Spells, silent: Spans, shifts: Shifts, now: float) -> list[Doubt]:
    """The silent spans that cost running time, or all where no state is known."""
    start, end = silent.start, np.minimum(silent.end, now)
    unknown = _seconds_by(np.concatenate([start, end]), spells, State.UNKNOWN, shifts).reshape(2, -1)
    cost = unknown[1] - unknown[0] > 1e-3
    return [Doubt(DoubtKind.SILENT, *span) for span in zip(start[cost].tolist(), end[cost].tolist(), strict=True)]


def stuck_counter(
    spells: Spells, counted: tuple[Counts, list[Doubt]], shifts: Shifts, ideal_cycle_seconds: float | None
) -> list[Doubt]:
    """Stretches in which the machine ran and reported for far longer than a piece takes, and counted no good one."""
    counts, doubts = counted
    moved = counts.good > 0
    for doubt in doubts:
        moved[counts.time.searchsorted(doubt.start) : counts.time.searchsorted(doubt.end, "right")] = True
    if moved.all():
        return []
    ran = _seconds_by(counts.time, spells, State.RUNNING, shifts)
    change = np.diff(np.concatenate([[True], moved, [True]]).astype(np.int8))
    first, last = np.maximum(np.flatnonzero(change < 0) - 1, 0), np.flatnonzero(change > 0) - 1
    between_moves = np.diff(ran[moved])
    usual = float(np.median(between_moves)) if len(between_moves) else 0
    limit = max(_SHORTEST_SECONDS, _MISSED_CYCLES * (ideal_cycle_seconds or 0), _MISSED_REPORTS * usual - usual / 2)
    long = ran[last] - ran[first] >= limit
    spans = zip(counts.time[first[long]].tolist(), counts.time[last[long]].tolist(), strict=True)
    return [Doubt(DoubtKind.STUCK, *span) for span in spans]


def _seconds_by(instants: Floats, spells: Spells, state: State, shifts: Shifts) -> Floats:
    """The scheduled seconds spent in the state by each instant."""
    if not len(instants):
        return instants
    edges = shifts.clock(np.append(spells.start, spells.end[-1]))
    spent = np.concatenate([[0], np.cumsum(np.diff(edges) * (spells.state == state))])
    return np.asarray(np.interp(shifts.clock(instants), edges, spent))
