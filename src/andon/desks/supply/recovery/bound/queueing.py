"""The order in which a solution works its lines on the machines, which need not be the order of their due dates.

Before a short part comes, the machine should run whatever takes longest for the parts that are there.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from andon.base.columns import Floats, Ints
from andon.desks.supply.recovery.bound.materials import Load
from andon.desks.supply.recovery.bound.network import Network


class _Piece(NamedTuple):
    """The part of a line's work whose inputs come at one time. Times are on the work centre's clock."""

    release: float
    deadline: float
    row: int
    seconds: float


def work_ends(network: Network, loads: dict[int, Load], values: Floats, lines: Ints, by: Floats) -> Floats:
    """For each line: when the work on its item ends, and when it would if never broken into. NaN for no work."""
    orders, ends = network.plant.orders, np.full((2, len(lines)), np.nan)
    by_item, queues, hours = defaultdict(list), defaultdict[int, list[_Piece]](list), {}
    for row in np.argsort(by, kind="stable")[: np.isfinite(by).sum()].tolist():
        by_item[int(orders.item[lines[row]])].append(row)
    for item, rows in by_item.items():
        if route := [loads[point] for point in network.route(item) if point in loads]:
            load = max(route, key=lambda load: load.process.unit_seconds / load.process.machines)
            needed = np.maximum(
                np.cumsum(np.append(0, orders.quantity[lines[rows]])) - network.plant.items.stock[item], 0
            )
            queues[load.process.centre] += _pieces(load, values, rows, needed, by)
            hours[load.process.centre] = load.process.hours
    for centre, pieces in queues.items():
        for row, readings in _most_urgent_first(pieces).items():
            ends[:, row] = hours[centre].time_at(np.array(readings))
    return ends


def _pieces(load: Load, values: Floats, rows: list[int], needed: Floats, by: Floats) -> Iterator[_Piece]:
    process = load.process
    releases, deadlines = process.hours.clock(load.releases), process.hours.clock(by[rows])
    started = np.concatenate([[0], values[load.started.by(load.releases[1:])], [inf]])
    units = np.diff(np.clip(started, needed[:-1, None], needed[1:, None]))
    for line, release in zip(*np.nonzero(units > 1e-4), strict=True):
        seconds = process.fixed_seconds + units[line, release] * process.unit_seconds / process.machines
        yield _Piece(releases[release], deadlines[line], rows[line], seconds)


def _most_urgent_first(pieces: list[_Piece]) -> dict[int, tuple[float, float]]:
    """Works the pieces off, breaking into one whenever a more urgent one comes."""
    coming, clock = sorted(pieces, reverse=True), -inf
    waiting: list[tuple[float, int, float]] = []
    ends: dict[int, tuple[float, float]] = {}
    while coming or waiting:
        clock = clock if waiting else max(clock, coming[-1].release)
        while coming and coming[-1].release <= clock:
            heappush(waiting, coming.pop()[1:])
        deadline, row, seconds = heappop(waiting)
        end = min(clock + seconds, coming[-1].release if coming else inf)
        if end < clock + seconds:
            heappush(waiting, (deadline, row, clock + seconds - end))
        _, unbroken = ends.get(row, (clock, clock))
        ends[row], clock = (end, unbroken + end - clock), end
    return ends
