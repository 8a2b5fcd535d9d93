"""The supply desk's settings, and their values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import polars as pl

from andon.base.tables.settings import OF_SPELLING, OF_THE_PLANT, conventions_of, stated_in
from andon.base.tables.specs import Column, Kind, Table
from andon.base.tables.typed import Conventions

# The rows of `settings` are typed as the columns of this table.
SETTING_VALUES = Table(
    "settings",
    "",
    (
        *OF_THE_PLANT,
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
        *OF_SPELLING,
    ),
)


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
        return conventions_of(self.stated)


def settings_of(frame: pl.DataFrame) -> Settings:
    return Settings(stated_in(frame))
