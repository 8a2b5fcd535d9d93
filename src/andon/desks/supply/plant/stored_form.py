"""The lasting form of a typed table: compressed JSON, with a list of values for each column.

Every later release must open what this writes. A column that a stored table lacks is blank.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict

import polars as pl

from andon.base.errors import AndonError, Fault
from andon.base.messages import Message
from andon.base.tables.typed import TypedTable, completed, schema_of
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables

VERSION = 1


def dump_table(tables: PlantTables, name: str) -> bytes:
    table = tables.table(name)
    record = {
        "version": VERSION,
        "rows": len(table.frame),
        "columns": {column.name: column.to_list() for column in table.frame if column.count()},
        "headers": table.headers,
        "notes": [note.to_record() for note in table.notes],
        "faults": [asdict(fault) for fault in table.faults],
        "fatal": [asdict(fault) for fault in table.fatal],
    }
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode(), 1)


def load_tables(stored: Mapping[str, bytes]) -> PlantTables:
    return PlantTables({name: _load_table(name, data) for name, data in stored.items()})


def _load_table(name: str, data: bytes) -> TypedTable:
    record = json.loads(zlib.decompress(data))
    if record["version"] > VERSION or name not in TABLES:
        raise AndonError(f"A later release of Andon stored the {name} table. Upgrade Andon.", code="newer_store")
    schema = schema_of(TABLES[name])
    columns = {key: pl.Series(values, dtype=schema[key]) for key, values in record["columns"].items() if key in schema}
    return TypedTable(
        completed(TABLES[name], columns, record["rows"]),
        record["headers"],
        tuple(map(Message.from_record, record["notes"])),
        tuple(Fault(**fault) for fault in record["faults"]),
        tuple(Fault(**fault) for fault in record["fatal"]),
    )
