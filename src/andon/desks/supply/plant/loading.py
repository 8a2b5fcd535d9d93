"""From a user's files to a plant's typed tables, and on to the plant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from andon.base.errors import Fault, InputError
from andon.base.progress import Progress, unwatched
from andon.base.tables.finding import find_tables
from andon.base.tables.headers import TextTable
from andon.base.tables.settings import type_settings
from andon.base.tables.sheets import Sheets, read_sheets
from andon.base.tables.specs import HELP_SHEET
from andon.base.tables.typed import type_table
from andon.desks.supply.plant.building import LoadedPlant, build_plant
from andon.desks.supply.plant.layouts.exports import read_exports
from andon.desks.supply.plant.settings import SETTING_VALUES, settings_of
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables


def load_plant(
    path: Path,
    *,
    now: float,
    skip_faulty: bool = False,
    data_dir: Path | None = None,
    progress: Progress = unwatched,
) -> LoadedPlant:
    """`now` is the clock. The plant's time is its `as_of` setting, if it has one."""
    tables = read_tables(path, now=now, data_dir=data_dir, progress=progress)
    if "orders" not in tables and tables.ignored:
        fix = f"If it is one of these, name that orders: {', '.join(tables.ignored[:10])}."
        tables = replace(tables, fatal=(*tables.fatal, Fault("There is no orders table", path.name, fix=fix)))
    progress("Checking references", 0, None)
    as_of = tables.settings.as_of
    return build_plant(tables, now=now if as_of is None else as_of, skip_faulty=skip_faulty, clock=now)


def read_tables(
    path: Path,
    *,
    now: float,
    data_dir: Path | None = None,
    stored: PlantTables | None = None,
    progress: Progress = unwatched,
) -> PlantTables:
    """Reads any subset of the tables. `stored` lends its settings where the files have none."""
    sheets = read_sheets(path, progress)
    tables = read_exports(
        sheets,
        lambda own, defaults: tables_from(own, stored=stored, defaults=defaults, progress=progress),
        now=now,
        data_dir=data_dir,
        stored=stored,
    )
    if not tables.names:
        fix = f"Name each file or sheet for its table: {', '.join(TABLES)}. `andon supply template` writes an example."
        unreadable = [sheet.fault for sheet in sheets.sheets if sheet.fault]
        raise InputError(tables.fatal or unreadable or [Fault("There is no supply table in it", str(path), fix=fix)])
    return tables


def tables_from(
    sheets: Sheets,
    *,
    stored: PlantTables | None = None,
    defaults: Mapping[str, str] | None = None,
    progress: Progress = unwatched,
) -> PlantTables:
    """The sheets that are in Andon's own layout. `defaults` are for the settings that nothing else states."""
    candidates = [sheet for sheet in sheets.sheets if sheet.name != HELP_SHEET]
    found = find_tables(candidates, list(TABLES.values()), sheets.other_files)
    tables = type_tables(found.tables, stored=stored, defaults=defaults, progress=progress)
    return replace(
        tables, notes=found.notes, fatal=found.faults, ignored=found.ignored, oldest_saved=sheets.oldest_saved
    )


def type_tables(
    parts: Sequence[TextTable],
    *,
    stored: PlantTables | None = None,
    defaults: Mapping[str, str] | None = None,
    progress: Progress = unwatched,
) -> PlantTables:
    by_table = {name: own for name in TABLES if (own := [part for part in parts if part.table == name])}
    settings, tables = (stored or PlantTables()).settings, {}
    if "settings" in by_table:
        tables["settings"] = type_settings(SETTING_VALUES, by_table.pop("settings"), defaults or {})
    elif defaults and not defaults.keys() <= settings.stated.keys():
        tables["settings"] = type_settings(SETTING_VALUES, [], {**defaults, **settings.stated})
    conventions = (settings_of(tables["settings"].frame) if tables else settings).conventions
    for done, (name, own) in enumerate(by_table.items()):
        progress(f"Checking {name}", done, len(by_table))
        tables[name] = type_table(TABLES[name], own, conventions)
    return PlantTables(tables)
