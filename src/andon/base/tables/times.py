"""Dates and times as people write them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from andon.base.columns import Flags, Floats
from andon.base.tables.specs import EXACT
from andon.base.working_time import DAY, LocalTime

FIRST_YEAR, LAST_YEAR = 1971, 2100
_FIRST = datetime(FIRST_YEAR, 1, 1, tzinfo=UTC).timestamp()
_LAST = datetime(LAST_YEAR + 1, 1, 1, tzinfo=UTC).timestamp()
_SERIAL_OF_EPOCH = 25_569

_ZONE = r"Z|[+-][01]\d:?[0-5]\d"
_ISO = re.compile(rf"\d{{4}}-\d\d-\d\d((?P<mark>[T ])\d\d:\d\d(?P<seconds>:\d\d(\.\d+)?)?(?P<zone>{_ZONE})?)?")
_DAY_AND_CLOCK = re.compile(r"\w+[-/.]\w+[-/.]\w+ \d")
_MANY = 1_000
_MONTH_NAMES = (
    "jan january januar janvier janv enero ene gennaio gen januari",
    "feb february februar février févr febrero febbraio februari",
    "mar march märz mär mrz mars marzo maart mrt",
    "apr april avril avr abril abr aprile",
    "may mai mayo maggio mag mei",
    "jun june juni juin junio giugno giu",
    "jul july juli juillet juil julio luglio lug",
    "aug august août agosto ago augustus",
    "sep sept september septembre septiembre settembre set",
    "oct october oktober okt octobre octubre ottobre ott",
    "nov november novembre noviembre",
    "dec december dezember dez décembre déc diciembre dic dicembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_PARTS = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(?<a>\d{1,4}|\p{L}{3,10})(?:st|nd|rd|th)?(?<mark>[-/., 年]{1,2})(?<b>\d{1,2}|\p{L}{3,10})(?:st|nd|rd|th)?"
    r"[-/., 月]{1,2}(?<c>\d{1,4})[.日]?"
    r"(?:(?:t|,? +)(?<hour>\d{1,2})(?::(?<minute>[0-5]\d)(?::(?<second>[0-5]\d(?:[.,]\d+)?))?)?"
    r" ?(?<half>[ap])?(?:\.?m\.?)?"
    r" ?(?<utc>z|utc|gmt)?(?:(?<east>[+-])(?<hours>[01]\d)(?::?(?<minutes>[0-5]\d))?)?)?$"
)


@dataclass(frozen=True, eq=False)
class Dates:
    """A column's times under each order of day and month, as seconds on the clock face. NaN where it fails."""

    day_first: Floats
    month_first: Floats
    offset: Floats  # NaN where the time is local
    bare: Flags

    @property
    def ambiguous(self) -> Flags:
        return (self.day_first < self.month_first) | (self.day_first > self.month_first)

    @property
    def orders(self) -> frozenset[str]:
        """The orders that its unambiguous dates show."""
        no_day_first, no_month_first = np.isnan(self.day_first), np.isnan(self.month_first)
        shown = {"dmy": no_month_first & ~no_day_first, "mdy": no_day_first & ~no_month_first}
        return frozenset(order for order, rows in shown.items() if rows.any())

    def instants(self, order: str | None, zone: ZoneInfo, *, end_of_day: bool) -> Floats:
        """NaN where there is no date or an ambiguous one, and infinite where the year is absurd."""
        first, second = (self.month_first, self.day_first) if order == "mdy" else (self.day_first, self.month_first)
        wall = np.where(np.isnan(first), second, first)
        if order is None:
            wall[self.ambiguous] = np.nan
        wall[(wall < _FIRST) | (wall >= _LAST)] = np.inf
        if end_of_day:
            wall[self.bare] += DAY
        has_offset = ~np.isnan(self.offset)
        np.subtract(wall, self.offset, out=wall, where=has_offset)
        local = ~has_offset & np.isfinite(wall)
        if local.any():
            walls = wall[local]
            wall[local] = LocalTime(zone, walls.min() - 2 * DAY, walls.max() + 2 * DAY).instant(walls)
        return wall


def spell_dates(texts: pl.Series) -> Dates:
    return _all_iso(texts) or _day_and_clock(texts) or _any_spelling(texts)


def _all_iso(texts: pl.Series) -> Dates | None:
    """The quick way, for a column that has one ISO form throughout."""
    if not (iso := _ISO.fullmatch(str(texts.drop_nulls().first()))):
        return None
    form = "%Y-%m-%d" + (f"{iso['mark']}%H:%M" if iso["mark"] else "") + (":%S" if iso["seconds"] else "")
    faces, offset = texts, np.broadcast_to(np.nan, len(texts))
    if iso["zone"]:
        faces, zones = texts.str.head(-len(iso["zone"])), texts.str.tail(len(iso["zone"]))
        offset = zones.replace_strict(_offsets(zones), default=None, return_dtype=pl.Float64).to_numpy()
        if np.isnan(offset).sum() != texts.null_count():
            return None
    # Many programs leave out a fraction of a second that is zero.
    fraction = "%.f" if iso["seconds"] and (faces.str.len_bytes() > len("2026-01-31T15:30:00")).any() else ""
    parsed = faces.str.to_datetime(form + fraction, time_unit="us", strict=False, cache=False)
    if parsed.null_count() != texts.null_count():
        return None
    wall = parsed.to_physical().to_numpy() / 1e6
    return Dates(wall, wall, offset, np.full(len(wall), not iso["mark"]))


def _offsets(zones: pl.Series) -> dict[str, float]:
    sound = [zone for zone in zones.drop_nulls().unique().to_list() if re.fullmatch(_ZONE, zone)]
    return {zone: (datetime.strptime(zone, "%z").utcoffset() or timedelta()).total_seconds() for zone in sound}


def _day_and_clock(texts: pl.Series) -> Dates | None:
    """A long log has few different days and times of day, so each of those is read once."""
    if len(texts) < _MANY or texts.has_nulls() or not _DAY_AND_CLOCK.match(texts[0]):
        return None
    days, clocks = texts.str.splitn(" ", 2).struct.unnest().fill_null("?")
    each_day, each_clock = days.unique(), clocks.unique()
    at_epoch = "1970-01-01 " + each_clock
    on, at = _any_spelling(each_day + " 00:00"), _all_iso(at_epoch) or _any_spelling(at_epoch)
    if np.isnan(np.fmax(on.day_first, on.month_first)).any() or np.isnan(at.day_first).any():
        return None
    day, clock = (
        part.cast(pl.Enum(each)).to_physical().to_numpy() for part, each in ((days, each_day), (clocks, each_clock))
    )
    seconds = at.day_first[clock]
    return Dates(on.day_first[day] + seconds, on.month_first[day] + seconds, at.offset[clock], at.bare[clock])


def _any_spelling(texts: pl.Series) -> Dates:
    cleaned = texts.str.normalize("NFKC").str.to_lowercase().str.replace(EXACT, "", literal=True)
    cleaned = cleaned.str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", "$1-$2-$3")
    parts = cleaned.str.extract_groups(_PARTS).struct.unnest()

    def number(name: str) -> Floats:
        return parts[name].str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()

    def named_month(name: str) -> Floats:
        return parts[name].replace_strict(MONTHS, default=None, return_dtype=pl.Float64).to_numpy()

    def has(name: str, value: str) -> Flags:
        return parts[name].str.starts_with(value).fill_null(False).to_numpy()

    a, b, c, month_a, month_b = number("a"), number("b"), number("c"), named_month("a"), named_month("b")
    year_first = a > 31
    year = np.where(year_first, a, c)
    year = np.where(year < 100, year + 2000, year)
    day_first = _days(year, np.fmax(b, month_b), np.where(year_first, c, a))
    month_first = _days(year, np.fmax(a, month_a), b)
    # Nobody puts the month first between points.
    only_day_first = year_first | ~np.isnan(month_b) | (has("mark", ".") & np.isnan(month_a))
    month_first = np.where(only_day_first, day_first, month_first)
    day_first = np.where(np.isnan(month_a), day_first, month_first)

    hour, minute, afternoon = number("hour"), number("minute"), has("half", "p")
    twelve_hour = afternoon | has("half", "a")
    bare = np.isnan(hour)
    clock = np.where(twelve_hour, hour % 12 + 12 * afternoon, hour) * 3600
    clock = np.nan_to_num(clock) + np.nan_to_num(minute) * 60 + np.nan_to_num(number("second"))
    clock[(clock > DAY) | (twelve_hour & (hour > 12)) | (~bare & ~twelve_hour & np.isnan(minute))] = np.nan
    offset = (number("hours") * 3600 + np.nan_to_num(number("minutes")) * 60) * np.where(has("east", "-"), -1, 1)
    offset = np.where(np.isnan(offset) & has("utc", ""), 0, offset)

    serial = cleaned.str.extract(r"^([3-6]\d{4}(?:[.,]\d+)?)$").str.replace(",", ".").cast(pl.Float64).to_numpy()
    is_serial, from_serial = ~np.isnan(serial), np.round((serial - _SERIAL_OF_EPOCH) * DAY)
    return Dates(
        np.where(is_serial, from_serial, day_first * DAY + clock),
        np.where(is_serial, from_serial, month_first * DAY + clock),
        offset,
        np.where(is_serial, serial % 1 == 0, bare),
    )


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since the epoch, or NaN where there is no such date."""
    months = np.nan_to_num((year - 1970) * 12 + month - 1).clip(-1e6, 1e6).astype(np.int64).astype("datetime64[M]")
    starts = (months, months + np.timedelta64(1, "M"))
    first, following = (start.astype("datetime64[D]").astype(np.int64) for start in starts)
    real = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(real, first + day - 1, np.nan)
