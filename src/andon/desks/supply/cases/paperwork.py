"""The purchase orders and pull-ins that carry out the part of a plan that is due."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal

import numpy as np

from andon.base.columns import Ints
from andon.base.messages import Message
from andon.base.money import Money
from andon.base.working_time import HOUR
from andon.desks.supply.cases import messages
from andon.desks.supply.planning.lead_times import ordering_horizon
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.layouts.order_file import OrderForm
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.stored.documents import Document, PullIn, PurchaseLine, PurchaseOrder, iso

Source = str | tuple[str, str]  # an offer, or the purchase order and item of a pull-in


def due_today(plant: Plant, plan: Plan) -> bool:
    midnight = datetime.combine(plant.moment(plant.now).date() + timedelta(days=1), time(), plant.zone)
    until = min(midnight.timestamp(), ordering_horizon(plant))  # a day can have 25 hours
    return bool(plan.choices.pull_ins or (plan.purchases.ordered <= until).any())


def due_documents(plant: Plant, plan: Plan, until: float, form: OrderForm | None) -> list[Document]:
    """One purchase order for each supplier and currency, then every pull-in."""
    orders: dict[tuple[str, str], list[PurchaseLine]] = defaultdict(list)
    bought = plan.purchases
    for row in np.flatnonzero(bought.ordered <= until).tolist():
        offer, ordered, arrives = bought.offer[row], iso(plant, bought.ordered[row]), iso(plant, bought.arrives[row])
        line = purchase_line(plant, offer, float(bought.quantity[row]), ordered, arrives)
        orders[plant.suppliers.id[plant.offers.supplier[offer]], line["currency"]].append(line)
    dated = iso(plant, plant.now)
    return [
        *(
            PurchaseOrder(type="purchase_order", supplier=supplier, dated=dated, lines=lines, form=form)
            for (supplier, _), lines in sorted(orders.items())
        ),
        *(_pull_in(plant, row) for row in sorted(plan.choices.pull_ins)),
    ]


def substance(documents: Sequence[Document]) -> list[tuple[str, ...]]:
    """What they buy, from whom and at what price, whatever the dates and the order of the lines."""
    terms: list[tuple[str, ...]] = []
    for each in documents:
        if each["type"] == "pull_in":
            terms.append((each["supplier"], each["po"], each["item"], each["arrives"], each["fee"]))
        elif each["type"] == "purchase_order":
            terms += [(each["supplier"], line["item"], line["currency"], *_figures(line)) for line in each["lines"]]
    return sorted(terms)


def amount(document: PurchaseOrder) -> Money:
    """In the supplier's currency, fees included."""
    lines = document["lines"]
    total = sum(Decimal(n["order_quantity"]) * Decimal(n["unit_price"]) + Decimal(n["expedite_fee"]) for n in lines)
    return Money.of(total, lines[0]["currency"])


def value(plant: Plant, documents: Sequence[Document]) -> Money:
    """What they commit the plant to, in its own currency."""
    lines = purchase_lines(documents)
    offers = plant.offers.take(offer_rows(plant, lines))
    total = (offers.unit_price * [line["quantity"] for line in lines] + offers.fee).sum()
    return Money.of(float(total) + pull_in_fees(documents), plant.currency)


def purchase_lines(documents: Sequence[Document]) -> list[PurchaseLine]:
    return [line for each in documents if each["type"] == "purchase_order" for line in each["lines"]]


def pull_in_fees(documents: Sequence[Document]) -> float:
    return sum(float(each["fee"]) for each in documents if each["type"] == "pull_in")


def offer_rows(plant: Plant, lines: Sequence[PurchaseLine]) -> Ints:
    rows = {id: row for row, id in enumerate(plant.offers.id.tolist())}
    return np.array([rows[line["offer"]] for line in lines], dtype=np.int64)


def sources(documents: Sequence[Document]) -> set[Source]:
    pulled = {(each["po"], each["item"]) for each in documents if each["type"] == "pull_in"}
    return {*pulled, *(line["offer"] for line in purchase_lines(documents))}


def title(document: Document) -> Message:
    supplier = document["supplier"] or messages.UNKNOWN_SUPPLIER()
    if document["type"] == "chase":
        return messages.CHASE(supplier=supplier, count=len(document["lines"]))
    if document["type"] == "pull_in":
        fee = Money.of(Decimal(document["fee"]), document["currency"])
        arrives = datetime.fromisoformat(document["arrives"])
        return messages.PULL_IN(supplier=supplier, item=document["item"], po=document["po"], arrives=arrives, fee=fee)
    line, *others = document["lines"]
    if others:
        return messages.BUY_MANY(count=len(others) + 1, supplier=supplier, amount=amount(document))
    return messages.BUY_ONE(
        quantity=float(line["order_quantity"]),
        uom=line["order_uom"],
        item=line["item"],
        supplier=supplier,
        amount=amount(document),
        arrives=datetime.fromisoformat(line["arrives"]),
    )


def supplier_of(plant: Plant, open_order: int) -> str:
    supplier = plant.purchase_orders.supplier[open_order]
    return "" if supplier == NONE else str(plant.suppliers.id[supplier])


def _figures(line: PurchaseLine) -> list[str]:
    return [_decimal(float(figure)) for figure in (line["quantity"], line["unit_price"], line["expedite_fee"])]


def _decimal(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")


def purchase_line(plant: Plant, offer: int, quantity: float, ordered: str, arrives: str) -> PurchaseLine:
    offers = plant.offers
    item = offers.item[offer]
    return PurchaseLine(
        offer=offers.id[offer],
        item=plant.items.id[item],
        quantity=quantity,
        order_quantity=_decimal(quantity / offers.units_per_pack[offer]),
        order_uom=offers.purchase_uom[offer] or plant.items.uom[item],
        units_per_pack=_decimal(offers.units_per_pack[offer]),
        unit_price=offers.quoted_price[offer] or "0",
        expedite_fee=offers.quoted_fee[offer] or "0",
        currency=offers.currency[offer] or plant.currency,
        lead_hours=float(offers.lead_seconds[offer] / HOUR),
        lead_working_days=float(offers.lead_working_days[offer]),
        ordered=ordered,
        arrives=arrives,
    )


def _pull_in(plant: Plant, row: int) -> PullIn:
    lines = plant.purchase_orders
    return PullIn(
        type="pull_in",
        supplier=supplier_of(plant, row),
        po=lines.po[row],
        item=plant.items.id[lines.item[row]],
        quantity=float(lines.quantity[row]),
        expected=iso(plant, lines.expected[row]),
        arrives=iso(plant, lines.pull_in_to[row]),
        fee=_decimal(lines.pull_in_fee[row]),
        currency=plant.currency,
    )
