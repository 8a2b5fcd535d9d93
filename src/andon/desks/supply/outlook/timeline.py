"""What has to arrive and be made, and when, for one order to ship."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from andon.base.columns import Ints
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.pegging import Pegs
from andon.desks.supply.plant.model import NONE

_SPANS_OF_A_STEP = 6  # more lots than this are shown in groups


@dataclass(frozen=True, slots=True)
class Span:
    where: str  # the supplier or the work centre
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Stage:
    """A delivery on its way, or the making of an item with a span for each lot of each step."""

    item: int
    origin: Origin
    quantity: float
    spans: tuple[Span, ...]
    number: str  # of its purchase or work order
    promised: float | None = None  # where a purchase order comes later than that
    holds_up: bool = False  # it is on the way from the cause of lateness to the shipment

    @property
    def start(self) -> float:
        return min(span.start for span in self.spans)

    @property
    def end(self) -> float:
        return max(span.end for span in self.spans)


@dataclass(frozen=True, slots=True)
class Timeline:
    stages: list[Stage]  # those that hold it up, then the others, each in the order in which they end
    from_stock: dict[int, float]  # by item


def timeline(outlook: Outlook, lines: Ints) -> Timeline:
    """A job that serves several orders takes its parts for the first of them, so they show on that one's timeline."""
    pegs = outlook.pegs.take(np.isin(outlook.pegs.line, lines))
    causes = [outlook.plan.causes[line] for line in lines.tolist() if line in outlook.plan.causes]
    chain = {name for cause in causes for name in cause.chain}
    from_stock: dict[int, float] = defaultdict(float)
    stocked = pegs.take(pegs.origin == Origin.STOCK)
    for item, quantity in zip(stocked.item.tolist(), stocked.quantity.tolist(), strict=True):
        from_stock[item] += quantity
    stages = [*_deliveries(outlook, pegs, chain), *_making(outlook, lines, pegs, chain)]
    return Timeline(sorted(stages, key=lambda stage: (not stage.holds_up, stage.end, stage.start)), dict(from_stock))


def _deliveries(outlook: Outlook, pegs: Pegs, chain: set[str]) -> Iterator[Stage]:
    plant = outlook.plant
    coming = pegs.take((pegs.origin != Origin.STOCK) & (pegs.origin != Origin.JOB))
    quantities: dict[tuple[int, int, int, float], float] = defaultdict(float)
    columns = (coming.quantity, coming.item, coming.origin, coming.row, coming.available)
    for quantity, item, origin, row, end in zip(*(column.tolist() for column in columns), strict=True):
        quantities[item, origin, row, end] += quantity
    for (item, origin, row, end), quantity in quantities.items():
        start = outlook.plan.purchases.ordered[row] if origin == Origin.PURCHASE else plant.now
        promised = None
        if origin == Origin.PURCHASE_ORDER:
            first, expected = plant.purchase_orders.promised[row], plant.purchase_orders.expected[row]
            promised = float(first) if (expected > first or expected < plant.now) and first < end else None
        number, supplier = outlook.source_of(origin, row)
        spans = (Span(supplier, start, end),)
        yield Stage(item, Origin(origin), quantity, spans, number, promised, plant.items.id[item] in chain)


def _making(outlook: Outlook, lines: Ints, pegs: Pegs, chain: set[str]) -> Iterator[Stage]:
    plant, jobs = outlook.plant, outlook.plan.jobs
    made = pegs.take(pegs.origin == Origin.JOB)
    lots: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in np.union1d(np.flatnonzero(np.isin(jobs.line, lines)), made.row).tolist():
        lots[int(jobs.item[row])][int(jobs.step[row])].append(row)
    for item, steps in lots.items():
        spans = tuple(
            Span(_place_of(outlook, step), jobs.start[rows].min(), jobs.end[rows].max())
            for step, own in sorted(steps.items())
            for rows in np.array_split(own, min(len(own), _SPANS_OF_A_STEP))
        )
        last = steps[max(steps)]
        # Other orders may take part of a lot, or all of it.
        quantity = made.quantity[made.item == item].sum() or jobs.quantity[last].sum()
        number, _ = outlook.source_of(Origin.JOB, last[0])
        yield Stage(item, Origin.JOB, float(quantity), spans, number, holds_up=plant.items.id[item] in chain)


def _place_of(outlook: Outlook, step: int) -> str:
    plant = outlook.plant
    if step == NONE:
        return ""
    centre = plant.steps.centre[step]
    return outlook.supplier_name(plant.steps.supplier[step]) if centre == NONE else str(plant.centres.id[centre])
