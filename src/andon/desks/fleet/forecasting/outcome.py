"""What followed an action, against what was forecast for the same window with no action."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from andon.base.columns import Floats
from andon.base.messages import Message
from andon.desks.fleet.forecasting import messages
from andon.desks.fleet.forecasting.forecast import Band
from andon.desks.fleet.logs.doubts import DoubtKind
from andon.desks.fleet.logs.floor import Floor

SHORTEST_WINDOW_MINUTES = 30
_SPOILS_COUNTS = (DoubtKind.SILENT, DoubtKind.STUCK, DoubtKind.JUMP)


@dataclass(frozen=True, slots=True)
class Outcome:
    """Units are those made within the window. `low` to `high` is the 80% interval of `recovered`."""

    start: float
    end: float
    actual: float
    no_action: float
    recovered: float
    low: float
    high: float

    @property
    def verdict(self) -> Literal["helped", "unclear", "harmed"]:
        return "helped" if self.low > 0 else "harmed" if self.high < 0 else "unclear"


@dataclass(frozen=True, slots=True)
class Unmeasurable:
    reason: Message


def measure_outcome(
    floor: Floor, line: str, fan: Sequence[Band], acted_at: float, until: float | None = None
) -> Outcome | Unmeasurable:
    """`fan` is the forecast as kept at the decision. `until` ends the window early, as a later action must."""
    if not fan or line not in floor.lines:
        return Unmeasurable(messages.NO_FORECAST())
    start, limit = fan[0].time, floor.now if until is None else min(floor.now, until)
    band = max((each for each in fan if each.time <= limit), default=fan[0])
    if band.time - max(acted_at, start) < SHORTEST_WINDOW_MINUTES * 60:
        return Unmeasurable(messages.WINDOW_TOO_SHORT(minutes=SHORTEST_WINDOW_MINUTES))
    logs = [floor.log(name) for name in floor.lines[line].outputs]
    for log in logs:
        spoilt = any(each.kind in _SPOILS_COUNTS and each.start < band.time and each.end > start for each in log.doubts)
        if spoilt or not _counted_through(log.counts.time, band.time):
            return Unmeasurable(messages.COUNTS_MISSING(machine=log.machine.id))
    actual = sum(float(log.counts.between(start, band.time).good.sum()) for log in logs)
    low, middle, high = (units - fan[0].middle for units in band[1:])
    return Outcome(start, band.time, actual, middle, actual - middle, actual - high, actual - low)


def _counted_through(times: Floats, end: float) -> bool:
    """Whether counts reach the end, give or take the usual wait for the next."""
    return len(times) > 1 and times[-1] + float(np.median(np.diff(times[-50:]))) > end
