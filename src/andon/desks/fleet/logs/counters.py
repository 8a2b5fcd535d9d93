"""A cumulative counter's readings to what was made, with resets, rollovers and spikes told apart."""

from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.logs.doubts import Doubt, DoubtKind

_WIDTHS = (2**15, 2**16, 2**31, 2**32)
_IMPOSSIBLE = 10  # times the brisk pace: more than this was not made
_UNLIKELY = 2  # times the brisk pace: enough to choose between two readings of a fall
_LONGEST_GLITCH = 12  # readings


class _Pace(NamedTuple):
    """What the counter gains when it moves briskly."""

    step: float
    per_second: float

    def within(self, seconds: Floats | float) -> Floats:
        return np.maximum(self.step, self.per_second * seconds)


def made_by_counter(time: Floats, reading: Floats, ideal_cycle_seconds: float | None) -> tuple[Floats, list[Doubt]]:
    """What each reading adds. The first adds nothing, since it is not known when its pieces were made."""
    made, seconds = np.diff(reading, prepend=reading[:1]), np.diff(time, prepend=time[:1])
    pace = _pace(made, seconds, ideal_cycle_seconds)
    doubts: list[Doubt] = []
    settled = 0
    for row in np.flatnonzero((made < 0) | (made > _IMPOSSIBLE * pace.within(seconds))).tolist():
        if row <= settled:
            continue
        if back := _return_after_glitch(time, reading, row, pace):
            made[row:back], made[back], settled = 0, reading[back] - reading[row - 1], back
            doubts.append(Doubt(DoubtKind.SPIKE, time[row], time[back]))
            continue
        made[row], kind = _lasting_change(reading[row - 1], reading[row], float(pace.within(seconds[row])))
        doubts.append(Doubt(kind, time[row], time[row]))
    return made, doubts


def _pace(made: Floats, seconds: Floats, ideal_cycle_seconds: float | None) -> _Pace:
    rising = (made > 0) & (seconds > 0)
    steps, ideal = made[rising], 1 / ideal_cycle_seconds if ideal_cycle_seconds else 0
    if ideal and len(steps) < 3:
        # Too few steps to tell the usual one from a spike.
        rising &= made <= _IMPOSSIBLE**2 * ideal * seconds
        steps = made[rising]
    if not len(steps):
        return _Pace(1, ideal)
    # The upper quartile, or of a few the lower middle, is above slow running and below the spikes.
    rank = (len(steps) - 1) * 3 // 4 if len(steps) > 4 else (len(steps) - 1) // 2
    step, per_second = (float(np.partition(each, rank)[rank]) for each in (steps, steps / seconds[rising]))
    return _Pace(step, max(per_second, ideal))


def _return_after_glitch(time: Floats, reading: Floats, row: int, pace: _Pace) -> int | None:
    """The reading that leaps back to where the counter would have been."""
    level = reading[row - 1]
    for back in range(row + 1, min(row + 1 + _LONGEST_GLITCH, len(reading))):
        gained, leap = reading[back] - level, reading[back] - reading[back - 1]
        if not 0 <= gained <= _IMPOSSIBLE * pace.within(time[back] - time[row - 1]):
            continue
        if reading[row] > level:
            if leap < 0:
                return back
        # A fall by less than a step, to far above zero, is readings that swapped places.
        elif leap > _UNLIKELY * pace.within(time[back] - time[back - 1]) or reading[row] > _IMPOSSIBLE * leap > 0:
            return back
    return None


def _lasting_change(before: float, after: float, brisk: float) -> tuple[float, DoubtKind]:
    if after > before:
        return 0, DoubtKind.JUMP
    for width in _WIDTHS:
        # Without a likelier reset to rival it, a rollover needs only to be possible.
        most = brisk * (_UNLIKELY if 0 <= after <= _UNLIKELY * brisk else _IMPOSSIBLE)
        if before < width and 0 < after - before + width <= most:
            return after - before + width, DoubtKind.ROLLOVER
    return (after, DoubtKind.RESET) if 0 <= after <= _UNLIKELY * brisk else (0, DoubtKind.JUMP)
