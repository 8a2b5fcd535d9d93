"""Where things go on the fleet's charts."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from andon.base.charts import Scale
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.spells import Spells
from andon.desks.fleet.loop.situation import Loss

Points = list[tuple[float, float]]

_HOURS_BETWEEN_TICKS = (1, 2, 3, 6, 12, 24, 48, 168, 672)
_MOST_TICKS = 9
_LOSSES_SHOWN = 7
_THINNEST_PERCENT = 0.1


class TimeAxis(NamedTuple):
    scale: Scale
    ticks: list[tuple[float, str]]

    def __call__(self, moment: datetime) -> float:
        return self.scale(moment.timestamp())


class ParetoRow(NamedTuple):
    loss: Loss | None  # None for all the smaller ones together
    units: float
    running_share: float


class Stretch(NamedTuple):
    state: str
    reason: str
    start: datetime
    end: datetime
    x: float
    width: float


def time_axis(start: datetime, end: datetime) -> TimeAxis:
    low, high = start.timestamp(), end.timestamp()
    step = next((each for each in _HOURS_BETWEEN_TICKS if high - low < each * 3600 * _MOST_TICKS), 24 * 365)
    first = start.replace(hour=start.hour - start.hour % step, minute=0, second=0, microsecond=0)
    moments = (first + timedelta(hours=step * number) for number in range(_MOST_TICKS + 2))
    pattern = "%H:%M" if step < 12 else "%m-%d" if step > 12 else "%m-%d %H:%M"
    ticks = [(each.timestamp(), each.strftime(pattern)) for each in moments if low <= each.timestamp() <= high]
    return TimeAxis(Scale(low, high, 0, 100), ticks or [(low, f"{start:%H:%M}")])


def trace(x: TimeAxis, y: Scale, times: Iterable[datetime], values: Iterable[float | None]) -> Points:
    """One point for each place across, so that a long series stays a small drawing."""
    return list({x(time): y(value) for time, value in zip(times, values, strict=True) if value is not None}.items())


def pareto(losses: Sequence[Loss]) -> list[ParetoRow]:
    """Gains are left out, so that the running share ends at the whole."""
    lost = [each for each in losses if each.units > 0]
    rows: list[tuple[Loss | None, float]] = [(each, each.units) for each in lost]
    if len(rows) > _LOSSES_SHOWN:
        rows[_LOSSES_SHOWN - 1 :] = [(None, sum(each.units for each in lost[_LOSSES_SHOWN - 1 :]))]
    sums = list(accumulate(units for _, units in rows))
    return [ParetoRow(loss, units, so_far / sums[-1]) for (loss, units), so_far in zip(rows, sums, strict=True)]


def stretches(spells: Spells, x: TimeAxis, start: datetime, end: datetime) -> list[Stretch]:
    shown, found = spells.between(start.timestamp(), end.timestamp()), []
    for row, (begun, ended) in enumerate(zip(shown.start.tolist(), shown.end.tolist(), strict=True)):
        if (width := round(x.scale(ended) - x.scale(begun), 1)) >= _THINNEST_PERCENT:
            times = datetime.fromtimestamp(begun, start.tzinfo), datetime.fromtimestamp(ended, start.tzinfo)
            found.append(Stretch(State(shown.state[row]).word, shown.reason(row), *times, x.scale(begun), width))
    return found
