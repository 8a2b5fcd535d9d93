"""Puts tasks on machines, one after another, each in the first gap that holds it.

Run on mirrored time, the same routine puts each task as late as it can go. When the tasks are taken in the order
of a valid schedule, none lands worse than it was there, so passes in both directions never lose ground.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import inf

import numpy as np

from andon.base.columns import Floats, Ints, group_edges, least
from andon.base.errors import AndonError
from andon.base.working_time import DAY, WorkingTime
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.network import Network
from andon.desks.supply.plant.model import NONE, Plant, Stop

MAX_YEARS = 100
# Looking at every gap would take quadratic time on a packed machine.
_GAPS_TRIED = 24

_Spans = tuple[list[float], list[float], list[float]]  # a calendar's starts and ends, and its clock at each start
_Gaps = tuple[list[float], list[float], int]  # when a machine's free gaps open and close, and its number
_Centre = tuple[_Spans | None, list[_Gaps], float]  # its calendar, its machines, and the shortest gap worth keeping


@dataclass(frozen=True, eq=False)
class Schedule:
    start: Floats
    end: Floats
    machine: Ints


class Dispatcher:
    def __init__(self, plant: Plant, clocks: Clocks, network: Network) -> None:
        self._plant, self._clocks, self._network = plant, clocks, network
        tasks = network.tasks
        on_machine = tasks.centre != NONE
        self._shortest = least(tasks.centre[on_machine], tasks.seconds[on_machine], len(plant.centres)).tolist()
        used = np.bincount(tasks.centre[on_machine], minlength=len(plant.centres))
        self._machines = np.minimum(plant.centres.machines, used).tolist()
        calendar = np.append(plant.centres.calendar, NONE)[tasks.centre]
        in_use = set(plant.centres.calendar[used > 0].tolist()) - {NONE}
        self._on_calendar = {number: np.flatnonzero(calendar == number) for number in in_use}

    def next_open(self, times: Floats) -> Floats:
        """For each task: when its work centre is next open."""
        return self._start_of(times, np.zeros(len(times)))

    def clock(self, times: Floats) -> Floats:
        """For each task: its work centre's count of open seconds at that time."""
        readings = times.copy()
        for number, rows in self._on_calendar.items():
            readings[rows] = self._clocks[number].clock(times[rows])
        return readings

    def _start_of(self, end: Floats, seconds: Floats) -> Floats:
        start = end - seconds
        for number, rows in self._on_calendar.items():
            calendar = self._clocks[number]
            start[rows] = calendar.latest(calendar.clock(end[rows]) - seconds[rows])
        return start

    def forward(self, priority: Floats, release: Floats, up_to: float = inf) -> Schedule:
        """Each task as early as it can go. `priority` must not put a task before one that it waits for.

        Tasks with a priority past `up_to` are not placed, which changes nothing for the others.
        """
        network, seconds = self._network, self._network.tasks.seconds
        order, count = np.argsort(priority, kind="stable"), int((priority <= up_to).sum())
        while True:
            end, machine = self._run(order, count, release, network.before, network.after, mirrored=False)
            last = end.max(initial=self._plant.now)
            if last > self._plant.now + MAX_YEARS * 365 * DAY:
                raise AndonError(
                    f"The work would take more than {MAX_YEARS} years. "
                    "Check the quantities in orders, and that run_minutes in routings is for one unit.",
                    code="too_large",
                )
            if not self._clocks.extend(last):
                return Schedule(self._start_of(end, seconds), end, machine)

    def backward(self, early: Schedule, deadline: Floats) -> Floats:
        """The latest start of each task. It is no sooner than in `early`, if that keeps the deadlines."""
        self._clocks.extend(deadline.max(initial=0))
        order = np.argsort(early.end, kind="stable")[::-1]
        return -self._run(order, len(order), -deadline, self._network.after, self._network.before, mirrored=True)[0]

    def _run(
        self, order: Ints, count: int, release: Floats, source: Ints, target: Ints, *, mirrored: bool
    ) -> tuple[Floats, Ints]:
        tasks = self._network.tasks
        place = np.empty(len(order), dtype=np.int64)
        place[order] = np.arange(len(order))
        source = place[source]
        spans = {number: _spans(self._clocks[number], mirrored) for number in self._on_calendar}
        centres: list[_Centre | None] = [
            (spans.get(calendar), [([-inf], [inf], number + 1) for number in range(machines)], shortest)
            for calendar, machines, shortest in zip(
                self._plant.centres.calendar.tolist(), self._machines, self._shortest, strict=True
            )
        ]
        centres.append(None)
        for stop in self._plant.stops:
            _keep_clear(centres[stop.centre], stop, mirrored)
        # Views of the arrays are as quick to step through as lists, at a quarter of the memory.
        times, machines = release[order].tolist(), np.zeros(len(order), dtype=np.int64)
        link_ends, followers = group_edges(source, len(order))[1:], place[target[np.argsort(source)]]
        where = map(centres.__getitem__, tasks.centre[order].data)
        in_turn = islice(zip(tasks.seconds[order].data, where, link_ends.data, strict=True), count)
        _place(times, machines.data, in_turn, followers.data)
        return np.array(times, dtype=float)[place], machines[place]


def _spans(calendar: WorkingTime, mirrored: bool) -> _Spans:
    starts, ends = (-calendar.ends[::-1], -calendar.starts[::-1]) if mirrored else (calendar.starts, calendar.ends)
    return starts.tolist(), ends.tolist(), np.concatenate([[0], np.cumsum(ends - starts)[:-1]]).tolist()


def _keep_clear(centre: _Centre | None, stop: Stop, mirrored: bool) -> None:
    assert centre
    calendar, machines, _ = centre
    edges = [-stop.end, -stop.start] if mirrored else [stop.start, stop.end]
    if calendar:
        starts, ends, passed = calendar
        spans = [bisect_right(starts, time) - 1 for time in edges]
        edges = [passed[span] + min(time, ends[span]) - starts[span] for span, time in zip(spans, edges, strict=True)]
    if stop.machine <= len(machines) and edges[0] < edges[1]:
        machines[stop.machine - 1] = [-inf, edges[1]], [edges[0], inf], stop.machine


def _place(
    times: list[float], numbers: memoryview, tasks: Iterable[tuple[float, _Centre | None, int]], followers: memoryview
) -> None:
    """Turns each task's release in `times` into its end, and puts its machine in `numbers`.

    Most of a plan's time is spent here, so it is one flat loop that calls no Python function.
    """
    link = 0
    for task, (length, centre, link_end) in enumerate(tasks):
        time = times[task]
        if centre is None:
            end = time + length
        else:
            calendar, machines, shortest = centre
            if calendar:
                starts, ends, passed = calendar
                span = bisect_right(starts, time) - 1
                time = passed[span] + (time if time < ends[span] else ends[span]) - starts[span]
            start = inf
            for machine in machines:
                opens, closes, _ = machine
                gap = bisect_left(closes, time + length)
                if opens[gap] <= time:
                    start, chosen, chosen_gap = time, machine, gap
                    break
                give_up = gap + _GAPS_TRIED
                while closes[gap] - opens[gap] < length:
                    gap += 1
                    if gap == give_up:
                        gap = max(gap, len(opens) - _GAPS_TRIED)
                if opens[gap] < start:
                    start, chosen, chosen_gap = opens[gap], machine, gap
            opens, closes, numbers[task] = chosen
            end = start + length
            if start - opens[chosen_gap] < shortest:
                if closes[chosen_gap] - end < shortest:
                    del opens[chosen_gap], closes[chosen_gap]
                else:
                    opens[chosen_gap] = end
            elif closes[chosen_gap] - end < shortest:
                closes[chosen_gap] = start
            else:
                opens.insert(chosen_gap + 1, end)
                closes.insert(chosen_gap, start)
            if calendar:
                span = bisect_left(passed, end) - 1
                end = starts[span] + end - passed[span]
        times[task] = end
        while link < link_end:
            follower = followers[link]
            if times[follower] < end:
                times[follower] = end
            link += 1
