"""Receipts that an earlier export showed. An export may hold only the latest, and estimates need them all."""

import polars as pl
from sqlalchemy import delete, insert, select

from andon.desks.supply.plant.stored_form import dump_table, load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.schema import receipts
from andon.ledger.transaction import Transaction

_LINE = [pl.col(name).fill_null("").str.to_lowercase() for name in ("po", "supplier", "item")]


def earlier(tx: Transaction, sandbox: str) -> PlantTables:
    content = tx.db.scalar(select(receipts.c.content).where(receipts.c.sandbox == sandbox))
    return load_tables({"receipts": content} if content else {})


def keep_earlier(tx: Transaction, sandbox: str, old: PlantTables, new: PlantTables, *, forget: bool) -> None:
    """From its first day on, an export has the last word on the lines that it names, so a mended date counts once."""
    known, shown = pl.concat([earlier(tx, sandbox)["receipts"], old.used("receipts")]), new.used("receipts")
    tx.db.execute(delete(receipts).where(receipts.c.sandbox == sandbox))
    named = pl.struct(_LINE).is_in(shown.select(pl.struct(_LINE)).to_series().implode())
    kept = known.filter(~named | (pl.col("received") < shown["received"].min())) if len(shown) else known
    if len(kept) and not forget:
        content = dump_table(PlantTables().with_frame("receipts", kept), "receipts")
        tx.db.execute(insert(receipts).values(sandbox=sandbox, content=content))
