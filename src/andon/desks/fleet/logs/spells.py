"""State records to one state for each instant."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from andon.base.columns import Flags, Floats, Ints
from andon.desks.fleet.logs.events import Codes, Label, Series, State

NO_RECORD = -1
_MICRO = np.isin(np.arange(len(State)), [State.IDLE, State.STARVED, State.BLOCKED, State.DOWN])


@dataclass(frozen=True, eq=False, repr=False)
class Spells:
    """Each starts as the one before ends, through unscheduled time too. The last may have only just begun."""

    start: Floats
    end: Floats
    state: NDArray[np.int8]  # values of `State`
    micro: Flags  # part of a short stop between two running spells
    recorded: Floats  # the time of the record behind it; NaN where there is none
    label: Codes
    labels: tuple[Label, ...]

    def __len__(self) -> int:
        return len(self.start)

    def reason(self, index: int) -> str:
        return "" if self.label[index] == NO_RECORD else self.labels[self.label[index]][1]

    def between(self, start: float, end: float) -> "Spells":
        """Clipped to the window."""
        rows = slice(self.end.searchsorted(start, "right"), self.start.searchsorted(end, "left"))
        times = (np.maximum(self.start[rows], start), np.minimum(self.end[rows], end))
        return Spells(*times, self.state[rows], self.micro[rows], self.recorded[rows], self.label[rows], self.labels)


class Spans(NamedTuple):
    """In order of their starts."""

    start: Floats
    end: Floats


def clean_spells(
    records: Series,
    states: NDArray[np.int8],
    labels: tuple[Label, ...],
    *,
    window: tuple[float, float],
    silent: Spans,
    between_stops: State,
    micro_stop_seconds: float,
) -> Spells:
    """`states` has each record's state. In `silent` spans nothing is taken to be running unless a record has an end."""
    first, now = window
    edges = np.unique(np.concatenate([window, records.time, records.value[records.value < now], *silent]))
    edges = edges[(edges >= first) & (edges <= now)]
    holder = _holders(edges, records, states)
    state = np.append(states, np.int8(between_stops))[holder]
    if len(silent.start):
        assumed = np.isnan(np.append(records.value, np.nan)[holder])
        unheard = (_covering(edges, silent) != NO_RECORD) & (state == State.RUNNING) & assumed
        state[unheard], holder[unheard] = State.UNKNOWN, NO_RECORD
    label = np.append(records.label, np.int32(NO_RECORD))[holder]
    changes = np.ones(len(edges), bool)
    changes[1:] = (state[1:] != state[:-1]) | (label[1:] != label[:-1])
    # At the last edge, only a record can begin a spell.
    changes[-1] &= holder[-1] != NO_RECORD or len(edges) == 1
    start, state = edges[changes], state[changes]
    end = np.append(start[1:], now)
    recorded = np.append(records.time, np.nan)[holder[changes]]
    return Spells(start, end, state, _micro(start, state, micro_stop_seconds), recorded, label[changes], labels)


def _holders(edges: Floats, records: Series, states: NDArray[np.int8]) -> Ints:
    """The record that holds from each edge on."""
    ends = _ends(records, states)
    if (ends[:-1] <= records.time[1:]).all():
        return _covering(edges, Spans(records.time, ends))
    holder = np.full(len(edges), NO_RECORD)
    for state in np.flatnonzero(np.bincount(states)):
        rows = np.flatnonzero(states == state)
        covering = _covering(edges, Spans(records.time[rows], ends[rows]))
        holder = np.where(covering == NO_RECORD, holder, rows[covering])
    return holder


def _ends(records: Series, states: NDArray[np.int8]) -> Floats:
    """A stop with no end lasts until any later record. Running with no end outlasts the stops that have one."""
    is_open = np.isnan(records.value)
    if not is_open.any():
        return records.value

    def following(times: Floats) -> Floats:
        return np.append(times, np.inf)[times.searchsorted(records.time, "right")]

    ends = following(records.time)
    if is_open.all():
        return ends
    return np.where(is_open, np.where(states == State.RUNNING, following(records.time[is_open]), ends), records.value)


def _covering(instants: Floats, spans: Spans) -> Ints:
    """Of the spans that cover each instant, the one that began first, so that how long others last has no bearing."""
    index = np.maximum.accumulate(spans.end).searchsorted(instants, "right")
    return np.where(np.append(spans.start, np.inf)[index] <= instants, index, NO_RECORD)


def _micro(start: Floats, state: NDArray[np.int8], limit_seconds: float) -> Flags:
    bounds = np.flatnonzero(~_MICRO[state])
    before, after = bounds[:-1], bounds[1:]
    short = (state[before] == State.RUNNING) & (state[after] == State.RUNNING)
    short &= start[after] - start[before + 1] < limit_seconds
    marks = np.zeros(len(state) + 1, np.int8)
    marks[before[short] + 1] += 1
    marks[after[short]] -= 1
    return np.cumsum(marks[:-1]) > 0
