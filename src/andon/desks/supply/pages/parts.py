"""The parts, and the stock projection of one."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from andon.base.charts import Scale
from andon.base.listing import Paged
from andon.desks.supply.outlook import stock
from andon.desks.supply.outlook.orders import Standing
from andon.desks.supply.outlook.outlook import rows_named
from andon.desks.supply.pages.drawing import TimeAxis, steps, time_axis
from andon.desks.supply.pages.orders import order_row
from andon.desks.supply.pages.places import Place
from andon.desks.supply.pages.scenes import Scene, scene_of
from andon.desks.supply.pages.tabulating import cited, page_of
from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.plant.model import Source
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_TOP, _BOTTOM = 16, 228
_ORDERS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Movement:
    time: datetime
    origin: str  # an `Origin`'s name in lower case, or "use"
    number: str  # of the purchase, work or customer order
    supplier: str
    quantity: float
    stock: float


@dataclass(frozen=True, slots=True)
class StockChart:
    time: TimeAxis
    y: Scale
    planned: list[tuple[float, float]]
    without_new: list[tuple[float, float]] | None  # None where it is the same


def parts_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    items, totals = scene.plant.items, scene.totals
    sorts = {
        "-holds": totals.holds_up + (totals.needed > 0) / 2 + (totals.on_order > 0) / 4,
        "item": items.id,
        "stock": items.stock,
        "ordered": totals.on_order,
        "needed": totals.needed,
        "planned": totals.planned,
    }
    parts = page_of(visit, sorts, [items.id, items.name], int)
    return Show("supply/parts.html", place=place, scene=scene, parts=parts)


def stock_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    items, standings = scene.plant.items, scene.standings
    item = int(rows_named(items.id, visit.query.get("item", ""), "item")[0])
    found, causes = stock.movements(scene, item), scene.plan.causes
    held = [
        (line, standing)
        for line, standing in zip(standings.line.tolist(), standings.standing.tolist(), strict=True)
        if standing == Standing.LATE and causes[line].chain[-1] == items.id[item]
    ]
    tracked = items.source[item] != Source.UNTRACKED
    runs_out = stock.runs_out(found) if tracked else None
    return Show(
        "supply/stock.html",
        place=place,
        scene=scene,
        item=item,
        runs_out=runs_out and scene.when(runs_out),
        held=[order_row(scene, *each) for each in held[:_ORDERS_SHOWN]],
        held_count=len(held),
        drawing=_chart(scene, item, found) if len(found) and tracked else None,
        movements=_movements(visit, scene, found),
    )


def _chart(scene: Scene, item: int, found: stock.Movements) -> StockChart:
    plant, items = scene.plant, scene.plant.items
    times = np.append(plant.now, found.time)
    planned, without_new = (np.append(items.stock[item], each) for each in (found.stock, found.without_new))
    axis = time_axis(plant.now, times[-1], plant.zone)
    covered = [planned.max(), without_new.min(), items.safety_stock[item]]
    y = Scale.round(map(float, covered), _BOTTOM, _TOP, whole=bool(items.whole[item]))
    other = steps(axis.scale, y, times, without_new) if (planned != without_new).any() else None
    return StockChart(axis, y, steps(axis.scale, y, times, planned), other)


def _movements(visit: Visit, scene: Scene, found: stock.Movements) -> Paged[Movement]:
    is_use = found.origin == stock.USE
    numbers, suppliers = np.full((2, len(found)), "", dtype=object)
    numbers[is_use] = cited(scene.plant.orders.order, found.row[is_use])
    for row in np.flatnonzero(~is_use).tolist():
        numbers[row], suppliers[row] = scene.source_of(found.origin[row], found.row[row])

    def movement(row: int) -> Movement:
        origin = "use" if is_use[row] else Origin(found.origin[row]).name.lower()
        quantity, after = float(found.quantity[row]), float(found.stock[row])
        return Movement(scene.plant.moment(found.time[row]), origin, numbers[row], suppliers[row], quantity, after)

    sorts = {"when": np.arange(len(found)), "quantity": found.quantity, "stock": found.stock}
    return page_of(visit, sorts, [numbers, suppliers], movement)
