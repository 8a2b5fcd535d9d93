"""A site's evidence: its receipts of every import, its first promises, and what its cases bought."""

import polars as pl
from sqlalchemy import select

from andon.desks.supply.cases import records
from andon.desks.supply.hindsight.gathering import READ
from andon.desks.supply.learning.evidence import COLUMNS, History, history_of, receipts_in
from andon.desks.supply.plant.stored_form import load_tables
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored import current, past_receipts, placed_rows, schema, sites
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import policy
from andon.ledger.records import REAL, Policy
from andon.ledger.transaction import Transaction

_PROMISE = {name: COLUMNS[name] for name in ("po", "item", "promised")}


def site_to_show(tx: Transaction, sandbox: str | None) -> Site:
    """The one that is named. Else the real plant, the sample company or the latest sandbox."""
    if sandbox is None and not sites.find(tx, REAL):
        case = records.latest_sample(tx) or next(iter(records.find(tx, limit=1)), None)
        sandbox = case.sandbox if case else None
    return sites.get(tx, sandbox or REAL)


def evidence_of(tx: Transaction, site: Site) -> tuple[History, PlantTables, Policy]:
    tables = load_tables(current.contents(tx, site.sandbox, *READ))
    return stored_history(tx, site, tables), tables, policy.current(tx, DESK, simulated=site.simulated)


def stored_history(tx: Transaction, site: Site, tables: PlantTables) -> History:
    """As of the last export. An order that has become due since is not known to be late."""
    receipts = pl.concat([receipts_in(past_receipts.earlier(tx, site.sandbox)), receipts_in(tables)])
    columns = schema.promises.c
    first = tx.db.execute(select(columns.po, columns.item, columns.promised).where(columns.sandbox == site.sandbox))
    promises = pl.DataFrame(list(map(tuple, first)), _PROMISE, orient="row")
    return history_of(tables, _with_purchases(tx, site, receipts), site.as_of, promises)


def _with_purchases(tx: Transaction, site: Site, receipts: pl.DataFrame) -> pl.DataFrame:
    """A case knows when its purchases were placed and for when, so its own record replaces their receipts."""
    ours = [
        (each.po or each.key, each.supplier, each.item, each.ordered, each.forecast, each.received_at)
        for each in placed_rows.of_site(tx, site.sandbox)
        if each.is_purchase and each.received_at
    ]
    bought = pl.DataFrame(ours, COLUMNS, orient="row")
    item, supplier = (pl.col(name).str.to_lowercase() for name in ("item", "supplier"))
    for keys in ([pl.col("po"), item], [supplier, item, pl.col("received")], [pl.col("po"), pl.col("received")]):
        receipts = receipts.join(bought, on=keys, how="anti")
    return pl.concat([receipts, bought])
