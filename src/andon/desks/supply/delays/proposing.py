"""One change that a notice announces, as a signal and the proposal that answers it."""

import json
from datetime import date, datetime
from hashlib import sha256

import numpy as np

from andon.desks.supply.cases import sending
from andon.desks.supply.delays import kinds, messages, senders
from andon.desks.supply.delays.letters import Letter
from andon.desks.supply.delays.reading import Change
from andon.desks.supply.delays.results import MovedLine, ProposedDate
from andon.desks.supply.planning.messages import FROM_SUPPLIER
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.stored.current import StoredPlant
from andon.desks.supply.stored.documents import iso
from andon.desks.supply.stored.sites import DESK
from andon.ledger import lifecycle, proposal_rows, proposals, schema, signals
from andon.ledger.records import Draft, Proposal, Risk, Sighting, Status
from andon.ledger.transaction import Transaction

SUPPLIER_DELAY = "supplier_delay"


def propose(tx: Transaction, stored: StoredPlant, letter: Letter, change: Change, source: str) -> ProposedDate:
    """`source` names the notice. The same news, however it comes, is proposed once."""
    plant, sandbox = stored.plant, stored.site.sandbox
    rows = np.flatnonzero(plant.purchase_orders.po == change.po)
    supplier, known = _supplier(plant, plant.purchase_orders.supplier[rows[0]])
    verdict = senders.verdict(letter.sender, supplier, known)
    flagged = verdict.id == messages.FROM_OTHER.id
    lines = [
        _line(plant, rows.tolist(), line.item, line.expected, stored.site.end_of(day)) for line, day in change.lines
    ]
    # A stranger's notice that was rejected must not stand in the way of the supplier's own.
    news = [source, [each["item"] for each in lines]] if change.relative else lines
    key = f"delay:{sha256(json.dumps([change.po, news, flagged]).encode()).hexdigest()[:24]}"
    columns = schema.proposals.c
    for held in proposal_rows.where(tx, columns.key == key, columns.sandbox == sandbox, columns.holds_key):
        return _described(held, change.po)
    was, arrives = (datetime.fromisoformat(lines[0][name]) for name in ("was", "arrives"))
    named = FROM_SUPPLIER(supplier=supplier) if supplier else ""
    title = messages.NOTICE(po=change.po, supplier=named, was=was, arrives=arrives)
    subject = f"n-{key[-12:]}"
    sighting = Sighting(desk=DESK, kind=SUPPLIER_DELAY, key=key, title=title, subject=subject, sandbox=sandbox)
    draft = Draft(
        desk=DESK,
        kind=kinds.CHANGE_DATE,
        key=key,
        title=messages.CHANGE(po=change.po, arrives=arrives),
        payload={"po": change.po, "supplier": supplier, "lines": lines, "sender_flagged": flagged},
        evidence=[*(messages.QUOTE(text=quote) for quote in change.quotes), *change.remarks, verdict],
        risk=Risk.HIGH if flagged else Risk.MEDIUM,
        subject=subject,
        signal_id=signals.raise_signals(tx, [sighting])[0].signal.id,
        sandbox=sandbox,
    )
    if not flagged:
        _withdraw_older(tx, draft)
    return _described(proposals.propose(tx, [draft])[0].proposal, change.po)


def _supplier(plant: Plant, row: int) -> tuple[str, str]:
    suppliers = plant.suppliers
    return ("", "") if row == NONE else (suppliers.name[row] or suppliers.id[row], suppliers.email[row])


def _line(plant: Plant, rows: list[int], item: str, was: date, arrives: datetime) -> dict[str, str]:
    lines = plant.purchase_orders
    row = next(row for row in rows if (plant.items.id[lines.item[row]], plant.day(lines.expected[row])) == (item, was))
    return {"item": item, "was": iso(plant, lines.expected[row]), "arrives": arrives.isoformat()}


def _withdraw_older(tx: Transaction, new: Draft) -> None:
    items = {each["item"] for each in new.payload["lines"]}
    for old in sending.with_status(tx, new.sandbox, [kinds.CHANGE_DATE], [Status.PENDING]):
        if old.payload["po"] == new.payload["po"] and all(each["item"] in items for each in old.payload["lines"]):
            lifecycle.withdraw(tx, old, messages.NEWER_NOTICE())


def _described(proposal: Proposal, po: str) -> ProposedDate:
    lines = [
        MovedLine(each["item"], datetime.fromisoformat(each["was"]), datetime.fromisoformat(each["arrives"]))
        for each in proposal.payload.get("lines", ())  # an erased one has none
    ]
    flagged = proposal.payload.get("sender_flagged", False)
    return ProposedDate(
        id=proposal.id, status=proposal.status, po=po, lines=lines, sender_flagged=flagged, evidence=proposal.evidence
    )
