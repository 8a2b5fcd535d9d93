"""The plant as points where material waits, and the processes and supplies that feed them.

A point is an item, or the part-made units that have passed one stage of its route.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from math import inf

import numpy as np

from andon.base.columns import Floats, Ints, group_edges
from andon.base.working_time import WorkingTime
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import NONE, Source

# Rounding errors are always settled in the plan's favour, by these amounts.
NOISE_SECONDS = 1e-3
NOISE_UNITS = 1e-6
HALF_CENT = 0.005


@dataclass(frozen=True, slots=True)
class OpenHours:
    """Counts a work centre's open seconds."""

    calendar: WorkingTime | None

    def clock(self, times: Floats) -> Floats:
        return self.calendar.clock(times) if self.calendar else times

    def time_at(self, readings: Floats) -> Floats:
        return self.calendar.earliest(readings) if self.calendar else readings

    def after(self, starts: Floats, seconds: Floats | float) -> Floats:
        """When that much work ends at the soonest."""
        if not self.calendar:
            return starts + seconds
        return np.maximum(starts, self.calendar.earliest(self.clock(starts) + seconds - NOISE_SECONDS))

    def before(self, ends: Floats, seconds: float) -> Floats:
        """When that much work starts at the latest."""
        if not self.calendar:
            return ends - seconds
        starts = np.minimum(ends, self.calendar.latest(self.clock(ends) - seconds + 3 * NOISE_SECONDS))
        return np.where(np.isinf(ends), ends, starts)


@dataclass(frozen=True, slots=True)
class Process:
    inputs: tuple[tuple[int, float], ...]  # a point, and how much of it one unit takes
    whole: bool
    centre: int
    machines: int
    hours: OpenHours
    fixed_seconds: float  # for each job
    unit_seconds: float

    @property
    def least_seconds(self) -> float:
        """The smallest job that there can be takes this long."""
        return self.fixed_seconds + self.unit_seconds * self.whole

    @property
    def takes_time(self) -> bool:
        return self.fixed_seconds + self.unit_seconds > 0

    def most_within(self, open_seconds: Floats) -> Floats:
        """The units that the centre's machines can start and finish in that time."""
        running = open_seconds - self.fixed_seconds + 3 * NOISE_SECONDS
        each = np.maximum(running, 0) / self.unit_seconds if self.unit_seconds else np.where(running < 0, 0, inf)
        return self.machines * (np.floor(each) if self.whole else each)

    def round_up(self, units: Floats) -> Floats:
        return np.ceil(units - NOISE_UNITS) if self.whole else units

    def round_down(self, units: Floats) -> Floats:
        return np.floor(units + 10 * NOISE_UNITS) if self.whole else units


@dataclass(frozen=True, slots=True)
class Extra:
    """A supply that costs extra: an offer, or a pull-in. Buying once, and now, is never worse than otherwise."""

    offer: int
    pull_in: int
    arrives: float
    until: float  # a pull-in adds nothing from the time when its order would have come anyway
    fee: float
    premium: float  # for each unit
    least: float
    step: float  # 0 for any quantity
    most: float


@dataclass(frozen=True, slots=True)
class Point:
    process: Process | None
    receipts: tuple[tuple[float, float], ...]  # what can be had with no extra spend: when, and how much
    extras: tuple[Extra, ...]
    free_offers: tuple[int, ...]  # those among the receipts that the planner uses only when told to
    rank: tuple[int, int]  # lower than that of each point that feeds it


class Network:
    """Points are worked out when asked for, so that a few orders of a large plant cost little."""

    def __init__(self, shop: Shop) -> None:
        self.shop, self.plant = shop, (plant := shop.plant)
        self._clocks, self._sources, self._routes = shop.clocks, shop.sources, shop.routes
        items, offers, pricing = len(plant.items), plant.offers, self._sources.pricing
        self._offers = _ByItem(offers.item, items)
        self._purchase_orders = _ByItem(plant.purchase_orders.item, items)
        self._work_orders = _ByItem(plant.work_orders.item, items)
        self._least = pricing.round_up(np.arange(len(offers)), np.zeros(len(offers)))
        self._points: dict[int, Point] = {}

    def __getitem__(self, point: int) -> Point:
        if point not in self._points:
            items = len(self.plant.items)
            self._points[point] = self._item(point) if point < items else self._part_made(point - items)
        return self._points[point]

    def beneath(self, points: Iterable[int], known: Container[int] = ()) -> list[int]:
        """These points and all that feed them, users first. The search stops at `known` points."""
        found, waiting = set[int](), list(points)
        while waiting:
            if (point := waiting.pop()) not in found and point not in known:
                found.add(point)
                if process := self[point].process:
                    waiting += [source for source, _ in process.inputs]
        return sorted(found, key=lambda point: (self[point].rank, point))

    def route(self, item: int) -> list[int]:
        """The points that a made item passes, itself last."""
        first, end = self._routes.edges[item : item + 2] + len(self.plant.items)
        return [*range(first, end - 1), item]

    def _item(self, item: int) -> Point:
        plant, work = self.plant, self.plant.work_orders
        source = plant.items.source[item]
        receipts = [(plant.now, inf if source == Source.UNTRACKED else float(plant.items.stock[item]))]
        receipts += [
            (max(plant.now, float(work.finishes[row])), float(work.quantity[row]))
            for row in self._work_orders[item]
            if work.material_issued[row] or source != Source.MAKE
        ]
        extras, free_offers, pricing = [], [], self._sources.pricing
        for row in self._purchase_orders[item]:
            receipts.append((float(self._sources.receipts[row]), float(plant.purchase_orders.quantity[row])))
            if self._sources.pulled_receipts[row] < self._sources.receipts[row]:
                extras.append(self._pull_in(row))
        for row in self._offers[item]:
            if not pricing.approved[row] or not pricing.most[row]:
                continue
            if (offer := self._offer(row)).fee or offer.premium:
                extras.append(offer)
            else:
                receipts.append((offer.arrives, offer.most))
                free_offers += [] if pricing.is_usual[row] else [row]
        made = source in (Source.MAKE, Source.PHANTOM)
        process = self._process(int(self._routes.edges[item + 1]) - 1) if made else None
        spendable = plant.expedite_limit + HALF_CENT
        affordable = tuple(extra for extra in extras if extra.fee + extra.premium * extra.least <= spendable)
        return Point(process, tuple(receipts), affordable, tuple(free_offers), (int(plant.items.level[item]), -(2**62)))

    def _part_made(self, stage: int) -> Point:
        level = int(self.plant.items.level[self._routes.stages.item[stage]])
        return Point(self._process(stage), (), (), (), (level, -stage))

    def _process(self, stage: int) -> Process:
        plant, stages = self.plant, self._routes.stages
        item, centre = int(stages.item[stage]), int(stages.centre[stage])
        inputs = ((len(plant.items) + stage - 1, 1.0),)
        rows = slice(self.shop.bom_edges[item], self.shop.bom_edges[item + 1])
        components = tuple(zip(plant.bom.component[rows].tolist(), plant.bom.per_unit[rows].tolist(), strict=True))
        calendar = NONE if centre == NONE else int(plant.centres.calendar[centre])
        return Process(
            inputs=components if stage == self._routes.edges[item] else inputs,
            whole=bool(plant.items.whole[item] and plant.items.source[item] == Source.MAKE),
            centre=centre,
            machines=0 if centre == NONE else int(plant.centres.machines[centre]),
            hours=OpenHours(None if calendar == NONE else self._clocks[calendar]),
            fixed_seconds=float(stages.fixed_seconds[stage]),
            unit_seconds=float(stages.unit_seconds[stage]),
        )

    def _offer(self, row: int) -> Extra:
        offers = self.plant.offers
        multiple, whole = float(offers.multiple[row]), bool(self.plant.items.whole[offers.item[row]])
        step = multiple or float(whole)
        return Extra(
            offer=row,
            pull_in=NONE,
            arrives=float(self._sources.lead_times.soonest[row]),
            until=inf,
            fee=float(offers.fee[row]),
            premium=float(self._sources.pricing.least_premium[row]),
            least=max(float(self._least[row]), step),
            step=step,
            most=float(self._sources.pricing.most[row]),
        )

    def _pull_in(self, row: int) -> Extra:
        orders, sources = self.plant.purchase_orders, self._sources
        sooner, anyway, units = float(sources.pulled_receipts[row]), float(sources.receipts[row]), orders.quantity[row]
        return Extra(NONE, row, sooner, anyway, float(orders.pull_in_fee[row]), 0.0, *[float(units)] * 3)


class _ByItem:
    def __init__(self, item: Ints, count: int) -> None:
        self._rows = np.argsort(item, kind="stable")
        self._edges = group_edges(item, count)

    def __getitem__(self, item: int) -> list[int]:
        rows: list[int] = self._rows[self._edges[item] : self._edges[item + 1]].tolist()
        return rows
