"""A plant's typed tables: what is read from files, stored, compared and built into a `Plant`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import polars as pl

from andon.base.errors import Fault
from andon.base.messages import Message
from andon.base.tables.specs import FAULTY, Kind
from andon.base.tables.typed import TypedTable, completed, schema_of
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.settings import Settings, settings_of
from andon.desks.supply.plant.specs import LEFT_OUT, TABLES


@dataclass(frozen=True, eq=False)
class PlantTables:
    """Any subset of the tables. Faults are carried here and raised when a plant is built."""

    tables: Mapping[str, TypedTable] = field(default_factory=dict)
    # The rest describes the latest reading as a whole, and is not stored with any table.
    notes: tuple[Message, ...] = ()
    fatal: tuple[Fault, ...] = ()
    ignored: tuple[str, ...] = ()
    oldest_saved: float | None = None
    order_form: Mapping[str, Any] | None = None  # how the ERP that the files came from imports purchase orders

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self.table(name).frame

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in TABLES if name in self.tables)

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self["settings"])

    def table(self, name: str) -> TypedTable:
        return self.tables.get(name) or TypedTable(pl.DataFrame(schema=schema_of(TABLES[name])))

    def used(self, name: str) -> pl.DataFrame:
        """The rows that are neither faulty nor left out by their status."""
        frame = self[name].filter(~pl.col(FAULTY).fill_null(False))
        return frame.filter(~pl.col("status").is_in(LEFT_OUT).fill_null(False)) if TABLES[name].left_out else frame

    def replaced_by(self, newer: "PlantTables") -> "PlantTables":
        merged = replace(newer, tables={**self.tables, **newer.tables}, order_form=newer.order_form or self.order_form)
        kept = tuple(name for name in self.names if name not in newer and _has_times(name) and len(self[name]))
        if kept and merged.settings.zone != self.settings.zone:
            return replace(merged, notes=(*merged.notes, messages.OLD_ZONE(tables=kept, zone=self.settings.zone.key)))
        return merged

    def with_frame(self, name: str, frame: pl.DataFrame) -> "PlantTables":
        """Columns that the frame lacks are blank."""
        whole = completed(TABLES[name], frame.to_dict(), len(frame))
        return replace(self, tables={**self.tables, name: replace(self.table(name), frame=whole)})

    def with_rows(self, name: str, rows: Sequence[Mapping[str, object]]) -> "PlantTables":
        added = pl.DataFrame([dict(row) for row in rows], schema=schema_of(TABLES[name]))
        return self.with_frame(name, pl.concat([self[name], added]))


def _has_times(name: str) -> bool:
    return any(column.kind in (Kind.TIME, Kind.START) for column in TABLES[name].columns)
