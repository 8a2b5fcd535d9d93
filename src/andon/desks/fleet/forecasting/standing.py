"""How a shift stood at its cut, in terms that do not depend on the machine's speed or the product."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.forecasting.courses import BINS, Courses

_TINY = 1e-12
_WINDOW_BINS = 4
_LEAST_COVERED = 0.05
_AGO = np.arange(BINS)[::-1]
_SHIFT_BEFORE = 0.2  # what a bin of the shift before counts for, beside one of this shift
_THIS_SHIFT = 0.3  # what this shift counts for in the machine's habits, beside the latest whole one
_FULL_PACE = 0.85  # a window below this share of the pace had a stop in it
_TRICKLE = 0.3  # and on a steady machine a bin below this share had trial pieces, which end no stop
_PACE_HALF_LIFE_WINDOWS = 5
_STEADY = 0.8  # from this share of its pace on, a machine's latest pace is taken as it is


@dataclass(frozen=True, eq=False, repr=False)
class Standing:
    """A row for each of the courses."""

    pace: Floats  # pieces a second while running: the unit in which shifts are compared
    place: Floats  # coordinates, so that shifts which stood alike lie close together
    steadiness: Floats  # from 0 for a machine that mostly stands to 1 for one that never does
    roughness: Floats  # how much the rate changes from window to window, over the pace
    lately: Floats  # the share of the pace that it made in about the last half hour
    outlook: Floats  # a plain guess at the share of the pace that is still to come


def standing_of(courses: Courses) -> Standing:
    within = np.clip(courses.reported[:, None] * BINS - _AGO, 0, 1)
    known = np.maximum(within, _SHIFT_BEFORE * courses.follows_on[:, None])
    past = courses.past * (known > 0)
    # A bin or window that reaches back past the shift's start has its output in the part within it.
    covered = np.maximum(within, courses.follows_on[:, None])
    windows, window_known, window_covered = (
        each.reshape(len(past), -1, _WINDOW_BINS).mean(axis=2) for each in (past, known, covered)
    )
    past, windows = past / np.maximum(covered, _LEAST_COVERED), windows / np.maximum(window_covered, _LEAST_COVERED)
    fading = 0.5 ** (_AGO[:, None] / [2, 5, 60])
    rates = (past * known) @ fading / (known @ fading + _TINY)
    pace, steadiness, change_of_pace = _pace(courses, _recent_pace(windows, window_known), rates[:, -1])
    just_now, lately, so_far = rates.T / (pace + _TINY)
    just_now = np.minimum(just_now, 1)
    pairs = window_known[:, :-1]
    roughness = (np.abs(np.diff(windows)) * pairs).sum(axis=1) / (pairs.sum(axis=1) * pace + _TINY)
    making = past[:, ::-1] > (_TRICKLE * steadiness**2 * pace)[:, None]
    quiet_bins = np.where(making.any(axis=1), making.argmax(axis=1), (known > 0).sum(axis=1))
    _, instant = np.unique(courses.start + courses.moved, return_inverse=True)
    place = [
        0.75 * np.log1p(quiet_bins),
        just_now,
        1.5 * lately,
        2 * so_far,
        2 * steadiness,
        np.sqrt(roughness),
        change_of_pace,
        2 * courses.elapsed,
        (np.bincount(instant, just_now) / np.bincount(instant))[instant],  # the fleet winds down together
        3 * np.minimum(4 * courses.elapsed, 1) * ~(past * within).any(axis=1),  # not worked at all so far
        0.25 * np.log1p(courses.stopped) + 0.6 * (courses.stopped > 0),
        0.25 * (np.log1p(courses.held) + (courses.held > 0)),
        np.log(courses.outputs),
    ]
    seen = np.minimum(known.sum(axis=1) * 8 / BINS, 1)
    outlook = steadiness + seen * (0.3 * (lately - steadiness) + 0.5 * (so_far - steadiness))
    return Standing(pace, np.column_stack(place), steadiness, roughness, lately, outlook)


def _pace(courses: Courses, recent: Floats, so_far: Floats) -> tuple[Floats, Floats, Floats]:
    """With the steadiness, and the logarithm of the recent pace over the habitual one."""
    weight = _THIS_SHIFT * (recent > 0)
    usual, brisk = (
        (courses.remembered * earlier + weight * present) / (courses.remembered + weight + _TINY)
        for earlier, present in ((courses.usual, so_far), (courses.brisk, recent))
    )
    recent = np.where(recent > 0, recent, brisk)
    steadiness = np.minimum(usual / (brisk + _TINY), 1)
    # A steady machine's latest pace tells its product. An erratic one's is mostly chance.
    trust = np.minimum(np.maximum(steadiness, so_far / (recent + _TINY)) / _STEADY, 1)
    return recent**trust * brisk ** (1 - trust), steadiness, np.log((recent + _TINY) / (brisk + _TINY))


def _recent_pace(windows: Floats, known: Floats) -> Floats:
    """The mean of the latest windows that ran at or near full pace."""
    since_output = (windows[:, ::-1] > 0).argmax(axis=1)
    lag = np.maximum(np.arange(windows.shape[1])[::-1] - since_output[:, None], 0)
    weight = 0.5 ** (lag / _PACE_HALF_LIFE_WINDOWS) * known
    pace: Floats = (weight * windows**2).sum(axis=1) / ((weight * windows).sum(axis=1) + _TINY**2)
    for _ in range(2):
        full = weight * (windows >= _FULL_PACE * pace[:, None])
        pace = (full * windows).sum(axis=1) / (full.sum(axis=1) + _TINY)
    return pace
