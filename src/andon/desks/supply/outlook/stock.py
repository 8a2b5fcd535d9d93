"""What a part's stock will be, movement by movement."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, total
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.planning.balance import UNIT, Origin
from andon.desks.supply.plant.model import NONE

USE = -1  # the origin of what goes out


@dataclass(frozen=True, eq=False, repr=False)
class Movements(Columns):
    """In order of time. What comes at an instant is there for what goes at it."""

    time: Floats
    quantity: Floats  # below 0 where it goes out
    origin: Ints  # an `Origin`, or USE
    row: Ints  # as in `Pegs`; for a use, its order line
    stock: Floats  # afterwards
    without_new: Floats  # afterwards, if nothing more were bought or started


@dataclass(frozen=True, eq=False, repr=False)
class Totals(Columns):
    """For each item."""

    on_order: Floats
    needed: Floats
    planned: Floats  # new purchases and jobs
    holds_up: Floats  # late orders, not yet past due, whose cause chain ends at it


def movements(outlook: Outlook, item: int) -> Movements:
    receipts = outlook.receipts.take(outlook.receipts.item == item)
    uses = outlook.uses.take(outlook.uses.item == item)
    time = np.concatenate([receipts.time, uses.time])
    order = np.argsort(time, kind="stable")
    quantity = np.concatenate([receipts.quantity / UNIT, -uses.quantity])[order]
    origin = np.concatenate([receipts.origin, np.full(len(uses), USE)])[order]
    row = np.concatenate([receipts.row, uses.line])[order]
    is_new = np.append(_is_new(outlook, receipts.origin, receipts.row), np.zeros(len(uses), dtype=bool))[order]
    on_hand = outlook.plant.items.stock[item]
    # Adding 0 turns a negative zero into a plain one.
    stock, without_new = ((on_hand + np.cumsum(part)).round(6) + 0 for part in (quantity, quantity * ~is_new))
    return Movements(time[order], quantity, origin, row, stock, without_new)


def runs_out(found: Movements) -> float | None:
    """When the first need comes that stock and open orders do not cover."""
    short = found.time[found.without_new < 0]
    return float(short[0]) if len(short) else None


def totals(outlook: Outlook) -> Totals:
    receipts, uses, count = outlook.receipts, outlook.uses, len(outlook.plant.items)
    is_new, quantity = _is_new(outlook, receipts.origin, receipts.row), receipts.quantity / UNIT
    rows = {id: row for row, id in enumerate(outlook.plant.items.id.tolist())}
    number, ahead = outlook.plant.orders.number, outlook.plant.orders.due >= outlook.plant.now
    held = {(rows[cause.chain[-1]], number[line]) for line, cause in outlook.plan.causes.items() if ahead[line]}
    return Totals(
        on_order=total(receipts.item, quantity * ~is_new, count).round(6),
        needed=total(uses.item, uses.quantity, count).round(6),
        planned=total(receipts.item, quantity * is_new, count).round(6),
        holds_up=np.bincount(np.array([item for item, _ in held], dtype=np.int64), minlength=count).astype(float),
    )


def _is_new(outlook: Outlook, origin: Ints, row: Ints) -> Flags:
    is_new: Flags = origin == Origin.PURCHASE
    is_job = origin == Origin.JOB
    is_new[is_job] = outlook.plan.jobs.work_order[row[is_job]] == NONE
    return is_new
