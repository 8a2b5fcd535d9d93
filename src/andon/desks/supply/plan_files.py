"""A plan as four tables, for people and for checkers."""

from pathlib import Path

import numpy as np
import polars as pl

from andon.base.columns import Floats, Ints, Texts
from andon.base.tables.writing import time_texts, write_tables
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import NONE, Plant


def write_plan(plant: Plant, plan: Plan, path: Path) -> None:
    """A folder of CSV files, or a workbook where the path ends in .xlsx."""
    write_tables(plan_tables(plant, plan), path)


def plan_tables(plant: Plant, plan: Plan) -> dict[str, pl.DataFrame]:
    names = _Names(plant)
    pulled = np.array(sorted(plan.choices.pull_ins), dtype=np.int64)
    orders = plant.purchase_orders
    pull_ins = pl.DataFrame({"po": _texts(orders.po[pulled]), "item": names.items[orders.item[pulled]]})
    return {
        "purchases": _purchases(plant, plan, names),
        "pull_ins": pull_ins.unique(maintain_order=True) if len(pulled) else pull_ins,
        "jobs": _jobs(plant, plan, names),
        "shipments": _shipments(plant, plan, names),
    }


class _Names:
    def __init__(self, plant: Plant) -> None:
        self._zone = plant.zone
        self.items, self.suppliers = _texts(plant.items.id), _texts(plant.suppliers.id)
        self.orders = _texts(plant.orders.order)

    def times(self, instants: Floats) -> pl.Series:
        return time_texts(instants, self._zone)


def _texts(texts: Texts) -> pl.Series:
    return pl.Series(texts.tolist(), dtype=pl.String)


def _cited(texts: pl.Series, rows: Ints) -> pl.Series:
    return texts.extend_constant(None, 1)[np.where(rows == NONE, len(texts), rows)]


def _purchases(plant: Plant, plan: Plan, names: _Names) -> pl.DataFrame:
    offers, purchases, offer = plant.offers, plan.purchases, plan.purchases.offer
    uom = np.where(offers.purchase_uom == "", plant.items.uom[offers.item], offers.purchase_uom)
    return pl.DataFrame(
        {
            "offer": _cited(_texts(offers.id), np.where(offers.named[offer], offer, NONE)),
            "supplier": names.suppliers[offers.supplier[offer]],
            "item": names.items[offers.item[offer]],
            "quantity": purchases.quantity,
            "ordered": names.times(purchases.ordered),
            "arrives": names.times(purchases.arrives),
            "order_quantity": purchases.quantity / offers.units_per_pack[offer],
            "order_uom": _texts(uom)[offer],
            "unit_price": _texts(offers.quoted_price)[offer],
            "currency": _texts(offers.currency)[offer],
        }
    )


def _jobs(plant: Plant, plan: Plan, names: _Names) -> pl.DataFrame:
    steps, jobs = plant.steps, plan.jobs
    centre, supplier = np.append(steps.centre, NONE)[jobs.step], np.append(steps.supplier, NONE)[jobs.step]
    return pl.DataFrame(
        {
            "item": names.items[jobs.item],
            "step": _cited(_texts(steps.step), jobs.step),
            "work_center": _cited(_texts(plant.centres.id), centre),
            "machine": pl.Series(jobs.machine).set(pl.Series(jobs.machine == 0), None),
            "quantity": jobs.quantity,
            "start": names.times(jobs.start),
            "end": names.times(jobs.end),
            "supplier": _cited(names.suppliers, supplier),
            "work_order": _cited(_texts(plant.work_orders.id), jobs.work_order),
            "order": _cited(names.orders, jobs.line),
        }
    )


def _shipments(plant: Plant, plan: Plan, names: _Names) -> pl.DataFrame:
    orders, lines = plant.orders, np.flatnonzero(np.isfinite(plan.ships))
    return pl.DataFrame(
        {
            "order": names.orders[lines],
            "line": _texts(orders.line[lines]),
            "item": names.items[orders.item[lines]],
            "quantity": orders.quantity[lines],
            "ships": names.times(plan.ships[lines]),
        }
    )
