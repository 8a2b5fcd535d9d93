"""What an import changed."""

import polars as pl

from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.results import Moved, TableChange
from andon.desks.supply.stored.sites import Site

# What makes a row the same row in the next export.
_KEYS = {
    "stock": ("item", "location", "status"),
    "bom": ("parent", "component"),
    "routings": ("item", "step"),
    "calendars": ("calendar", "days", "start"),
    "closures": ("calendar", "start"),
    "offers": ("offer", "supplier", "item", "min_quantity"),
    "purchase_orders": ("po", "item"),
    "orders": ("order", "line", "item"),
    "receipts": ("po", "supplier", "item", "received"),
    "shipments": ("order", "line", "item", "shipped"),
}


def table_change(name: str, old: PlantTables, new: PlantTables) -> TableChange:
    columns = [column.name for column in TABLES[name].columns]
    key = _KEYS.get(name, columns[:1])

    def digests(tables: PlantTables) -> pl.DataFrame:
        rows = tables[name].select(key=pl.struct(key).hash(), content=pl.struct(columns).hash())
        return rows.with_columns(copy=pl.int_range(pl.len()).over("key"))

    before, after = len(old[name]), len(new[name])
    if not before:
        return TableChange(name, after, after, 0, 0)
    both = digests(old).join(digests(new), on=["key", "copy"])
    changed = int((both["content"] != both["content_right"]).sum())
    return TableChange(name, after, after - len(both), changed, before - len(both))


def moved_arrivals(site: Site, old: PlantTables, new: PlantTables) -> list[Moved]:
    """The open purchase order lines that are expected at another time than before, the furthest moved first."""

    def arrivals(tables: PlantTables) -> pl.DataFrame:
        lines = tables.used("purchase_orders").group_by("po", "item", maintain_order=True)
        return lines.agg(pl.col("promised").max(), pl.coalesce("expected", "promised").max())

    slip = pl.col("expected") - pl.col("expected_right")
    moved = arrivals(new).join(arrivals(old), on=["po", "item"]).filter(slip != 0)
    rows = moved.sort(-slip, "po", "item").select("po", "item", "promised", "expected_right", "expected")
    return [Moved(po, item, *map(site.moment, times)) for po, item, *times in rows.drop_nulls().iter_rows()]
