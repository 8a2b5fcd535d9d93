"""Forecasts for every machine and line, from the earlier shifts of the whole fleet that stood most like theirs."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from andon.base.columns import Floats
from andon.base.working_time import DAY, HOUR
from andon.desks.fleet.forecasting.courses import STEPS, Courses, Subject, courses_of
from andon.desks.fleet.forecasting.forecast import LEVELS, Forecast
from andon.desks.fleet.forecasting.standing import TINY, Standing, standing_of
from andon.desks.fleet.logs.floor import Floor

_POOLED_SHIFTS = 1200  # of the whole fleet, which bounds the work
_FEWEST_SHIFTS, _MOST_SHIFTS = 9, 240  # of each machine
_MOST_ANALOGUES = 500
_NORMAL = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
W = dict(m=0.1, tod=0.1, wk=0.2, rec=0.02, k=1, bw=0.07, bwv=0.5, prior=3, sig=1.0, top=1.05, sigs=0.0)


@dataclass(frozen=True, slots=True)
class Forecasts:
    """Those are missing whose first shift has not begun, or whose pace nothing tells."""

    machines: dict[str, Forecast]
    lines: dict[str, Forecast]


def predict(floor: Floor) -> Forecasts:
    """For the shift that last began before `floor.now`. One that has ended has its final output for certain."""
    machines, lines = _subjects(floor)
    every = dict.fromkeys([*machines.values(), *lines.values()])
    subjects = [each for each in every if floor.shifts(each.outputs[0]).latest(floor.now) >= 0]
    found = _forecasts(floor, subjects) if subjects else {}
    return Forecasts(
        *({name: found[each] for name, each in named.items() if each in found} for named in (machines, lines))
    )


def _subjects(floor: Floor) -> tuple[dict[str, Subject], dict[str, Subject]]:
    lines = {
        name: Subject(line.outputs, tuple(each for each in line.machines if each not in line.outputs))
        for name, line in floor.lines.items()
    }
    sole = {subject.outputs[0]: subject for subject in lines.values() if len(subject.outputs) == 1}
    return {name: sole.get(name) or Subject((name,)) for name in floor.machines}, lines


def _forecasts(floor: Floor, subjects: list[Subject]) -> dict[Subject, Forecast]:
    most = int(np.clip(_POOLED_SHIFTS // len(subjects), _FEWEST_SHIFTS, _MOST_SHIFTS))
    parts, made = zip(*(courses_of(floor, subject, most) for subject in subjects), strict=True)
    courses = parts[0].join(*parts[1:])
    owner = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    standing = standing_of(courses)
    pool = Pool.of(courses, standing, owner, np.log([len(each.outputs) for each in subjects])[owner])
    found = {}
    for number, row in enumerate(np.flatnonzero(courses.shifts_ago == 0).tolist()):
        subject, own = subjects[number], parts[number]
        shifts = floor.shifts(subject.outputs[0])
        left = max(float(shifts.clock(shifts.end[shifts.latest(floor.now)]) - shifts.clock(floor.now)), 0)
        pace = float(standing.pace[row])
        if pace:
            shares, weights, assumed = pool.shares(row)
        else:
            pace = _rated_pace(floor, subject)
            shares, weights, assumed = assumed_shares(0.6), np.full(len(LEVELS), 1 / len(LEVELS)), 1.0
        if pace or not left:
            worked = int(
                np.count_nonzero(
                    (own.moved == 0) & (own.past.any(axis=1) | own.future.any(axis=1)) & (own.shifts_ago > 0)
                )
            )
            whole = not any((floor.log(name).counts.good[-1000:] % 1).any() for name in subject.outputs)
            found[subject] = Forecast(
                floor.now, shifts, made[number], pace, shares * (pace * left), weights, worked, assumed, whole
            )
    return found


def _rated_pace(floor: Floor, subject: Subject) -> float:
    cycles = [floor.machines[name].ideal_cycle_seconds for name in subject.outputs]
    return sum(1 / cycle for cycle in cycles if cycle)


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    courses: Courses
    standing: Standing
    owner: Floats
    place: Floats
    rows: Floats

    @classmethod
    def of(cls, courses, standing, owner, size):
        rows = np.flatnonzero((courses.shifts_ago > 0) & (standing.pace > 0))
        return cls(courses, standing, owner, np.column_stack([standing.place, size]), rows)

    def shares(self, row):
        c, s, rows = self.courses, self.standing, self.rows
        assumed = assumed_shares(s.outlook[row])
        if not len(rows):
            return assumed, np.full(len(LEVELS), 1 / len(LEVELS)), 1.0
        apart = c.start[row] - c.start[rows] + 1.5 * HOUR
        d = ((self.place[rows] - self.place[row]) ** 2).sum(axis=1)
        d += (
            W["m"] * (self.owner[rows] != self.owner[row])
            + W["tod"] * (apart % DAY > 3 * HOUR)
            + W["wk"] * (apart % (7 * DAY) > 3 * HOUR)
        )
        d += W["rec"] * np.log1p(c.shifts_ago[rows])
        near = d.argsort()[:_MOST_ANALOGUES]
        d = d[near] - d[near[0]]
        width = d[min(len(d) - 1, int(W["k"] * np.sqrt(len(rows))))] + W["bw"] + W["bwv"] * (1 - s.steadiness[row]) ** 2
        w = np.exp(-2 * d / width)
        w /= w.sum()
        share = W["prior"] / (W["prior"] + 1 / (w @ w) / 2)
        paths = np.vstack([c.future[rows[near]] / (s.pace[rows[near], None] + TINY), assumed])
        return paths, np.append(w * (1 - share), np.full(len(LEVELS), share / len(LEVELS))), float(share)


def assumed_shares(outlook):
    middle = np.clip(outlook / W["top"], 0.03, 0.97)
    finals = W["top"] / (1 + (1 - middle) / middle * np.exp(-W["sig"] * _NORMAL))
    return np.outer(finals, np.arange(1, STEPS + 1) / STEPS)
