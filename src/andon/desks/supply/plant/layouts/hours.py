"""Work centres, calendars and closures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import polars as pl

from andon.base.errors import Fault
from andon.base.tables.specs import FILE
from andon.base.tables.words import WEEK, read_clock, read_days
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.exported import Exported, only, renamed, stacked, with_owner
from andon.desks.supply.plant.layouts.kinds import OWNER

_SHIFT = {"calendar": pl.String, "days": pl.String, "start": pl.Float64, "end": pl.Float64, FILE: pl.String}
_CLOSURE = {"calendar": pl.String, "start": pl.Float64, "end": pl.Float64, FILE: pl.String}
_WEEKLY_SHARE = 0.8  # a weekday that is a holiday in this share of a list's weeks is never worked
_LEAST_WEEKS = 4


@dataclass(frozen=True)
class _HolidayList:
    file: str
    working_days: str | None  # None where it has no weekly day off
    dates: Sequence[date]


class Hours:
    """Where the ERP keeps weekly calendars they are taken as they are. Daily hours and holidays are made into some."""

    def __init__(self, exported: Exported, plant_calendar: str | None) -> None:
        """With no `plant_calendar`, one is chosen."""
        self._exported, self._layout = exported, exported.layout
        self._lists = _holiday_lists(exported)
        self._shifts: list[tuple[str, str, float | None, float | None, str | None]] = []
        self._closures: list[tuple[str, float, float, str]] = []
        self._weekly = self._weekly_calendars()
        self._company_list = only(exported["company"]["holidays"]) or only(pl.Series(list(self._lists)))
        self.plant_calendar = self._choose_plant_calendar(plant_calendar)
        self.centres = self._centres()

    @property
    def calendars(self) -> pl.DataFrame:
        return stacked(self._weekly, pl.DataFrame(self._shifts, schema=_SHIFT, orient="row"))

    @property
    def closures(self) -> pl.DataFrame:
        exported = self._exported
        rows = with_owner(exported["closures"], exported["schedules"], "calendar")
        rows = exported.leave_out("closures", rows, pl.col("resource").is_not_null(), messages.ONE_RESOURCE)
        rows = self._by_calendar_name(rows)
        known = stacked(self.calendars, exported.beside["calendars"])["calendar"].implode()
        rows = exported.leave_out("closures", rows, ~pl.col("calendar").is_in(known), messages.OTHER_CALENDAR)
        # A day off is exported as ending at 23:59:59.
        rows = rows.with_columns(end=pl.when(pl.col("end") % 60 == 59).then(pl.col("end") + 1).otherwise("end"))
        return stacked(rows, pl.DataFrame(self._closures, schema=_CLOSURE, orient="row"))

    def _weekly_calendars(self) -> pl.DataFrame:
        exported, schedules = self._exported, self._exported["schedules"]
        fix = "Andon's calendars are weekly. Give the work centres a calendar whose weeks are alike."
        in_use = pl.col("calendar").is_in(stacked(exported["work_centers"], exported["company"])["calendar"].implode())
        exported.refuse(
            "schedules", schedules, pl.col("fortnightly") & in_use, "calendar", "has two different weeks", fix
        )
        rows = with_owner(exported["calendars"], schedules, "calendar")
        rows = exported.require("calendars", rows, "calendar")
        return exported.leave_out(
            "calendars", rows, (pl.col("start") == pl.col("end")) & self._layout.follows("decimal_hours")
        )

    def _by_calendar_name(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = renamed(rows, "calendar", self._exported["schedules"], "id")
        standard = self._layout.spellings(self._layout.calendar["name"])
        known = {*self._weekly["calendar"], *self._exported.beside["calendars"]["calendar"]}
        name = next((spelling for spelling in standard if spelling in known), standard[0])
        return rows.with_columns(pl.col("calendar").replace({other: name for other in standard if other not in known}))

    def _choose_plant_calendar(self, settled: str | None) -> str:
        """The company's, the only one or the ERP's standard one. That is supplied if the exports lack it."""
        exported, standard = self._exported, self._layout.calendar["name"]
        wanted = pl.DataFrame({"calendar": [only(exported["company"]["calendar"]), standard]})
        of_company, standard = self._by_calendar_name(wanted)["calendar"]
        listed = set(self._weekly["calendar"].drop_nulls())
        choices = (of_company, only(self._weekly["calendar"]), standard)
        name = settled or next((choice for choice in choices if choice in listed), standard)
        cited = self._by_calendar_name(exported["work_centers"])["calendar"]
        kept = standard in exported.beside["calendars"]["calendar"] and "holidays" not in exported
        if standard not in listed and not kept and (name == standard or standard in cited):
            days = self._add_calendar(standard, [], self._company_list)
            hours = tuple(f"{start}-{end}" for start, end in self._layout.calendar["hours"])
            exported.notes.append(
                messages.STANDARD_HOURS(
                    calendar=standard, days=days.replace("Mon Tue Wed Thu Fri", "Mon-Fri"), hours=hours
                )
            )
        return str(name)

    def _centres(self) -> pl.DataFrame:
        exported = self._exported
        centres = self._by_calendar_name(exported["work_centers"])
        daily = exported.leave_out("daily_hours", exported["daily_hours"], ~pl.col("enabled"))
        hours: dict[tuple[str, int], list[tuple[float, float]]] = {}
        for file, owner, start, end in daily.select(FILE, OWNER, "start", "end").drop_nulls().rows():
            hours.setdefault((file, owner), []).append((start, end))
        calendars = []
        for centre in centres.iter_rows(named=True):
            own_hours, holidays = hours.get((centre[FILE], centre[OWNER]), []), centre["holidays"]
            if has_own := centre["work_center"] and not centre["calendar"] and (own_hours or holidays):
                self._add_calendar(centre["work_center"], own_hours, holidays or self._company_list, centre[FILE])
            calendars.append(centre["work_center"] if has_own else centre["calendar"])
        cited = pl.concat([centres["holidays"], exported["company"]["holidays"]])
        exported.mention(messages.NO_HOLIDAY_LIST, cited.filter(~cited.is_in(list(self._lists))))
        return centres.with_columns(
            calendar=pl.Series(calendars, dtype=pl.String), machines=pl.col("machines").floor().clip(1)
        )

    def _add_calendar(
        self, name: str, hours: Sequence[tuple[float, float]], holidays: str | None, file: str | None = None
    ) -> str:
        """Gives its working days."""
        standard, zone = self._layout.calendar, self._exported.beside.settings.zone
        listed = self._lists.get(holidays or "")
        days = (listed and listed.working_days) or read_days(standard["days"])
        spans: Sequence[tuple[float | None, float | None]] = hours or [
            (read_clock(start), read_clock(end)) for start, end in standard["hours"]
        ]
        if days is None or any(None in span for span in spans):
            problem = f"The calendar of the layout {self._layout.name} cannot be read"
            self._exported.fatal.append(Fault(problem, fix="Write days like Mon-Fri, and hours like 08:00."))
            return ""
        self._shifts += [(name, days, start, end, file) for start, end in spans]
        for day in listed.dates if listed else ():
            if listed and WEEK[day.weekday()] in days:
                start, end = (datetime.combine(day + timedelta(n), time(), zone).timestamp() for n in (0, 1))
                self._closures.append((name, start, end, listed.file))
        return days


def _holiday_lists(exported: Exported) -> dict[str, _HolidayList]:
    """Such a list holds every weekend as dates, for one year. The pattern in them carries on after it."""
    zone, lists = exported.beside.settings.zone, {}
    for (name,), rows in exported["holidays"].drop_nulls("holidays").group_by("holidays", maintain_order=True):
        dates = sorted({datetime.fromtimestamp(instant, zone).date() for instant in rows["date"].drop_nulls()})
        weeks = max((dates[-1] - dates[0]).days / 7 if dates else 0, _LEAST_WEEKS)
        counts = Counter(WEEK[day.weekday()] for day in dates)
        named = set(exported.layout.meanings("calendars", "days", rows["weekly_off"]).drop_nulls())
        off = {day for day, count in counts.items() if count >= _WEEKLY_SHARE * weeks} or named
        working = " ".join(day for day in WEEK if day not in off)
        lists[name] = _HolidayList(rows[FILE][0], working if off and working else None, dates)
    return lists
