"""A purchase order as an ERP holds it, and how that differs from what was approved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from math import isclose

from andon.base.messages import Message
from andon.desks.supply.plant.layouts.order_file import OrderLine, arrival_day
from andon.desks.supply.plant.units import unit_name
from andon.desks.supply.stored import messages
from andon.desks.supply.stored.document_files import order_lines
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.placed import NOISE

_HALF_A_CENT = 0.005 + NOISE
_ROUNDED_SHARE = 0.01


class OrderState(Enum):
    DRAFT = "draft"
    AWAITING = "awaiting"  # confirmed by us, and held for the ERP's own second approval
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class HeldLine:
    item: str
    quantity: float  # in `uom`, as is the price
    uom: str
    stock_quantity: float
    unit_price: float  # after any discount
    arrives: date | datetime | None


@dataclass(frozen=True, slots=True)
class HeldOrder:
    id: int | str  # the ERP's own
    number: str
    state: OrderState
    supplier: str
    currency: str
    lines: Sequence[HeldLine]


def differences(approved: PurchaseOrder, held: HeldOrder, *, rounding: bool = True) -> list[Message]:
    """Without `rounding`, a price that is only rounded to the cent, by less than 1%, counts as the same."""
    wanted, found = order_lines("", approved), []
    if held.supplier.casefold() != approved["supplier"].casefold():
        found.append(messages.OTHER_SUPPLIER(held=held.supplier, approved=approved["supplier"]))
    if held.currency.upper() != wanted[0].currency.upper():
        found.append(messages.OTHER_CURRENCY(held=held.currency, approved=wanted[0].currency))
    left = list(held.lines)
    for line in wanted:
        alike = (list(_of_line(line, each, rounding)) if _same_item(line, each) else None for each in left)
        # An item may be on several lines, which an ERP need not keep in order.
        fits = [(len(told), place, told) for place, told in enumerate(alike) if told is not None]
        if fits:
            _, place, told = min(fits, key=lambda fit: fit[:2])
            found += told
            del left[place]
        else:
            found.append(messages.LINE_MISSING(item=line.item))
    return found + [messages.LINE_ADDED(item=each.item) for each in left]


def _same_item(line: OrderLine, held: HeldLine) -> bool:
    return line.item.casefold() == held.item.casefold()


def _of_line(line: OrderLine, held: HeldLine, rounding: bool) -> Iterator[Message]:
    quantity, in_stock_units = float(line.quantity), float(line.quantity * line.units_per_pack)
    if not isclose(held.quantity, quantity, abs_tol=NOISE) or unit_name(held.uom) != unit_name(line.uom):
        yield messages.OTHER_QUANTITY(
            item=line.item, held=f"{_plain(held.quantity)} {held.uom}", approved=f"{_plain(quantity)} {line.uom}"
        )
    # An ERP rounds what it converts.
    elif not isclose(held.stock_quantity, in_stock_units, rel_tol=1e-3, abs_tol=0.01):
        yield messages.OTHER_PACK(item=line.item, held=held.stock_quantity, approved=in_stock_units)
    price = float(line.unit_price)
    if abs(held.unit_price - price) > (NOISE if rounding else min(_HALF_A_CENT, price * _ROUNDED_SHARE + NOISE)):
        yield messages.OTHER_PRICE(item=line.item, held=_plain(held.unit_price), approved=_plain(price))
    if isinstance(held.arrives, datetime):
        if abs((held.arrives - line.arrives).total_seconds()) >= 60:
            moved = held.arrives.astimezone(line.arrives.tzinfo)
            yield messages.OTHER_DATE(item=line.item, held=moved, approved=line.arrives)
    elif held.arrives != arrival_day(line):
        yield messages.OTHER_DATE(item=line.item, held=str(held.arrives or "-"), approved=str(arrival_day(line)))


def _plain(number: float) -> str:
    return f"{Decimal(f'{number:.6f}').normalize():f}"
