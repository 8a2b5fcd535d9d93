"""The way in. It sorts a folder's sheets into ours and an ERP's, and costs a folder of our own next to nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from andon.base.errors import Fault
from andon.base.tables.finding import named_for
from andon.base.tables.headers import find_header
from andon.base.tables.sheets import Sheet, Sheets
from andon.base.tables.specs import HELP_SHEET, ROW, Table, missing, name_key
from andon.desks.supply.plant.layouts.remembered import Remembered, read_remembered
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables

if TYPE_CHECKING:
    from andon.desks.supply.plant.layouts.recognition import Match

ReadOwn = Callable[[Sheets, Mapping[str, str]], PlantTables]  # given the sheets, and defaults for the settings

_BY_NAME = {key: table for table in TABLES.values() for key in table.keys}


@dataclass(frozen=True)
class Fit:
    """How well a sheet fits the table of ours that it is named for."""

    known: int = 0  # of its headers
    usable: bool = False  # it has the columns that the table needs
    whole: bool = False  # and no others


def read_exports(
    sheets: Sheets, read_own: ReadOwn, *, now: float, data_dir: Path | None, stored: PlantTables | None
) -> PlantTables:
    as_ours, matches = sort_sheets(sheets, data_dir, after_exports=bool(stored and stored.order_form))
    taken = {match.sheet.file for match in matches}
    rest = replace(sheets, sheets=tuple(own for own in as_ours.values() if own.file not in taken))
    if not matches:
        return read_own(rest, {})

    from andon.desks.supply.plant.layouts.conversion import Conversion

    conversion = Conversion(matches, stored or PlantTables())
    tables = conversion.added_to(read_own(rest, conversion.zone), now)
    return replace(tables, fatal=(*tables.fatal, *_unreadable(sheets)))


def sort_sheets(
    sheets: Sheets, data_dir: Path | None, *, after_exports: bool
) -> tuple[dict[Sheet, Sheet], "list[Match]"]:
    """Each sheet as it would be read as a table of ours, and those that are an ERP's lists instead."""
    remembered = read_remembered(data_dir)
    as_ours = {sheet: _with_remembered(sheet, remembered) if remembered else sheet for sheet in sheets.sheets}
    doubtful = {sheet: fit for sheet, own in as_ours.items() if (fit := _fit_as_ours(own)) is not None}
    if all(fit.whole for fit in doubtful.values()) and not (doubtful and after_exports):
        return as_ours, []

    from andon.desks.supply.plant.layouts.mapping import load_layouts
    from andon.desks.supply.plant.layouts.recognition import recognise

    sound = [own for sheet, own in as_ours.items() if sheet not in doubtful or doubtful[sheet].whole]
    own_tables = {table.name for table in map(table_named, sound) if table} - {"settings"}
    layouts = load_layouts(data_dir)
    return as_ours, recognise(doubtful, layouts, remembered, own_tables=own_tables, after_exports=after_exports)


def _unreadable(sheets: Sheets) -> list[Fault]:
    """Exports have any names, so a file whose headers cannot be seen may be one of them."""
    return [
        sheet.fault or Fault("The file is empty", sheet.file, fix="Export it again, or remove it.")
        for sheet in sheets.sheets
        if not sheet.top and sheet.file.lower().endswith((".csv", ".tsv")) and not table_named(sheet)
    ]


def table_named(sheet: Sheet) -> Table | None:
    claim = named_for(sheet, _BY_NAME)
    return claim[0] if claim else None


def _fit_as_ours(sheet: Sheet) -> Fit | None:
    """None if there is no doubt that the sheet is a table of ours."""
    if not sheet.top or sheet.name == HELP_SHEET:
        return None
    if (table := table_named(sheet)) is None:
        return Fit()
    index, found = find_header(sheet, table)
    header = sheet.top[index]
    # An ERP may share one of our names, as "Work Center", but not the table's and several of its columns'.
    spelt = name_key if name_key(sheet.name) == name_key(table.name) and len(table.needs) > 1 else str
    if not missing(table, {name for name, position in found.items() if spelt(header[position] or "") == spelt(name)}):
        return None
    usable = not missing(table, found)
    return Fit(len(found), usable, usable and len(found) == sum(map(bool, header)))


def _with_remembered(sheet: Sheet, remembered: Remembered) -> Sheet:
    """Puts our names in place of the remembered headers. A sheet that they make a whole table needs no name."""
    named = table_named(sheet)
    for table in [named] if named else [TABLES[name] for name in remembered if name in TABLES]:
        columns = {name_key(header): name for header, name in remembered.get(table.name, {}).items()}
        for index, row in enumerate(sheet.top if columns else ()):
            names = {n: columns[key] for n, text in enumerate(row) if (key := name_key(text or "")) in columns}
            if not names:
                continue
            displaced = {
                n: f"{text} (replaced)"
                for n, text in enumerate(row)
                if name_key(text or "") in map(name_key, names.values())
            }
            is_header = pl.col(ROW) == sheet.cells[ROW][index]
            cells = sheet.cells.with_columns(
                pl.when(is_header).then(pl.lit(name)).otherwise(str(n)).alias(str(n))
                for n, name in (displaced | names).items()
            )
            mended = replace(sheet, cells=cells, name=sheet.name if named else table.name)
            header_index, found = find_header(mended, table)
            if header_index == index and (named or not missing(table, found)):
                return mended
    return sheet
