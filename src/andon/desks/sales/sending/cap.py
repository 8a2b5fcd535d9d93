"""The daily cap. A place is taken in the transaction that claims a mail, so it holds across processes."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, insert, select

from andon.base.errors import ConflictError
from andon.base.settings import SETTINGS_FILE
from andon.desks.sales.sending.schema import sends
from andon.desks.sales.settings import sales_settings
from andon.ledger.records import Proposal
from andon.ledger.transaction import Transaction

_DAY = timedelta(hours=24)


def take(tx: Transaction, proposal: Proposal) -> None:
    cap = sales_settings(tx.context.settings).daily_cap
    tx.db.execute(delete(sends).where(sends.c.at <= tx.now - _DAY))
    taken, first = tx.db.execute(
        select(func.count(), func.min(sends.c.at)).where(sends.c.sandbox == proposal.sandbox)
    ).one()
    if taken >= cap:
        later = (
            f"Execute them from {(first + _DAY).astimezone():%Y-%m-%d %H:%M}, or raise" if taken == cap > 0 else "Raise"
        )
        raise ConflictError(
            f"The cap of {cap:,} mails in 24 hours is reached, so the other mails stay approved. "
            f"{later} daily_cap under [sales] in {SETTINGS_FILE}.",
            code="daily_cap",
        )
    tx.db.execute(insert(sends), {"action_id": proposal.action_id(0), "sandbox": proposal.sandbox, "at": tx.now})


def taken_at(tx: Transaction, proposal: Proposal) -> datetime | None:
    at: datetime | None = tx.db.scalar(select(sends.c.at).where(sends.c.action_id == proposal.action_id(0)))
    return at


def give_back(tx: Transaction, proposal: Proposal) -> None:
    """For a mail that certainly did not go out."""
    tx.db.execute(delete(sends).where(sends.c.action_id == proposal.action_id(0)))
