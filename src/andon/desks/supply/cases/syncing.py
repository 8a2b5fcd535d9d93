"""Importing the plant straight from the ERP."""

from pathlib import Path
from typing import cast

import polars as pl

from andon.base.tables.specs import EXACT, ROW
from andon.base.tables.writing import write_csv
from andon.desks.supply.cases import observing, sending
from andon.desks.supply.cases.results import Imported
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.erp import LIVE_ERP, LiveErp
from andon.ledger.context import Context
from andon.ledger.records import REAL, Status


def live_erp(context: Context) -> LiveErp:
    return cast(LiveErp, context.connector(LIVE_ERP))


def sync(context: Context, *, drop_others: bool = False, dry_run: bool = False) -> Imported:
    """One faulty record in the ERP must not stop the rest, so it holds back only the orders that it touches."""
    erp, began = live_erp(context), context.clock()
    earlier = observing.kept_tables(context, drop_others=drop_others)[0] or PlantTables()
    new = erp.read_plant(earlier)
    stored, closed = observing.store(
        context, new, skip_faulty=True, drop_others=drop_others, dry_run=dry_run, read_at=began
    )
    return observing.reported(context, stored, closed, dry_run=dry_run)


def sync_if_wanted(context: Context) -> None:
    """An import cancels the unsent orders of a plan that is going out, so the job leaves that moment alone."""
    if not live_erp(context).syncs_by_itself:
        return
    with context.read() as tx:
        busy = any(each.status is Status.EXECUTING for each in sending.in_flight(tx, REAL))
    if not busy:
        sync(context)


def write_lists(context: Context, folder: Path) -> None:
    for sheet in live_erp(context).lists():
        cells = sheet.cells.drop(ROW).with_columns(pl.all().str.strip_suffix(EXACT))
        write_csv(cells.slice(1).rename(cells.row(0, named=True)), folder / f"{sheet.file}.csv")
