"""The first promise that we saw for each purchase order line. ERPs overwrite it when a supplier slips."""

from collections import defaultdict

import polars as pl
from sqlalchemy import insert, select

from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.schema import promises
from andon.ledger.transaction import Transaction

_UNPROMISED = ("draft", "quotation")


def keep_first(tx: Transaction, sandbox: str, tables: PlantTables, revision: int) -> PlantTables:
    """Notes the lines that are new, and gives the others their first promise back. A later one becomes `expected`."""
    frame = tables["purchase_orders"]
    known: dict[tuple[str, str], list[float | None]] = defaultdict(list)
    for row in tx.db.execute(select(promises).where(promises.c.sandbox == sandbox)):
        known[row.po, row.item].append(row.promised)
    firsts: list[float | None] = frame["promised"].to_list()
    drafts = frame["status"].is_in(_UNPROMISED).to_list()
    new = []
    for (po, item), rows in _lines(frame).items():
        dated = sorted((row for row in rows if not drafts[row] and firsts[row]), key=lambda row: firsts[row] or 0)
        earlier = sorted(promised for promised in known.get((po, item), ()) if promised)
        added: list[float | None] = list(_restore(firsts, dated, earlier))
        # A draft promises nothing, but it matters when the line first appeared.
        added += [None] * (not added and (po, item) not in known)
        new += [{"po": po, "item": item, "promised": promised} for promised in added]
    if new:
        tx.db.execute(insert(promises).values(sandbox=sandbox, revision=revision), new)
    first = pl.Series(firsts, dtype=pl.Float64)
    slipped_to = pl.when(pl.col("promised") != first).then(pl.col("promised"))
    return tables.with_frame(
        "purchase_orders", frame.with_columns(expected=pl.coalesce("expected", slipped_to), promised=first)
    )


def first_seen(tx: Transaction, sandbox: str) -> dict[tuple[str, str], int]:
    """The revision at which each purchase order and item, in lower case, first appeared."""
    query = select(promises.c.po, promises.c.item, promises.c.revision).where(promises.c.sandbox == sandbox)
    return {(po, item): revision for po, item, revision in tx.db.execute(query.order_by(promises.c.seq.desc()))}


def _lines(frame: pl.DataFrame) -> dict[tuple[str, str], list[int]]:
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, (po, item) in enumerate(frame.select("po", "item").iter_rows()):
        if po and item:
            lines[po, item.lower()].append(row)
    return lines


def _restore(firsts: list[float | None], rows: list[int], earlier: list[float]) -> list[float | None]:
    """Pairs the deliveries of one item on one order with their first promises. Gives the promises that are new."""
    moved = []
    for row in rows:
        if (promised := firsts[row]) in earlier:
            earlier.remove(promised)
        else:
            moved.append(row)
    # Where fewer are left than there were, it is the early ones that have been delivered.
    for row, promised in zip(moved, earlier[-len(moved) :], strict=False):
        firsts[row] = promised
    return [firsts[row] for row in moved[len(earlier) :]]
