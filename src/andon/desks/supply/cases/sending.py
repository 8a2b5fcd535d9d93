"""Documents as the ledger's effects, and the record of those that went out."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.supply.cases import paperwork
from andon.desks.supply.stored import placed_rows, sites
from andon.desks.supply.stored.documents import Acknowledgement, Document, instant
from andon.desks.supply.stored.erp import LIVE_ERP, ORDER_FILES, SIMULATED_ERP
from andon.desks.supply.stored.importing import match_placed
from andon.desks.supply.stored.placed import Placed
from andon.desks.supply.stored.sites import DESK
from andon.ledger import lifecycle, proposal_rows, schema
from andon.ledger.context import Context
from andon.ledger.records import REAL, Action, Draft, Effect, Proposal, Status
from andon.ledger.transaction import Transaction

PLAN, RELEASE, CHASE = "supply_plan", "release_purchases", "chase_supplier"


def effects(context: Context, sandbox: str, documents: Sequence[Document]) -> list[Effect]:
    """Pull-ins and reminders are requests to a supplier, and no facts for a real ERP to hold. They stay files."""
    usual = ORDER_FILES if sandbox == REAL else SIMULATED_ERP
    ways = dict.fromkeys(("purchase_order", "pull_in", "chase"), (usual, context.connector(usual, sandbox).destination))
    if sandbox == REAL and (erp := context.connector(LIVE_ERP).destination):
        ways["purchase_order"] = LIVE_ERP, erp
    return [
        Effect(connector=name, destination=destination, title=paperwork.title(each), payload=each)
        for each in documents
        for name, destination in [ways[each["type"]]]
    ]


def documents_of(proposal: Draft) -> list[Document]:
    return [cast(Document, effect.payload) for effect in proposal.effects]


def planned_documents(proposal: Draft) -> list[Document]:
    """As they were before any person's edit."""
    return proposal.payload.get("planned") or documents_of(proposal)


def extra_spend(plan: Proposal) -> Money:
    """Of the whole plan, with a person's edits and the purchases that come later."""
    assert plan.cost
    minor = plan.payload["basis"]["extra_spend_minor"] + plan.payload.get("added_spend_minor", 0)
    return Money(minor, plan.cost.currency)


def with_status(tx: Transaction, sandbox: str, kinds: Sequence[str], statuses: Sequence[Status]) -> list[Proposal]:
    columns = schema.proposals.c
    scope = columns.desk == DESK, columns.sandbox == sandbox, columns.kind.in_(kinds)
    return proposal_rows.where(tx, *scope, columns.status.in_([status.value for status in statuses]))


def in_flight(tx: Transaction, sandbox: str) -> list[Proposal]:
    """Approved purchases that are not known to have been placed."""
    return with_status(tx, sandbox, (PLAN, RELEASE), sorted(lifecycle.OPEN - {Status.PENDING}))


def withdraw_pending(tx: Transaction, sandbox: str, kind: str, reason: Message) -> None:
    for proposal in with_status(tx, sandbox, [kind], [Status.PENDING]):
        lifecycle.withdraw(tx, proposal, reason)


def record_placed(tx: Transaction, proposal: Proposal, action: Action) -> None:
    site = sites.get(tx, action.sandbox)
    last = site.checked if site.checked and site.checked["proposal"] == proposal.id else None
    revision = last["revision"] if last else proposal.payload["basis"]["revision"]
    # An answer that comes after a crash does not say when the order went out, but it was while it was fresh.
    now = min(site.time(tx.now), last["good_until"]) if last else site.time(tx.now)
    lines = placed_lines(cast(Document, action.effect.payload), action.id, proposal.payload["case"], revision, now)
    confirmed: Sequence[Acknowledgement] = action.result.get("acknowledged", ())
    for line, acknowledgement in zip(lines, confirmed, strict=False):
        line.po, line.acknowledged = acknowledgement["po"], instant(acknowledgement["arrives"])
        line.missed_cutoff = acknowledgement.get("missed_cutoff")
    placed_rows.add(tx, site.sandbox, lines)
    if revision != site.revision:
        # Tables that came while it was in doubt may already show it.
        match_placed(tx, site)
    elif last:
        last["revision"] += 1
    site.revision += 1
    sites.save(tx, site)


def placed_lines(document: Document, key: str, case_id: str, revision: int, now: float) -> list[Placed]:
    assert document["type"] != "chase"
    placed = partial(Placed, key=key, case_id=case_id, revision=revision, supplier=document["supplier"], ordered=now)
    if document["type"] == "pull_in":
        return [
            placed(
                id=f"{key}.1",
                item=document["item"],
                quantity=document["quantity"],
                forecast=instant(document["arrives"]),
                pulled_in_from=instant(document["expected"]),
                po=document["po"],
            )
        ]
    return [
        placed(
            id=f"{key}.{number}",
            item=line["item"],
            quantity=line["quantity"],
            # Time that we lost before ordering is not the supplier's.
            forecast=instant(line["arrives"]) + max(now - instant(line["ordered"]), 0),
            offer=line["offer"],
            lead_hours=line["lead_hours"],
            lead_working_days=line["lead_working_days"],
        )
        for number, line in enumerate(document["lines"], 1)
    ]
