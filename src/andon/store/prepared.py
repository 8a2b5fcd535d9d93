"""A statement that is compiled once and handed straight to the driver.

SQLAlchemy spends several times as long on each execution as SQLite does, and one approval takes some forty.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Dialect, Insert, Select, Update, bindparam

from andon.store.database import batches

Values = Mapping[str, Any]


class Prepared:
    """Its parameters are single values: a list for `IN` needs a `Lookup`."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update) -> None:
        self._statement = statement.inline() if isinstance(statement, Insert) else statement
        self._compiled: dict[tuple[str, ...], tuple[str, Callable[[Values], object]]] = {}
        self._readers: dict[str, Callable[[Sequence[Any]], Any]] = {}

    def rows(self, db: Connection, **values: object) -> list[Any]:
        sql, bind = self._compile(db.dialect, values)
        cursor = _driver(db).execute(sql, bind(values))
        if db.dialect.name not in self._readers:
            self._readers[db.dialect.name] = self._reader(db.dialect, cursor.description)
        return list(map(self._readers[db.dialect.name], cursor.fetchall()))

    def first(self, db: Connection, **values: object) -> Any:
        return next(iter(self.rows(db, **values)), None)

    def write(self, db: Connection, rows: Sequence[Values]) -> None:
        """Once for each row. All have the same keys."""
        if rows:
            sql, bind = self._compile(db.dialect, rows[0])
            if len(rows) == 1:
                _driver(db).execute(sql, bind(rows[0]))
            else:
                _driver(db).cursor().executemany(sql, map(bind, rows))

    def _compile(self, dialect: Dialect, values: Values) -> tuple[str, Callable[[Values], object]]:
        if (key := (dialect.name, *values)) not in self._compiled:
            compiled = self._statement.compile(dialect=dialect, column_keys=list(values))
            binds = {name: each for each, name in compiled.bind_names.items()}
            fixed = {name: each.value for name, each in binds.items() if not each.required}
            encoders = {name: each.type.dialect_impl(dialect).bind_processor(dialect) for name, each in binds.items()}
            order = [(name, encoders[name]) for name in compiled.positiontup or binds]

            def bind(values: Values) -> object:
                given = {**fixed, **values} if fixed else values
                bound = [encode(given[name]) if encode else given[name] for name, encode in order]
                return bound if compiled.positional else dict(zip(binds, bound, strict=True))

            self._compiled[key] = compiled.string, bind
        return self._compiled[key]

    def _reader(self, dialect: Dialect, description: Sequence[Any]) -> Callable[[Sequence[Any]], Any]:
        assert isinstance(self._statement, Select)
        shape: Any = namedtuple("Row", [each[0] for each in description])  # type: ignore[misc]
        decoders = [
            (position, decode)
            for position, (column, described) in enumerate(
                zip(self._statement.selected_columns, description, strict=True)
            )
            if (decode := column.type.dialect_impl(dialect).result_processor(dialect, described[1]))
        ]

        def read(stored: Sequence[Any]) -> Any:
            row = list(stored)
            for position, decode in decoders:
                if row[position] is not None:
                    row[position] = decode(row[position])
            return shape._make(row)

        return read


class Lookup:
    """The rows of a query in which a column has any of some values. Most often there is only one."""

    def __init__(self, query: Select[*tuple[Any, ...]], column: ColumnElement[Any]) -> None:
        self._one = Prepared(query.where(column == bindparam("value")))
        self._many = query.where(column.in_(bindparam("values")))

    def rows(self, db: Connection, values: Sequence[object]) -> list[Any]:
        if len(values) == 1:
            return self._one.rows(db, value=values[0])
        return [row for batch in batches(values) for row in db.execute(self._many, {"values": batch})]


def _driver(db: Connection) -> Any:
    return db.connection.driver_connection
