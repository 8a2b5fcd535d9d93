"""A user's tables into the event store."""

from contextlib import suppress
from pathlib import Path

from andon.base.errors import DryRunError
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.stored import event_store, layouts
from andon.desks.fleet.stored.results import Imported
from andon.desks.fleet.tables.reading import read_tables
from andon.ledger.context import Context
from andon.ledger.records import REAL


def import_logs(context: Context, path: Path, *, dry_run: bool = False) -> Imported:
    with context.read() as tx:
        stored = layouts.of_source(tx, REAL, layouts.TABLES) or Layout()
    logs = read_tables(path, stored, context.caller.progress)
    context.caller.progress("Storing the records", 0, None)
    with suppress(DryRunError), context.write() as tx:
        new, changed = event_store.add(tx, REAL, logs.events)
        if logs.layout != stored:
            changed |= layouts.save(tx, REAL, layouts.TABLES, logs.layout)
        if dry_run:
            raise DryRunError
        if changed:
            tx.audit("fleet.imported", "fleet", {"rows": dict(logs.rows), "new_records": new})
    return Imported(dict(logs.rows), new, changed, list(logs.notes), dry_run)
