"""A line as it stands now, ready to be simulated."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from andon.base.messages import Message
from andon.desks.fleet.evaluating import messages
from andon.desks.fleet.evaluating.effects import Effect, effect_of, with_baseline
from andon.desks.fleet.evaluating.fitting import Fit
from andon.desks.fleet.evaluating.history import LASTING, History
from andon.desks.fleet.evaluating.options import KINDS, Kind, Price, Terms
from andon.desks.fleet.evaluating.simulating import Buffer, Simulation, Station
from andon.desks.fleet.logs.floor import Floor

_ASSUMED_BUFFER_MINUTES = 10


class LineModel:
    """Machines go by their place in `machines`."""

    def __init__(self, floor: Floor, line: str, terms: Terms, histories: dict[str, History]) -> None:
        self.floor, self.line, self.terms = floor, floor.lines[line], terms
        self.machines = self.line.machines
        self.fit = Fit.of(floor, self.machines, histories)
        self.stages: list[int] = np.unique(
            [floor.machines[name].stage or 0 for name in self.machines], return_inverse=True
        )[1].tolist()
        self.health = [each.health for each in self.fit.histories[: len(self.machines)]]
        self._effects: dict[tuple[Kind, bool], Effect] = {}

    def effect(self, kind: Kind, number: int) -> Effect:
        key = (kind, kind == "service" and self.health[number] is not None)
        if key not in self._effects:
            self._effects[key] = effect_of(self.fit, kind, self.terms.prices.get(kind, Price()), has_health=key[1])
        now, best = (self.floor.latest(self.machines[number], n) for n in ("performance", "baseline_performance"))
        if kind == "service" and now and best:
            return with_baseline(self.fit, self._effects[key], self.health[number], now, best)
        return self._effects[key]

    def in_force(self, kind: Kind, number: int) -> bool:
        name = self.machines[number]
        reported = {
            "speed": (self.floor.latest(name, "speed_factor") or 1) > 1,
            "operator": self.floor.latest(name, "extra_operator"),
        }
        return kind in self.fit.histories[number].in_force or bool(reported.get(kind))

    def cost_minor(self, kind: Kind) -> int | None:
        """The price, else the median of what it has cost. A release's past costs do not say for how many batches."""
        priced = self.terms.prices.get(kind, Price()).cost_minor
        actions = (each for history in self.fit.histories for each in history.actions if each.kind == kind != "release")
        paid = [each.cost_minor for each in actions if each.cost_minor is not None]
        return round(np.median(paid)) if priced is None and paid else priced

    @cached_property
    def rates(self) -> list[float]:
        """Pieces a running second: as seen, else by the ideal cycle and any reported performance, else 0."""
        return [float(seen) or self._rated(name) for seen, name in zip(self.fit.rates, self.machines, strict=False)]

    def simulation(self, seconds: float) -> Simulation:
        stations = []
        # A stage whose pace nothing tells must not seem to stop the line.
        unseen = 10 * max(self.rates) if max(self.stages) else 0
        for number, (stage, health) in enumerate(zip(self.stages, self.health, strict=True)):
            lasting = [kind for kind in KINDS if kind in LASTING and self.in_force(kind, number)]
            wear = None if health is None else float(np.clip(1 - health, 0, 1))
            effects = [self.effect(kind, number) for kind in lasting]
            stations.append(
                Station(stage, self.rates[number] or unseen, wear, effects, self._fed_seconds * (stage == 0))
            )
        return Simulation(
            self.fit, stations, [self._buffer(stage) for stage in range(1, max(self.stages) + 1)], seconds
        )

    def assumptions(self) -> Iterator[Message]:
        yield messages.THIS_SHIFT_ONLY()
        if self.terms.unit_value_minor is None:
            yield messages.NO_UNIT_VALUE()
        if not all(self.floor.log(name).has_states for name in self.machines):
            yield messages.STOPS_FROM_COUNTS()
        if any(self._reading(stage, "buffer_capacity") is None for stage in range(1, max(self.stages) + 1)):
            yield messages.BUFFERS_ASSUMED(minutes=_ASSUMED_BUFFER_MINUTES)
        if len(self.machines) > 1 and not max(self.stages):
            yield messages.SIDE_BY_SIDE()

    def at_stage(self, stage: int) -> list[int]:
        return [number for number, own in enumerate(self.stages) if own == stage]

    @cached_property
    def _fed_seconds(self) -> float:
        queue, size = (self.floor.latest(self.line.id, name) or 0 for name in ("intake_queue", "intake_batch_size"))
        return queue * size / (sum(self.rates[number] for number in self.at_stage(0)) or np.inf)

    def _rated(self, machine: str) -> float:
        cycle = self.floor.machines[machine].ideal_cycle_seconds
        return (self.floor.latest(machine, "performance") or 1) / cycle if cycle else 0

    def _buffer(self, stage: int) -> Buffer:
        capacity, level = self._reading(stage, "buffer_capacity"), self._reading(stage, "buffer")
        if capacity is None:
            capacity = 60 * _ASSUMED_BUFFER_MINUTES * sum(self.rates[number] for number in self.at_stage(stage))
        return Buffer(capacity / 2, capacity) if level is None else Buffer(level, max(capacity, level))

    def _reading(self, stage: int, name: str) -> float | None:
        """The machines of a stage share the buffer before it."""
        readings = (self.floor.latest(self.machines[number], name) for number in self.at_stage(stage))
        return max((each for each in readings if each is not None), default=None)
