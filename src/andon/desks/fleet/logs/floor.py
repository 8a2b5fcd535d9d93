"""A fleet and its records as known at one instant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from andon.base.columns import Flags, Floats, total
from andon.base.errors import NotFoundError
from andon.base.messages import Message
from andon.base.working_time import DAY
from andon.desks.fleet.logs import silences
from andon.desks.fleet.logs.counts import Counts, clean_counts
from andon.desks.fleet.logs.doubts import Doubt
from andon.desks.fleet.logs.events import (
    ACTION,
    COUNTER,
    GOOD,
    HEARD,
    IDEAL_CYCLE,
    NO_SERIES,
    PRODUCTION,
    SCRAP,
    SCRAP_COUNTER,
    STATE,
    STATES,
    UNWATCHED,
    Events,
    Series,
    State,
)
from andon.desks.fleet.logs.layout import Layout, Line, Machine, lines_of
from andon.desks.fleet.logs.shifts import Shifts, shifts_between
from andon.desks.fleet.logs.spells import Spans, Spells, clean_spells

_DAYS_AHEAD = 8


class Action(NamedTuple):
    time: float
    kind: str  # such as service, resolve or release
    id: str
    cost_minor: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Floor:
    """Nothing after `now` is seen, by cleaning or by anything else. Machines are cleaned as they are asked for."""

    layout: Layout
    events: Events
    now: float
    notes: tuple[Message, ...] = ()  # what was assumed or inferred
    simulated: bool = False
    since: float = -np.inf  # earlier records may be missing, so a shift that began earlier is left out
    needed_from: Mapping[str, float] = field(default_factory=dict)  # by machine: earlier records are not read
    _calendars: dict[frozenset[str], Shifts] = field(default_factory=dict)  # shared with earlier cuts

    def until(self, instant: float, needed_from: Mapping[str, float] | None = None) -> "Floor":
        """As it was known at the instant, records of that very instant included."""
        if instant > self.now:
            return replace(self, now=instant, _calendars={})
        earlier = replace(self, now=instant, needed_from=needed_from or self.needed_from)
        vars(earlier).update(machines=self.machines, lines=self.lines, _span=self._span)
        return earlier

    @cached_property
    def machines(self) -> dict[str, Machine]:
        """Those of the layout, then any others that have a state or a count."""
        listed = {machine.id: machine for machine in self.layout.machines}
        channels = (self.events[name] for name in (STATE, GOOD, COUNTER) if name in self.events)
        others = sorted({name for channel in channels for name in channel.machines} - listed.keys())
        return listed | {name: Machine(name) for name in others}

    @cached_property
    def lines(self) -> dict[str, Line]:
        return lines_of(self.machines, self.layout.line_targets)

    @cached_property
    def last_heard(self) -> float | None:
        """The time of the newest record, or the end of a state where that is later."""
        times = [channel.time for channel in self.events.values()]
        times += [self.events[STATE].value] if STATE in self.events else []
        latest = max((float(each.max(initial=-np.inf, where=each <= self.now)) for each in times), default=-np.inf)
        return latest if np.isfinite(latest) else None

    @property
    def end_of_shifts(self) -> float:
        """When the last of the shifts in progress ends. With none, now."""
        calendars = {self.shifts(machine) for machine in self.machines}
        return max([self.now, *(float(each.end[each.start <= self.now].max(initial=0)) for each in calendars)])

    def log(self, machine: str) -> "MachineLog":
        if machine not in self._logs:
            if machine not in self.machines:
                raise NotFoundError(f"There is no machine {machine!r}.")
            self._logs[machine] = MachineLog(self, self.machines[machine])
        return self._logs[machine]

    def logs(self) -> Iterator["MachineLog"]:
        """Each machine in turn, without keeping what is cleaned, so that long logs fit in memory."""
        return (self._logs.get(name) or MachineLog(self, machine) for name, machine in self.machines.items())

    def series(self, subject: str, channel: str) -> Series:
        """Raw rows up to now. The subject is a machine, or for the intake's readings a line or `PLANT`."""
        if channel not in self.events:
            return NO_SERIES
        return self.events[channel].series(subject).until(self.now, self.needed_from.get(subject, -np.inf))

    def latest(self, subject: str, channel: str) -> float | None:
        values = self.series(subject, channel).value
        return float(values[-1]) if len(values) else None

    def shifts(self, machine: str) -> Shifts:
        """From before the first record until a week from now, since the calendar is known ahead."""
        own = self.machines[machine]
        names = frozenset(self._singled_out.intersection((own.id, own.line, own.calendar)))
        if names not in self._calendars:
            self._calendars[names] = shifts_between(self.layout, names, *self._span).since(self.since)
        return self._calendars[names]

    def local(self, instant: float) -> datetime:
        return datetime.fromtimestamp(instant, self.layout.zone)

    @cached_property
    def _logs(self) -> dict[str, "MachineLog"]:
        return {}

    @cached_property
    def _singled_out(self) -> set[str]:
        layout = self.layout
        named = {row.calendar for row in layout.shifts + layout.breaks}
        return (named | {row.calendar for row in layout.closures + layout.overtime}) - {""}

    @cached_property
    def _span(self) -> tuple[float, float]:
        firsts = [float(channel.time.min(initial=self.now)) for channel in self.events.values()]
        return min(firsts, default=self.now), self.now + _DAYS_AHEAD * DAY


class MachineLog:
    """One machine's cleaned records."""

    def __init__(self, floor: Floor, machine: Machine) -> None:
        self.machine, self.now, self.shifts = machine, floor.now, floor.shifts(machine.id)
        self.is_counted = GOOD in floor.events or COUNTER in floor.events  # then no count means no pieces
        self._rules = floor.layout.rules
        self._channels = {name: floor.events[name] for name in (STATE, ACTION) if name in floor.events}
        self._series = {name: floor.series(machine.id, name) for name in PRODUCTION}

    @cached_property
    def has_states(self) -> bool:
        return len(self._series[STATE]) > 0 or bool(self._rules.stops_only)

    @property
    def counts(self) -> Counts:
        return self._counted[0]

    @cached_property
    def ideal_cycles(self) -> Floats:
        """The ideal cycle of each of `counts`, in seconds. NaN where it is not known."""
        cycles, own = np.full(len(self.counts), self.machine.ideal_cycle_seconds or np.nan), self._series[IDEAL_CYCLE]
        _, rows, given = np.intersect1d(self.counts.time, own.time, return_indices=True)
        cycles[rows] = own.value[given]
        return cycles

    @cached_property
    def spells(self) -> Spells:
        """From the first shift until now. With no states it is one unknown spell."""
        records, channel = self._series[STATE], self._channels.get(STATE)
        return clean_spells(
            records,
            channel.states[records.label] if channel else np.empty(0, np.int8),
            channel.labels if channel else (),
            window=(float(self.shifts.start[:1].min(initial=self.now)), self.now),
            silent=self._silent,
            between_stops=State.RUNNING if self._rules.stops_only else State.UNKNOWN,
            micro_stop_seconds=self._rules.micro_stop_seconds,
        )

    @property
    def state(self) -> State:
        return State(int(self.spells.state[-1]))

    @property
    def reason(self) -> str:
        return self.spells.reason(-1)

    @cached_property
    def has_data(self) -> Flags:
        """For each shift, whether any record falls in it. A state that is only carried into it is none."""
        records, shifts = self._series[STATE], self.shifts
        heard = np.zeros(len(shifts), bool)
        counted = shifts.holding(np.concatenate([self.counts.time, self._series[HEARD].time]))
        heard[counted[counted >= 0]] = True
        if len(records):
            known = records.take(self._channels[STATE].states[records.label] != State.UNKNOWN)
            reach = np.fmax(np.minimum(known.value, self.now), np.nextafter(known.time, np.inf))
            reach = np.concatenate([[-np.inf], np.maximum.accumulate(reach)])
            heard |= reach[known.time.searchsorted(shifts.end, "left")] > shifts.start
        return heard & (shifts.start < self.now)

    @cached_property
    def unwatched_seconds(self) -> dict[State, Floats]:
        """For each shift, the unknown time that a server's ratios put down to a state. Empty for other sources."""
        return {
            STATES[word]: total(self.shifts.holding(rows.time) + 1, rows.value, len(self.shifts) + 1)[1:]
            for word, channel in UNWATCHED.items()
            if len(rows := self._series[channel])
        }

    @cached_property
    def actions(self) -> list[Action]:
        rows = self._series[ACTION]
        labels = self._channels[ACTION].labels if len(rows) else ()
        return [
            Action(time, labels[label][0], labels[label][1], None if np.isnan(cost) else round(cost))
            for time, cost, label in zip(rows.time.tolist(), rows.value.tolist(), rows.label.tolist(), strict=True)
        ]

    @cached_property
    def doubts(self) -> list[Doubt]:
        if not self.has_states:
            return self._counted[1]
        stuck = silences.stuck_counter(self.spells, self._counted, self.shifts, self.machine.ideal_cycle_seconds)
        silent = silences.silences(self.spells, self._silent, self.shifts, self.now)
        return sorted([*self._counted[1], *stuck, *silent], key=lambda doubt: doubt.start)

    @cached_property
    def _counted(self) -> tuple[Counts, list[Doubt]]:
        good, scrap, counter, scrap_counter = (self._series[name] for name in (GOOD, SCRAP, COUNTER, SCRAP_COUNTER))
        return clean_counts(good, scrap, counter, scrap_counter, self.machine.ideal_cycle_seconds)

    @cached_property
    def _silent(self) -> Spans:
        records, confirmed = self._series[STATE], self._series[HEARD].time
        return silences.silent_spans(
            records, self.counts, confirmed, self.shifts, self.now, self._rules.silence_seconds
        )
