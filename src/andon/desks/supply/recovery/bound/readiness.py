"""The soonest time by which all of a set of order lines could have shipped, for many sets at once."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import inf

import numpy as np

from andon.base.columns import Flags, Floats, Ints
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.materials import JUST_BEFORE_SECONDS, thinned
from andon.desks.supply.recovery.bound.network import NOISE_UNITS, Process
from andon.desks.supply.recovery.bound.reach import Reach

_MOST_RELEASES = 8


@dataclass(frozen=True, slots=True)
class _HeadStart:
    """How far a process could have got by some time."""

    point: int
    process: Process
    units: float
    scarce: tuple[int, float, float] | None  # an input that it shares: the point, the need per unit, and all there is


class Readiness:
    def __init__(self, reach: Reach, lines: Ints) -> None:
        network, orders = reach.network, reach.network.plant.orders
        self._reach = reach
        self._wanted = list(zip(orders.item[lines].tolist(), orders.quantity[lines].tolist(), strict=True))
        self.points = network.beneath(item for item, _ in self._wanted)
        self._users = Counter(item for item, _ in self._wanted)
        # The least time from each point to a shipment.
        self._tail = defaultdict(lambda: inf, dict.fromkeys(self._users, 0.0))
        self._tested = set(self._users)
        centres = defaultdict(list)
        for point in self.points:
            if process := network[point].process:
                for source, _ in process.inputs:
                    self._tail[source] = min(self._tail[source], self._tail[point] + process.least_seconds)
                    self._users[source] += 1
                if process.centre != NONE:
                    centres[process.centre].append((point, process))
        # Any other point's supply shows in that of its one user.
        self._tested |= {point for point, users in self._users.items() if users > 1}
        self._releases = [release for processes in centres.values() for release in self._head_starts(processes)]

    @property
    def effort(self) -> int:
        """Roughly the passes over the sets that `soonest` makes."""
        return len(self.points) + sum(len(head_starts) for _, head_starts in self._releases)

    def soonest(self, members: Flags) -> Floats:
        """`members` has a row for each line and a column for each set."""
        needs: dict[int, Floats] = {}
        for member, (item, quantity) in zip(members, self._wanted, strict=True):
            needs[item] = needs[item] + member * quantity if item in needs else member * quantity
        ready, to_make = np.full(members.shape[1], -inf), {}
        for point in self.points:
            need, supply, process = needs.pop(point), self._reach[point], self._reach.network[point].process
            if point in self._tested:
                np.maximum(ready, supply.most.time_of(need) + self._tail[point], out=ready)
            if process:
                to_make[point] = units = process.round_up(np.maximum(need - supply.received.totals[-1], 0))
                for source, per_unit in process.inputs:
                    needs[source] = needs[source] + units * per_unit if source in needs else units * per_unit
        for release, head_starts in self._releases:
            np.maximum(ready, self._worked_off(release, head_starts, to_make), out=ready)
        return ready

    def _head_starts(self, processes: list[tuple[int, Process]]) -> list[tuple[float, list[_HeadStart]]]:
        """For each moment before more work can start at a centre: how far each of its processes could have got."""
        arrivals = np.unique(np.concatenate([self._reach[point].startable.times[1:] for point, _ in processes]))
        found = []
        for release in thinned(arrivals, _MOST_RELEASES) - JUST_BEFORE_SECONDS:
            moment, head_starts = np.array([release]), []
            for point, process in processes:
                units = float(self._reach[point].startable.at(moment)[0])
                shared = [
                    (source, per_unit, float(self._reach[source].most.at(moment)[0]))
                    for source, per_unit in process.inputs
                    if self._users[source] > 1 and units
                ]
                scarce = min(shared, key=lambda part: part[2] / part[1] / self._users[part[0]], default=None)
                if units < inf:
                    head_starts.append(_HeadStart(point, process, units, scarce))
            # A shared input gives the longest head start where it goes to the work that takes longest for it.
            head_starts.sort(key=lambda start: -start.process.unit_seconds / start.scarce[1] if start.scarce else 0)
            found += [(float(release), head_starts)] if head_starts else []
        return found

    def _worked_off(self, release: float, head_starts: list[_HeadStart], to_make: dict[int, Floats]) -> Floats:
        """When the sets could ship, given the work that a centre could not have started before `release`."""
        count, any_process = len(to_make[head_starts[0].point]), head_starts[0].process
        work, longest = np.zeros(count), np.zeros(count)
        tails = {self._tail[start.point] for start in head_starts}
        tail = np.full(count, max(tails))
        taken: dict[int, Floats] = {}
        for start in head_starts:
            process, units = start.process, to_make[start.point]
            surely_left = left = np.maximum(units - start.units, 0) if start.units else units
            if start.scarce:
                source, per_unit, supply = start.scarce
                ahead = np.minimum(units - left, (supply - taken.get(source, 0)) / per_unit)
                taken[source], left = taken.get(source, 0) + ahead * per_unit, units - ahead
            work += left * process.unit_seconds
            if process.fixed_seconds:
                work += (surely_left > NOISE_UNITS) * process.fixed_seconds
            if process.machines > 1:
                share = process.round_up(surely_left / process.machines) * process.unit_seconds
                np.maximum(longest, share + (surely_left > NOISE_UNITS) * process.fixed_seconds, out=longest)
            if self._tail[start.point] < max(tails):
                np.minimum(tail, self._tail[start.point], out=tail, where=units > 0)
        seconds = np.maximum(work / any_process.machines, longest)
        ends: Floats = np.where(seconds > 0.01, any_process.hours.after(np.array([release]), seconds) + tail, -inf)
        return ends
