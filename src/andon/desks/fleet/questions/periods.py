"""The time that a question is about, as whole shifts. Days are counted from the records' own present."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from andon.base.columns import Flags
from andon.base.working_time import HOUR
from andon.desks.fleet.logs.floor import Floor, MachineLog

_UNITS = {"ca": "shift", "gio": "hour", "ngay": "day", "tuan": "week", "thang": "month"}
_NUMBERS = dict(zip(["two", "three", "four", "five", "six", "seven"], range(2, 8), strict=True))
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)})"
_SPELLINGS = (
    rf"(?P<which>this|last|previous|past) (?:{_COUNT} )?(?P<unit>shift|hour|day|week|month)s?",
    rf"(?:{_COUNT} )?(?P<unit>{'|'.join(_UNITS)}) (?P<which>nay|truoc|qua|vua roi|vua qua)",
)
_SYNONYMS = {"today|hom nay": "this day", "yesterday|hom qua|last night|dem qua": "last day"}
_DAYS = {"day": 1, "week": 7, "month": 30}


class Period(NamedTuple):
    unit: str  # shift, hour, day, week or month
    which: str  # this one, the last whole one, or so many past ones up to now
    number: int = 1


def period_in(words: str) -> Period | None:
    """None for the present shift."""
    for spellings, meaning in _SYNONYMS.items():
        words = re.sub(rf"\b(?:{spellings})\b", meaning, words)
    if not (said := next(filter(None, (re.search(rf"\b{each}\b", words) for each in _SPELLINGS)), None)):
        return None
    unit, count = _UNITS.get(said["unit"], said["unit"]), _NUMBERS.get(said["count"]) or int(said["count"] or 1)
    if said["which"] in ("this", "nay"):
        return None if unit in ("shift", "hour") else Period(unit, "this")
    return Period(unit, "past" if said["count"] or said["which"] in ("past", "qua") else "last", max(count, 1))


def shifts_in(period: Period, floor: Floor, log: MachineLog) -> Flags:
    """Those of `log.shifts` that have records. Each belongs to the day on which it starts."""
    shifts = log.shifts
    if period.unit == "shift":
        whole = np.flatnonzero(log.has_data & (shifts.end <= floor.now))
        return np.isin(np.arange(len(shifts)), whole[-period.number :])
    if period.unit == "hour":
        return log.has_data & (shifts.end > floor.now - period.number * HOUR)
    start, end = (day.timestamp() for day in _days(period, floor.local(floor.now)))
    return log.has_data & (shifts.start >= start) & (shifts.start < end)


def spans(period: Period, floor: Floor, machines: Sequence[str]) -> list[tuple[float, float]]:
    """The start and end of each such shift of these machines, in order."""
    chosen = ((log.shifts, shifts_in(period, floor, log)) for log in map(floor.log, machines))
    every = (zip(shifts.start[rows].tolist(), shifts.end[rows].tolist(), strict=True) for shifts, rows in chosen)
    return sorted({(start, min(end, floor.now)) for pairs in every for start, end in pairs})


def _days(period: Period, now: datetime) -> tuple[datetime, datetime]:
    """The midnights that bound it."""

    def opening(day: datetime) -> datetime:
        return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period.unit])

    today = datetime.combine(now.date(), time(), now.tzinfo)
    if period.which == "last":
        return opening(opening(today) - timedelta(1)), opening(today)
    first = opening(today) if period.which == "this" else today - timedelta(period.number * _DAYS[period.unit] - 1)
    return first, today + timedelta(1)
