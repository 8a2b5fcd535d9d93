"""One machine's recent records on its scheduled clock, in the two forms that the model is fitted from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, Texts
from andon.base.working_time import HOUR
from andon.desks.fleet.logs.events import ACTION, PLANT, State
from andon.desks.fleet.logs.floor import Action, Floor, MachineLog

CAUSES = (State.DOWN, State.SETUP, State.IDLE, State.STARVED, State.BLOCKED, State.PLANNED)
LASTING = ("speed", "resequence", "operator", "service")  # actions whose effect is looked for until the shift ends
ENDS = {"resolve": State.DOWN, "release": State.STARVED, "operator": State.IDLE}  # the stop that each action ends
_WHOLE_LINE = ("release", "resequence")
_LOOK_BACK_SECONDS = 500 * HOUR
_PERIOD_SECONDS = HOUR / 3
_WAITING = len(State)  # for a neighbour, which the flow accounts for
_MISSED_COUNTS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Periods(Columns):
    """Stretches from one count to a later one."""

    machine: Ints
    active: Floats  # seconds running or in a stop of its own, since a machine does not fail while it waits
    running: Floats
    pieces: Floats
    good: Floats
    wear: Floats  # one less the health; NaN where that is unknown
    stops: Floats  # how many began, with a column for each of the causes, and `lost` their seconds
    lost: Floats
    under: Flags  # a column for each of the lasting actions


@dataclass(frozen=True, eq=False, repr=False)
class Stops(Columns):
    machine: Ints
    cause: Ints
    reason: Texts
    seconds: Floats
    ended: Flags
    acted: Floats  # how many seconds into it the action that ends such a stop was taken; NaN with none
    standing: Floats  # from its start until the machine was free to work, through later stops too; NaN if not yet
    service: Flags


@dataclass(frozen=True, eq=False, repr=False)
class History:
    periods: Periods
    stops: Stops  # the last is going on, unless it has ended
    actions: list[Action]
    in_force: set[str]  # the lasting actions of this shift
    health: float | None
    health_after_services: list[float]

    @property
    def stopped_by(self) -> State | None:
        """The cause of the stop of its own that it is in."""
        return State(self.stops.cause[-1]) if len(self.stops) and not self.stops.ended[-1] else None

    def numbered(self, number: int) -> "History":
        """With its place among the machines that are fitted together."""
        periods, stops = self.periods, self.stops
        return replace(
            self,
            periods=replace(periods, machine=np.full(len(periods), number)),
            stops=replace(stops, machine=np.full(len(stops), number)),
        )


def history_of(floor: Floor, machine: str, on_its_line: Sequence[Action] = ()) -> History:
    log = floor.log(machine)
    actions = [*log.actions, *on_its_line]
    edges, state, reason = _recorded_spells(floor, log) if log.has_states else _spells_from_counts(log)
    clock, health = log.shifts.clock, floor.series(machine, "health")
    time = log.counts.time
    readings = clock(time)
    rows = np.flatnonzero(np.diff(readings // _PERIOD_SECONDS, append=np.inf) > 0)
    rows = rows[readings[rows] >= edges[0]]
    bounds, middle = readings[rows], (time[rows][:-1] + time[rows][1:]) / 2

    def seconds(chosen: Flags) -> Floats:
        by_edge = np.append(0, np.cumsum(np.diff(edges) * chosen))
        return np.asarray(np.diff(np.interp(bounds, edges, by_edge)))

    # Pieces made while no state was known would seem to come from the running time beside it.
    seen = seconds(state == State.UNKNOWN) < 1
    good, scrap = (np.diff(np.cumsum(each)[rows]) * seen for each in (log.counts.good, log.counts.scrap))
    periods = Periods(
        machine=np.zeros(len(middle), np.int64),
        active=seconds((state != State.UNKNOWN) & (state != _WAITING)),
        running=seconds(state == State.RUNNING) * seen,
        pieces=good + scrap,
        good=good,
        wear=1 - np.interp(middle, health.time, health.value, np.nan) if len(health) else np.full(len(middle), np.nan),
        stops=np.column_stack([np.diff(edges[:-1][state == cause].searchsorted(bounds)) for cause in CAUSES]),
        lost=np.column_stack([seconds(state == cause) for cause in CAUSES]),
        under=np.column_stack([_under(log, actions, kind, middle) for kind in LASTING]),
    )
    stops = _stops(edges, state, reason, actions, clock(np.array([each.time for each in actions])))
    in_force = {kind for kind in LASTING if _under(log, actions, kind, np.array([floor.now]))[0]}
    served = [each.time for each in actions if each.kind == "service" and each.time + 2 * HOUR <= floor.now]
    after = (health.value[slice(*health.time.searchsorted([time, time + 2 * HOUR]))] for time in served)
    restored = [float(each.max()) for each in after if len(each)]
    return History(periods, stops, actions, in_force, floor.latest(machine, "health"), restored)


def _stops(edges: Floats, state: Ints, reason: Texts, actions: list[Action], readings: Floats) -> Stops:
    """`readings` has the clock at each action."""
    is_stop = np.isin(state, CAUSES)
    own, free = np.flatnonzero(is_stop), np.flatnonzero(~is_stop)
    start, end, cause = edges[own], edges[own + 1], state[own]
    standing = np.append(edges[free], np.nan)[free.searchsorted(own)] - start
    acted, service = np.full(len(own), np.nan), np.zeros(len(own), bool)
    for action, reading in zip(actions, readings.tolist(), strict=True):
        if action.kind in ENDS:
            during = np.flatnonzero((cause == ENDS[action.kind]) & (start <= reading) & (reading <= end))[:1]
            acted[during] = np.fmin(acted[during], reading - start[during])
        elif action.kind == "service":
            service |= (cause == State.PLANNED) & (np.abs(start - reading) < _PERIOD_SECONDS)
    ended = own < len(state) - 1
    return Stops(np.zeros(len(own), np.int64), cause, reason[own], end - start, ended, acted, standing, service)


def line_actions(floor: Floor, line: str) -> list[Action]:
    """Those that act on a whole line, whether they were recorded on the plant, on it or on one of its machines."""
    found = []
    for rows in (floor.series(name, ACTION) for name in sorted({*floor.lines[line].machines, line, PLANT})):
        for time, label in zip(rows.time.tolist(), rows.label.tolist(), strict=True):
            kind, id = floor.events[ACTION].labels[label]
            if kind in _WHOLE_LINE:
                found.append(Action(time, kind, id, None))
    return found


def _under(log: MachineLog, actions: list[Action], kind: str, instants: Floats) -> Flags:
    """Whether such an action had been taken earlier in each instant's shift."""
    times = np.sort([each.time for each in actions if each.kind == kind])
    if not len(times):
        return np.zeros(len(instants), bool)
    began = log.shifts.start[np.maximum(log.shifts.start.searchsorted(instants) - 1, 0)]
    return times.searchsorted(instants, "right") > times.searchsorted(began, "left")


def _recorded_spells(floor: Floor, log: MachineLog) -> tuple[Floats, Ints, Texts]:
    """The edges, and each spell's state and reason. Micro-stops count as slow running."""
    spells, machines = log.spells, floor.lines[log.machine.line or log.machine.id].machines
    edges = log.shifts.clock(np.append(spells.start, log.now))
    state = spells.state.astype(np.int64)
    first, last, stage = (floor.machines[name].stage or 0 for name in (machines[0], machines[-1], log.machine.id))
    state[(state == State.STARVED) & (stage > first) | (state == State.BLOCKED) & (stage < last)] = _WAITING
    state[spells.micro & (state != _WAITING)] = State.RUNNING
    kept = (np.diff(edges) > 0) & (edges[1:] > edges[-1] - _LOOK_BACK_SECONDS)
    kept[-1] = True
    reasons = np.array([*(reason for _, reason in spells.labels), ""], object)
    return np.append(edges[:-1][kept], edges[-1]), state[kept], reasons[spells.label[kept]]


def _spells_from_counts(log: MachineLog) -> tuple[Floats, Ints, Texts]:
    """A long wait for the next piece is taken for a fault, and one as long as a shift for having no work."""
    now = float(log.shifts.clock(log.now))
    made = np.unique(log.shifts.clock(log.counts.time[log.counts.good + log.counts.scrap > 0]))
    made = made[made.searchsorted(made.max(initial=0) - _LOOK_BACK_SECONDS) :]
    if len(made) < 2:
        return np.array([now, now]), np.array([State.UNKNOWN]), np.array([""], object)
    gaps, usual = np.diff(made, append=now), np.median(np.diff(made))
    long = np.flatnonzero(gaps > _MISSED_COUNTS * usual)
    edges = np.concatenate(
        [made[:1], np.column_stack([made[long], np.append(made[1:] - usual, now)[long]]).ravel(), [now]]
    )
    state = np.full(len(edges) - 1, int(State.RUNNING))
    state[1::2] = np.where(gaps[long] < np.median(log.shifts.scheduled_seconds), State.DOWN, State.UNKNOWN)
    if len(long) and long[-1] == len(made) - 1:
        edges, state = edges[:-1], state[:-1]
    return edges, state, np.full(len(state), "", object)
