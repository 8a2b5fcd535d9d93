"""The whole simulated floor: its clock, its shifts and its log of events."""

from copy import copy
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from andon.base.errors import AndonError
from andon.simulators.fleet.layout import Layout, flow_lines
from andon.simulators.fleet.line import Line
from andon.simulators.fleet.machine import SERVICE, Machine, State

AGEING = "Progressive Machine Aging"

_AGEING_INDEX = 7
_AGEING_FROM, _AGEING_PER_HOUR = 0.9, 0.14
_COUNT_MINUTES = 5
# The plant's own staff service a machine that begins a shift below this health.
_SERVICE_BELOW = 0.55
_EVENTS_KEPT_PER_MACHINE = 8000
_OFF_SHIFT: State = ("planned", "off_shift")


class Event(NamedTuple):
    time: int
    machine_index: int
    type: str
    values: tuple[Any, ...]


class Floor:
    """It begins with the first shift of `day` or after, having already worked `history_shifts` before that one."""

    def __init__(self, layout: Layout, seed: int, day: date, history_shifts: int, run_id: str) -> None:
        self.layout, self.run_id, self.zone = layout, run_id, ZoneInfo(layout.timezone)
        self.scenario: str | None = None
        self.lines: dict[str, Line] = {}
        self.machines: dict[str, Machine] = {}
        for plan in layout.lines:
            self.lines[plan.id] = line = Line(plan, len(self.machines), seed)
            self.machines |= {each.station.id: each for each in line.machines}
        self.events: list[Event] = []
        self.first_seq = 1
        # By request key: what was asked, and the answer.
        self.requests: dict[str, tuple[object, dict[str, Any]]] = {}
        earlier = islice(layout.shifts_from(day - timedelta(1), -1), history_shifts)
        self.shift = [next(layout.shifts_from(day)), *earlier][-1]
        self.now = self.origin = self.shift.start
        for _ in range(history_shifts):
            self.finish_shift()
            self._begin_shift()

    @classmethod
    def seeded(
        cls,
        seed: int = 1,
        machines: int = 20,
        scenario: str | None = None,
        history_shifts: int = 15,
        minutes_into_shift: int = 180,
        day: date = date(2026, 3, 2),
        run_id: str | None = None,
    ) -> "Floor":
        if scenario and scenario.strip().lower().replace("ageing", "aging") != AGEING.lower():
            raise AndonError(f"There is no scenario {scenario!r}. Set IIOT_FLEET_SCENARIO to {AGEING!r}, or unset it.")
        floor = cls(flow_lines(seed, machines), seed, day, history_shifts, run_id or f"seed-{seed}")
        if scenario:
            floor.age(list(floor.machines.values())[min(_AGEING_INDEX, machines - 1)])
        floor.advance(minutes_into_shift)
        return floor

    def age(self, machine: Machine) -> None:
        """The machine declines by the hour from now until it is serviced."""
        self.scenario = AGEING
        machine.health, machine.ageing_per_minute = min(machine.health, _AGEING_FROM), _AGEING_PER_HOUR / 60

    def copy(self) -> "Floor":
        twin = copy(self)
        twin.lines = {name: line.twin() for name, line in self.lines.items()}
        twin.machines = {each.station.id: each for line in twin.lines.values() for each in line.machines}
        twin.events, twin.requests = list(self.events), dict(self.requests)
        return twin

    @property
    def minutes_left(self) -> int:
        return (self.shift.end - self.now) // 60

    @property
    def latest_seq(self) -> int:
        return self.first_seq + len(self.events) - 1

    def spell(self, moment: int) -> str:
        return datetime.fromtimestamp(moment, self.zone).isoformat()

    def advance(self, minutes: int) -> None:
        """Works so many minutes. The clock leaps over the time between shifts."""
        for _ in range(minutes):
            if not self.minutes_left:
                self._begin_shift()
            for line in self.lines.values():
                line.work(self.change)
            self.now += 60
            if not self.minutes_left % _COUNT_MINUTES:
                self._count()

    def finish_shift(self) -> None:
        self.advance(self.minutes_left)

    def change(self, machine: Machine, state: State) -> None:
        machine.state, machine.since = state, self.now
        self.record(machine, "state", *state)

    def record(self, machine: Machine, type: str, *values: object) -> None:
        self.events.append(Event(self.now, machine.index, type, values))

    def _count(self) -> None:
        for machine in self.machines.values():
            good, scrap = machine.reported
            self.record(machine, "count", machine.good - good, machine.scrap - scrap, round(machine.health, 3))
            machine.reported = (machine.good, machine.scrap)

    def _begin_shift(self) -> None:
        self.shift = self.layout.shift_after(self.now)
        if self.shift.start > self.now:
            for machine in self.machines.values():
                machine.stop_minutes = 0
                self.change(machine, _OFF_SHIFT)
        self.now = self.shift.start
        for line in self.lines.values():
            line.begin_shift()
        for machine in self.machines.values():
            machine.begin_shift()
            if machine.health < _SERVICE_BELOW:
                machine.service()
                self.record(machine, "action", "service", 0, None)
                self.change(machine, SERVICE)
        surplus = max(len(self.events) - _EVENTS_KEPT_PER_MACHINE * len(self.machines), 0)
        del self.events[:surplus]
        self.first_seq += surplus
