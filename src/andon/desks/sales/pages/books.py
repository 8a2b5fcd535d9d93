"""Whose leads a page is about: the user's own, or the sample company's."""

from dataclasses import dataclass
from urllib.parse import urlencode

from sqlalchemy import exists, select

from andon.desks.sales import documents
from andon.desks.sales.records import SAMPLE_SALES
from andon.desks.sales.schema import conversations, leads
from andon.ledger.context import Context
from andon.ledger.pages import Visit
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction


@dataclass(frozen=True)
class Book:
    simulated: bool
    has_choice: bool = False  # the sample company is there

    @property
    def sandbox(self) -> str:
        return SAMPLE_SALES if self.simulated else REAL

    def link(self, path: str, **query: object) -> str:
        chosen = {"sample": int(self.simulated)} if self.has_choice else {}
        given = chosen | {name: value for name, value in query.items() if value}
        return f"/sales/{path}?{urlencode(given)}".removesuffix("?")


def _has_sample(tx: Transaction) -> bool:
    return bool(documents.read(tx, SAMPLE_SALES, "profile"))


def book_of(tx: Transaction, *, simulated: bool) -> Book:
    return Book(simulated, _has_sample(tx))


def asked_book(context: Context, visit: Visit) -> Book:
    """Unless the address says which, it is the sample company's only while the user has nothing of their own."""
    with context.read() as tx:
        if not _has_sample(tx):
            return Book(simulated=False)
        if (asked := visit.query.get("sample")) in ("0", "1"):
            return Book(asked == "1", has_choice=True)
        own = any(tx.db.scalar(select(exists().where(table.c.sandbox == REAL))) for table in (leads, conversations))
    return Book(not own, has_choice=True)
