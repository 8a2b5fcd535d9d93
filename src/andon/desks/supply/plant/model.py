"""The plant as the planner reads it: checked, indexed, and in one set of units.

Times are seconds since the epoch. Quantities are in the item's stock unit and money in major units of the
plant's currency, whatever the tables used. A column that cites another table holds a row number in it, and
`NONE` where it cites nothing. Blank text is "". Rows that are left out (drafts, closed lines) are not here.
"""

from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, Texts
from andon.base.working_time import Calendar

NONE = -1
LAST_PRIORITY = 1_000_000  # stands for a blank priority


class Source(IntEnum):
    BUY = 0
    MAKE = 1
    PHANTOM = 2  # never built by itself: whatever needs it takes its stock, then its components
    UNTRACKED = 3  # always there


@dataclass(frozen=True, eq=False, repr=False)
class Items(Columns):
    id: Texts
    name: Texts
    uom: Texts
    whole: Flags
    source: Ints  # MAKE where the table is silent and there is a BOM or a routing
    has_bom: Flags  # the table has rows for it, even if none of them is in `Bom`
    stock: Floats  # usable, and never negative
    safety_stock: Floats
    lead_seconds: Floats  # to make it, where it has no routing
    level: Ints  # 0 where nothing uses it; a component's is higher than each of its parents'


@dataclass(frozen=True, eq=False, repr=False)
class Bom(Columns):
    """Sorted by parent, one row for each pair. Only parents that are made or phantoms, and tracked components."""

    parent: Ints
    component: Ints
    per_unit: Floats  # above 0, scrap included


@dataclass(frozen=True, eq=False, repr=False)
class Steps(Columns):
    """The routings of made items, sorted by item and then in working order."""

    item: Ints
    step: Texts  # as the table spells it
    centre: Ints  # NONE where it is subcontracted
    run_seconds: Floats  # for each unit
    setup_seconds: Floats
    wait_seconds: Floats  # elapsed, after the step
    supplier: Ints  # the subcontractor
    lead_seconds: Floats  # elapsed, at the subcontractor
    unit_price: Floats  # the subcontractor's


@dataclass(frozen=True, eq=False, repr=False)
class Centres(Columns):
    id: Texts
    machines: Ints
    calendar: Ints  # the plant's where the table is silent; NONE is always open


@dataclass(frozen=True, eq=False, repr=False)
class Suppliers(Columns):
    id: Texts
    name: Texts
    email: Texts
    approved: Flags
    cutoff_seconds: Floats  # after local midnight; infinite where there is none
    cutoff_delay_seconds: Floats
    calendar: Ints  # its own, or NONE


@dataclass(frozen=True, eq=False, repr=False)
class Slips(Columns):
    """How much later than promised each supplier is taken to be. One more row, which NONE indexes, holds zeros."""

    late_seconds: Floats
    ahead_seconds: Floats  # purchases are timed for this slip, where there is time
    ordered_on: Floats  # further seconds, in a column for each weekday from Monday
    promised_on: Floats

    @classmethod
    def none(cls, suppliers: int) -> "Slips":
        late, ahead = np.zeros((2, suppliers + 1))
        return cls(late, ahead, *np.zeros((2, suppliers + 1, 7)))


@dataclass(frozen=True, eq=False, repr=False)
class Offers(Columns):
    """In the table's order."""

    id: Texts  # unique; made from supplier and item where the table has none
    named: Flags  # the table gave the id
    supplier: Ints
    item: Ints
    lead_seconds: Floats  # elapsed
    lead_working_days: Floats  # 0 where the lead time is elapsed
    unit_price: Floats
    min_quantity: Floats
    multiple: Floats  # 0 for any quantity; at least one pack where it is sold in packs
    max_quantity: Floats  # in all; infinite where there is none
    fee: Floats
    preferred: Flags
    # The supplier's own terms, in which an order is written.
    currency: Texts
    purchase_uom: Texts
    units_per_pack: Floats
    quoted_price: Texts  # for one pack, as exact decimal text
    quoted_fee: Texts


@dataclass(frozen=True, eq=False, repr=False)
class PurchaseOrders(Columns):
    """Lines with something still to come."""

    po: Texts
    supplier: Ints
    item: Ints
    quantity: Floats  # outstanding
    promised: Floats  # the first promise that we saw
    expected: Floats  # may be in the past: the planner applies `overdue_seconds`
    pull_in_to: Floats  # NaN where it cannot be pulled in
    pull_in_fee: Floats
    reference: Texts


@dataclass(frozen=True, eq=False, repr=False)
class WorkOrders(Columns):
    id: Texts
    item: Ints
    quantity: Floats  # outstanding
    finishes: Floats
    material_issued: Flags  # also where the item has no BOM or routing to carry out


@dataclass(frozen=True, eq=False, repr=False)
class Orders(Columns):
    """Customers' order lines with something still to ship."""

    order: Texts
    number: Ints  # 0, 1, 2 ...: the same for all lines of one order
    line: Texts
    customer: Texts
    item: Ints
    quantity: Floats  # outstanding
    due: Floats
    priority: Ints
    late_cost_per_day: Floats  # NaN where the line is firm


class Stop(NamedTuple):
    """A machine takes no work between two instants. It has one at most."""

    centre: int
    machine: int  # from 1
    start: float
    end: float


@dataclass(frozen=True, eq=False, repr=False)
class Plant:
    company: str
    currency: str
    zone: ZoneInfo
    now: float  # a whole second
    expedite_limit: float  # infinite where there is none
    overdue_seconds: float
    safety_margin_days: float
    calendar: int  # for ordering, receiving and the safety margin; NONE is always open
    calendars: tuple[Calendar, ...]  # each has a shift
    items: Items
    bom: Bom
    steps: Steps
    centres: Centres
    suppliers: Suppliers
    offers: Offers
    purchase_orders: PurchaseOrders
    work_orders: WorkOrders
    orders: Orders
    stops: tuple[Stop, ...] = ()
    slips: Slips | None = None

    def moment(self, instant: float) -> datetime:
        return datetime.fromtimestamp(instant, self.zone)

    def day(self, instant: float) -> date:
        """Midnight belongs to the day that it ends."""
        return self.moment(instant - 1).date()
