"""What the desk sends to an ERP, in the JSON form that a proposal keeps.

Times are ISO 8601 in the plant's zone. Amounts are exact decimal text in the supplier's currency and unit.
"""

from datetime import datetime
from typing import Literal, NotRequired, TypedDict

from andon.desks.supply.plant.layouts.order_file import OrderForm
from andon.desks.supply.plant.model import Plant


class PurchaseLine(TypedDict):
    offer: str
    item: str
    quantity: float  # in stock units
    order_quantity: str
    order_uom: str
    units_per_pack: str
    unit_price: str
    expedite_fee: str
    currency: str
    lead_hours: float  # as the plan took it
    lead_working_days: float
    ordered: str  # when the plan would order it
    arrives: str


class PurchaseOrder(TypedDict):
    type: Literal["purchase_order"]
    supplier: str
    dated: str
    lines: list[PurchaseLine]
    form: OrderForm | None  # the ERP's import layout, where the plant came in one


class PullIn(TypedDict):
    """Asks for an open purchase order line to come sooner."""

    type: Literal["pull_in"]
    supplier: str
    po: str
    item: str
    quantity: float
    expected: str
    arrives: str
    fee: str
    currency: str


class OverdueLine(TypedDict):
    po: str
    item: str
    quantity: float
    expected: str


class Chase(TypedDict):
    """Asks a supplier when overdue lines will come."""

    type: Literal["chase"]
    supplier: str
    email: str
    lines: list[OverdueLine]


Document = PurchaseOrder | PullIn | Chase


class MissedCutoff(TypedDict):
    cutoff: str  # local time of day
    delay_hours: float


class Acknowledgement(TypedDict):
    """What a supplier confirms for one line. A connector returns them in order, as `result["acknowledged"]`."""

    po: str
    arrives: str
    missed_cutoff: NotRequired[MissedCutoff]


def iso(plant: Plant, time: float) -> str:
    return plant.moment(time).isoformat()


def instant(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()
