"""Brings kept tables up to a newer count of stock, which already shows what has been received and shipped since."""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from andon.base.working_time import DAY
from andon.desks.supply.plant.tables import PlantTables

# A table of open lines, its id and date columns, and the history whose time column has the name of its "done" column.
_PAIRS = (
    ("orders", "order", "due", "shipments", "shipped"),
    ("purchase_orders", "po", "promised", "receipts", "received"),
)


def caught_up(tables: PlantTables, times: Mapping[str, float]) -> PlantTables:
    """`times` says when each table was exported. Without this, a shipped order's parts would be bought again."""
    counted = times.get("stock", 0)
    for name, key, date, history, done in _PAIRS:
        if times.get(name, counted) < counted and history in tables:
            # A bare date means the end of its day, which may be after the count.
            since = tables.used(history).filter(pl.col(done).is_between(times[name], counted + DAY, closed="none"))
            tables = tables.with_frame(name, _with_done(tables[name], since, key, date, done))
    return tables


def _with_done(lines: pl.DataFrame, events: pl.DataFrame, key: str, date: str, done: str) -> pl.DataFrame:
    """Each event fills the lines that it names in the order of their dates; one with no quantity fills them whole."""
    named = lines.with_row_index("place").filter(pl.col(key).is_in(events[key].drop_nulls().to_list())).sort(date)
    by_id = defaultdict(list)
    for line in named.iter_rows(named=True):
        by_id[line[key]].append(line)
    amounts = lines[done].to_list()
    for event in events.iter_rows(named=True):
        left = float("inf") if event["quantity"] is None else event["quantity"]
        for line in by_id[event[key]]:
            given = [column for column in ("item", "line") if event.get(column) and line.get(column)]
            if all(event[column].casefold() == line[column].casefold() for column in given):
                pack, so_far = line.get("units_per_pack") or 1, amounts[line["place"]] or 0
                taken = max(min((line["quantity"] or 0) - so_far, left / pack), 0)
                amounts[line["place"]], left = so_far + taken, left - taken * pack
    return lines.with_columns(pl.Series(done, amounts, dtype=pl.Float64))
