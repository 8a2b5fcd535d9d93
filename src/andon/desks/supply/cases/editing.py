"""A person's changes to the purchases of a proposal, held to the same offers and limit as the plan's own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from andon.base.errors import AndonError, ConflictError, Fault, InputError
from andon.base.messages import spell
from andon.base.money import Money
from andon.desks.supply.cases import evaluation, freshness, messages, paperwork, records, sending
from andon.desks.supply.cases.records import Case
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.planning.pricing import Pricing
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.stored.documents import Document, PurchaseLine
from andon.desks.supply.stored.placed import NOISE, with_placed
from andon.ledger import proposals
from andon.ledger.records import Draft, Risk, Status
from andon.ledger.transaction import Transaction

_QUANTITY = re.compile(r"\d{1,9}(\.\d{1,6})?")


def edit(tx: Transaction, case: Case, draft: Draft, changes: Mapping[str, str]) -> Draft:
    """Each field names a line, and its value is the new quantity in stock units. 0 drops the line."""
    stored = freshness.plant_of(tx, case)
    plant, planned = stored.plant, sending.planned_documents(draft)
    offered = set(plant.offers.id.tolist())
    if any(line["offer"] not in offered for line in paperwork.purchase_lines(planned)):
        raise ConflictError(f"The plan is stale. {messages.BUYS_OTHERWISE()}", code="stale")
    documents = _changed(plant, sending.documents_of(draft), changes)
    if not documents:
        raise AndonError("That leaves nothing to order. Reject the proposal instead.", code="bad_input")
    added = _extra_spend(plant, documents).minor - _extra_spend(plant, planned).minor
    extra = _within_limit(tx, case, plant, draft.payload["option"], added)
    kept: dict[str, Any] = {field.name: getattr(draft, field.name) for field in fields(Draft)}
    new = replace(
        Draft(**kept),
        effects=sending.effects(tx.context, case.sandbox, documents),
        payload={**draft.payload, "planned": planned, "added_spend_minor": added},
        cost=paperwork.value(plant, documents),
    )
    _, plan = once_placed(tx, case, plant, new)
    late, was_late = plan.orders_late, len(draft.payload["basis"]["late"])
    return replace(
        new,
        forecast=evaluation.forecast(stored, plan, records.orders_of(draft)) if draft.forecast else {},
        evidence=[messages.EDITED(late=late, planned=was_late, extra=extra)],
        risk=Risk.MEDIUM if late > was_late or added > 0 else draft.risk,
    )


def once_placed(tx: Transaction, case: Case, plant: Plant, draft: Draft) -> tuple[Plant, Plan]:
    """The plant with the edited documents placed, and the rest of the option on it."""
    documents = sending.documents_of(draft)
    lines = [line for each in documents for line in sending.placed_lines(each, "edit", case.id, 0, plant.now)]
    plant, decided = with_placed(plant, lines), paperwork.sources(sending.planned_documents(draft))
    return plant, freshness.plan_again(plant, freshness.choices_left(tx, case, plant, draft.payload["option"], decided))


def _changed(plant: Plant, documents: Sequence[Document], changes: Mapping[str, str]) -> list[Document]:
    quantities = _quantities(documents, changes)
    changed: list[Document] = []
    faults: list[Fault] = []
    for number, document in enumerate(documents, 1):
        if document["type"] == "purchase_order":
            lines = []
            for position, line in enumerate(document["lines"], 1):
                quantity = quantities.get(f"{number}.{position}", line["quantity"])
                new = line if quantity in (0, line["quantity"]) else _requoted(plant, line, quantity)
                if isinstance(new, Fault):
                    faults.append(new)
                elif quantity:
                    lines.append(new)
            changed += [{**document, "lines": lines}] if lines else []
        elif document["type"] == "pull_in" and (quantity := quantities.get(f"{number}.1", document["quantity"])):
            if quantity != document["quantity"]:
                faults.append(Fault(f"{document['po']} is pulled in whole or not at all", fix="0 drops the request."))
            changed.append(document)
    if faults:
        raise InputError(faults)
    return changed


def _quantities(documents: Sequence[Document], changes: Mapping[str, str]) -> dict[str, float]:
    """By the number of the action and of its line, as in 2.1."""
    items = {
        f"{number}.{position}": item
        for number, each in enumerate(documents, 1)
        for position, item in enumerate(_items(each), 1)
    }
    quantities, faults = {}, []
    for field, value in changes.items():
        named = [name for name, item in items.items() if item.lower() == field.lower()]
        named = named or [name for name in items if field in (name, "quantity")]
        if len(named) != 1:
            some = ", ".join(f"{name} for {items[name]}" for name in (named or list(items))[:5])
            problem = "names several lines" if named else "names no line of this proposal"
            faults.append(Fault(problem, value=field, fix=f"Give a line's number: {some}." if some else None))
        elif _QUANTITY.fullmatch(value.strip()):
            quantities[named[0]] = float(value)
        else:
            faults.append(Fault("is not a quantity", value=value, fix="Write it like 1200 or 2.5; 0 drops the line."))
    if faults:
        raise InputError(faults)
    return quantities


def _items(document: Document) -> list[str]:
    return [document["item"]] if document["type"] == "pull_in" else [line["item"] for line in document["lines"]]


def _requoted(plant: Plant, line: PurchaseLine, quantity: float) -> PurchaseLine | Fault:
    """At the cheapest of the offer's price breaks that sells that quantity."""
    offers, pricing = plant.offers, Pricing(plant)
    (row,) = paperwork.offer_rows(plant, [line])
    terms = offers.supplier, offers.item, offers.fee, offers.currency, offers.lead_seconds, offers.lead_working_days
    breaks = np.flatnonzero(np.all([column == column[row] for column in terms], axis=0))
    least = pricing.round_up(breaks, np.full(len(breaks), quantity))
    fitting = breaks[(least <= quantity + NOISE / 2) & (quantity <= pricing.most[breaks] + NOISE)]
    if len(fitting):
        cheapest = int(fitting[np.argmin(offers.unit_price[fitting])])
        return paperwork.purchase_line(plant, cheapest, quantity, line["ordered"], line["arrives"])
    nearest = min(float(least.min()), float(pricing.most[breaks].max()))
    supplier = plant.suppliers.id[offers.supplier[row]]
    return Fault(
        f"{supplier} does not sell {spell(quantity)} of {line['item']}",
        fix=f"Its minimum, multiple and maximum allow {spell(nearest)}.",
    )


def _extra_spend(plant: Plant, documents: Sequence[Document]) -> Money:
    lines = paperwork.purchase_lines(documents)
    extra = Pricing(plant).extra_spend(paperwork.offer_rows(plant, lines), np.array([n["quantity"] for n in lines]))
    return Money.of(float(extra.sum()) + paperwork.pull_in_fees(documents), plant.currency)


def _within_limit(tx: Transaction, case: Case, plant: Plant, option: str, added_minor: int) -> Money:
    """Gives the option's extra spend, with this edit and the earlier ones."""
    earlier = [each for each in proposals.about(tx, case.id) if each.status is Status.EXECUTED]
    minor = records.plan_of(tx, case, option)["basis"]["extra_spend_minor"] + added_minor
    extra = Money(minor + sum(each.payload.get("added_spend_minor", 0) for each in earlier), plant.currency)
    if added_minor > 0 and float(extra.major) > plant.expedite_limit:
        limit = Money.of(plant.expedite_limit, plant.currency)
        raise AndonError(f"That would make the extra spend {extra}, over the limit of {limit}.", code="not_approvable")
    return extra
