"""What the store says of itself."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from andon.base.errors import ConflictError
from andon.ledger.schema import workspace
from andon.store.prepared import Prepared

_ROW = Prepared(select(workspace))


class Workspace(NamedTuple):
    id: str
    restored_at: datetime | None
    moved_to: str | None


def of(db: Connection) -> Workspace:
    return Workspace(*_ROW.first(db))


def predates_restore(db: Connection, time: datetime | None) -> bool:
    restored_at = of(db).restored_at
    return bool(restored_at and time and time <= restored_at)


def change(db: Connection, **columns: object) -> None:
    db.execute(update(workspace), columns)


def refuse_if_moved(db: Connection) -> None:
    """Whatever the old file sent, the new store would send again. Only a file is ever moved."""
    if db.dialect.name == "sqlite" and (moved_to := of(db).moved_to):
        raise ConflictError(
            f"This workspace was moved to {moved_to}, and its old file can only be read. "
            "Set ANDON_DATABASE_URL to the new store.",
            code="moved",
        )
