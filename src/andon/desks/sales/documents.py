"""Small named values that a workspace keeps: the profile, templates and a key."""

from sqlalchemy import select

from andon.desks.sales.schema import documents
from andon.ledger.transaction import Transaction
from andon.store.database import upsert


def read(tx: Transaction, sandbox: str, name: str) -> dict[str, str]:
    query = select(documents.c.content).where(documents.c.sandbox == sandbox, documents.c.name == name)
    return tx.db.scalar(query) or {}


def write(tx: Transaction, sandbox: str, name: str, content: dict[str, str]) -> None:
    upsert(tx.db, documents, {"sandbox": sandbox, "name": name, "content": content}, "sandbox", "name")
