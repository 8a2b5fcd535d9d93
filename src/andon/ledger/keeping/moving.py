"""Moving a workspace from its SQLite file to PostgreSQL. At no instant can both send."""

from contextlib import closing

from andon.base.errors import AndonError, ConflictError
from andon.ledger import people, workspace
from andon.ledger.context import Context
from andon.ledger.health import require_workspace
from andon.ledger.keeping import tally
from andon.ledger.keeping.results import Moved
from andon.ledger.roles import Role
from andon.store import copying
from andon.store.database import Store


def move(context: Context, url: str) -> Moved:
    """The file is marked first. If the copy then fails or is killed, the same command finishes the move."""
    require_workspace(context)
    people.authorise(context, Role.ADMIN)
    if context.store.engine.dialect.name != "sqlite":
        raise AndonError("Only a workspace in an SQLite file can be moved. Otherwise use backup and restore.")
    if not url.startswith("postgres"):
        raise AndonError("Name an empty PostgreSQL database, like postgresql://USER@HOST/NAME.", code="bad_input")
    with closing(Store.open(context.data_dir, url)) as target, target.begin(writing=True) as db:
        place = target.engine.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        with context.read() as tx:
            old = workspace.of(tx.db)
        if old.moved_to == place and old.id == workspace.of(db).id:
            raise ConflictError(f"It has already been moved to {place}. Set ANDON_DATABASE_URL to that.", code="moved")
        if not tally.is_empty(db):
            raise ConflictError(f"{place} already holds data. Name an empty database.", code="not_empty")
        _mark(context, place)
        try:
            with context.read() as tx:
                tables = copying.tables(tx.db)
                expected = tally.tally_of(tx.db, tables)
                copying.replace_rows(tx.db, db, tables, context.caller.progress)
            workspace.change(db, moved_to=None)
            tally.require(db, tables, expected, "The new store")
        except BaseException:
            # Nothing has been committed there, so the file can carry on.
            with context.store.begin(writing=True) as file:
                workspace.change(file, moved_to=None)
            raise
    return Moved(**expected, moved_to=place)


def _mark(context: Context, place: str) -> None:
    with context.read() as tx:
        if workspace.of(tx.db).moved_to == place:
            return
    with context.write() as tx:
        tx.audit("workspace.moving", "workspace", {"to": place})
        workspace.change(tx.db, moved_to=place)
