"""Finding stored leads."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, or_, select, update

from andon.base.errors import NotFoundError
from andon.desks.sales.records import Lead
from andon.desks.sales.schema import leads
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import batches

COLUMNS = leads.c[Lead._fields]


def address_of(email: str) -> str:
    """The form in which addresses are compared."""
    return email.strip().lower()


def where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Lead]:
    """In the order in which they were added."""
    return list(map(Lead._make, tx.db.execute(select(*COLUMNS).where(*conditions).order_by(leads.c.seq))))


def find(tx: Transaction, id: str) -> Lead | None:
    """By Andon's id. An erased lead is not found."""
    return next(iter(where(tx, leads.c.id == id)), None)


def by_id(tx: Transaction, ids: Iterable[str]) -> dict[str, Lead]:
    return {lead.id: lead for batch in batches(sorted(set(ids))) for lead in where(tx, leads.c.id.in_(batch))}


def by_address(tx: Transaction, emails: Iterable[str], sandbox: str = REAL) -> dict[str, Lead]:
    """Keyed by `address_of`."""
    found = (where(tx, leads.c.address.in_(batch)) for batch in batches(sorted(set(map(address_of, emails)))))
    return {address_of(lead.email or ""): lead for some in found for lead in some if lead.sandbox == sandbox}


def named(tx: Transaction, text: str) -> Lead | None:
    """By Andon's id, the user's own id or the address. A real lead comes before a simulated one."""
    text = text.strip()
    names = leads.c.id == text.lower(), leads.c.reference == text, leads.c.address == address_of(text)
    found = where(tx, or_(*names)) if text.isprintable() else []
    return min(found, key=lambda lead: lead.sandbox != REAL, default=None)


def get(tx: Transaction, text: str) -> Lead:
    if lead := named(tx, text):
        return lead
    raise NotFoundError(f"There is no lead {text!r}. `andon sales leads --search TEXT` finds them.")


def change(tx: Transaction, id: str, **columns: Any) -> None:
    tx.db.execute(update(leads).where(leads.c.id == id).values(columns))
