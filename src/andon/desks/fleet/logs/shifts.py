"""A calendar's shifts as they really fall, with breaks, closures and overtime."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from andon.base.columns import Flags, Floats, Ints, Texts
from andon.base.working_time import DAY, HOUR, LocalTime
from andon.desks.fleet.logs.layout import Layout, Period, Weekly

OVERTIME = "overtime"
_WHOLE_DAYS = (Weekly("day", tuple(range(7)), 0, 0),)
_WEEKDAY_OF_EPOCH = 3
# Two rows of one shift that are no further apart are one shift with a break.
_LONGEST_BREAK = 2 * HOUR


@dataclass(frozen=True, eq=False, repr=False)
class Shifts:
    """Occurrences, oldest first and never overlapping. The spans from `opens` to `closes` are scheduled."""

    name: Texts
    start: Floats
    end: Floats
    opens: Floats
    closes: Floats

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def scheduled_seconds(self) -> Floats:
        return self.clock(self.end) - self.clock(self.start)

    def clock(self, instants: Floats | float) -> Floats:
        """The scheduled seconds that have passed by each instant."""
        return np.asarray(np.interp(instants, *self._readings))

    def instant(self, clock: Floats | float) -> Floats:
        """The first instant at which the clock has each reading."""
        edges, passed = self._readings
        span = np.clip(passed[::2].searchsorted(clock, "left") - 1, 0, None)
        return np.asarray(edges[2 * span] + clock - passed[2 * span])

    def holding(self, instants: Floats) -> Ints:
        """The shift of the period that ends at each instant, or -1. A count at 14:00 is of the shift that ends then."""
        if not len(self):
            return np.full(len(instants), -1)
        index = self.start.searchsorted(instants, "left") - 1
        return np.where((index >= 0) & (instants <= self.end[index]), index, -1)

    def latest(self, instant: float) -> int:
        """The last shift that began before the instant, which may have ended. -1 if there is none."""
        return int(self.start.searchsorted(instant, "left")) - 1

    def since(self, instant: float) -> "Shifts":
        rows = self.start >= instant
        return Shifts(self.name[rows], self.start[rows], self.end[rows], self.opens, self.closes)

    @cached_property
    def _readings(self) -> tuple[Floats, Floats]:
        if not len(self.opens):
            return np.zeros(2), np.zeros(2)
        passed = np.concatenate([[0], np.cumsum(self.closes - self.opens)])
        return np.column_stack([self.opens, self.closes]).ravel(), np.repeat(passed, 2)[1:-1]


def shifts_between(layout: Layout, names: Collection[str], first: float, last: float) -> Shifts:
    """`names` are those by which a row may single this machine out. Shifts that name it replace the general ones."""
    local = LocalTime(layout.zone, first - 4 * DAY, last + 4 * DAY)
    days = np.arange(first // DAY - 2, last // DAY + 2)
    rows = [row for row in layout.shifts if row.calendar in names] or [row for row in layout.shifts if not row.calendar]
    regular = _occurrences(rows or _WHOLE_DAYS, days, local)
    breaks = _occurrences([row for row in layout.breaks if not row.calendar or row.calendar in names], days, local)
    overtime = [(row.start, row.end, OVERTIME) for row in layout.overtime if not row.calendar or row.calendar in names]
    closures = [(row.start, row.end, "") for row in layout.closures if not row.calendar or row.calendar in names]
    regular = [part for part in regular if not _closed_by_name(part, layout.closures)]
    every = (regular, breaks, overtime, closures)
    edges = np.unique([edge for spans in every for start, end, _ in spans for edge in (start, end)])
    in_shift, in_break, in_overtime, closed = (_covered(edges, spans) for spans in every)
    change = np.diff(((in_shift & ~closed | in_overtime) & ~in_break).astype(int), prepend=0)
    parts = _with_overtime(_whole(regular), overtime)
    name = np.array([part[2] for part in parts], object)
    start, end = (np.array([part[side] for part in parts], float) for side in (0, 1))
    shifts = Shifts(name, start, end, edges[change > 0], edges[change < 0])
    worked = shifts.scheduled_seconds > 0
    return Shifts(name[worked], start[worked], end[worked], shifts.opens, shifts.closes)


_Span = tuple[float, float, str]


def _occurrences(rows: Sequence[Weekly], days: Floats, local: LocalTime) -> list[_Span]:
    spans: set[_Span] = set()
    for row in rows:
        midnights = days[np.isin((days + _WEEKDAY_OF_EPOCH) % 7, row.weekdays)] * DAY
        end_seconds = row.end_seconds + DAY * (row.end_seconds <= row.start_seconds)
        starts, ends = (local.instant(midnights + seconds).tolist() for seconds in (row.start_seconds, end_seconds))
        spans.update((start, end, row.name) for start, end in zip(starts, ends, strict=True))
    return sorted(spans)


def _closed_by_name(span: _Span, closures: Sequence[Period]) -> bool:
    return any(row.calendar == span[2] and row.start <= span[0] < row.end for row in closures)


def _covered(edges: Floats, spans: Sequence[_Span]) -> Flags:
    starts, ends = (np.sort([span[side] for span in spans]) for side in (0, 1))
    return starts.searchsorted(edges, "right") > ends.searchsorted(edges, "right")


def _whole(parts: Sequence[_Span]) -> list[_Span]:
    """Joins the parts of a split shift. Where two shifts overlap, the later takes over as it starts."""
    shifts: list[_Span] = []
    for start, end, name in parts:
        began, ended, before = shifts[-1] if shifts else (-np.inf, -np.inf, "")
        if name == before and start - ended <= _LONGEST_BREAK and end - began < DAY - _LONGEST_BREAK:
            shifts[-1] = (began, max(end, ended), name)
            continue
        if start < ended:
            shifts[-1] = (began, start, before)
        shifts.append((start, max(end, ended), name))
    return shifts


def _with_overtime(shifts: list[_Span], overtime: Sequence[_Span]) -> list[_Span]:
    """Overtime lengthens the shift that it follows or leads into, and is otherwise a shift of its own."""
    result: list[_Span] = []
    for start, end, name in sorted([*shifts, *overtime], key=lambda span: (span[0], span[2] == OVERTIME)):
        began, ended, before = result[-1] if result else (-np.inf, -np.inf, "")
        if start <= ended and OVERTIME in (name, before):
            result[-1] = (began, max(end, ended), before if name == OVERTIME else name)
            continue
        if start < ended:
            result[-1] = (began, start, before)
        result.append((start, max(end, ended), name))
    return result
