"""Copies a whole store to another, on either engine. Values cross as they are stored, so none is changed on the way."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, delete, func, select

from andon.base.progress import Progress, unwatched
from andon.store.database import count_rows, insert_rows

_ROWS_AT_ONCE = 500


def tables(db: Connection) -> list[Table]:
    """As the store has them, each after those that it refers to."""
    found = MetaData()
    found.reflect(db)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def row_counts(db: Connection, of: Sequence[Table]) -> dict[str, int]:
    return {table.name: count_rows(db, table) for table in of}


def replace_rows(source: Connection, target: Connection, of: Sequence[Table], progress: Progress = unwatched) -> None:
    """Both must have this release's format."""
    for table in reversed(of):
        target.execute(delete(table))
    write = _insert if target.dialect.name == "sqlite" else _copy_in
    for done, table in enumerate(of):
        progress("Copying", done, len(of))
        with _rows(source, table) as batches:
            write(target, table, batches)


@contextmanager
def _rows(db: Connection, table: Table) -> Iterator[Iterator[Sequence[Any]]]:
    columns = [cast(each, Text) if isinstance(each.type, JSON) else each for each in table.columns]
    with db.execute(select(*columns).execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        yield rows.partitions()


def _insert(db: Connection, table: Table, batches: Iterator[Sequence[Any]]) -> None:
    db.exec_driver_sql("PRAGMA defer_foreign_keys=ON")  # a row may refer to a later one of its own table
    for batch in batches:
        insert_rows(db, table, table.columns.keys(), list(map(tuple, batch)))


def _copy_in(db: Connection, table: Table, batches: Iterator[Sequence[Any]]) -> None:
    driver: Any = db.connection.driver_connection
    quote = db.dialect.identifier_preparer.quote
    statement = f"COPY {quote(table.name)} ({', '.join(map(quote, table.columns.keys()))}) FROM STDIN"
    with driver.cursor() as cursor, cursor.copy(statement) as copy:
        for batch in batches:
            for row in batch:
                copy.write_row(row)
    # New rows must be numbered after the copied ones. A column with no sequence gives null, which does nothing.
    if (numbered := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, numbered.name)
        db.execute(select(func.setval(sequence, func.coalesce(func.max(numbered), 0) + 1, False)))
    db.exec_driver_sql(f"ANALYZE {quote(table.name)}")
