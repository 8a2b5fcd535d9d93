"""A line: its machines, the buffers between its stages, and the material that comes in."""

from collections.abc import Callable
from copy import copy
from math import ceil, inf

from andon.simulators.fleet.chance import Chance
from andon.simulators.fleet.layout import LinePlan
from andon.simulators.fleet.machine import RUNNING, Machine, State

_BUFFER_MINUTES = 20
_BATCH_MINUTES = 15
# A machine that ran dry or full waits for this much work or room, so that it does not start and stop every minute.
_RESTART_MINUTES = 4
_BATCHES_KEPT_READY = 2
_MINUTES_BETWEEN_SHORTAGES = 1100

NO_MATERIAL: State = ("starved", "material_starvation")
_NO_PRODUCT: State = ("starved", "awaiting_product")
_BLOCKED: State = ("blocked", "downstream_full")


class Line:
    def __init__(self, plan: LinePlan, first_index: int, seed: int) -> None:
        self.plan = plan
        self._chance = Chance(seed, f"line {plan.id}")
        self.machines = [Machine(each, plan.id, index, seed) for index, each in enumerate(plan.stations, first_index)]
        self.last_stage = max(each.stage for each in plan.stations)
        self.batch_size = ceil(plan.target_per_hour / 60 * _BATCH_MINUTES)
        self.capacity = ceil(plan.target_per_hour / 60 * _BUFFER_MINUTES) + 2
        # The pieces before each stage, the first being the intake, and then the finished ones.
        self.pieces = [self.batch_size * _BATCHES_KEPT_READY, *[self.capacity // 2] * self.last_stage, 0]
        self.shortage_minutes = 0
        self._to_shortage = self._chance.wait("shortage", _MINUTES_BETWEEN_SHORTAGES)
        self.begin_shift()

    def begin_shift(self) -> None:
        self.grouped = False
        self.supply = round(self._chance.between("stores", 4, 24))
        self.spare_operators = int(self._chance.between("staff") < 0.8)

    def twin(self) -> "Line":
        twin = copy(self)
        twin._chance, twin.pieces = copy(self._chance), list(self.pieces)
        twin.machines = [each.twin() for each in self.machines]
        return twin

    @property
    def queue_len(self) -> int:
        return ceil(self.pieces[0] / self.batch_size)

    def work(self, change: Callable[[Machine, State], None]) -> None:
        """One minute. The last machine goes first, so that a piece moves one stage at most."""
        self._deliver()
        for machine in reversed(self.machines):
            if machine.stop_minutes:
                machine.stop_minutes -= 1
                state = machine.state
            elif stop := machine.interruption():
                machine.stop_minutes -= 1
                state = stop
            else:
                state = self._feed(machine)
            if state != machine.state:
                change(machine, state)
            machine.shift_minutes[state[0]] = machine.shift_minutes.get(state[0], 0) + 1

    def _feed(self, machine: Machine) -> State:
        pieces, stage = self.pieces, machine.station.stage
        room = inf if stage == self.last_stage else self.capacity - pieces[stage + 1]
        needed = 60 / machine.station.ideal_cycle_seconds * (1 if machine.state is RUNNING else _RESTART_MINUTES)
        if pieces[stage] < needed:
            return _NO_PRODUCT if stage else NO_MATERIAL
        if room < needed:
            return _BLOCKED
        made, good = machine.run(min(pieces[stage], room), self.grouped)
        pieces[stage] -= made
        pieces[stage + 1] += good
        return RUNNING

    def _deliver(self) -> None:
        """Stores keep the intake filled, except while a delivery is held up."""
        self._to_shortage -= 1
        if self._to_shortage < 0:
            self._to_shortage = self._chance.wait("shortage", _MINUTES_BETWEEN_SHORTAGES)
            self.shortage_minutes = round(self._chance.between("held up", 40, 150))
        if self.shortage_minutes:
            self.shortage_minutes -= 1
        elif self.pieces[0] <= self.batch_size * (_BATCHES_KEPT_READY - 1):
            self.pieces[0] += self.batch_size
