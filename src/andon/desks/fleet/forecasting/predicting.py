"""Forecasts for every machine and line, from the earlier shifts of the whole fleet."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from andon.desks.fleet.forecasting.analogues import Analogues, Standstill
from andon.desks.fleet.forecasting.courses import Subject, courses_of, stop_ages
from andon.desks.fleet.forecasting.forecast import Forecast
from andon.desks.fleet.logs.floor import Floor

_POOLED_SHIFTS = 1200  # of the whole fleet, which bounds the work
_FEWEST_SHIFTS, _MOST_SHIFTS = 6, 240  # of each machine


@dataclass(frozen=True, slots=True)
class Forecasts:
    """Those are missing that have no counts, no shift yet, or neither output nor an ideal cycle to tell their pace."""

    machines: Mapping[str, Forecast]
    lines: Mapping[str, Forecast]


def predict(floor: Floor) -> Forecasts:
    """For the shift that last began before `floor.now`. One that has ended has its final output for certain."""
    machines, lines = _subjects(floor)
    subjects = [each for each in dict.fromkeys([*machines.values(), *lines.values()]) if _is_counted(floor, each)]
    if not subjects:
        return Forecasts({}, {})
    parts = [courses_of(floor, subject, number, shifts_used(len(subjects))) for number, subject in enumerate(subjects)]
    analogues = Analogues(parts[0].join(*parts[1:]))
    rows = dict(zip(subjects, np.flatnonzero(analogues.courses.shifts_ago == 0).tolist(), strict=True))
    paces = {each: float(analogues.standing.pace[row]) or _rated_pace(floor, each) for each, row in rows.items()}

    @cache
    def forecast(subject: Subject) -> Forecast:
        row = rows[subject]
        shares, weights, assumed = analogues.continuations(row, _standstill(floor, subject))
        return Forecast(
            at=floor.now,
            shifts=floor.shifts(subject.outputs[0]),
            made=float(analogues.courses.made[row]),
            pace=paces[subject],
            shares=shares,
            weights=weights,
            earlier_shifts=int(analogues.courses.worked_before[row]),
            assumed_share=assumed,
            whole=not any((floor.log(name).counts.good[-1000:] % 1).any() for name in subject.outputs),
        )

    paced = ({name: each for name, each in named.items() if paces.get(each)} for named in (machines, lines))
    return Forecasts(*(_OnDemand(named, forecast) for named in paced))


def shifts_used(subjects: int) -> int:
    """How many of each one's latest shifts with output are learned from."""
    return min(max(_POOLED_SHIFTS // max(subjects, 1), _FEWEST_SHIFTS), _MOST_SHIFTS)


@dataclass(frozen=True, eq=False)
class _OnDemand(Mapping[str, Forecast]):
    subjects: Mapping[str, Subject]
    forecast: Callable[[Subject], Forecast]

    def __getitem__(self, name: str) -> Forecast:
        return self.forecast(self.subjects[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.subjects)

    def __len__(self) -> int:
        return len(self.subjects)


def _subjects(floor: Floor) -> tuple[dict[str, Subject], dict[str, Subject]]:
    """The machine that makes all of a line's output shares the line's forecast."""
    lines = {
        name: Subject(line.outputs, tuple(each for each in line.machines if each not in line.outputs))
        for name, line in floor.lines.items()
    }
    sole = {subject.outputs[0]: subject for subject in lines.values() if len(subject.outputs) == 1}
    return {name: sole.get(name) or Subject((name,)) for name in floor.machines}, lines


def _is_counted(floor: Floor, subject: Subject) -> bool:
    begun = floor.shifts(subject.outputs[0]).latest(floor.now) >= 0
    return begun and any(len(floor.log(name).counts) for name in subject.outputs)


def _standstill(floor: Floor, subject: Subject) -> Standstill:
    shifts = floor.shifts(subject.outputs[0])
    ages = stop_ages([floor.log(name) for name in subject.outputs], shifts, np.array([floor.now]))[:, 0]
    left = float(shifts.clock(shifts.end[shifts.latest(floor.now)]) - shifts.clock(floor.now))
    return Standstill(float(np.mean(ages > 0)), float(ages.sum() / max(np.count_nonzero(ages), 1)), max(left, 0))


def _rated_pace(floor: Floor, subject: Subject) -> float:
    cycles = [floor.machines[name].ideal_cycle_seconds for name in subject.outputs]
    return sum(1 / cycle for cycle in cycles if cycle)
