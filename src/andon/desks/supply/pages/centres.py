"""The load of the work centres, and the work of one."""

from collections import Counter

import numpy as np

from andon.base.charts import Scale
from andon.desks.supply.outlook.outlook import rows_named
from andon.desks.supply.pages.places import Place
from andon.desks.supply.pages.scenes import Scene, scene_of
from andon.desks.supply.pages.tabulating import cited, page_of
from andon.desks.supply.planning.plan import CauseKind
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_TOP, _BOTTOM = 16, 208


def load_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    centres, weeks = scene.plant.centres, scene.load.by_week()
    shares = weeks.busy / np.maximum(weeks.open, 1e-9)
    sorts = {"-load": shares.mean(axis=1), "centre": centres.id}
    return Show(
        "supply/load.html",
        place=place,
        scene=scene,
        weeks=weeks,
        shares=shares.round(2).tolist(),
        holds_up=_orders_held(scene),
        centres=page_of(visit, sorts, [centres.id], int),
    )


def centre_page(context: Context, visit: Visit, place: Place) -> Show:
    scene = scene_of(context, place.sandbox)
    plant, load = scene.plant, scene.load
    centre = int(rows_named(plant.centres.id, visit.query.get("centre", ""), "work centre")[0])
    jobs = scene.plan.jobs.take(scene.job_centres == centre)
    items, orders = plant.items.id[jobs.item], cited(plant.orders.order, jobs.line)
    busy, opened = load.busy[centre].tolist(), load.open[centre].tolist()

    def job(row: int) -> dict[str, object]:
        times = {"start": scene.when(jobs.start[row]), "end": scene.when(jobs.end[row])}
        figures = {"quantity": float(jobs.quantity[row]), "machine": int(jobs.machine[row])}
        return {"item": items[row], "order": orders[row], **figures, **times}

    sorts = {"start": jobs.start, "item": items, "quantity": jobs.quantity, "order": orders}
    return Show(
        "supply/centre.html",
        place=place,
        scene=scene,
        centre=centre,
        days=list(zip(load.days, busy, opened, strict=True)),
        weeks=load.by_week(),
        x=Scale(0, len(load.days), 0, 100),
        y=Scale.round(opened, _BOTTOM, _TOP),
        holds_up=_orders_held(scene)[plant.centres.id[centre]],
        jobs=page_of(visit, sorts, [items, plant.items.name[jobs.item], orders], job),
    )


def _orders_held(scene: Scene) -> Counter[str]:
    return Counter({each.subject: len(each.lines) for each in scene.hold_ups if each.kind is CauseKind.WORK_CENTER})
