"""Erasing a case. What it placed stays on record, or it would be bought again."""

from sqlalchemy import delete, or_

from andon.desks.supply.cases import records
from andon.desks.supply.cases.results import State
from andon.desks.supply.review import tasks
from andon.desks.supply.stored.schema import cases, watched
from andon.ledger import proposals, reservations
from andon.ledger.transaction import Transaction


def erase(tx: Transaction, subject: str) -> bool:
    """A case cannot be followed without its forecast, so it also ends when only its plan's proposal is erased."""
    found = records.find(tx, or_(cases.c.id == subject, cases.c.proposal_id == subject))
    for case in found:
        if case.proposal_id:
            reservations.release(tx, proposals.get(tx, case.proposal_id))
        records.replace_options(tx, case, [])
        tasks.erase(tx, case)
        tx.db.execute(delete(watched).where(watched.c.case_id == case.id))
        case.recommended = case.selected = case.proposal_id = case.note = None
        case.state, case.evaluated = case.state if case.state in records.ENDED else State.CANCELLED, False
        records.revise(tx, case, "erased")
    return bool(found)
