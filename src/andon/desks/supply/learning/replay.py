"""Carries a plan out again and again, with its deliveries coming as they might."""

from dataclasses import replace

import numpy as np

from andon.base.columns import Flags, Floats, Ints, total
from andon.base.working_time import DAY
from andon.desks.supply.learning.arrivals import Expected, Suppliers, numbered
from andon.desks.supply.learning.evidence import day_of
from andon.desks.supply.planning.balance import UNIT, Balance, Lots, Origin, overlaps
from andon.desks.supply.planning.buying import TimedNeeds
from andon.desks.supply.planning.dispatch import Dispatcher
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.planning.planner import draft_of
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.recovery.options import Chances


class Replay:
    """A job starts as planned, or once its parts and a machine are there. Others go ahead while it waits.

    The lines to come are the open orders, then the plan's purchases, then its subcontracted tasks.
    """

    def __init__(self, plant: Plant, plan: Plan) -> None:
        self._plant, self._plan = plant, plan
        self._draft = draft = draft_of(plant, plan.recipe)
        network, shop = draft.network, draft.shop
        self._planned = planned = draft.final_timing()[0]
        self._needs = TimedNeeds.of(shop, network.bought, planned.start).of_tasks()
        self._goals = draft.goal_tasks[: len(plant.orders)]
        # Work for a line that is planned to be late waits for no date, so an early delivery can save it.
        pressing = np.isin(draft.allotment.goals.line[draft.task_goal], plan.late)
        pressing[draft.goal_tasks] = True
        self._release = np.maximum(np.where(pressing, plant.now, planned.start), network.made_ready(plant.now))
        on_order = network.waited_for.origin == Origin.PURCHASE_ORDER
        self._waiting, self._waited_for = network.waiting[on_order], network.waited_for.row[on_order]
        self._release[self._waiting] = np.where(pressing, plant.now, planned.start)[self._waiting]
        np.maximum.at(self._release, network.waiting[~on_order], network.waited_for.time[~on_order])

        bought = plan.purchases
        quantity, rows = np.rint(bought.quantity * UNIT).astype(np.int64), np.arange(len(bought))
        purchases = Lots.of(Origin.PURCHASE, plant.offers.item[bought.offer], quantity, bought.arrives, rows)
        self._lots = shop.sources.existing(plan.choices.pull_ins).join(purchases)
        self._to_come = np.flatnonzero(self._line_of(self._lots) != NONE)
        stages = shop.routes.stages.take(network.tasks.stage)
        outside = np.append(plant.steps.centre == NONE, False)[stages.step] & stages.listed
        self._sent_out, self._steps = np.flatnonzero(outside), stages.step[outside]

    def chances(self, suppliers: Suppliers, samples: int) -> Chances:
        promised, lines = self._expected()
        slips, unknown = suppliers.slips(lines, samples)
        plant, scoring, count = self._plant, self._draft.shop.scoring, len(self._to_come)
        orders = plant.purchase_orders
        # A date that has been put back is a new promise, which is not beaten.
        put_back = np.flatnonzero(orders.expected > orders.promised)
        slips[put_back] = slips[put_back].clip(0)
        times = np.round(promised[:, None] + slips * DAY)
        times[:count] = self._draft.shop.sources.lead_times.stated.receipt(times[:count].clip(plant.now))
        times[unknown] = np.append(self._lots.time[self._to_come], promised[count:])[unknown, None]

        on_time, all_on_time = np.zeros(scoring.order_count), 0.0
        counted_on = ~self._orders_with(scoring.is_late(self._plan.ships))
        for arrivals, repeats in _distinct(times):
            kept = ~self._orders_with(scoring.is_late(self._ships(arrivals)))
            on_time += repeats * kept
            all_on_time += repeats * kept[counted_on].all()
        blind = self._orders_with(self._fed_by(unknown)) & ~self._orders_with(np.isinf(self._plan.ships))
        together = None if (blind & counted_on).any() or not counted_on.any() else all_on_time / samples
        return Chances(np.where(blind, np.nan, on_time / samples), together, samples)

    def suppliers_behind(self, orders: Flags) -> Ints:
        network, (task, line) = self._draft.network, self._takes()
        tasks = np.zeros(len(network.tasks), dtype=bool)
        tasks[self._goals] = orders[self._plant.orders.number]
        needed = _reached(tasks, network.after, network.before)
        return np.unique(self._expected()[1].supplier[line[needed[task]]])

    def _expected(self) -> tuple[Floats, Expected]:
        plant, shop, bought = self._plant, self._draft.shop, self._plan.purchases
        orders, wall = plant.purchase_orders, shop.clocks.local.wall
        expected, pulled = orders.expected.copy(), shop.sources.pulled_lines(self._plan.choices.pull_ins)
        expected[pulled] = orders.pull_in_to[pulled]
        sent = self._planned.start[self._sent_out]
        promised = np.concatenate([expected, bought.arrives, sent + plant.steps.lead_seconds[self._steps]])
        placed = wall(np.append(bought.ordered, sent))
        return promised, Expected(
            np.concatenate([orders.supplier, plant.offers.supplier[bought.offer], plant.steps.supplier[self._steps]]),
            np.append(numbered(orders.po), day_of(placed).astype(np.int64)),
            np.concatenate([orders.item, plant.offers.item[bought.offer], plant.steps.item[self._steps]]),
            np.append(np.full(len(orders), np.nan), placed),
            wall(promised),
            np.append(wall(np.full(len(orders), plant.now)), placed),
        )

    def _ships(self, arrivals: Floats) -> Floats:
        draft, count = self._draft, len(self._to_come)
        times, release, dispatcher = self._lots.time.copy(), self._release.copy(), draft.dispatcher
        times[self._to_come] = arrivals[:count]
        available = Balance(self._needs.demand, replace(self._lots, time=times)).available()
        np.maximum.at(release, self._needs.task, np.where(np.isinf(available), 0, available))
        np.maximum.at(release, self._waiting, arrivals[self._waited_for])
        if len(self._sent_out):
            seconds = draft.network.tasks.seconds.copy()
            seconds[self._sent_out] = (arrivals[count:] - self._planned.start[self._sent_out]).clip(0)
            network = replace(draft.network, tasks=replace(draft.network.tasks, seconds=seconds))
            dispatcher = Dispatcher(self._plant, draft.shop.clocks, network)
        ready = dispatcher.forward(self._planned.start, release).end[self._goals]
        return draft.shop.scoring.in_order(np.where(np.isinf(self._plan.ships), np.inf, ready))

    def _line_of(self, lots: Lots) -> Ints:
        kinds = [lots.origin == Origin.PURCHASE_ORDER, lots.origin == Origin.PURCHASE]
        return np.select(kinds, [lots.row, lots.row + len(self._plant.purchase_orders)], NONE)

    def _takes(self) -> tuple[Ints, Ints]:
        """Pairs of a task and a line to come that it is planned to wait for."""
        demand = self._needs.demand
        balance = Balance(demand, self._lots)
        need, lot = overlaps(balance.ends, demand.low, demand.high)
        task = np.concatenate([self._needs.task[need], self._waiting, self._sent_out])
        sent_out = len(self._to_come) + np.arange(len(self._sent_out))
        line = np.concatenate([self._line_of(balance.lots)[lot], self._waited_for, sent_out])
        return task[line != NONE], line[line != NONE]

    def _fed_by(self, lines: Flags) -> Flags:
        """For each order line: whether it needs any of these lines to come."""
        network, (task, line) = self._draft.network, self._takes()
        tasks = np.zeros(len(network.tasks), dtype=bool)
        tasks[task[lines[line]]] = True
        return _reached(tasks, network.before, network.after)[self._goals]

    def _orders_with(self, lines: Flags) -> Flags:
        return total(self._plant.orders.number, lines, self._draft.shop.scoring.order_count) > 0


def _distinct(times: Floats) -> list[tuple[Floats, int]]:
    """A small plant has few different outcomes, so each is replayed once."""
    found: dict[bytes, tuple[Floats, int]] = {}
    for column in times.T:
        key = column.tobytes()
        found[key] = column, found.get(key, (column, 0))[1] + 1
    return list(found.values())


def _reached(marked: Flags, source: Ints, target: Ints) -> Flags:
    while len(new := target[marked[source] & ~marked[target]]):
        marked[new] = True
    return marked
