"""A plan as its files state it: ids are text, and times are seconds since the epoch."""

from collections.abc import Sequence
from dataclasses import dataclass

# Files hold whole seconds and six decimals, so sums of their figures are a little off.
SPARE_SECONDS = 1.0
SPARE_UNITS = 1e-4


@dataclass(frozen=True, slots=True)
class Purchase:
    row: int
    offer: str
    supplier: str
    item: str
    quantity: float
    ordered: float
    arrives: float
    # The same purchase in the supplier's unit and currency, where the file gives it.
    order_quantity: float | None = None
    unit_price: float | None = None
    currency: str = ""


@dataclass(frozen=True, slots=True)
class PullIn:
    row: int
    po: str
    item: str


@dataclass(frozen=True, slots=True)
class Job:
    row: int
    item: str
    step: str
    work_center: str
    machine: float | None
    quantity: float
    start: float
    end: float
    work_order: str = ""


@dataclass(frozen=True, slots=True)
class Shipment:
    row: int
    order: str
    line: str
    item: str
    quantity: float
    ships: float


@dataclass(frozen=True)
class WrittenPlan:
    purchases: Sequence[Purchase] = ()
    pull_ins: Sequence[PullIn] = ()
    jobs: Sequence[Job] = ()
    shipments: Sequence[Shipment] = ()


def is_multiple(quantity: float, unit: float) -> bool:
    return abs(quantity - round(quantity / unit) * unit) <= SPARE_UNITS
