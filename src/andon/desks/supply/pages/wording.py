"""How the desk's states, events and documents read on a page."""

from datetime import datetime
from decimal import Decimal

from andon.base.languages import Words, _
from andon.base.money import Money
from andon.desks.supply.cases.results import State
from andon.desks.supply.stored.documents import Document, PurchaseOrder
from andon.ledger.pages import EffectDetails

# Each with its tone.
STATES = {
    State.OPEN: (_("Needs a plan"), "warn"),
    State.READY: (_("Needs a decision"), "warn"),
    State.EXECUTING: (_("Approved"), "info"),
    State.NEEDS_ATTENTION: (_("Needs attention"), "bad"),
    State.OBSERVING: (_("Watching"), "info"),
    State.CLOSED: (_("Closed"), "good"),
    State.CANCELLED: (_("Cancelled"), "neutral"),
}


def describe(document: Document) -> EffectDetails:
    """Exactly what it asks of whom."""
    supplier = (_("Supplier"), document["supplier"])
    if document["type"] == "purchase_order":
        columns = [_("Item"), _("Quantity"), _("Unit price"), _("Rush fee"), _("Arrives")]
        return EffectDetails(facts=[supplier], columns=columns, lines=_purchase_lines(document))
    if document["type"] == "pull_in":
        was, arrives = map(datetime.fromisoformat, (document["expected"], document["arrives"]))
        fee = Money.of(Decimal(document["fee"]), document["currency"])
        line = _(
            "{quantity} of {item} on {po}", quantity=document["quantity"], item=document["item"], po=document["po"]
        )
        arrival = _("{arrives}, in place of {was}", arrives=arrives, was=was)
        return EffectDetails(facts=[supplier, (_("Item"), line), (_("Arrives"), arrival), (_("Rush fee"), fee)])
    return EffectDetails(
        facts=[supplier, (_("Recipient"), document["email"])],
        columns=[_("Purchase order"), _("Item"), _("Quantity"), _("Was expected")],
        lines=[(n["po"], n["item"], n["quantity"], datetime.fromisoformat(n["expected"])) for n in document["lines"]],
    )


def _purchase_lines(order: PurchaseOrder) -> list[tuple[object, ...]]:
    return [
        (
            line["item"],
            _quantity(Decimal(line["order_quantity"]), line["order_uom"]),
            _price(Decimal(line["unit_price"]), line["currency"]),
            Money.of(fee, line["currency"]) if (fee := Decimal(line["expedite_fee"])) else None,
            datetime.fromisoformat(line["arrives"]),
        )
        for line in order["lines"]
    ]


def _quantity(quantity: Decimal, uom: str) -> Words | Decimal:
    return quantity if uom in ("", "each") else _("{quantity} {unit}", quantity=quantity, unit=uom)


def _price(price: Decimal, currency: str) -> Words | Money:
    """A unit price may be finer than the currency's smallest coin."""
    money = Money.of(price, currency)
    return money if money.major == price else _("{currency} {price}", currency=currency, price=price)
