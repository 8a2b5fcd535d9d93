"""Time passing in a simulated plant: orders arrive, jobs run and shipments leave. Nothing is bought by itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from andon.base.columns import Floats, Ints, Texts, total
from andon.desks.supply.planning.lead_times import LeadTimes
from andon.desks.supply.planning.plan import Jobs, Plan
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.plant.model import LAST_PRIORITY, NONE, Plant, Source
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.choices import NamedChoices, Sequencing, find_choices
from andon.simulators.bookings import Booking, still_booked, with_bookings

MOVING_TABLES = ("stock", "purchase_orders", "work_orders", "orders", "receipts", "shipments")


def run(
    tables: PlantTables,
    plant: Plant,
    sequencing: Sequencing,
    bookings: Sequence[Booking],
    *,
    opened: float,
    until: float,
) -> tuple[PlantTables, list[Booking]]:
    """Moves both on from `plant.now` to `until`. The shop works to the planner's schedule of what is true."""
    lines = plant.purchase_orders
    # What was overdue at hour 0 comes when the planner then allowed for it.
    expected = np.where(lines.expected < opened, max(opened + plant.overdue_seconds, plant.now), lines.expected)
    arrives = LeadTimes(plant).receipt(np.maximum(expected, plant.now))
    true, count = replace(plant, purchase_orders=replace(lines, expected=arrives)), len(plant.items)
    busy = with_bookings(true, bookings)
    plan = _without_buying(busy, sequencing)
    made, work = _work(true, plan.jobs.take(plan.jobs.item < count), until)
    came, taken = arrives <= until, plan.uses.take((plan.uses.time <= until) & (plan.uses.item < count))
    stock = plant.items.stock + made + total(lines.item[came], lines.quantity[came], count)
    stock -= total(taken.item, taken.quantity, count)
    stock = np.where(plant.items.source == Source.UNTRACKED, plant.items.stock, stock.clip(0).round(6))

    open_orders, orders = _purchase_orders(plant), _orders(plant)
    receipts = open_orders.with_columns(received=arrives).filter(came)
    shipments = orders.with_columns(shipped=plan.ships).filter(plan.ships <= until)
    moved = (
        tables.with_frame("stock", pl.DataFrame({"item": _texts(plant.items.id), "quantity": stock}).filter(stock > 0))
        .with_frame("purchase_orders", open_orders.filter(~came))
        .with_frame("work_orders", work)
        .with_frame("orders", orders.filter(plan.ships > until))
        .with_rows("receipts", receipts.select("po", "supplier", "item", "quantity", "promised", "received").to_dicts())
        .with_rows("shipments", shipments.select("order", "line", "item", "quantity", "shipped").to_dicts())
    )
    return moved, still_booked(busy, plan.jobs, until, count)


def _without_buying(plant: Plant, sequencing: Sequencing) -> Plan:
    """Orders take their turns as if more could be bought, or a far-off urgent one would hold this week's parts."""
    choices = find_choices(plant, NamedChoices(rush={}, pull_ins=[], sequencing=sequencing))
    ships = np.maximum(build_plan(plant, choices).ships, plant.orders.due)
    turns = {line: time for line, time in enumerate(ships.tolist()) if time < np.inf}
    unsupplied = replace(plant, offers=plant.offers.take(np.zeros(len(plant.offers), dtype=bool)))
    return build_plan(unsupplied, replace(choices, turn={**turns, **choices.turn}))


def _work(plant: Plant, jobs: Jobs, until: float) -> tuple[Floats, pl.DataFrame]:
    """What has been made of each item, and the work orders for what is released and not finished."""
    steps, released, count = plant.steps, plant.work_orders, len(plant.items)
    edges = np.flatnonzero(np.diff(steps.item, prepend=NONE, append=NONE))
    first, last = np.isin(jobs.step, [*edges[:-1], NONE]), np.isin(jobs.step, [*(edges[1:] - 1), NONE])
    started = jobs.take(first & (jobs.start <= until))
    lots = jobs.take(last)
    ready = lots.end + np.append(steps.wait_seconds, 0)[lots.step]
    finished = released.material_issued & (released.finishes <= until)
    made = total(lots.item[ready <= until], lots.quantity[ready <= until], count)

    under_way = total(started.item, started.quantity, count) - made
    rows: list[tuple[object, ...]] = []
    for lot in np.argsort(ready, kind="stable")[np.count_nonzero(ready <= until) :].tolist():
        item = lots.item[lot]
        if (quantity := min(under_way[item], lots.quantity[lot])) > 1e-6 and np.isfinite(ready[lot]):
            under_way[item] -= quantity
            rows.append((f"WO-{until:.0f}-{len(rows) + 1}", plant.items.id[item], quantity, ready[lot], True))
    carried = started.take(started.work_order != NONE)
    left = np.round(released.quantity - total(carried.work_order, carried.quantity, len(released)), 6)
    items = plant.items.id[released.item]
    waiting = zip(released.id, items, left, released.finishes, released.material_issued.tolist(), strict=True)
    rows += [row for row, done in zip(waiting, finished, strict=True) if row[2] > 0 and not done]
    schema = {"work_order": str, "item": str, "quantity": float, "finishes": float, "material_issued": bool}
    made += total(released.item[finished], released.quantity[finished], count)
    return made, pl.DataFrame(rows, schema, orient="row")


def _purchase_orders(plant: Plant) -> pl.DataFrame:
    lines = plant.purchase_orders
    return pl.DataFrame(
        {
            "po": _texts(lines.po),
            "supplier": _names(plant.suppliers.id, lines.supplier),
            "item": _names(plant.items.id, lines.item),
            "quantity": lines.quantity,
            "promised": lines.promised,
            "expected": lines.expected,
            "pull_in_to": pl.Series(lines.pull_in_to, nan_to_null=True),
            "pull_in_fee": _amounts(np.where(np.isnan(lines.pull_in_to), np.nan, lines.pull_in_fee)),
            "reference": _texts(lines.reference),
        }
    )


def _orders(plant: Plant) -> pl.DataFrame:
    orders = plant.orders
    return pl.DataFrame(
        {
            "order": _texts(orders.order),
            "line": _texts(orders.line),
            "customer": _texts(orders.customer),
            "item": _names(plant.items.id, orders.item),
            "quantity": orders.quantity,
            "due": orders.due,
            "priority": pl.Series(orders.priority, dtype=pl.Float64).replace(LAST_PRIORITY, None),
            "late_cost_per_day": _amounts(orders.late_cost_per_day),
        }
    )


def _texts(texts: Texts) -> pl.Series:
    return pl.Series([text or None for text in texts.tolist()], dtype=pl.String)


def _names(ids: Texts, rows: Ints) -> pl.Series:
    return _texts(np.append(ids, np.array([""], dtype=object))[rows])


def _amounts(amounts: Floats) -> pl.Series:
    return pl.Series([None if np.isnan(each) else f"{each:.6f}" for each in amounts.tolist()], dtype=pl.String)
