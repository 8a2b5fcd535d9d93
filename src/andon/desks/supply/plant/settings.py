"""The settings table: from what users type to one spelling, and from that to values."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import polars as pl

from andon.base.errors import Fault
from andon.base.tables.headers import TextTable
from andon.base.tables.specs import FILE, ROW, Column, Kind, Table, name_key, nearest
from andon.base.tables.typed import Conventions, TypedTable, completed, type_table
from andon.desks.supply.plant import messages
from andon.desks.supply.plant.specs import SETTINGS

# The rows of `settings` are typed as the columns of this table.
SETTING_VALUES = Table(
    "settings",
    "",
    (
        Column("company", Kind.TEXT, "The company's name.", synonyms="company name"),
        Column("currency", Kind.ID, "The plant's currency, as a code such as EUR.", synonyms="base currency"),
        Column("timezone", Kind.ID, "The plant's time zone, such as Europe/Berlin; UTC if blank.", synonyms="tz, zone"),
        Column("as_of", Kind.START, "When the tables were exported; now if blank.", "as of date, export date"),
        Column(
            "calendar", Kind.ID, "The calendar for work centres, ordering and receiving.", synonyms="default calendar"
        ),
        Column("expedite_limit", Kind.MONEY, "The most extra spend that a plan may have; no limit if blank."),
        Column(
            "overdue_days",
            Kind.NUMBER,
            "In how many days an overdue purchase order is planned to arrive; 7 if blank.",
            most=365,
            units="d day days",
        ),
        Column(
            "safety_margin_days",
            Kind.NUMBER,
            "Days before `due` to have an order ready; 2 if blank.",
            most=365,
            units="d day days",
            synonyms="safety margin",
        ),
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
    ),
)
_BY_KEY = {key: column for column in SETTING_VALUES.columns for key in column.keys}
_MARKS = {"point": ".", "comma": ","}
_NO_LIMIT = ("nolimit", "unlimited")


@dataclass(frozen=True)
class Settings:
    stated: Mapping[str, str]  # each setting that has a value, in its one spelling

    @property
    def company(self) -> str:
        return self.stated.get("company", "")

    @property
    def currency(self) -> str:
        return self.stated.get("currency", "")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.stated.get("timezone", "UTC"))

    @property
    def as_of(self) -> float | None:
        return datetime.fromisoformat(self.stated["as_of"]).timestamp() if "as_of" in self.stated else None

    @property
    def expedite_limit(self) -> float:
        return float(self.stated.get("expedite_limit", math.inf))

    @property
    def overdue_days(self) -> float:
        return float(self.stated.get("overdue_days", 7))

    @property
    def safety_margin_days(self) -> float:
        return float(self.stated.get("safety_margin_days", 2))

    @property
    def conventions(self) -> Conventions:
        mark = _MARKS.get(self.stated.get("decimal_mark", ""))
        return Conventions(self.zone, self.currency, self.stated.get("date_order"), mark)


def settings_of(frame: pl.DataFrame) -> Settings:
    return Settings(dict(zip(frame["setting"].to_list(), frame["value"].to_list(), strict=True)))


def is_currency_code(text: str) -> bool:
    return len(text) == 3 and text.isascii() and text.isalpha()


def type_settings(parts: Sequence[TextTable], defaults: Mapping[str, str]) -> TypedTable:
    """A row for each setting that has a sound value. `defaults` fill in where the files are silent."""
    typed = (
        type_table(SETTINGS, parts, Conventions(ZoneInfo("UTC"))) if parts else TypedTable(completed(SETTINGS, {}, 0))
    )
    given, faults, unknown = _by_setting(typed)
    given = {name: {"value": value, FILE: None, ROW: None} for name, value in defaults.items()} | given
    separators = {part.file: part.separator for part in parts}
    stated: dict[str, str] = {}
    # How numbers and dates are written must be known before any is read.
    for column in sorted(SETTING_VALUES.columns, key=lambda column: column.kind not in (Kind.ID, Kind.WORD)):
        if row := given.get(column.name):
            value = _spelling(column, row["value"], separators.get(row[FILE], ","), Settings(stated).conventions)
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


def _by_setting(typed: TypedTable) -> tuple[dict[str, dict[str, Any]], list[Fault], list[str]]:
    given: dict[str, dict[str, Any]] = {}
    faults, unknown = [], []
    for file, headers in typed.headers.items():
        if "setting" in headers and "value" not in headers:
            faults.append(Fault("The settings table has no column value", file, fix="Add it to the header."))
    for row in typed.frame.iter_rows(named=True):
        if row["setting"] is None or row["value"] is None:
            continue
        place = row[FILE], row[ROW], typed.headers[row[FILE]].get("setting", "setting"), row["setting"]
        if column := _BY_KEY.get(name_key(row["setting"])):
            first = given.setdefault(column.name, row)
            if first["value"] != row["value"]:
                faults.append(Fault(f"has another value in row {first[ROW]}", *place, "Keep one of them."))
        elif guess := nearest(row["setting"], SETTING_VALUES.by_name, likeness=0.8):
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
    if (column.name == "expedite_limit" and name_key(text) in _NO_LIMIT) or (column.name, text.lower()) == (
        "as_of",
        "now",
    ):
        return None
    text = {mark: word for word, mark in _MARKS.items()}.get(text, text)
    cell = TextTable("settings", "", pl.DataFrame({column.name: [text], ROW: [1]}), {}, separator)
    typed = type_table(replace(SETTING_VALUES, columns=(column,)), [cell], conventions)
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
