"""The axes and lines that the supply charts need beyond the general ones."""

from datetime import date, datetime, time, timedelta
from math import ceil
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from andon.base.charts import Scale
from andon.base.columns import Floats, starts_run
from andon.base.working_time import DAY

_MOST_TICKS = 6
_COLUMNS = 300  # a line needs no finer steps than this across


class TimeAxis(NamedTuple):
    scale: Scale
    ticks: list[tuple[float, date]]


def time_axis(first: float, last: float, zone: ZoneInfo) -> TimeAxis:
    """From the start of the first day. Ticks are the starts of days: Mondays, where they are weeks apart."""
    day = datetime.fromtimestamp(first, zone).date()
    low = datetime.combine(day, time(), zone).timestamp()
    high = max(last + (last - low) * 0.04, low + DAY)
    step = ceil((high - low) / DAY / _MOST_TICKS)
    if step > 3:
        step, day = 7 * ceil(step / 7), day + timedelta(days=-day.weekday() % 7)
    days = [day + timedelta(days=step * number) for number in range(_MOST_TICKS + 1)]
    ticks = [(datetime.combine(each, time(), zone).timestamp(), each) for each in days]
    return TimeAxis(Scale(low, high, 0, 100), [tick for tick in ticks if tick[0] < high - (high - low) * 0.06])


def steps(x: Scale, y: Scale, times: Floats, levels: Floats) -> list[tuple[float, float]]:
    """The points of a level that holds from each time to the next. Crowded steps keep their extremes."""
    firsts = np.flatnonzero(starts_run(np.floor((times - x.low) / (x.high - x.low) * _COLUMNS)))
    lasts = np.append(firsts[1:], len(times)) - 1
    own = (np.maximum.reduceat(levels, firsts), np.minimum.reduceat(levels, firsts), levels[lasts])
    points = []
    for instant, highest, lowest, last in zip(times[firsts].tolist(), *(each.tolist() for each in own), strict=True):
        points += [(x(instant), y(level)) for level in (*{highest, lowest} - {last}, last)]
    return [*points, (x.end, points[-1][1])]
