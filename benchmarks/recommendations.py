"""What following the fleet desk's recommendation gains on simulated shifts, against two rules of thumb.

python -m benchmarks.recommendations [--shifts 200] [--first-seed 0] [--unit-value AMOUNT]

Each shift is its own seeded plant, decided one to six hours in. The desk reads it through the fleet API alone. Every
policy then plays a copy of that plant to the shift's end, with the same random draws.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from andon.desks.fleet.evaluating.evaluation import evaluate
from andon.desks.fleet.evaluating.options import Price, Terms
from andon.desks.fleet.forecasting.predicting import predict
from andon.desks.fleet.logs import floor as logs
from andon.desks.fleet.logs.events import merged
from andon.desks.fleet.logs.fleet_api import interpret
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.loop.analysis import analyse
from andon.desks.fleet.loop.situation import DO_NOTHING, Alternative, Source
from andon.desks.fleet.loop.terms import Command, command_for
from andon.simulators.fleet import api
from andon.simulators.fleet.floor import Floor

SOURCE = Source(name="simulator", kind="live", simulated=True)


class Played(NamedTuple):
    good: int
    cost: float


def read(plant: Floor) -> tuple[dict[str, Any], logs.Floor]:
    """Its snapshot, and the floor that the desk makes of all its events at once."""
    snapshot, events = _get(plant, "snapshot"), []
    while page := _get(plant, "events", since=events[-1]["seq"] if events else 0, limit=10_000)["events"]:
        events += page
    reading = interpret(snapshot, events, {}, 0, Layout())
    return snapshot, logs.Floor(reading.layout, merged({}, reading.events), reading.now, simulated=True)


def play(plant: Floor, commands: Sequence[Command]) -> Played:
    """A command that the plant refuses does nothing, and costs nothing."""
    twin = plant.copy()
    cost = sum(api.answer(twin, "POST", path, dict(body))[1].get("cost_minor", 0) for path, body in commands)
    twin.finish_shift()
    return Played(
        sum(each["good_count"] for each in _get(twin, "snapshot")["machines"] if each["end_of_line"]), cost / 100
    )


def _get(plant: Floor, route: str, **query: int) -> dict[str, Any]:
    return api.answer(plant, "GET", f"/api/fleet/{route}", query)[1]


def terms_of(snapshot: dict[str, Any], unit_value: float | None) -> Terms:
    prices = {kind: Price(each["cost_minor"], each["minutes"]) for kind, each in snapshot["actions"].items()}
    return Terms(prices, unit_value and 100 * unit_value)


def shift(seed: int, unit_value: float | None) -> tuple[Alternative, dict[str, Played]]:
    plant = Floor.seeded(
        seed=seed, machines=20, scenario=None, history_shifts=15, minutes_into_shift=60 + seed % 6 * 60
    )
    snapshot, floor = read(plant)
    terms, now = terms_of(snapshot, unit_value), datetime.now(UTC)
    best = analyse(SOURCE, floor, snapshot, terms=terms, decided=lambda keys: {}, taken_at=now).recommended
    worn = min(snapshot["machines"], key=lambda each: each["health"])["id"]
    policies = {
        "nothing": [],
        "service": [command_for("service", worn, {})],
        "desk": [] if best.kind == DO_NOTHING else [command_for(best.kind, best.machine, best.parameters)],
    }
    return best, {name: play(plant, commands) for name, commands in policies.items()}


def with_interval(values: np.ndarray) -> str:
    margin = 1.96 * values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.nan
    return f"{values.mean():+.1f} ({values.mean() - margin:+.1f} to {values.mean() + margin:+.1f})"


def report(shifts: list[tuple[Alternative, dict[str, Played]]]) -> None:
    good = {name: np.array([played[name].good for _, played in shifts]) for name in shifts[0][1]}
    for policy, rival in (("desk", "nothing"), ("desk", "service"), ("service", "nothing")):
        gain, cost = good[policy] - good[rival], np.mean([played[policy].cost for _, played in shifts])
        print(
            f"{policy} against {rival}: {with_interval(gain)} pieces a shift, better in {np.sum(gain > 0)}, "
            f"worse in {np.sum(gain < 0)}, spending {cost:.0f}"
        )
    rows = defaultdict(list)
    for (best, _), gain in zip(shifts, good["desk"] - good["nothing"], strict=True):
        for name in (best.kind, "all") if best.kind != DO_NOTHING else ():
            rows[name].append((best.recovered, gain, round(best.recovered_low) <= gain <= round(best.recovered_high)))
    print("| Recommended | Shifts | Predicted gain | Real gain | In the 80% interval |\n|---|---|---|---|---|")
    for name, found in sorted(rows.items(), key=lambda item: -len(item[1])):
        predicted, real, covered = np.array(found).T
        print(f"| {name} | {len(found)} | {predicted.mean():+.1f} | {with_interval(real)} | {covered.mean():.0%} |")
    print(f"Correlation of predicted and real gains: {np.corrcoef(np.array(rows['all']).T[:2])[0, 1]:.2f}")


def speed(machines: int) -> None:
    plant = Floor.seeded(seed=1, machines=machines, scenario=None, history_shifts=15, minutes_into_shift=120)
    seconds = []
    for _ in range(3):
        (snapshot, floor), began = read(plant), process_time()
        lines = dict(predict(floor).lines)
        predicted = process_time()
        evaluate(floor, *next(iter(lines.items())), terms_of(snapshot, None))
        seconds.append((predicted - began, process_time() - predicted))
    print("{} machines: Predict {:.0f} ms, Evaluate {:.0f} ms".format(machines, *1000 * np.median(seconds, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shifts", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--unit-value", type=float)
    given = parser.parse_args()
    report([shift(given.first_seed + number, given.unit_value) for number in range(given.shifts)])
    for machines in (20, 500):
        speed(machines)


if __name__ == "__main__":
    main()
