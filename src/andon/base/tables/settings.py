"""The settings table, which desks share: from what users type to one spelling of each value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import polars as pl

from andon.base.errors import Fault
from andon.base.tables import messages
from andon.base.tables.headers import TextTable
from andon.base.tables.specs import FILE, ROW, Column, Kind, Table, name_key, nearest
from andon.base.tables.typed import Conventions, TypedTable, completed, type_table

SETTINGS = Table(
    "settings",
    "One row for each setting.",
    (
        Column("setting", Kind.ID, "The setting's name.", "key, name, parameter, option", required=True),
        Column("value", Kind.TEXT, "Its value."),
    ),
    "setting, config, configuration, parameters",
)
# A desk declares its settings as the columns of a table, with these among them.
OF_THE_PLANT = (
    Column("company", Kind.TEXT, "The company's name.", synonyms="company name"),
    Column("currency", Kind.ID, "The plant's currency, as a code such as EUR.", synonyms="base currency"),
    Column("timezone", Kind.ID, "The plant's time zone, such as Europe/Berlin; UTC if blank.", synonyms="tz, zone"),
)
OF_SPELLING = (
    Column(
        "date_order",
        Kind.WORD,
        "dmy or mdy: settles dates such as 01/02/2026.",
        "date format",
        words={"dmy": "day first, dd/mm/yyyy", "mdy": "month first, mm/dd/yyyy"},
    ),
    Column(
        "decimal_mark",
        Kind.WORD,
        "point or comma: settles numbers such as 1,234.",
        "decimal separator",
        words={"point": "dot, period, full stop", "comma": ""},
    ),
)
_MARKS = {"point": ".", "comma": ","}
_NO_LIMIT = ("nolimit", "unlimited")


def stated_in(frame: pl.DataFrame) -> dict[str, str]:
    return dict(zip(frame["setting"].to_list(), frame["value"].to_list(), strict=True))


def conventions_of(stated: Mapping[str, str]) -> Conventions:
    zone, mark = ZoneInfo(stated.get("timezone", "UTC")), _MARKS.get(stated.get("decimal_mark", ""))
    return Conventions(zone, stated.get("currency", ""), stated.get("date_order"), mark)


def is_currency_code(text: str) -> bool:
    return len(text) == 3 and text.isascii() and text.isalpha()


def type_settings(known: Table, parts: Sequence[TextTable], defaults: Mapping[str, str]) -> TypedTable:
    """A row for each setting that has a sound value. `defaults` fill in where the files are silent."""
    typed = (
        type_table(SETTINGS, parts, Conventions(ZoneInfo("UTC"))) if parts else TypedTable(completed(SETTINGS, {}, 0))
    )
    given, faults, unknown = _by_setting(typed, known)
    given = {name: {"value": value, FILE: None, ROW: None} for name, value in defaults.items()} | given
    separators = {part.file: part.separator for part in parts}
    stated: dict[str, str] = {}
    # How numbers and dates are written must be known before any is read.
    for column in sorted(known.columns, key=lambda column: column.kind not in (Kind.ID, Kind.WORD)):
        if row := given.get(column.name):
            value = _spelling(column, row["value"], separators.get(row[FILE], ","), conventions_of(stated))
            if isinstance(value, Fault):
                header = typed.headers.get(row[FILE], {}).get("value", "value")
                problem = f"{value.problem}, for the setting {column.name}"
                faults.append(Fault(problem, row[FILE], row[ROW], header, row["value"], value.fix))
            elif value is not None:
                stated[column.name] = value
    columns = {name: pl.Series([given[setting][name] for setting in stated]) for name in (FILE, ROW)}
    columns |= {"setting": pl.Series(list(stated)), "value": pl.Series(list(stated.values()))}
    notes = (*typed.notes, *([messages.IGNORED_SETTINGS(names=tuple(unknown))] if unknown else []))
    fatal = (*typed.fatal, *typed.faults, *faults)
    return replace(typed, frame=completed(SETTINGS, columns, len(stated)), notes=notes, faults=(), fatal=fatal)


def _by_setting(typed: TypedTable, known: Table) -> tuple[dict[str, dict[str, Any]], list[Fault], list[str]]:
    given: dict[str, dict[str, Any]] = {}
    faults, unknown = [], []
    by_key = {key: column for column in known.columns for key in column.keys}
    for file, headers in typed.headers.items():
        if "setting" in headers and "value" not in headers:
            faults.append(Fault("The settings table has no column value", file, fix="Add it to the header."))
    for row in typed.frame.iter_rows(named=True):
        if row["setting"] is None or row["value"] is None:
            continue
        place = row[FILE], row[ROW], typed.headers[row[FILE]].get("setting", "setting"), row["setting"]
        if column := by_key.get(name_key(row["setting"])):
            first = given.setdefault(column.name, row)
            if first["value"] != row["value"]:
                faults.append(Fault(f"has another value in row {first[ROW]}", *place, "Keep one of them."))
        elif guess := nearest(row["setting"], known.by_name, likeness=0.8):
            faults.append(Fault("is not a setting", *place, f"Did you mean {guess}?"))
        else:
            unknown.append(row["setting"])
    return given, faults, unknown[:20]


def _spelling(column: Column, text: str, separator: str, conventions: Conventions) -> str | Fault | None:
    if column.name == "timezone":
        return _zone_name(text)
    if column.name == "currency":
        code = {"€": "EUR", "£": "GBP"}.get(text) or name_key(text).upper()
        fault = Fault("is not a currency code", fix="Write three letters, like EUR or USD.")
        return code if is_currency_code(code) else fault
    if column.kind in (Kind.TEXT, Kind.ID):
        return text
    if (column.kind is Kind.MONEY and name_key(text) in _NO_LIMIT) or (column.name, text.lower()) == (
        "as_of",
        "now",
    ):
        return None
    text = {mark: word for word, mark in _MARKS.items()}.get(text, text)
    cell = TextTable("settings", "", pl.DataFrame({column.name: [text], ROW: [1]}), {}, separator)
    typed = type_table(Table("settings", "", (column,)), [cell], conventions)
    value = typed.frame[column.name][0]
    if typed.faults or value is None:
        return next(iter(typed.faults), None)
    return datetime.fromtimestamp(value, UTC).isoformat() if column.kind is Kind.START else str(value)


def _zone_name(text: str) -> str | Fault:
    try:
        return ZoneInfo(text).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        zones = sorted(available_timezones())
    if same := [zone for zone in zones if zone.lower() == text.lower().replace(" ", "_")]:
        return same[0]
    cities = {zone.rpartition("/")[2]: zone for zone in zones if "/" in zone and not zone.startswith("Etc")}
    guess = cities.get(nearest(text.rpartition("/")[2], cities) or "")
    return Fault("is not a time zone", fix=f"Did you mean {guess}?" if guess else "Write it like Europe/Berlin.")
