"""Weekly shifts and closures in a time zone. Instants are seconds since the epoch."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from andon.base.columns import Flags, Floats

HOUR = 3600.0
DAY = 24 * HOUR
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, slots=True)
class Shift:
    weekday: int  # Monday is 0
    start_seconds: int  # after local midnight
    end_seconds: int  # past 86,400 where it ends on the next day


@dataclass(frozen=True, slots=True)
class Calendar:
    name: str
    shifts: tuple[Shift, ...]
    closures: tuple[tuple[float, float], ...] = ()


class LocalTime:
    """Converts arrays between instants and wall-clock seconds, for instants in a given span."""

    def __init__(self, zone: ZoneInfo, first: float, last: float) -> None:
        def offset(instant: float) -> float:
            return (datetime.fromtimestamp(instant, zone).utcoffset() or timedelta()).total_seconds()

        changes, offsets = [-np.inf], [offset(first)]
        week = 7 * DAY
        for low in np.arange(first // 1, last, week).tolist():
            high = low + week
            if offset(high) != offsets[-1]:
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if offset(middle) == offsets[-1] else (low, middle)
                changes.append(high)
                offsets.append(offset(high))
        self._changes: Floats = np.array(changes)
        self._offsets: Floats = np.array(offsets)
        # A wall time that is skipped or repeated takes the earlier offset, as `datetime` does.
        self._wall_changes = self._changes + np.maximum(self._offsets, np.roll(self._offsets, 1))

    def wall(self, instants: Floats) -> Floats:
        return instants + self._offsets.take(np.searchsorted(self._changes, instants, "right") - 1)

    def instant(self, wall: Floats) -> Floats:
        return wall - self._offsets.take(np.searchsorted(self._wall_changes, wall, "right") - 1)


class WorkingTime:
    """A calendar's open spans from `first` to `last`. Outside them it counts as always open."""

    def __init__(self, calendar: Calendar, local: LocalTime, first: float, last: float) -> None:
        self._local = local
        days = np.arange(first // DAY - 2, last // DAY + 3)
        weekdays = (days + _EPOCH.weekday()) % 7
        midnights = [days[weekdays == shift.weekday] * DAY for shift in calendar.shifts]
        pairs = list(zip(midnights, calendar.shifts, strict=True))
        starts = local.instant(np.concatenate([midnight + shift.start_seconds for midnight, shift in pairs]))
        ends = local.instant(np.concatenate([midnight + shift.end_seconds for midnight, shift in pairs]))
        closures = np.array(calendar.closures, dtype=float).reshape(-1, 2)

        edges = np.unique(np.concatenate([starts, ends, closures.ravel()]))
        is_open = _within(edges, starts, ends) & ~_within(edges, closures[:, 0], closures[:, 1])
        is_open[-1] = True
        change = np.diff(is_open.astype(int), prepend=1)
        far = 1e11
        self.starts: Floats = np.concatenate([[-far], edges[change > 0]])
        self.ends: Floats = np.concatenate([edges[change < 0], [far]])
        self.passed: Floats = np.concatenate([[0], np.cumsum(self.ends - self.starts)[:-1]])

        # A working day is one on which some shift starts and is not wholly closed.
        worked = np.floor(local.wall(starts[self.clock(ends) > self.clock(starts)]) / DAY)
        self._working_days: Floats = np.concatenate(
            [np.arange(days[0] - 400, days[0]), np.unique(worked), np.arange(days[-1] + 1, days[-1] + 400)]
        )

    def clock(self, instants: Floats) -> Floats:
        """The open seconds that have passed by each instant."""
        span = np.maximum(np.searchsorted(self.starts, instants, "right") - 1, 0)
        return self.passed[span] + np.minimum(instants, self.ends[span]) - self.starts[span]

    def earliest(self, clock: Floats) -> Floats:
        """The first instant at which the clock has each reading: where a piece of work ends."""
        span = np.maximum(np.searchsorted(self.passed, clock, "left") - 1, 0)
        return self.starts[span] + (clock - self.passed[span])

    def latest(self, clock: Floats) -> Floats:
        """The last instant at which the clock has each reading: where a piece of work starts."""
        span = np.maximum(np.searchsorted(self.passed, clock, "right") - 1, 0)
        return self.starts[span] + (clock - self.passed[span])

    def next_open(self, instants: Floats) -> Floats:
        """Each instant, or the next opening. Closing time itself still counts as open."""
        span = np.minimum(np.searchsorted(self.ends, instants, "left"), len(self.ends) - 1)
        return np.maximum(instants, self.starts[span])

    def last_open(self, instants: Floats) -> Floats:
        """Each instant, or the last closing time before it."""
        span = np.maximum(np.searchsorted(self.starts, instants, "right") - 1, 0)
        return np.minimum(instants, self.ends[span])

    def on_working_day(self, instants: Floats) -> Flags:
        """Midnight belongs to the day that it ends."""
        return np.isin(np.floor(self._local.wall(instants - 1) / DAY), self._working_days)

    def add_working_days(self, instants: Floats, days: Floats | float) -> Floats:
        """The same time of day, so many working days on (or back). Days off in between don't count."""
        wall = self._local.wall(instants)
        day_starts = self._working_days * DAY
        index = np.maximum(np.searchsorted(day_starts, wall, "right") - 1, 0)
        worked = index * DAY + np.minimum(wall - day_starts[index], DAY) + days * DAY
        index = np.clip(worked // DAY, 0, len(day_starts) - 1).astype(np.int64)
        return self._local.instant(day_starts[index] + (worked - index * DAY))


def _within(instants: Floats, starts: Floats, ends: Floats) -> Flags:
    return np.searchsorted(np.sort(starts), instants, "right") > np.searchsorted(np.sort(ends), instants, "right")


def seconds_after_midnight(moment: time) -> int:
    return moment.hour * 3600 + moment.minute * 60 + moment.second
