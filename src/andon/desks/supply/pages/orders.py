"""The orders at risk, and the timeline of one order."""

from dataclasses import dataclass
from datetime import datetime
from math import isfinite
from operator import attrgetter

import numpy as np

from andon.base.languages import Words, _, _n
from andon.base.listing import Paged
from andon.desks.supply.cases import records
from andon.desks.supply.outlook.orders import Standing, Standings, line_standings
from andon.desks.supply.outlook.outlook import rows_named
from andon.desks.supply.outlook.timeline import timeline
from andon.desks.supply.pages.drawing import time_axis
from andon.desks.supply.pages.places import Place
from andon.desks.supply.pages.scenes import Scene, scene_of
from andon.desks.supply.pages.tabulating import page_of
from andon.desks.supply.planning.plan import CauseKind
from andon.desks.supply.plant.model import LAST_PRIORITY
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_LINES_SHOWN, _STAGES_ON_A_PAGE = 20, 40


@dataclass(frozen=True, slots=True)
class OrderRow:
    order: str
    line: str
    customer: str
    item: str
    quantity: float
    due: datetime
    ships: datetime | None
    priority: int | None
    standing: Words
    tone: str
    why: Words | None
    chain: tuple[str, ...]


def orders_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    found = scene.standings
    counts = np.bincount(found.standing, minlength=len(Standing)).tolist()
    troubled = found.take(found.standing != Standing.ON_TIME)
    everything = visit.query.get("show") == "all" or not len(troubled)
    with context.read() as tx:
        cases = records.active(tx, place.sandbox)
    return Show(
        "supply/orders.html",
        place=place,
        scene=scene,
        counts=dict(zip((each.name.lower() for each in Standing), counts, strict=True)),
        everything=everything,
        orders=order_table(visit, scene, found if everything else troubled),
        case=next((each for each in cases if not each.selected), None),
        followed=next((each for each in cases if each.selected), None),
    )


def timeline_page(context: Context, visit: Visit, place: Place) -> Show:
    return timeline_in(scene_of(context, place.sandbox), visit, place)


def timeline_in(scene: Scene, visit: Visit, place: Place) -> Show:
    plant, standing = scene.plant, line_standings(scene)
    lines = rows_named(plant.orders.order, visit.query.get("order", ""), "open order")
    lines = lines[np.lexsort((plant.orders.due[lines], standing[lines]))]
    found = timeline(scene, lines)
    due, ships = plant.orders.due[lines[0]], scene.plan.ships[lines].max()
    times = [due, ships, plant.now, *(time for stage in found.stages for time in (stage.start, stage.end))]
    known = [time for time in times if isfinite(time)]
    items = plant.items
    stages = visit.listing(["urgency", "end", "start", "item"], _STAGES_ON_A_PAGE).cut(
        found.stages,
        text=lambda each: " ".join((items.id[each.item], items.name[each.item], each.number, each.spans[0].where)),
        keys={"end": attrgetter("end"), "start": attrgetter("start"), "item": lambda each: items.id[each.item]},
    )
    return Show(
        "supply/timeline.html",
        place=place,
        scene=scene,
        lines=[order_row(scene, line, standing[line]) for line in lines[:_LINES_SHOWN].tolist()],
        more_lines=max(len(lines) - _LINES_SHOWN, 0),
        stages=stages,
        from_stock=sorted((plant.items.id[item], round(quantity, 6)) for item, quantity in found.from_stock.items()),
        axis=time_axis(min(known), max(known), plant.zone),
        due=float(due),
    )


def order_table(visit: Visit, scene: Scene, found: Standings) -> Paged[OrderRow]:
    orders, items = scene.plant.orders.take(found.line), scene.plant.items
    subjects = np.full(len(scene.plant.orders), "", dtype=object)
    if visit.query.get("q"):
        for line, cause in scene.plan.causes.items():
            subjects[line] = " ".join((cause.subject, *cause.chain))
    sorts: dict[str, np.ndarray] = {
        "urgency": np.arange(len(found)),
        "order": orders.order,
        "item": items.id[orders.item],
        "due": orders.due,
        "ships": scene.plan.ships[found.line],
        "late": -found.late_days,
    }
    searched = [orders.order, orders.customer, sorts["item"], items.name[orders.item], subjects[found.line]]
    return page_of(visit, sorts, searched, lambda row: order_row(scene, int(found.line[row]), found.standing[row]))


def order_row(scene: Scene, line: int, standing: int) -> OrderRow:
    plant, orders, cause = scene.plant, scene.plant.orders, scene.plan.causes.get(line)
    due, ships = plant.moment(orders.due[line]), scene.when(scene.plan.ships[line])
    label: Words = lateness(due, ships)
    tone, why = "bad", None
    if standing == Standing.ON_TIME:
        label, tone = _("On time"), "good"
    elif standing == Standing.AT_RISK:
        label, tone = _("At risk"), "warn"
        behind = scene.overdue_behind[line]
        why = _n(
            "Relies on {po}, which is overdue.",
            "Relies on {count} overdue purchase orders, such as {po}.",
            count=len(behind),
            po=behind[0],
        )
    elif standing == Standing.PAST_DUE:
        label = _("Past due")
    return OrderRow(
        order=orders.order[line],
        line=orders.line[line],
        customer=orders.customer[line],
        item=plant.items.id[orders.item[line]],
        quantity=float(orders.quantity[line]),
        due=due,
        ships=ships,
        priority=None if orders.priority[line] == LAST_PRIORITY else int(orders.priority[line]),
        standing=label,
        tone=tone,
        why=cause.message if cause else why,
        chain=cause.chain if cause and cause.kind is not CauseKind.PAST_DUE else (),
    )


def lateness(due: datetime, ships: datetime | None) -> Words:
    if ships is None:
        return _("Cannot ship")
    hours = (ships.timestamp() - due.timestamp()) / 3600
    if hours < 48:
        return _n("{count} hour late", "{count} hours late", count=max(round(hours), 1))
    return _n("{count} day late", "{count} days late", count=round(hours / 24))
