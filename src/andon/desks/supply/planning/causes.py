"""Names what holds up each late order, by following its critical path down from the shipment."""

from datetime import datetime
from enum import IntEnum

import numpy as np

from andon.base.columns import Floats, Ints, best_in_group, group_edges
from andon.base.messages import Message
from andon.base.working_time import DAY, HOUR
from andon.desks.supply.planning import messages
from andon.desks.supply.planning.balance import UNIT, Lots, Origin
from andon.desks.supply.planning.dispatch import Schedule
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.paths import Paths
from andon.desks.supply.planning.plan import Cause, CauseKind
from andon.desks.supply.plant.model import NONE

_Named = tuple[CauseKind, str, Message]


class _Holdup(IntEnum):
    OWN_TIME = 0
    QUEUE = 1
    MATERIAL = 2
    NOTHING = 3


def explain_late(draft: Draft, lines: Ints) -> dict[int, Cause]:
    if not len(lines):
        return {}
    schedule, release = draft.trying_to_be_on_time(lines)
    paths, namer = Paths(draft.network, draft.dispatcher, schedule, release), _Namer(draft)
    lots, last_lot = _last_lots(draft)
    plant, stages, tasks = draft.shop.plant, draft.shop.routes.stages, draft.network.tasks
    path = paths.down_from(draft.goal_tasks[lines])
    material = np.where(draft.material < release, 0, draft.material - plant.now)
    holdups, depths = _main_holdups(schedule, paths, path, material, (draft.ships - plant.orders.due)[lines])
    culprits = path[np.arange(len(lines)), depths]
    items = np.append(plant.items.id, "")[stages.item[tasks.stage[path]]]
    items[:, 0] = plant.items.id[plant.orders.item[lines]]

    causes = {}
    columns = (lines, culprits, holdups, depths, items, last_lot[culprits])
    for line, task, holdup, depth, path_items, lot in zip(*(column.tolist() for column in columns), strict=True):
        chain = path_items[: depth + 1]
        if holdup == _Holdup.OWN_TIME:
            kind, subject, message = namer.long_stage(task)
        elif holdup == _Holdup.QUEUE:
            kind, subject, message = namer.busy(task, paths.queue_seconds[task])
        elif holdup == _Holdup.MATERIAL:
            item, origin, row = int(lots.item[lot]), int(lots.origin[lot]), int(lots.row[lot])
            kind, subject, message = namer.material(item, origin, row)
            chain.append(plant.items.id[item])
        else:
            kind, subject, message = CauseKind.PAST_DUE, plant.orders.order[line], messages.PAST_DUE()
        causes[line] = Cause(kind, subject, tuple(dict.fromkeys(chain)), message)
    return causes


def _main_holdups(
    schedule: Schedule, paths: Paths, path: Ints, until_material: Floats, lateness: Floats
) -> tuple[Ints, Ints]:
    """For each row of `path`: what takes most of its time, and how far down the path that is.

    Its own working time is blamed only where it would be late with no wait at all.
    """
    waits, lengths = paths.queue_seconds[path], np.append(schedule.end - schedule.start, 0)[path]
    leaf = (path != NONE).sum(axis=1) - 1
    material, queue = until_material[path[np.arange(len(path)), leaf]], waits.sum(axis=1)
    too_long = (material + queue < lateness) & (lengths.sum(axis=1) > np.maximum(material, queue))
    holdup = np.select(
        [too_long, queue > material, material > 0], [_Holdup.OWN_TIME, _Holdup.QUEUE, _Holdup.MATERIAL], _Holdup.NOTHING
    )
    return holdup, np.select([too_long, queue > material], [lengths.argmax(axis=1), waits.argmax(axis=1)], leaf)


def _last_lots(draft: Draft) -> tuple[Lots, Ints]:
    """Some lots, and for each task the one of them that completed its material."""
    network, balance = draft.network, draft.least_balance
    lots = balance.lots.join(network.waited_for)
    task = np.concatenate([draft.latest_needs.task, network.waiting])
    lot = np.concatenate([balance.last_lot(), np.arange(len(balance.lots), len(lots))])
    binding = lots.time[lot] == np.append(draft.material, 0)[task]
    last = np.full(len(network.tasks), NONE)
    last[task[binding]] = lot[binding]
    return lots, last


class _Namer:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._plant = draft, draft.shop.plant
        self._arrivals = draft.shop.sources.arrivals(draft.used[1])
        self._known: dict[tuple[int, int], _Named] = {}
        orders = self._plant.purchase_orders
        slipped = np.flatnonzero((orders.expected > orders.promised) | (orders.expected < self._plant.now))
        self._slipped = slipped[np.argsort(orders.item[slipped], kind="stable")]
        self._slipped_edges = group_edges(orders.item[slipped], len(self._plant.items)).tolist()

    def material(self, item: int, origin: int, row: int) -> _Named:
        if (origin, row) not in self._known:
            self._known[origin, row] = self._material(item, origin, row)
        return self._known[origin, row]

    def _material(self, item: int, origin: int, row: int) -> _Named:
        plant, name = self._plant, self._plant.items.id[item]
        if origin == Origin.WORK_ORDER:
            order, finishes = plant.work_orders.id[row], plant.moment(plant.work_orders.finishes[row])
            return CauseKind.WORK_ORDER, order, messages.WORK_ORDER(work_order=order, item=name, finishes=finishes)
        is_open_order = origin == Origin.PURCHASE_ORDER
        arrives = self._arrivals[row] if is_open_order else self._draft.shop.sources.lead_times.soonest[row]
        slipped = self._would_have_come(item, arrives)
        if is_open_order:
            row = row if slipped == NONE else slipped
            return CauseKind.PURCHASE_ORDER, plant.purchase_orders.po[row], self._open_order(row)
        supplier = plant.suppliers.id[plant.offers.supplier[row]]
        if slipped != NONE:
            message = messages.REPLACED(
                order=self._open_order(slipped), supplier=supplier, arrives=plant.moment(arrives)
            )
            return CauseKind.PURCHASE_ORDER, plant.purchase_orders.po[slipped], message
        return CauseKind.LEAD_TIME, supplier, self._lead_time(row, name, supplier, plant.moment(arrives))

    def _lead_time(self, offer: int, item: str, supplier: str, arrives: datetime) -> Message:
        """In the offer's own terms, unless a what-if has added elapsed days to working ones."""
        offers = self._plant.offers
        seconds, working_days = float(offers.lead_seconds[offer]), float(offers.lead_working_days[offer])
        if working_days and not seconds:
            return messages.WORKING_LEAD_TIME(item=item, supplier=supplier, count=working_days, arrives=arrives)
        days = round((arrives.timestamp() - self._plant.now if working_days else seconds) / DAY, 1)
        return messages.LEAD_TIME(item=item, supplier=supplier, days=days, count=days, arrives=arrives)

    def _would_have_come(self, item: int, arrives: float) -> int:
        """The first open order that was promised before `arrives` and now comes no sooner."""
        first, last = self._slipped_edges[item : item + 2]
        if first == last:
            return NONE
        rows, promised = self._slipped[first:last], self._plant.purchase_orders.promised
        rows = rows[(promised[rows] < arrives) & (self._arrivals[rows] >= arrives)]
        return int(rows[best_in_group(rows * 0, self._arrivals[rows], promised[rows])[0]]) if len(rows) else NONE

    def _open_order(self, row: int) -> Message:
        plant, orders = self._plant, self._plant.purchase_orders
        supplier = orders.supplier[row]
        phrase = messages.ORDER_SLIPPED if orders.expected[row] > orders.promised[row] else messages.ORDER_ARRIVES
        return (messages.ORDER_OVERDUE if orders.expected[row] < plant.now else phrase)(
            po=orders.po[row],
            supplier="" if supplier == NONE else messages.FROM_SUPPLIER(supplier=plant.suppliers.id[supplier]),
            item=plant.items.id[orders.item[row]],
            promised=plant.moment(orders.promised[row]),
            arrives=plant.moment(self._arrivals[row]),
        )

    def busy(self, task: int, wait: float) -> _Named:
        tasks, plant = self._draft.network.tasks, self._plant
        item = plant.items.id[self._draft.shop.routes.stages.item[tasks.stage[task]]]
        centre = plant.centres.id[tasks.centre[task]]
        return (
            CauseKind.WORK_CENTER,
            centre,
            messages.BUSY(centre=centre, item=item, hours=round(float(wait) / HOUR, 1)),
        )

    def long_stage(self, task: int) -> _Named:
        tasks, stages, plant = self._draft.network.tasks, self._draft.shop.routes.stages, self._plant
        stage, seconds = tasks.stage[task], float(tasks.seconds[task])
        item, step, days = plant.items.id[stages.item[stage]], stages.step[stage], round(seconds / DAY, 1)
        if tasks.centre[task] != NONE:
            centre = plant.centres.id[tasks.centre[task]]
            units = self._draft.allotment.netting.work.quantity[tasks.job[task]] / UNIT
            hours = round(float(stages.fixed_seconds[stage] + stages.unit_seconds[stage] * units) / HOUR, 1)
            return CauseKind.PRODUCTION_TIME, centre, messages.LONG_RUN(centre=centre, item=item, hours=hours)
        if step == NONE:
            return CauseKind.PRODUCTION_TIME, item, messages.LONG_MAKE(item=item, days=days, count=days)
        label = plant.steps.step[step]
        if not stages.listed[stage]:
            return (
                CauseKind.PRODUCTION_TIME,
                item,
                messages.LONG_WAIT(item=item, step=label, hours=round(seconds / HOUR, 1)),
            )
        supplier = plant.suppliers.id[plant.steps.supplier[step]]
        return (
            CauseKind.LEAD_TIME,
            supplier,
            messages.SUBCONTRACTED(supplier=supplier, step=label, item=item, days=days, count=days),
        )
