"""From a user's files to a plant's typed tables, and on to the plant."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from andon.base.errors import Fault, InputError
from andon.base.messages import Message
from andon.base.progress import Progress, unwatched
from andon.base.tables.finding import find_tables
from andon.base.tables.headers import TextTable
from andon.base.tables.sheets import Sheet, read_sheets
from andon.base.tables.typed import type_table
from andon.desks.supply.plant.building import LoadedPlant, build_plant
from andon.desks.supply.plant.settings import settings_of, type_settings
from andon.desks.supply.plant.specs import TABLES
from andon.desks.supply.plant.tables import PlantTables


@dataclass(frozen=True)
class Translation:
    """What a reader of other systems' layouts made of the sheets."""

    tables: Sequence[TextTable]
    rest: Sequence[Sheet]  # the sheets that it did not recognise
    notes: Sequence[Message] = ()
    faults: Sequence[Fault] = ()
    settings: Mapping[str, str] = field(default_factory=dict)  # used where the plant's own settings are silent
    order_form: Mapping[str, Any] | None = None


Translate = Callable[[Sequence[Sheet]], Translation]


def load_plant(
    path: Path,
    *,
    now: float,
    skip_faulty: bool = False,
    translate: Translate | None = None,
    progress: Progress = unwatched,
) -> LoadedPlant:
    """`now` is the clock. The plant's time is its `as_of` setting, if it has one."""
    tables = read_tables(path, translate=translate, progress=progress)
    if "orders" not in tables and tables.ignored:
        fix = f"If it is in one of these, name that orders: {', '.join(tables.ignored[:10])}."
        tables = replace(tables, fatal=(*tables.fatal, Fault("There is no orders table", path.name, fix=fix)))
    progress("Checking the tables", 0, None)
    as_of = tables.settings.as_of
    return build_plant(tables, now=now if as_of is None else as_of, skip_faulty=skip_faulty, clock=now)


def read_tables(
    path: Path,
    *,
    stored: PlantTables | None = None,
    translate: Translate | None = None,
    progress: Progress = unwatched,
) -> PlantTables:
    """Reads any subset of the tables. `stored` lends its settings where the files have none."""
    read = read_sheets(path, lambda file, share: progress(f"Reading {file}", share, 1))
    translation = translate(read.sheets) if translate else Translation((), read.sheets)
    found = find_tables(translation.rest, list(TABLES.values()), read.other_files)
    parts = [*translation.tables, *found.tables]
    fatal = (*translation.faults, *found.faults)
    if not parts:
        fix = f"Name each file or sheet for its table: {', '.join(TABLES)}. `andon supply template` writes an example."
        unreadable = [sheet.fault for sheet in read.sheets if sheet.fault]
        raise InputError(fatal or unreadable or [Fault("There is no supply table in it", str(path), fix=fix)])
    return replace(
        type_tables(parts, stored=stored, defaults=translation.settings, progress=progress),
        notes=(*translation.notes, *found.notes),
        fatal=fatal,
        ignored=found.ignored,
        oldest_saved=read.oldest_saved,
        order_form=translation.order_form,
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
        tables["settings"] = type_settings(by_table.pop("settings"), defaults or {})
    elif defaults and not defaults.keys() <= settings.stated.keys():
        tables["settings"] = type_settings([], {**defaults, **settings.stated})
    conventions = (settings_of(tables["settings"].frame) if tables else settings).conventions
    for done, (name, own) in enumerate(by_table.items()):
        progress(f"Checking {name}", done, len(by_table))
        tables[name] = type_table(TABLES[name], own, conventions)
    return PlantTables(tables)
