"""An ERP's lists as the plant's tables."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from andon.base.tables.sheets import Sheets, read_sheets
from andon.connectors.erp.system import Source, System
from andon.connectors.erp.wire import ErpError
from andon.desks.supply.plant.layouts.conversion import Conversion
from andon.desks.supply.plant.layouts.recognition import Match
from andon.desks.supply.plant.loading import tables_from
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.erp import OWN_TABLES
from andon.ledger.context import Context

_TRIES = 2


def read_plant(context: Context, system: System, stored: PlantTables) -> PlantTables:
    folder, now = context.data_dir / OWN_TABLES, context.clock().timestamp()
    own = read_sheets(folder) if folder.is_dir() and any(folder.iterdir()) else Sheets((), (), now)
    conversion = Conversion(read_lists(context, system), stored, system.timezone)
    beside = tables_from(own, stored=stored, defaults=conversion.zone)
    tables = conversion.added_to(_timeless(beside, beside) if "settings" in beside else beside, now)
    return _timeless(tables, tables if "settings" in tables else stored)


def _timeless(tables: PlantTables, settled: PlantTables) -> PlantTables:
    """With settings that state no time, tables hold at the time of their import."""
    settings = settled.table("settings")
    settings = replace(settings, frame=settings.frame.filter(pl.col("setting") != "as_of"))
    return replace(tables, tables={**tables.tables, "settings": settings})


def read_lists(context: Context, system: System) -> list[Match]:
    """Goods that are received between the reading of two lists would be counted twice or not at all.

    So the stock is read before and after the lists that move with it.
    """
    sources, stock = system.sources(context.clock().date()), system.stock()
    settled = _read(context, [each for each in sources if not each.moves])
    after = _read(context, [stock])
    for _ in range(_TRIES):
        before, moving = after, _read(context, [each for each in sources if each.moves])
        after = _read(context, [stock])
        if all(one.sheet.cells.equals(other.sheet.cells) for one, other in zip(before, after, strict=True)):
            break
    else:
        context.caller.warn(
            "Stock kept moving while the ERP was read, so a delivery may be miscounted until next time."
        )
    return [*settled, *moving, *after]


def _read(context: Context, sources: Sequence[Source]) -> list[Match]:
    matches: list[Match] = []
    for done, source in enumerate(sources):
        context.caller.progress(f"Reading {source.title}", done, len(sources))
        try:
            matches += source.read()
        except ErpError as error:
            raise ErpError(f"{source.title} could not be read, so nothing was changed. {error}") from None
    return matches
