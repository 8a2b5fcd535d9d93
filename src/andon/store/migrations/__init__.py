"""The store's one history. A file in `versions` is named for its revision: 0001_ledger.py, 0002_..."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from andon.base.errors import AndonError

_FOLDER = Path(__file__).parent
BASELINE = _FOLDER / "baseline.sql"  # a heading, then a statement to a line


def revisions() -> list[str]:
    """Read from the file names, because importing Alembic takes longer than most commands."""
    return sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))


def is_current(db: Connection) -> bool:
    if not inspect(db).has_table("alembic_version"):
        return False
    stored, known = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar(), revisions()
    if stored not in known:
        raise AndonError(
            f"This workspace has format {stored}, and this Andon knows formats up to {known[-1]}. "
            "Upgrade Andon to open it. Nothing was changed.",
            code="newer_format",
        )
    return bool(stored == known[-1])


def upgrade(db: Connection) -> None:
    """Runs in the caller's writing transaction, so it happens once, and wholly or not at all."""
    if db.dialect.name == "sqlite" and not inspect(db).has_table("alembic_version"):
        # Spares a new workspace's first command the import of Alembic.
        for statement in BASELINE.read_text("utf-8").splitlines()[1:]:
            db.exec_driver_sql(statement)
    if not is_current(db):
        run_alembic(db)


def run_alembic(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
