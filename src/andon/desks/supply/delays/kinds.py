"""The rules for proposals that come from a supplier's notice. Neither sends anything."""

from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import date
from typing import Any

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.desks.supply.chain.jobs import review_setbacks
from andon.desks.supply.delays import messages
from andon.desks.supply.stored import setbacks, sites
from andon.desks.supply.stored.current import stored_plant
from andon.desks.supply.stored.documents import instant
from andon.desks.supply.stored.setbacks import Move, Setback
from andon.ledger import signals
from andon.ledger.kind import Kind
from andon.ledger.records import Draft, Proposal, Status
from andon.ledger.transaction import Transaction

CHANGE_DATE, READ_NOTICE = "change_purchase_date", "read_notice"
_FURTHEST_DAYS = 2 * 365


class ChangeDate(Kind):
    name = CHANGE_DATE
    done_on_approval = True

    def why_stale(self, tx: Transaction, proposal: Proposal) -> Message | None:
        plant = stored_plant(tx.context, proposal.sandbox).plant
        gone = [move for move in _moves(proposal) if not setbacks.lines_of(plant, move).any()]
        return (
            messages.LINE_CHANGED(po=gone[0]["po"], item=gone[0]["item"])
            if len(gone) == len(_moves(proposal))
            else None
        )

    def edit(self, tx: Transaction, proposal: Proposal, changes: Mapping[str, str]) -> Draft:
        site = sites.get(tx, proposal.sandbox)
        arrives = site.end_of(_typed_day(changes, site.moment(site.time(tx.now)).date()))
        lines = [each | {"arrives": arrives.isoformat()} for each in proposal.payload["lines"]]
        kept: dict[str, Any] = {each.name: getattr(proposal, each.name) for each in fields(Draft)}
        return replace(
            Draft(**kept),
            title=messages.CHANGE(po=proposal.payload["po"], arrives=arrives),
            payload={**proposal.payload, "lines": lines},
            evidence=[messages.EDITED(), *(each for each in proposal.evidence if each.id != messages.EDITED.id)],
        )

    def changed(self, tx: Transaction, proposal: Proposal) -> None:
        assert proposal.signal_id
        if proposal.status is Status.EXECUTED:
            setbacks.save(tx, Setback(signal_id=proposal.signal_id, sandbox=proposal.sandbox, moves=_moves(proposal)))
            sites.revise(tx, proposal.sandbox)
            review_setbacks(tx)
        elif proposal.status in (Status.REJECTED, Status.STALE, Status.WITHDRAWN):
            signals.resolve(tx, [proposal.signal_id])


class ReadNotice(Kind):
    """Approving it says that a person has read the mail."""

    name = READ_NOTICE
    done_on_approval = True


KINDS = (ChangeDate(), ReadNotice())


def _moves(proposal: Proposal) -> list[Move]:
    return [
        Move(po=proposal.payload["po"], item=each["item"], was=instant(each["was"]), arrives=instant(each["arrives"]))
        for each in proposal.payload["lines"]
    ]


def _typed_day(changes: Mapping[str, str], today: date) -> date:
    if others := [Fault("cannot be edited", value=name, fix="You may set date.") for name in changes if name != "date"]:
        raise InputError(others)
    text = changes.get("date", "").strip()
    try:
        if 0 <= ((day := date.fromisoformat(text)) - today).days <= _FURTHEST_DAYS:
            return day
    except ValueError:
        pass
    raise InputError([Fault("is not a day in the next two years", value=text, fix=f"Write it like {today}.")])
