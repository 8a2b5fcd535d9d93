"""Raw records of every source in one form: for each channel, rows of machine, time, value and label."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from andon.base.columns import Columns, Flags, Floats, Ints

Codes = NDArray[np.int32]
Label = tuple[str, str]
Name = TypeVar("Name", str, Label)

STATE = "state"  # the label is the state and its reason; the value is the end, or NaN if it holds until the next
ACTION = "action"  # the label is what was done and the source's id for it; the value is its cost in minor units
GOOD, SCRAP = "good", "scrap"  # made in the period that ends at the row's time
COUNTER, SCRAP_COUNTER = "counter", "scrap_counter"
IDEAL_CYCLE = "ideal_cycle_seconds"  # of the pieces counted at that time, where it differs by product
HEARD = "heard"  # the machine's state was confirmed
# Of the time before the row in which no state is known, the seconds that a server's ratios put down to each state.
UNWATCHED = {word: f"unwatched_{word}_seconds" for word in ("running", "down", "starved", "idle")}
# Any other channel is telemetry.
PRODUCTION = (STATE, ACTION, GOOD, SCRAP, COUNTER, SCRAP_COUNTER, IDEAL_CYCLE, HEARD, *UNWATCHED.values())
PLANT = ""  # stands in for the machine where a reading is the whole plant's
NO_LABEL: Label = ("", "")


class State(IntEnum):
    """Where records overlap, the higher one holds."""

    UNKNOWN = 0
    RUNNING = 1
    IDLE = 2
    STARVED = 3
    BLOCKED = 4
    SETUP = 5
    DOWN = 6
    PLANNED = 7

    @property
    def word(self) -> str:
        return self.name.lower()


STATES = {state.word: state for state in State}


@dataclass(frozen=True, eq=False, repr=False)
class Series(Columns):
    """One machine's rows of one channel, oldest first."""

    time: Floats
    value: Floats
    label: Codes

    def __len__(self) -> int:
        return len(self.time)

    def until(self, instant: float, since: float = -np.inf) -> "Series":
        """With `since`, it opens with the last row by then, which gives the state or the counter's reading."""
        before, count = self.time.searchsorted([since, instant], "right")
        rows = slice(max(before - 1, 0), count)
        return Series(self.time[rows], self.value[rows], self.label[rows])


NO_SERIES = Series(np.empty(0), np.empty(0), np.empty(0, np.int32))


@dataclass(frozen=True, eq=False, repr=False)
class Channel:
    """Rows in order of machine and time, none twice. `machine` and `label` are positions in the sorted names."""

    machines: tuple[str, ...]
    labels: tuple[Label, ...]
    machine: Codes
    time: Floats
    value: Floats
    label: Codes

    def __len__(self) -> int:
        return len(self.time)

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[str, float, float, Label]]) -> Self:
        names, time, value, labels = zip(*rows, strict=True)
        (machines, machine), (labels, label) = _coded(names), _coded(labels)
        return cls(machines, labels, machine, np.array(time, float), np.array(value, float), label).tidied()

    def tidied(self) -> Self:
        """The same rows in order, without repeats."""
        order = np.arange(len(self)) if self._is_ordered() else self.order()
        tied = _same_instant(self.machine[order], self.time[order])
        # Only the rows that share an instant need the slower sort by everything else.
        rows = np.flatnonzero(tied | np.roll(tied, -1))
        some = self.take(order[rows])
        by_rest = np.lexsort((some.value, some.label, some.time, some.machine))
        order[rows] = order[rows][by_rest]
        value, label = some.value[by_rest], some.label[by_rest]
        same_value = (value[1:] == value[:-1]) | (np.isnan(value[1:]) & np.isnan(value[:-1]))
        tied[rows[1:]] &= same_value & (label[1:] == label[:-1])
        order = order[~tied]
        return self.take(order)

    def take(self, rows: Ints | Flags) -> Self:
        columns = (self.machine[rows], self.time[rows], self.value[rows], self.label[rows])
        return type(self)(self.machines, self.labels, *columns)

    def series(self, machine: str) -> Series:
        rows = self._rows.get(machine)
        return Series(self.time[rows], self.value[rows], self.label[rows]) if rows else NO_SERIES

    @cached_property
    def states(self) -> NDArray[np.int8]:
        """In the state channel, each label's state."""
        return np.array([STATES[word] for word, _ in self.labels], np.int8)

    @cached_property
    def _rows(self) -> dict[str, slice]:
        edges = self.machine.searchsorted(np.arange(len(self.machines) + 1, dtype=np.int32)).tolist()
        return {name: slice(low, high) for name, low, high in zip(self.machines, edges, edges[1:], strict=False)}

    def _is_ordered(self) -> bool:
        machine, time = self.machine, self.time
        return bool(((machine[1:] > machine[:-1]) | ((machine[1:] == machine[:-1]) & (time[1:] >= time[:-1]))).all())

    def order(self) -> Ints:
        """By machine and time, and otherwise as given."""
        # A stable sort is quickest on short codes, and on times that are nearly in order, as logs are.
        order = np.argsort(self.machine.astype(np.min_scalar_type(len(self.machines))), kind="stable")
        for rows in np.split(order, np.cumsum(np.bincount(self.machine))[:-1]):
            rows[:] = rows[np.argsort(self.time[rows], kind="stable")]
        return order


Events = Mapping[str, Channel]


def reach(name: str, channel: Channel) -> float:
    """Its last time, or the last end of its states."""
    return float(np.fmax(channel.time, channel.value).max() if name == STATE else channel.time.max())


def joined(parts: Sequence[Channel]) -> Channel:
    """All the rows under common names, in the order given and so not yet tidied."""
    machines = tuple(sorted({name for part in parts for name in part.machines}))
    labels = tuple(sorted({label for part in parts for label in part.labels}))
    machine_code, label_code = _positions(machines), _positions(labels)
    return Channel(
        machines,
        labels,
        np.concatenate([_codes(part.machines, machine_code)[part.machine] for part in parts]),
        np.concatenate([part.time for part in parts]),
        np.concatenate([part.value for part in parts]),
        np.concatenate([_codes(part.labels, label_code)[part.label] for part in parts]),
    )


def merged(*parts: Events) -> dict[str, Channel]:
    """A later part's rows replace an earlier one's for the same machine and time, except that actions add up."""
    by_name: dict[str, list[Channel]] = defaultdict(list)
    for events in parts:
        for name, channel in events.items():
            by_name[name].append(channel)
    return {name: joined(each).tidied() if name == ACTION else _latest(each) for name, each in by_name.items()}


def _latest(parts: Sequence[Channel]) -> Channel:
    if len(parts) == 1:
        return parts[0]
    every = joined(parts)
    order = every.order()
    every = every.take(order)
    tied = _same_instant(every.machine, every.time)
    if not tied.any():
        return every
    part = np.cumsum([len(each) for each in parts]).searchsorted(order, "right")
    last_of_instant = np.flatnonzero(~np.roll(tied, -1))
    return every.take(part == part[last_of_instant][np.cumsum(~tied) - 1]).tidied()


class Recorder:
    """Collects records one at a time. Of two for the same machine, channel and instant, the second holds."""

    def __init__(self) -> None:
        self._rows: dict[str, dict[object, tuple[str, float, float, Label]]] = defaultdict(dict)

    def state(self, machine: str, time: float, state: State, reason: str = "", end: float | None = None) -> None:
        self._rows[STATE][machine, time, end] = machine, time, np.nan if end is None else end, (state.word, reason)

    def reading(self, machine: str, time: float, channel: str, value: float) -> None:
        """A count, a counter's reading or telemetry."""
        self._rows[channel][machine, time] = machine, time, value, NO_LABEL

    def action(self, machine: str, time: float, kind: str, id: str = "", cost_minor: float = np.nan) -> None:
        self._rows[ACTION][machine, time, kind, id] = machine, time, cost_minor, (kind, id)

    def events(self) -> dict[str, Channel]:
        return {name: Channel.of_rows(list(rows.values())) for name, rows in self._rows.items()}


def _same_instant(machine: Codes, time: Floats) -> Flags:
    """The rows whose machine and time are those of the row before."""
    same = np.zeros(len(time), bool)
    same[1:] = (time[1:] == time[:-1]) & (machine[1:] == machine[:-1])
    return same


def _coded(values: Sequence[Name]) -> tuple[tuple[Name, ...], Codes]:
    names = tuple(sorted(set(values)))
    return names, _codes(values, _positions(names))


def _positions(names: Sequence[Name]) -> dict[Name, int]:
    return {name: position for position, name in enumerate(names)}


def _codes(values: Iterable[Name], positions: Mapping[Name, int]) -> Codes:
    return np.fromiter(map(positions.__getitem__, values), np.int32)
