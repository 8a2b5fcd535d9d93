"""Purchase orders as the rows of a file that an ERP can import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from string import Template
from typing import TypedDict


class OrderForm(TypedDict):
    """All that writing an order file takes, as plain data that a proposal can carry."""

    layout: str
    order: list[list[str]]  # header and template of each cell that only an order's first row has
    line: list[list[str]]
    values: dict[str, str]  # what the exports told: the company, the warehouse
    rates: dict[str, str]


@dataclass(frozen=True, slots=True)
class OrderLine:
    """One purchase in the supplier's own unit and currency. Times are in the plant's zone."""

    reference: str
    supplier: str
    item: str
    quantity: Decimal
    uom: str
    units_per_pack: Decimal
    unit_price: Decimal
    currency: str
    ordered: datetime
    arrives: datetime
    expedite_fee: Decimal = Decimal(0)
    offer: str = ""


# Our own layout, which reads back as the purchase_orders table.
_PLAIN = {
    "po": "reference",
    "supplier": "supplier",
    "item": "item",
    "quantity": "quantity",
    "uom": "uom",
    "units_per_pack": "units_per_pack",
    "unit_price": "unit_price",
    "currency": "currency",
    "expedite_fee": "expedite_fee",
    "ordered": "ordered",
    "promised": "arrives",
    "offer": "offer",
    "reference": "reference",
}
PLACEHOLDERS = frozenset(_PLAIN.values()) | {
    *("ordered_date", "ordered_time", "arrival_date", "arrival_time"),
    *("company", "warehouse", "rate", "fee_note"),
}


def order_rows(form: OrderForm | None, lines: Sequence[OrderLine]) -> list[list[str]]:
    """The header and a row for each line. Lines with one reference, supplier and currency make one order."""
    if form is None:
        return [list(_PLAIN), *([values[name] for name in _PLAIN.values()] for values in map(_values, lines))]
    orders: dict[tuple[str, str, str], list[OrderLine]] = {}
    for line in lines:
        orders.setdefault((line.reference, line.supplier, line.currency), []).append(line)
    rows = []
    for (_, _, currency), order in orders.items():
        shared = form["values"] | {"rate": form["rates"].get(currency, ""), "fee_note": fee_note(order)}
        for position, line in enumerate(order):
            values = dict.fromkeys(PLACEHOLDERS, "") | shared | _values(line)
            heading = [""] * len(form["order"]) if position else _cells(form["order"], values)
            rows.append(heading + _cells(form["line"], values))
    # An empty column would overwrite the ERP's own default.
    filled = [any(column) for column in zip(*rows, strict=True)]
    header = [header for header, _ in form["order"] + form["line"]]
    return [[cell for cell, keep in zip(row, filled, strict=False) if keep] for row in (header, *rows)]


def _cells(columns: Sequence[Sequence[str]], values: Mapping[str, str]) -> list[str]:
    return [Template(template).safe_substitute(values) for _, template in columns]


def arrival_day(line: OrderLine) -> date:
    """A bare date is read as the end of that day, so midnight belongs to the day that it ends."""
    return max(line.ordered, line.arrives - timedelta(seconds=1)).date()


def _values(line: OrderLine) -> dict[str, str]:
    return {
        "reference": line.reference,
        "supplier": line.supplier,
        "item": line.item,
        "quantity": _plain(line.quantity),
        "uom": line.uom,
        "units_per_pack": _plain(line.units_per_pack),
        "unit_price": _plain(line.unit_price),
        "currency": line.currency,
        "expedite_fee": _plain(line.expedite_fee),
        "offer": line.offer,
        "ordered": line.ordered.isoformat(timespec="seconds"),
        "ordered_date": f"{line.ordered:%Y-%m-%d}",
        "ordered_time": f"{line.ordered:%Y-%m-%d %H:%M:%S}",
        "arrives": line.arrives.isoformat(timespec="seconds"),
        "arrival_date": str(arrival_day(line)),
        "arrival_time": f"{line.arrives:%Y-%m-%d %H:%M:%S}",
    }


def fee_note(order: Sequence[OrderLine]) -> str:
    fee = sum((line.expedite_fee for line in order), Decimal(0))
    return f"Expedited delivery, for a fee of {order[0].currency} {_plain(fee)}." if fee else ""


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
