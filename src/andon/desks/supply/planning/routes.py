"""What it takes to make each item, as a list of stages."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, group_edges, total
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.plant.model import NONE, Plant, Source


@dataclass(frozen=True, eq=False, repr=False)
class Stages(Columns):
    """A routing step, the wait after one, or the lead time of an item with no routing."""

    item: Ints
    step: Ints
    centre: Ints
    fixed_seconds: Floats
    unit_seconds: Floats
    listed: Flags  # it is a row of the written plan

    @classmethod
    def elapsed(cls, item: Ints, step: Ints | int, seconds: Floats, listed: Flags | bool) -> "Stages":
        count = len(item)
        return cls(item, np.full(count, step), np.full(count, NONE), seconds, np.zeros(count), np.full(count, listed))


class Routes:
    """Arrays by item have one more entry, for shipping, which takes no time. `NONE` indexes it."""

    def __init__(self, plant: Plant, clocks: Clocks) -> None:
        items, steps = plant.items, plant.steps
        count = len(items) + 1
        routed = np.bincount(steps.item, minlength=count) > 0
        has_bom = np.append(items.has_bom, False)
        source = np.append(items.source, Source.UNTRACKED)
        self.made: Flags = ((source == Source.MAKE) | (source == Source.PHANTOM)) & (routed | has_bom)
        self.stages = stages = _stages(plant, np.flatnonzero(~routed), source)
        self.edges = group_edges(stages.item, count)

        # Estimates that spread the closed hours evenly. They set priorities; the schedule uses the real calendars.
        share = np.array([*(clocks.open_share(calendar) for calendar in plant.centres.calendar.tolist()), 1.0])
        self.open_share: Floats = share
        self.stretch: Floats = 1 / share[stages.centre]
        self.fixed_seconds = total(stages.item, stages.fixed_seconds * self.stretch, count)
        self.unit_seconds = total(stages.item, stages.unit_seconds * self.stretch, count)
        on_machine = stages.centre != NONE
        self.setup_seconds = total(stages.item, stages.fixed_seconds * self.stretch * on_machine, count)

    def seconds(self, item: Ints, units: Floats) -> Floats:
        return np.ceil(self.fixed_seconds.take(item) + self.unit_seconds.take(item) * units)


def _stages(plant: Plant, unrouted: Ints, source: Ints) -> Stages:
    steps = plant.steps
    rows, inside = np.arange(len(steps)), steps.centre != NONE
    slip = plant.slips.late_seconds[steps.supplier] if plant.slips else 0
    fixed = np.where(inside, steps.setup_seconds, steps.lead_seconds + slip)
    work = Stages(steps.item, rows, steps.centre, fixed, steps.run_seconds * inside, np.ones(len(steps), dtype=bool))
    waiting = rows[steps.wait_seconds > 0]
    waits = Stages.elapsed(steps.item[waiting], waiting, steps.wait_seconds[waiting], False)
    built = source[unrouted] == Source.MAKE
    leads = Stages.elapsed(unrouted, NONE, np.append(plant.items.lead_seconds, 0)[unrouted] * built, built)
    stages = work.join(waits, leads)
    return stages.take(np.argsort(stages.item * (len(steps) + 1) + stages.step + 1, kind="stable"))
