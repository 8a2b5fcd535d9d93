"""Reads a plan's tables, from files or from frames."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl

from andon.base.errors import Fault, InputError
from andon.base.tables.finding import find_tables
from andon.base.tables.sheets import read_sheets
from andon.base.tables.specs import ROW, Column, Kind, Table
from andon.base.tables.typed import Conventions, type_table
from andon.desks.supply.checking.written import Job, PullIn, Purchase, Shipment, WrittenPlan
from andon.desks.supply.plant.model import Plant

_ITEM = Column("item", Kind.ID, "The item's id.", required=True)
_QUANTITY = Column("quantity", Kind.NUMBER, "In the item's stock unit.", required=True)
_PURCHASES = (
    Column("offer", Kind.ID, "The offer's id, where it has one."),
    Column("supplier", Kind.ID, "Who sells it.", required=True),
    _ITEM,
    _QUANTITY,
    Column("ordered", Kind.TIME, "When it is ordered.", required=True),
    Column("arrives", Kind.TIME, "When it is received.", required=True),
    Column("order_quantity", Kind.NUMBER, "In the supplier's unit."),
    Column("unit_price", Kind.NUMBER, "For one of the supplier's units."),
    Column("currency", Kind.ID, "The currency of the price."),
)
_JOBS = (
    _ITEM,
    Column("step", Kind.ID, "The step of the item's routing."),
    Column("work_center", Kind.ID, "Blank where the step is subcontracted or there is no routing."),
    Column("machine", Kind.NUMBER, "From 1."),
    _QUANTITY,
    Column("start", Kind.START, "When it starts.", required=True),
    Column("end", Kind.TIME, "When it ends, before any wait.", required=True),
    Column("work_order", Kind.ID, "The released work order that it carries out."),
)
_SHIPMENTS = (
    Column("order", Kind.ID, "The customer's order.", required=True),
    Column("line", Kind.ID, "The order's line, where it has one."),
    _ITEM,
    _QUANTITY,
    Column("ships", Kind.TIME, "When it ships.", required=True),
)
_PULL_INS = (Column("po", Kind.ID, "The open purchase order.", required=True), _ITEM)
_TABLES: dict[Table, type] = {
    Table("purchases", "What to buy.", _PURCHASES): Purchase,
    Table("pull_ins", "Open orders to bring forward.", _PULL_INS): PullIn,
    Table("jobs", "What to make.", _JOBS): Job,
    Table("shipments", "What ships when.", _SHIPMENTS): Shipment,
}


def read_plan(path: Path, plant: Plant) -> WrittenPlan:
    found = find_tables(read_sheets(path).sheets, list(_TABLES))
    faults, frames = list(found.faults), {}
    for table in _TABLES:
        if parts := [part for part in found.tables if part.table == table.name]:
            typed = type_table(table, parts, Conventions(plant.zone))
            faults += [*typed.fatal, *typed.faults]
            frames[table.name] = typed.frame
    if not frames:
        fix = "Give the folder or workbook that --out wrote."
        faults.append(Fault("It has no purchases, pull_ins, jobs or shipments table", str(path), fix=fix))
    if faults:
        raise InputError(faults)
    return plan_in(frames)


def plan_in(frames: Mapping[str, pl.DataFrame]) -> WrittenPlan:
    """Times may be seconds since the epoch, or ISO 8601 text with an offset."""
    return WrittenPlan(
        **{table.name: list(_entries(table, frames[table.name])) for table in _TABLES if table.name in frames}
    )


def _entries(table: Table, frame: pl.DataFrame) -> Iterator[Any]:
    columns = {column.name: _values(column, frame) for column in table.columns}
    columns["row"] = frame[ROW].to_list() if ROW in frame.columns else list(range(2, len(frame) + 2))
    entry = _TABLES[table]
    return map(entry, *(columns[field.name] for field in fields(entry)))


def _values(column: Column, frame: pl.DataFrame) -> list[Any]:
    cells = frame.get_column(column.name, default=pl.Series([None] * len(frame)))
    if column.kind is Kind.ID:
        return cells.cast(pl.String).fill_null("").to_list()
    if column.kind is not Kind.NUMBER and cells.dtype == pl.String:
        return [datetime.fromisoformat(text).timestamp() for text in cells]
    return cells.cast(pl.Float64).to_list()
