"""The shift forecasts against a straight-line projection, by the protocol of `andon fleet backtest`.

python -m benchmarks.shift_forecasts [LOGS] [--since DAY] [--seeds N]

Scores invented factories with three weeks of counts and, if given, LOGS: whole, and cut into windows of 15 worked days.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import NormalDist

import numpy as np

from andon.desks.fleet.forecasting.backtesting import Replayed, backtest, scores_of
from andon.desks.fleet.forecasting.forecast import LEVELS
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.tables.reading import read_logs
from benchmarks.factories import FACTORIES, floor_of

NORMAL = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
FIRST_SEED = 5000  # the forecast's constants were chosen on others


def straight_line(floor: Floor, replayed: Replayed) -> Replayed:
    """Output so far plus a normal rate, with the mean and deviation of the last 24 five-minute rates."""
    trial = replayed.trial
    log = floor.log(trial.machine)
    made = np.append(0, np.cumsum(log.counts.good))
    rates = np.diff(made[log.counts.time.searchsorted(trial.at - 300 * np.arange(24, -1, -1), "right")]) * 12
    hours = (log.shifts.end[log.shifts.latest(trial.at)] - trial.at) / 3600
    rate = np.maximum(rates.mean() + NORMAL * max(rates.std(ddof=1), 0.05 * max(rates.mean(), 1)), 0)
    return Replayed(trial, log.counts.between(trial.shift_start, trial.at).good.sum() + hours * rate)


def windows(floor: Floor, days: int = 15) -> Iterator[Floor]:
    """Each machine alone, with nothing known from before the window."""
    for log in floor.logs():
        name, worked = log.machine.id, np.flatnonzero(log.has_data)
        per_window = days * max(round(86_400 / np.median(np.diff(log.shifts.start))), 1)
        for first, last in zip(worked[::per_window], worked[per_window - 1 :: per_window], strict=False):
            events = {
                kind: each.take((each.machine == each.machines.index(name)) & (each.time > log.shifts.start[first]))
                for kind, each in floor.events.items()
                if name in each.machines
            }
            yield Floor(replace(floor.layout, machines=()), events, float(log.shifts.end[last]))


def row(name: str, floors: list[Floor], since: float = -np.inf) -> None:
    pairs = [(each, straight_line(floor, each)) for floor in floors for each in backtest(floor, since)]
    ours, line = map(scores_of, zip(*pairs, strict=True))
    print(
        f"| {name} | {len(pairs):,} | {ours.brier:.3f} ({ours.brier / line.brier - 1:+.0%}) "
        f"| {ours.crps:.1f} ({ours.crps / line.crps - 1:+.0%}) | {ours.coverage:.0%} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="?", type=Path)
    parser.add_argument("--since", type=datetime.fromisoformat)
    parser.add_argument("--seeds", type=int, default=3)
    given = parser.parse_args()
    print("| Data | Forecasts | Brier | CRPS | 80% interval covers |\n|---|---|---|---|---|")
    if given.logs:
        floor = read_logs(given.logs)
        row(given.logs.name, [floor], given.since.timestamp() if given.since else -np.inf)
        row(f"{given.logs.name}, in windows", list(windows(floor)))
    for number, (name, factory) in enumerate(FACTORIES.items()):
        row(name, [floor_of(factory, FIRST_SEED + 100 * number + seed) for seed in range(given.seeds)])


if __name__ == "__main__":
    main()
