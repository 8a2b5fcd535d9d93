"""What the planner works out once for a plant, whatever the choices."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from andon.base.columns import Floats, Ints, group_edges, total
from andon.desks.supply.planning.balance import UNIT, Balance, Demand, Lots, millionths
from andon.desks.supply.planning.clocks import Clocks, last_known_time
from andon.desks.supply.planning.routes import Routes
from andon.desks.supply.planning.scoring import Scoring
from andon.desks.supply.planning.sources import Sources
from andon.desks.supply.plant.model import NONE, Plant, Source

# Jobs are batched until set-ups and runs together fill no more than this share of a work centre's time.
_COMFORTABLE_LOAD = 0.8
_LEAST_SETUP_LOAD = 0.05
_HORIZON_SECONDS = 1e8  # about three years


class Shop:
    def __init__(self, plant: Plant) -> None:
        self.plant = plant
        self.clocks = Clocks(plant)
        self.routes = Routes(plant, self.clocks)
        self.sources = Sources(plant, self.clocks)
        self.scoring = Scoring(plant)
        self.bom_edges = group_edges(plant.bom.parent, len(plant.items))
        self.last_turn = last_known_time(plant)
        # A turn beyond this means "after everything else", and is no date to plan for.
        self.horizon = self.last_turn + _HORIZON_SECONDS
        held = (plant.items.source == Source.BUY) | (plant.items.source == Source.MAKE)
        self.safety_stock: Ints = self.needed(np.arange(len(plant.items)), plant.items.safety_stock * held)

    def needed(self, item: Ints, units: Floats) -> Ints:
        """A need in millionths, rounded up: to whole units, where the item comes in those."""
        scale: Ints = np.where(self.plant.items.whole[item], 1, UNIT)
        scaled = np.minimum(units, 2e12) * scale
        counted: Ints = np.maximum(np.ceil(scaled - 1e-7 - scaled * 1e-15), np.sign(units)).astype(np.int64)
        return counted * np.where(scale == 1, UNIT, 1)

    @cached_property
    def gross(self) -> tuple[Floats, Floats]:
        """For each item, ignoring stock: the units that the orders need, and how many needs that is."""
        plant, count = self.plant, len(self.plant.items)
        units = total(plant.orders.item, plant.orders.quantity, count)
        needs = total(plant.orders.item, np.ones(len(plant.orders)), count)
        for rows in self._bom_by_level():
            parent, component = plant.bom.parent[rows], plant.bom.component[rows]
            units += total(component, units[parent] * plant.bom.per_unit[rows], count)
            needs += total(component, needs[parent], count)
        return units, needs

    @cached_property
    def batch_seconds(self) -> Floats:
        """For each item: how far apart needs may be and still share a job, so that its work centres cope."""
        plant, stages = self.plant, self.routes.stages
        stages = stages.take((stages.centre != NONE) & (stages.fixed_seconds + stages.unit_seconds > 0))
        window = np.zeros(len(plant.items))
        if not stages.fixed_seconds.any() or not len(plant.orders):
            return window
        units, needs = self.gross
        centres = len(plant.centres)
        span = max(float(np.sort(plant.orders.due)[len(plant.orders) * 49 // 50]) - plant.now, 1.0)
        capacity = span * plant.centres.machines * self.routes.open_share[:-1]
        runs = total(stages.centre, stages.unit_seconds * units[stages.item], centres) / capacity
        room = np.maximum(_COMFORTABLE_LOAD - runs, _LEAST_SETUP_LOAD) * capacity
        # The shortest window that fits, for each work centre. A job then covers its first need and that long after.
        fitting, needs = np.full(centres, span), needs[stages.item]
        for seconds in (*(span * 0.8 ** np.arange(1, 32)), 0.0):
            setups = total(stages.centre, stages.fixed_seconds * needs / (1 + needs * seconds / span), centres)
            fitting[setups <= room] = seconds
        np.maximum.at(window, stages.item, fitting[stages.centre] * (stages.fixed_seconds > 0))
        return window

    def surely_supplied(self, lots: Lots) -> Floats:
        """For each made item: when its components are there for every order, so that a new job can surely start."""
        plant, count = self.plant, len(self.plant.items)
        units, _ = self.gross
        used = np.flatnonzero(units)
        demand = Demand(used, np.maximum(millionths(np.minimum(units[used], 1e12 / count)), 1), count)
        ready = np.full(count, plant.now)
        ready[used] = Balance(demand, lots).available()
        start = np.full(count, plant.now)
        for rows in reversed(list(self._bom_by_level())):
            component = plant.bom.component[rows]
            built = np.where(
                self.routes.made[component], start[component] + self.routes.fixed_seconds[component], np.inf
            )
            np.maximum.at(start, plant.bom.parent[rows], np.minimum(ready[component], built))
        return start

    def _bom_by_level(self) -> Iterator[Ints]:
        level = self.plant.items.level[self.plant.bom.parent]
        for depth in range(int(level.max(initial=-1)) + 1):
            yield np.flatnonzero(level == depth)
