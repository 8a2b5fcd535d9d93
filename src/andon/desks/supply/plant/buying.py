"""Builds what the plant buys: suppliers, their offers and open purchase orders, in stock units and its own currency."""

from collections import Counter

import numpy as np

from andon.base.columns import Ints, Texts
from andon.base.tables.headers import some
from andon.base.working_time import DAY, HOUR
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.draft import Draft
from andon.desks.supply.plant.making import is_any
from andon.desks.supply.plant.model import NONE, Offers, PurchaseOrders, Source, Suppliers
from andon.desks.supply.plant.rows import Rows, exact
from andon.desks.supply.plant.units import unit_name


def build_suppliers(draft: Draft) -> Suppliers:
    rows, spread = draft.rows["suppliers"], draft.suppliers.spread
    return Suppliers(
        id=draft.suppliers.texts(),
        name=spread(rows.texts("name"), ""),
        email=spread(rows.texts("email"), ""),
        approved=spread(rows.flags("approved", True), True),
        cutoff_seconds=spread(rows.numbers("cutoff", np.inf), np.inf),
        cutoff_delay_seconds=spread(rows.numbers("cutoff_delay_hours", 24), 24) * HOUR,
        calendar=spread(draft.calendar_of["suppliers"], NONE),
    )


def read_offers(draft: Draft, source: Ints) -> Offers:
    """One for each row, whether it is kept or not."""
    rows, item = draft.rows["offers"], draft.item_of("offers")
    rate, pack = draft.rates(rows), rows.numbers("units_per_pack", 1)
    lead_seconds = rows.numbers("lead_days", 0) * DAY + rows.numbers("lead_hours", 0) * HOUR
    least, most, multiple = (
        rows.numbers(*cell) for cell in (("min_quantity", 0), ("max_quantity", np.inf), ("multiple", 0))
    )
    working_days = rows.numbers("lead_working_days", 0)

    rows.add((lead_seconds > 0) & (working_days > 0), "lead_working_days", "is a second lead time", "Give only one.")
    rows.add((most > 0) & (most < least), "max_quantity", "is less than min_quantity", "Correct one of them.")
    rows.refuse_repeats("offer", fix="Give each offer its own id, or leave the ids blank.")
    _check_purchase_units(draft, rows, item)
    _note_offers(draft, rows, item, source)
    currencies = rows.texts("currency", draft.settings.currency)
    return Offers(
        id=_offer_ids(draft, rows),
        named=rows.given("offer"),
        supplier=draft.supplier_of["offers"],
        item=item,
        lead_seconds=lead_seconds,
        lead_working_days=working_days,
        unit_price=rows.numbers("unit_price", 0) * rate / pack,
        min_quantity=exact(least * pack),
        multiple=exact(np.where((multiple == 0) & (pack != 1), 1, multiple) * pack),
        max_quantity=exact(most * pack),
        fee=rows.numbers("expedite_fee", 0) * rate,
        preferred=rows.flags("preferred", False),
        currency=np.array([code.upper() for code in currencies], dtype=object)
        if rows.frame["currency"].count()
        else currencies,
        purchase_uom=np.where((pack == 1) | rows.given("purchase_uom"), rows.texts("purchase_uom"), "pack"),
        units_per_pack=pack,
        quoted_price=rows.texts("unit_price", "0"),
        quoted_fee=rows.texts("expedite_fee", "0"),
    )


def _check_purchase_units(draft: Draft, rows: Rows, item: Ints) -> None:
    """Buying boxes as if they were pieces would be wrong by the size of a box."""
    unsized = rows.given("purchase_uom") & ~rows.given("units_per_pack") & ~rows.faulty
    if not unsized.any():
        return
    bought, stocked = (
        rows.texts("purchase_uom"),
        draft.items.spread(draft.rows["items"].texts("uom", "each"), "each")[item],
    )
    names = {uom: unit_name(uom) for uom in {*bought, *stocked}}
    differs = np.array([names[one] != names[other] for one, other in zip(bought, stocked, strict=True)])
    rows.add(
        unsized & differs,
        "purchase_uom",
        lambda position: f"is not the item's stock unit, {stocked[position]}",
        lambda position: f"Fill in units_per_pack with the stock units in one {bought[position]}.",
    )


def _note_offers(draft: Draft, rows: Rows, item: Ints, source: Ints) -> None:
    for phrase, chosen in (
        (messages.UNPRICED, ~rows.given("unit_price")),
        (messages.MADE_NOT_BOUGHT, is_any(source, item, Source.MAKE)),
    ):
        if names := [draft.items.ids[number] for number in np.unique(item[chosen & rows.kept])]:
            draft.notes.append(phrase(count=len(names), items=some(names)))


def _offer_ids(draft: Draft, rows: Rows) -> Texts:
    ids = rows.texts("offer")
    unnamed = np.flatnonzero(~rows.given("offer") & ~rows.faulty)
    if not len(unnamed):
        return ids
    taken, uses = set(ids), Counter[str]()
    suppliers, items = draft.supplier_of["offers"][unnamed].tolist(), draft.item_of("offers")[unnamed].tolist()
    for position, supplier, item in zip(unnamed.tolist(), suppliers, items, strict=True):
        name = stem = f"{draft.suppliers.ids[supplier]}-{draft.items.ids[item]}"
        while name in taken:
            uses[stem] += 1
            name = f"{stem}-{uses[stem] + 1}"
        taken.add(name)
        ids[position] = name
    return ids


def read_purchase_orders(draft: Draft) -> PurchaseOrders:
    """One for each row, whether it is kept or not."""
    rows = draft.rows["purchase_orders"]
    received, returned = rows.numbers("received", 0), rows.numbers("returned", 0)
    fix = "Count in received everything that arrived, also what went back."
    rows.add((returned > received) & ~rows.faulty, "returned", "is more than was received", fix)
    outstanding = exact((rows.numbers("quantity") - received + returned) * rows.numbers("units_per_pack", 1))
    rows.leave_out(outstanding <= 0, "nothing outstanding")
    promised, expected = rows.numbers("promised"), rows.numbers("expected")
    return PurchaseOrders(
        po=rows.texts("po"),
        supplier=draft.supplier_of["purchase_orders"],
        item=draft.item_of("purchase_orders"),
        quantity=outstanding,
        promised=promised,
        expected=np.where(np.isnan(expected), promised, expected),
        pull_in_to=rows.numbers("pull_in_to"),
        pull_in_fee=rows.numbers("pull_in_fee", 0) * draft.rates(rows),
        reference=rows.texts("reference"),
    )
