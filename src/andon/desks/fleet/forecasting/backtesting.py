"""Predict, replayed over past shifts and scored against how they ended."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats, total
from andon.base.progress import Progress, unwatched
from andon.desks.fleet.forecasting.forecast import LEVELS
from andon.desks.fleet.forecasting.predicting import predict, shifts_used
from andon.desks.fleet.logs.floor import Floor, MachineLog

POINTS = (0.25, 0.5, 0.75)  # of the shift
EARLIER_SHIFTS = 8
_TARGET_SHIFTS = 20
_SPARE_SHIFTS = 3  # for the look back from the oldest shift that is learned from


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    machine: str
    shift_start: float
    point: float
    at: float
    final: float
    earlier_finals: Floats  # whose quartiles are the targets, and whose mean is the scale


class Replayed(NamedTuple):
    trial: Trial
    quantiles: Floats


class Scores(NamedTuple):
    brier: float
    crps: float  # in percent of the scale
    coverage: float  # of the 80% interval


def backtest(floor: Floor, since: float = -np.inf, progress: Progress = unwatched) -> list[Replayed]:
    """In order of time, for the shifts that start from `since` on. Each sees the records up to its `at` alone."""
    due: dict[float, list[Trial]] = defaultdict(list)
    worked = {}
    for log in floor.logs():
        holder = log.shifts.holding(log.counts.time[log.counts.good > 0])
        worked[log.machine.id] = log.shifts.start[np.unique(holder[holder >= 0])]
        for trial in (trial for trial in _trials(log) if trial.shift_start >= since):
            due[trial.at].append(trial)
    replayed: list[Replayed] = []
    for done, at in enumerate(sorted(due)):
        progress("Forecasting", done, len(due))
        found = predict(floor.until(at, _needed_from(floor, worked, at))).machines
        replayed += [Replayed(each, found[each.machine].quantiles) for each in due[at] if each.machine in found]
    return replayed


def scores_of(replayed: Sequence[Replayed]) -> Scores:
    quantiles = np.array([each.quantiles for each in replayed])
    final = np.array([[each.trial.final] for each in replayed])
    targets = np.array([np.percentile(each.trial.earlier_finals, [25, 50, 75]) for each in replayed])
    scale = np.array([each.trial.earlier_finals.mean() for each in replayed])
    chances = (quantiles[:, None, :] >= targets[:, :, None]).mean(axis=2)
    error = final - quantiles
    crps = 2 * np.maximum(LEVELS * error, (LEVELS - 1) * error).mean(axis=1)
    return Scores(
        float(np.mean((chances - (final >= targets)) ** 2)),
        float(100 * np.mean(crps / scale)),
        float(np.mean((error[:, 9] >= -1e-9) & (error[:, 89] <= 1e-9))),
    )


def _needed_from(floor: Floor, worked: Mapping[str, Floats], at: float) -> dict[str, float]:
    """Predict uses only its latest shifts, so older records need not be cleaned again for each forecast."""
    begun = {name: starts[: starts.searchsorted(at)] for name, starts in worked.items()}
    count = shifts_used(sum(len(starts) > 1 for starts in begun.values())) + _SPARE_SHIFTS
    oldest = {name: float(starts[-count]) if len(starts) > count else -np.inf for name, starts in begun.items()}
    by_line = [(line.machines, min(map(oldest.__getitem__, line.machines))) for line in floor.lines.values()]
    return {name: start for machines, start in by_line for name in machines}


def _trials(log: MachineLog) -> Iterator[Trial]:
    shifts, counts = log.shifts, log.counts
    holder = shifts.holding(counts.time)
    time, good, holder = counts.time[holder >= 0], counts.good[holder >= 0], holder[holder >= 0]
    length = shifts.end - shifts.start
    early = time <= (shifts.start + POINTS[0] * length)[holder]
    worked = np.flatnonzero((total(holder, good * early, len(shifts)) > 0) & (shifts.end <= log.now))
    finals = total(holder, good, len(shifts))[worked]
    for place in range(EARLIER_SHIFTS, len(worked)):
        start, earlier = float(shifts.start[worked[place]]), finals[max(place - _TARGET_SHIFTS, 0) : place]
        for point in POINTS:
            at = start + point * float(length[worked[place]])
            yield Trial(log.machine.id, start, point, at, float(finals[place]), earlier)
