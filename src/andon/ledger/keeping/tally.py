"""The check that every copy of a store passes: its rows are counted, and its audit trail is verified."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Table
from typing_extensions import TypedDict  # pydantic accepts no other before Python 3.12

from andon.base.errors import AndonError
from andon.ledger import audit, proposal_rows
from andon.store import copying
from andon.store.database import Store

_BOOKKEEPING = ("audit_head", "workspace", "jobs", "notices")


class Tally(TypedDict):
    rows: dict[str, int]
    audit_entries: int
    audit_hash: str


def tally_of(db: Connection, tables: Sequence[Table]) -> Tally:
    entries, link = audit.head(db) or (0, "")
    return Tally(rows=copying.row_counts(db, tables), audit_entries=entries, audit_hash=link)


def require(db: Connection, tables: Sequence[Table], expected: Tally, name: str) -> None:
    found = tally_of(db, tables)
    for table in sorted(found["rows"].keys() | expected["rows"].keys()):
        if (has := found["rows"].get(table, 0)) != (had := expected["rows"].get(table, 0)):
            raise AndonError(f"{name} has {has:,} rows of {table}, and should have {had:,}.", code="copy_differs")
    if problem := audit.first_break(db, expected["audit_hash"] or None):
        raise AndonError(f"The audit trail of {name[0].lower()}{name[1:]} is broken. {problem}", code="audit_broken")


def require_of_file(folder: Path, expected: Tally) -> None:
    """In the format that it has, since an upgrade may add or move rows."""
    with closing(Store.open(folder, upgrade=False)) as store, store.begin(writing=False) as db:
        if (verdict := db.exec_driver_sql("PRAGMA integrity_check(1)").scalar()) != "ok":
            raise AndonError(f"The backup's store is damaged. SQLite says: {verdict}", code="bad_backup")
        require(db, copying.tables(db), expected, "The backup")
        if altered := proposal_rows.first_altered(db):
            raise AndonError(f"In the backup, {altered} is not as it was proposed.", code="audit_broken")


def is_empty(db: Connection) -> bool:
    counts = copying.row_counts(db, [table for table in copying.tables(db) if table.name not in _BOOKKEEPING])
    return not any(counts.values())
