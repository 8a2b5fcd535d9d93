"""One store on two engines. Writers take turns, so the same code is right on SQLite and on PostgreSQL."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    FromClause,
    Table,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from andon.base.errors import AndonError
from andon.store import migrations

DATABASE_FILE = "andon.db"
WAIT_SECONDS = 60  # for another process to finish writing
_WRITERS_LOCK = int.from_bytes(b"andon")
_BEGIN = {
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("sqlite", False): "BEGIN",
    ("postgresql", True): f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})",
    ("postgresql", False): "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}
_BATCH = 500

T = TypeVar("T")

# ASCII escapes let both engines hold any text, a NUL or a lone surrogate included.
encode_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class StoreError(AndonError):
    code = "store_unavailable"


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @classmethod
    def open(cls, data_dir: Path, database_url: str | None = None, *, upgrade: bool = True) -> Self:
        """Creates the store, or brings it to this release's format, where that is needed."""
        url = _parse(database_url) if database_url else URL.create("sqlite", database=str(data_dir / DATABASE_FILE))
        store = cls(_sqlite(url) if url.get_backend_name() == "sqlite" else _postgres(url))
        try:
            with store.begin(writing=False) as db:
                current = migrations.is_current(db)
            if upgrade and not current:
                with store.begin(writing=True) as db:
                    migrations.upgrade(db)
        except BaseException as error:
            store.close()
            if isinstance(error, UnicodeDecodeError):  # SQLite's own message quotes the damaged bytes
                raise StoreError(f"The store {url.database} is damaged. Restore a backup.") from None
            raise
        return store

    @contextmanager
    def begin(self, *, writing: bool) -> Iterator[Connection]:
        try:
            with self.engine.begin() as db:
                driver: Any = db.connection.driver_connection
                driver.execute(_BEGIN[db.dialect.name, writing])
                yield db
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StoreError(f"The store {self.engine.url.database} cannot be used: {cause}.") from error
        except PoolTimeoutError as error:
            raise StoreError(f"The store {self.engine.url.database} is busy. Try again.") from error

    def close(self) -> None:
        self.engine.dispose()


def batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Slices that are short enough for `IN (...)` on any build of either engine."""
    return (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))


def insert_rows(db: Connection, table: Table, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Several times quicker than `insert`, for values as they are stored: JSON as text, times as `microseconds`."""
    if rows:
        quote, mark = db.dialect.identifier_preparer.quote, "?" if db.dialect.name == "sqlite" else "%s"
        names, marks = ", ".join(map(quote, columns)), ", ".join([mark] * len(columns))
        db.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)


def upsert(db: Connection, table: Table, row: Mapping[str, Any], *key: str) -> None:
    """Updates the row that has the same values in the `key` columns, or else inserts this one."""
    same = {name: row[name] for name in key}
    rest = {name: value for name, value in row.items() if name not in key}
    if not db.execute(table.update().filter_by(**same).values(rest)).rowcount:
        db.execute(table.insert().values(dict(row)))


def count_rows(db: Connection, rows: FromClause, *conditions: ColumnElement[bool]) -> int:
    return db.execute(select(func.count()).select_from(rows).where(*conditions)).scalar_one()


def _parse(text: str) -> URL:
    # The URL is never repeated in a message, since it may hold a password.
    refusal = StoreError("The database URL must look like postgresql://USER@HOST/NAME or sqlite:///FILE.")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise refusal


def _sqlite(url: URL) -> Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only if it is missing: closing any handle on the file would drop this process's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreError(f"The store {path} cannot be created: {error.strerror}.") from None
    # The driver is kept from beginning transactions, so that `Store.begin` can choose the kind.
    engine = _engine(url, {"timeout": WAIT_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        # Emptying the rollback journal, which is the commit itself, takes fewer system calls than removing it.
        for setting in (
            "journal_mode=TRUNCATE",
            "synchronous=EXTRA",
            "fullfsync=ON",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {setting}")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        # A writer must see what was committed while it waited for the lock, whatever the server's default is.
        engine = _engine(url, {"connect_timeout": 10}, isolation_level="READ COMMITTED", pool_pre_ping=True)
    except ImportError:
        raise StoreError("PostgreSQL needs its driver: pip install 'andon[postgres]'.") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
        connection.commit()

    return engine


def _engine(url: URL, connect_args: dict[str, Any], **options: Any) -> Engine:
    return create_engine(url, connect_args=connect_args, json_serializer=encode_json, hide_parameters=True, **options)
