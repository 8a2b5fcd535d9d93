"""A plan as four tables, for people and for checkers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from andon.base.columns import Ints, Texts
from andon.base.tables.writing import time_texts, write_tables
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import NONE, Plant

_ROWS_AT_ONCE = 16_000


def write_plan(plant: Plant, plan: Plan, path: Path) -> None:
    """A folder of CSV files, or a workbook where the path ends in .xlsx."""
    write_tables(tables_in_slices(plant, plan), path)


def tables_in_slices(plant: Plant, plan: Plan) -> dict[str, Iterator[pl.DataFrame]]:
    items, suppliers, orders = _Names(plant.items.id), _Names(plant.suppliers.id), _Names(plant.orders.order)
    return {
        "purchases": _purchases(plant, plan, items, suppliers),
        "pull_ins": _pull_ins(plant, plan, items),
        "jobs": _jobs(plant, plan, items, suppliers, orders),
        "shipments": _shipments(plant, plan, items, orders),
    }


class _Names:
    """Text by row number, and a blank for NONE."""

    def __init__(self, texts: Texts) -> None:
        self._texts = pl.Series([*texts.tolist(), None], dtype=pl.String)

    def __getitem__(self, rows: Ints) -> pl.Series:
        return self._texts[rows % len(self._texts)]


def _in_slices(rows: Ints) -> list[Ints]:
    return np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))


def _purchases(plant: Plant, plan: Plan, items: _Names, suppliers: _Names) -> Iterator[pl.DataFrame]:
    offers = plant.offers
    uom = np.where(offers.purchase_uom == "", plant.items.uom[offers.item], offers.purchase_uom)
    ids, units, prices, currencies = map(_Names, (offers.id, uom, offers.quoted_price, offers.currency))
    for purchases in map(plan.purchases.take, _in_slices(np.arange(len(plan.purchases)))):
        offer = purchases.offer
        yield pl.DataFrame(
            {
                "offer": ids[np.where(offers.named[offer], offer, NONE)],
                "supplier": suppliers[offers.supplier[offer]],
                "item": items[offers.item[offer]],
                "quantity": purchases.quantity,
                "ordered": time_texts(purchases.ordered, plant.zone),
                "arrives": time_texts(purchases.arrives, plant.zone),
                "order_quantity": purchases.quantity / offers.units_per_pack[offer],
                "order_uom": units[offer],
                "unit_price": prices[offer],
                "currency": currencies[offer],
            }
        )


def _pull_ins(plant: Plant, plan: Plan, items: _Names) -> Iterator[pl.DataFrame]:
    orders = plant.purchase_orders
    lines = {(orders.po[line], orders.item[line]): line for line in sorted(plan.choices.pull_ins)}
    pulled = orders.take(np.array(list(lines.values()), dtype=np.int64))
    yield pl.DataFrame({"po": pl.Series(pulled.po.tolist(), dtype=pl.String), "item": items[pulled.item]})


def _jobs(plant: Plant, plan: Plan, items: _Names, suppliers: _Names, orders: _Names) -> Iterator[pl.DataFrame]:
    steps, centres, work_orders = map(_Names, (plant.steps.step, plant.centres.id, plant.work_orders.id))
    centre, supplier = np.append(plant.steps.centre, NONE), np.append(plant.steps.supplier, NONE)
    for jobs in map(plan.jobs.take, _in_slices(np.arange(len(plan.jobs)))):
        yield pl.DataFrame(
            {
                "item": items[jobs.item],
                "step": steps[jobs.step],
                "work_center": centres[centre[jobs.step]],
                "machine": pl.Series(jobs.machine).set(pl.Series(jobs.machine == 0), None),
                "quantity": jobs.quantity,
                "start": time_texts(jobs.start, plant.zone),
                "end": time_texts(jobs.end, plant.zone),
                "supplier": suppliers[supplier[jobs.step]],
                "work_order": work_orders[jobs.work_order],
                "order": orders[jobs.line],
            }
        )


def _shipments(plant: Plant, plan: Plan, items: _Names, orders: _Names) -> Iterator[pl.DataFrame]:
    for lines in _in_slices(np.flatnonzero(np.isfinite(plan.ships))):
        yield pl.DataFrame(
            {
                "order": orders[lines],
                "line": pl.Series(plant.orders.line[lines].tolist(), dtype=pl.String),
                "item": items[plant.orders.item[lines]],
                "quantity": plant.orders.quantity[lines],
                "ships": time_texts(plan.ships[lines], plant.zone),
            }
        )
