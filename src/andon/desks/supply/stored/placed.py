"""The purchases and pull-ins that we placed, and how they count in the plant until the ERP's own rows take over."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats
from andon.base.working_time import DAY
from andon.desks.supply.plant.model import NONE, Plant, PurchaseOrders
from andon.desks.supply.stored.documents import MissedCutoff

NOISE = 1e-6  # quantities are written with six decimals


class Standing(StrEnum):
    ON_ORDER = "on_order"  # only we know of it, so we count it
    IN_ERP = "in_erp"  # a row of the tables stands for it
    RECEIVED = "received"
    GONE = "gone"  # cancelled, or a person said that nothing more is coming


class Delivery(NamedTuple):
    po: str
    received: float
    quantity: float | None  # None: all of it


@dataclass(kw_only=True)
class Placed:
    """One line. Quantities are in stock units."""

    id: str
    key: str  # the action's, which the ERP keeps as its reference
    case_id: str
    revision: int  # of the stored plant when it went out: only rows first seen later can be this line
    supplier: str
    item: str
    quantity: float
    ordered: float
    forecast: float  # its arrival, as expected when it went out
    offer: str = ""
    lead_hours: float = 0
    lead_working_days: float = 0
    pulled_in_from: float | None = None  # set where it is a pull-in of the line `po`
    standing: Standing = Standing.ON_ORDER
    po: str = ""
    acknowledged: float | None = None  # the arrival that the supplier or the ERP first confirmed
    listed: float | None = None  # the time of the first export with a live row for it
    missed_cutoff: MissedCutoff | None = None
    deliveries: list[Delivery] = field(default_factory=list)  # for its purchase order and item, across imports
    received: float = 0
    stocked: float = 0  # the part of `received` that the stock table already holds
    received_at: float | None = None  # when the last of it came
    candidates: list[str] = field(
        default_factory=list
    )  # purchase orders that may be this line; "" is an unnamed receipt
    ruled_out: list[str] = field(default_factory=list)

    @property
    def arrives(self) -> float:
        return self.acknowledged or self.forecast

    @property
    def is_purchase(self) -> bool:
        return self.pulled_in_from is None

    def doubtful(self, now: float) -> bool:
        """We count it, but a row may be the same purchase, or it should have come and no table shows it."""
        unseen = self.arrives + DAY < now and not self.deliveries
        return self.standing is Standing.ON_ORDER and self.is_purchase and (bool(self.candidates) or unseen)


def with_placed(plant: Plant, placed: Sequence[Placed]) -> Plant:
    if not placed:
        return plant
    item_rows = {id: row for row, id in enumerate(plant.items.id.tolist())}
    known = [each for each in placed if each.item in item_rows]
    counted = [each for each in known if each.standing is Standing.ON_ORDER]
    purchases = [each for each in counted if each.is_purchase]
    stock = plant.items.stock.copy()
    for each in purchases:
        stock[item_rows[each.item]] += each.received - each.stocked
    open_orders = _pulled_in(plant, [each for each in counted if not each.is_purchase], item_rows)
    listed = [each for each in known if each.standing is Standing.IN_ERP and each.is_purchase]
    open_orders = _at_forecast_hours(plant, open_orders, listed, item_rows)
    coming = [each for each in purchases if each.quantity - each.received > NOISE]
    return replace(
        plant,
        items=replace(plant.items, stock=stock),
        offers=replace(plant.offers, max_quantity=_left_on_offer(plant, known)),
        purchase_orders=open_orders.join(_as_open_orders(plant, coming, item_rows)),
    )


def _pulled_in(plant: Plant, pull_ins: Sequence[Placed], item_rows: dict[str, int]) -> PurchaseOrders:
    lines = plant.purchase_orders
    expected, pull_in_to = lines.expected.copy(), lines.pull_in_to.copy()
    for each in pull_ins:
        rows = (lines.po == each.po) & (lines.item == item_rows[each.item]) & (lines.expected == each.pulled_in_from)
        expected[rows], pull_in_to[rows] = each.arrives, np.nan
    return replace(lines, expected=expected, pull_in_to=pull_in_to)


def _at_forecast_hours(
    plant: Plant, lines: PurchaseOrders, listed: Sequence[Placed], item_rows: dict[str, int]
) -> PurchaseOrders:
    """An ERP that keeps only the day would make our purchase look hours later, and the plan would buy it again."""
    expected = lines.expected.copy()
    for each in listed:
        if each.forecast > plant.now:
            day_ends = datetime.combine(plant.moment(each.forecast - 1).date() + timedelta(days=1), time(), plant.zone)
            rows = np.flatnonzero((lines.item == item_rows[each.item]) & (expected == day_ends.timestamp()))
            expected[rows[lines.po[rows] == each.po]] = each.forecast
    return replace(lines, expected=expected)


def _left_on_offer(plant: Plant, placed: Sequence[Placed]) -> Floats:
    """An offer's maximum is for all that is on its way from it."""
    rows = {id: row for row, id in enumerate(plant.offers.id.tolist())}
    left = plant.offers.max_quantity.copy()
    for each in placed:
        if each.offer in rows and each.standing in (Standing.ON_ORDER, Standing.IN_ERP):
            left[rows[each.offer]] -= each.quantity
    return np.maximum(left, 0)


def _as_open_orders(plant: Plant, placed: Sequence[Placed], item_rows: dict[str, int]) -> PurchaseOrders:
    supplier_rows = {id: row for row, id in enumerate(plant.suppliers.id.tolist())}
    return PurchaseOrders(
        po=np.array([each.po or each.key for each in placed], dtype=object),
        supplier=np.array([supplier_rows.get(each.supplier, NONE) for each in placed], dtype=np.int64),
        item=np.array([item_rows[each.item] for each in placed], dtype=np.int64),
        quantity=np.array([each.quantity - each.received for each in placed], dtype=float),
        promised=np.array([each.forecast for each in placed], dtype=float),
        expected=np.array([each.arrives for each in placed], dtype=float),
        pull_in_to=np.full(len(placed), np.nan),
        pull_in_fee=np.zeros(len(placed)),
        reference=np.array([each.key for each in placed], dtype=object),
    )
