"""The evidence of a plant in files, of a stored one, or of receipts alone."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from andon.base.errors import Fault, InputError
from andon.base.tables.headers import under_header
from andon.base.tables.sheets import read_sheets
from andon.desks.supply.learning.evidence import History, history_of, receipts_in
from andon.desks.supply.plant.building import LoadedPlant
from andon.desks.supply.plant.loading import read_tables, type_tables
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.stored.current import StoredPlant

READ = ("settings", "suppliers", "offers", "purchase_orders", "receipts")


def history_of_plant(context: Context, loaded: LoadedPlant) -> History:
    """A plant in files is planned without loading the store."""
    if not hasattr(loaded, "site"):
        return history_of(loaded.tables, receipts_in(loaded.tables), loaded.plant.now)
    from andon.desks.supply.hindsight.stored_history import stored_history

    with context.read() as tx:
        return stored_history(tx, cast("StoredPlant", loaded).site, loaded.tables)


def read_history(context: Context, path: Path, *, skip_faulty: bool) -> tuple[History, PlantTables]:
    """A lone table is the receipts, whatever its name."""
    sheets = read_sheets(path, context.caller.progress).sheets
    filled = [sheet for sheet in sheets if sheet.top or sheet.fault]
    if len(filled) == 1 and not filled[0].fault:
        tables = type_tables([under_header(filled[0], TABLES["receipts"])])
    else:
        tables = read_tables(path, now=context.clock().timestamp(), data_dir=context.data_dir)
    faults = [*tables.fatal, *(fault for name in READ for fault in tables.table(name).fatal)]
    skipped = [fault for name in READ for fault in tables.table(name).faults]
    if faults or (skipped and not skip_faulty):
        raise InputError([*faults, *skipped])
    if skipped:
        context.caller.warn(f"Faulty rows were left out. The first: {skipped[0]}")
    history = history_of(tables, receipts_in(tables), tables.settings.as_of)
    if not history.by_supplier:
        fix = "Give receipts with the columns supplier, promised and received."
        raise InputError([Fault("No receipt in it has a promised date", path.name, fix=fix)])
    return history, tables
