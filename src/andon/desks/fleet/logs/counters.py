"""A cumulative counter's readings to what was made, with resets, rollovers and spikes told apart."""

from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.logs.doubts import Doubt, DoubtKind

_WIDTHS = (2**15, 2**16, 2**31, 2**32)
_LONGEST_GLITCH = 12  # readings
# Multiples of the brisk pace.
_UNLIKELY = 2  # enough to choose between two readings of a fall
_SUSPECT = 10  # a spike, if the counter comes back
_IMPOSSIBLE = 50  # not made, even if it stays. With an ideal cycle to go by, what is suspect is impossible


class _Pace(NamedTuple):
    """What the counter gains when it moves briskly."""

    step: float
    per_second: float
    impossible: float

    def within(self, seconds: Floats | float) -> Floats:
        return np.maximum(self.step, self.per_second * seconds)


def made_by_counter(time: Floats, reading: Floats, ideal_cycle_seconds: float | None) -> tuple[Floats, list[Doubt]]:
    """What each reading adds. The first adds nothing, since it is not known when its pieces were made."""
    pace = _pace(np.diff(reading), np.diff(time), ideal_cycle_seconds)
    sound, doubts, settled = np.ones(len(time), bool), [], 0
    for row in _odd_steps(time, reading, pace, _SUSPECT):
        if row > settled and (back := _end_of_glitch(time, reading, row, pace)):
            sound[row:back], settled = False, back
            doubts.append(Doubt(DoubtKind.SPIKE, time[row], time[back]))
    time, reading = time[sound], reading[sound]
    steps = np.diff(reading, prepend=reading[:1])
    for row in _odd_steps(time, reading, pace, pace.impossible):
        brisk = float(pace.within(time[row] - time[row - 1]))
        steps[row], kind = _lasting_change(reading[row - 1], reading[row], brisk)
        doubts.append(Doubt(kind, time[row], time[row]))
    made = np.zeros(len(sound))
    made[sound] = steps
    return made, doubts


def _pace(steps: Floats, seconds: Floats, ideal_cycle_seconds: float | None) -> _Pace:
    rising = (steps > 0) & (seconds > 0)
    ideal, impossible = (1 / ideal_cycle_seconds, _SUSPECT) if ideal_cycle_seconds else (0, _IMPOSSIBLE)
    if ideal and np.count_nonzero(rising) < 3:
        # Too few steps to tell the usual one from a spike.
        rising &= steps <= _SUSPECT**2 * ideal * seconds
    if not (count := np.count_nonzero(rising)):
        return _Pace(1, ideal, impossible)
    # The upper quartile, or of a few the lower middle, is above slow running and below the spikes.
    rank = (count - 1) * 3 // 4 if count > 4 else (count - 1) // 2
    step, rate = (float(np.partition(each, rank)[rank]) for each in (steps[rising], steps[rising] / seconds[rising]))
    return _Pace(step, max(rate, ideal), impossible)


def _odd_steps(time: Floats, reading: Floats, pace: _Pace, most: float) -> list[int]:
    steps = np.diff(reading)
    rows: list[int] = (np.flatnonzero((steps < 0) | (steps > most * pace.within(np.diff(time)))) + 1).tolist()
    return rows


def _end_of_glitch(time: Floats, reading: Floats, row: int, pace: _Pace) -> int | None:
    """The reading that leaps back from a spike or a dip."""
    level, first_step = reading[row - 1], reading[row] - reading[row - 1]
    is_impossible = first_step > pace.impossible * pace.within(time[row] - time[row - 1])
    for back in range(row + 1, min(row + 1 + _LONGEST_GLITCH, len(reading))):
        gained, leap = reading[back] - level, reading[back] - reading[back - 1]
        in_line = 0 <= gained <= _SUSPECT * pace.within(time[back] - time[row - 1])
        if first_step > 0:
            # A counter may roll over or be reset while it spikes.
            if leap < 0 and (in_line or (is_impossible and gained < 0)):
                return back
        elif in_line and (
            leap > _UNLIKELY * pace.within(time[back] - time[back - 1]) or -first_step < level / _SUSPECT
        ):
            return back
    return None


def _lasting_change(before: float, after: float, brisk: float) -> tuple[float, DoubtKind]:
    if after > before:
        return 0, DoubtKind.JUMP
    for width in _WIDTHS:
        # Without a likelier reset to rival it, a rollover needs only to be possible.
        most = brisk * (_UNLIKELY if 0 <= after <= _UNLIKELY * brisk else _SUSPECT)
        if before < width and 0 < after - before + width <= most:
            return after - before + width, DoubtKind.ROLLOVER
    return (after, DoubtKind.RESET) if 0 <= after <= _UNLIKELY * brisk else (0, DoubtKind.JUMP)
