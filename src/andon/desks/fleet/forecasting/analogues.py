"""The ways in which a shift may go on: those of the earlier shifts that stood most like it, and an assumed spread."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats, Ints
from andon.base.working_time import DAY, HOUR
from andon.desks.fleet.forecasting.courses import STEPS, Courses
from andon.desks.fleet.forecasting.forecast import LEVELS
from andon.desks.fleet.forecasting.standing import standing_of

_FEWEST_ANALOGUES, _MOST_ANALOGUES = 8, 500
_ASSUMED_CUTS = 3  # the assumed spread weighs as much as this many analogues
_UNTRIED_OUTLOOK, _UNTRIED_ROUGHNESS = 0.4, 0.3  # of a machine that has yet to make its first piece
_SAME_TIME_SECONDS = 1.5 * HOUR  # enough for a change of the clocks
# Added to the squared distance.
_OTHER_SUBJECT, _OTHER_TIME_OF_DAY, _OTHER_TIME_OF_WEEK, _AGEING = 0.1, 0.1, 0.2, 0.02
_NORMAL = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
# In the assumed spread every tenth course is cut short by a lasting stop, at times that do not go with its rank.
_LASTS = np.ones(len(LEVELS))
_LASTS[::10] = [0.35, 0.95, 0.55, 0.15, 0.75, 0.45, 0.05, 0.65, 0.25, 0.85]
_STOP_LEVELS = LEVELS[np.arange(len(LEVELS)) * 37 % len(LEVELS)]  # shuffled, for the same reason
# The least that is assumed for the median of a stop: past the longest of its kind, and where none has been seen to end.
_LONG_STOP_SECONDS, _UNSEEN_STOP_SECONDS = HOUR / 6, HOUR / 2


class Standstill(NamedTuple):
    """The machines that stand still now, by their states."""

    share: float  # of the subject's
    age_seconds: float
    seconds_left: float  # of the shift


class Continuations(NamedTuple):
    shares: Floats  # a row for each: by each step, the share of what running at pace to the end would make
    weights: Floats
    assumed_share: float


class Analogues:
    def __init__(self, courses: Courses) -> None:
        self.courses, self.standing = courses, standing_of(courses)
        self._earlier = np.flatnonzero((courses.shifts_ago > 0) & (self.standing.pace > 0))
        self._place, self._subject = self.standing.place[self._earlier], courses.subject[self._earlier]
        self._fixed = (self._place**2).sum(axis=1) + _AGEING * np.log1p(courses.shifts_ago[self._earlier])
        self._by_start: dict[float, Floats] = {}

    def continuations(self, row: int, standstill: Standstill) -> Continuations:
        if not self.standing.pace[row]:
            return _held_up(_assumed_spread(_UNTRIED_OUTLOOK, _UNTRIED_ROUGHNESS), standstill)
        # As far as the counts already show the stop, the outlook has it.
        unseen = standstill._replace(share=standstill.share * min(float(self.standing.lately[row]), 1))
        assumed = _held_up(_assumed_spread(self.standing.outlook[row], self.standing.roughness[row]), unseen)
        if not len(self._earlier):
            return assumed
        rows, distance = self._nearest(row)
        weights = np.exp(-2 * distance**1.5)
        weights /= weights.sum()
        share = float(_ASSUMED_CUTS / (_ASSUMED_CUTS + 1 / (weights @ weights)))
        shares = np.vstack([self._corrected(row, rows, distance), assumed.shares])
        return Continuations(shares, np.append(weights * (1 - share), assumed.weights * share), share)

    def _nearest(self, row: int) -> tuple[Ints, Floats]:
        """With squared distances in units of a reach, which is longer where examples are few or machines erratic."""
        distance = self._calendar_distance(self.courses.start[row]) - self._place @ (2 * self.standing.place[row])
        distance += _OTHER_SUBJECT * (self._subject != self.courses.subject[row])
        near = distance.argpartition(min(_MOST_ANALOGUES, len(distance)) - 1)[:_MOST_ANALOGUES]
        near = near[distance[near].argsort(kind="stable")]
        nearest = distance[near] - distance[near[0]]
        crowded = nearest[min(len(near) - 1, max(_FEWEST_ANALOGUES, int(0.35 * np.sqrt(len(distance)))))]
        return self._earlier[near], nearest / (crowded + 0.07 + 0.9 * (1 - self.standing.steadiness[row]) ** 2)

    def _calendar_distance(self, start: float) -> Floats:
        if start not in self._by_start:
            apart = start - self.courses.start[self._earlier] + _SAME_TIME_SECONDS
            day, week = (apart % period > 2 * _SAME_TIME_SECONDS for period in (DAY, 7 * DAY))
            self._by_start[start] = self._fixed + _OTHER_TIME_OF_DAY * day + _OTHER_TIME_OF_WEEK * week
        return self._by_start[start]

    def _corrected(self, row: int, rows: Ints, distance: Floats) -> Floats:
        """The analogues' courses, moved by what a local ridge regression makes of their differences from this shift."""
        shares, place = self.courses.future[rows] / self.standing.pace[rows, None], self.standing.place[rows]
        weights = np.exp(-distance / 5)
        weights /= weights.sum()
        centred = place - weights @ place
        ridge = 5 * (weights @ weights) * np.eye(place.shape[1])
        weighted = centred.T * weights
        slopes = np.linalg.solve(weighted @ centred + ridge, weighted @ np.minimum(shares[:, -1], 2))
        shift = np.clip((self.standing.place[row] - place) @ slopes, -1, 1)
        # Moving the odds leaves a course at full pace, or at a standstill, as it is.
        final = np.minimum(shares[:, -1:], 1)
        return np.asarray(shares / (final + (1 - final) * np.exp(-3.2 * shift[:, None])))


def assumed_stop_seconds(age: float, levels: Floats, *, any_seen: bool = False) -> Floats:
    """Quantiles of how much longer a stop lasts that has no like: at the median, half as long again."""
    levels, least = np.clip(levels, 0, 0.95), _LONG_STOP_SECONDS if any_seen else _UNSEEN_STOP_SECONDS
    return np.asarray(max(age / 2, least) * levels / (1 - levels))


def _held_up(spread: Continuations, standstill: Standstill) -> Continuations:
    if not (standstill.share and standstill.seconds_left):
        return spread
    seconds = standstill.seconds_left * np.arange(1, STEPS + 1) / STEPS
    stood = np.minimum(assumed_stop_seconds(standstill.age_seconds, _STOP_LEVELS)[:, None] / seconds, 1)
    return spread._replace(shares=spread.shares * (1 - standstill.share * stood))


def _assumed_spread(outlook: float, roughness: float) -> Continuations:
    """Normal in the log-odds of the share of full pace, and the wider the rougher the shift has been."""
    roughness = min(roughness, 0.4)
    top = 1.02 + 0.6 * roughness
    middle = min(max(outlook / top, 0.03), 0.99)
    finals = top / (1 + (1 - middle) / middle * np.exp(-(1 + 2 * roughness) * _NORMAL))
    shares = finals[:, None] * np.minimum(np.arange(1, STEPS + 1) / STEPS, _LASTS[:, None])
    return Continuations(shares, np.full(len(LEVELS), 1 / len(LEVELS)), 1.0)
