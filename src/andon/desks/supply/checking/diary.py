"""Opening hours, worked out one day at a time with `datetime`."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from andon.base.working_time import Calendar
from andon.desks.supply.checking.written import SPARE_SECONDS

Span = tuple[float, float]
ONE_DAY = timedelta(days=1)


class Diary:
    def __init__(self, calendar: Calendar, zone: ZoneInfo) -> None:
        self._calendar, self._zone = calendar, zone
        self._hours: dict[date, list[Span]] = {}

    def offers(self, seconds: float, start: float, end: float) -> bool:
        """Whether it is open for that long between two instants."""
        for opens, closes in self._spans(start, end):
            seconds -= closes - opens
            if seconds <= SPARE_SECONDS:
                break
        return seconds <= SPARE_SECONDS

    def is_open(self, instant: float) -> bool:
        return any(self._spans(instant - SPARE_SECONDS, instant + SPARE_SECONDS))

    def receives(self, instant: float) -> float:
        """When goods that come at an instant are taken in: then, or after a day off at the next opening."""
        if self._is_worked(self._day(instant - 1)):  # midnight ends a day
            return instant
        years_on = instant + timedelta(days=3650).total_seconds()
        return next(self._spans(instant - SPARE_SECONDS, years_on), (instant, instant))[0]

    def working_days_after(self, instant: float, days: float) -> float:
        """The same time of day, so many working days on. Part of a day is that part of 24 hours."""
        moment = datetime.fromtimestamp(instant, self._zone)
        whole, part = divmod(days, 1)
        carried = (moment + part * ONE_DAY).date() - moment.date()
        moment += part * ONE_DAY - carried
        for _ in range(int(whole) + carried.days):
            moment += ONE_DAY
            while not self._is_worked(moment.date()):
                moment += ONE_DAY
        return moment.timestamp()

    def _day(self, instant: float) -> date:
        return datetime.fromtimestamp(instant, self._zone).date()

    def _instant(self, day: date, seconds: int) -> float:
        return (datetime.combine(day, time(), self._zone) + timedelta(seconds=seconds)).timestamp()

    def _is_worked(self, day: date) -> bool:
        return bool(self._shifts_from(day))

    def _shifts_from(self, day: date) -> list[Span]:
        """What the closures leave of the shifts that start on a day."""
        if day not in self._hours:
            spans = [
                (self._instant(day, shift.start_seconds), self._instant(day, shift.end_seconds))
                for shift in self._calendar.shifts
                if shift.weekday == day.weekday()
            ]
            for shut, reopened in self._calendar.closures:
                around = [
                    part for start, end in spans for part in ((start, min(end, shut)), (max(start, reopened), end))
                ]
                spans = [(start, end) for start, end in around if start < end]
            self._hours[day] = sorted((start, end) for start, end in spans if start < end)
        return self._hours[day]

    def _spans(self, start: float, end: float) -> Iterator[Span]:
        """The open time between two instants, in order, with overlapping shifts counted once."""
        day, last = self._day(start) - ONE_DAY, self._day(end)
        while day <= last:
            for opens, closes in self._shifts_from(day):
                if max(opens, start) < min(closes, end):
                    yield max(opens, start), min(closes, end)
                    start = closes
            day += ONE_DAY
