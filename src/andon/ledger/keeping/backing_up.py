"""A backup is one instant of the store, taken while others go on using it."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from andon.base.errors import AndonError
from andon.ledger.context import Context
from andon.ledger.health import require_workspace
from andon.ledger.keeping import archive, tally
from andon.ledger.keeping.results import BackedUp
from andon.store import copying
from andon.store.database import DATABASE_FILE, Store


def back_up(context: Context, file: Path, *, verify: bool = True) -> BackedUp:
    require_workspace(context)
    if file.is_dir() or (file.exists() and file.stat().st_size and not archive.is_backup(file)):
        raise AndonError(f"{file} exists and is not a backup. Choose another name.", code="file_exists")
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent, prefix=".andon-backup-") as scratch:
        folder, made_at = Path(scratch), context.clock()
        expected = _copy_store(context, folder)
        if verify:
            tally.require_of_file(folder, expected)
        names = list(archive.own_files(context, context.data_dir))
        for name in names:
            archive.copy_file(context.data_dir / name, folder / archive.FILES / name)
        context.caller.progress("Packing", 0, None)
        archive.pack(folder, expected, made_at, file)
    return BackedUp(**expected, path=file.absolute(), made_at=made_at, files=len(names))


def _copy_store(context: Context, folder: Path) -> tally.Tally:
    with context.read() as tx:
        if tx.db.dialect.name == "sqlite":
            expected = tally.tally_of(tx.db, copying.tables(tx.db))
            # Page by page, since writers wait for as long as this takes.
            original: Any = tx.db.connection.driver_connection
            archive.copy_pages(original, folder / DATABASE_FILE)
            return expected
        with closing(Store.open(folder)) as copy, copy.begin(writing=True) as db:
            tables = copying.tables(db)
            copying.replace_rows(tx.db, db, tables, context.caller.progress)
        return tally.tally_of(tx.db, tables)
