"""The rule that nothing is used before it is there, as rows over running totals at chosen times."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from math import ceil, inf

import numpy as np

from andon.base.columns import Floats, Ints
from andon.desks.supply.plant.model import NONE
from andon.desks.supply.recovery.bound.allowance import Allowance
from andon.desks.supply.recovery.bound.network import NOISE_SECONDS, Extra, Process
from andon.desks.supply.recovery.bound.program import Program, Sum
from andon.desks.supply.recovery.bound.reach import Reach

# How long before an arrival the rows look, to see what could be done without it.
JUST_BEFORE_SECONDS = 0.02
_MOST_RELEASES = 12
_SHORT_UNITS = 1e-4  # a smaller shortage is too near the solver's tolerance to be trusted


@dataclass(frozen=True, slots=True)
class Flow:
    """Variables for a running total at rising times. The last time may be infinite: in the end."""

    times: Floats
    columns: Ints
    most: Floats

    def by(self, times: Floats) -> Ints:
        """The variable that the total is at least, at each time."""
        columns: Ints = np.append(NONE, self.columns)[self.times.searchsorted(times, "right")]
        return columns


@dataclass(frozen=True, slots=True)
class Load:
    """A process whose machine time counts."""

    process: Process
    releases: Floats  # just before more of its inputs may come
    started: Flow
    done: Flow


@dataclass(frozen=True, slots=True)
class Purchase:
    column: int
    units: float  # for each 1 of the variable
    most: float  # units
    used: int  # a yes-or-no variable, or NONE where there is no fee and no minimum


class Materials:
    def __init__(self, program: Program, reach: Reach, timed: Container[int]) -> None:
        """The machine time of the processes at `timed` points is to count."""
        self._program, self._reach, self._timed = program, reach, timed
        self._needs: defaultdict[int, list[tuple[Flow, float]]] = defaultdict(list)
        self._gradual: set[int] = set()  # points whose supply may grow at any time, since machines feed them
        self.spend = Sum()
        self.purchases: dict[Extra, Purchase] = {}
        self.loads: dict[int, Load] = {}
        self.most_needed: dict[int, float] = {}

    def need(self, point: int, flow: Flow, per_unit: float) -> None:
        self._needs[point].append((flow, per_unit))

    def balance(self, allowance: Allowance) -> None:
        network = self._reach.network
        points = network.beneath(self._needs)
        for point in reversed(points):
            process = network[point].process
            if process and (point in self._timed or any(source in self._gradual for source, _ in process.inputs)):
                self._gradual.add(point)
        for point in points:
            allowance.check()
            if needs := self._needs.pop(point, None):
                self._balance(point, needs)

    def _balance(self, number: int, needs: list[tuple[Flow, float]]) -> None:
        point, supply = self._reach.network[number], self._reach[number]
        times, cutoffs = self._checks(number, np.unique(np.concatenate([flow.times for flow, _ in needs])))
        places = [flow.times.searchsorted(cutoffs, "right") for flow, _ in needs]
        wanted = [np.append(0, flow.most)[place] * per for (flow, per), place in zip(needs, places, strict=True)]
        self.most_needed[number] = sum(float(flow.most[-1]) * per_unit for flow, per_unit in needs)
        received = supply.received.at(times)
        shortage = np.sum(wanted, axis=0) - received
        short = shortage > _SHORT_UNITS + 1e-12 * received
        if not short.any():
            return
        times, shortage, limits = times[short], shortage[short], received[short]
        terms = [
            (np.append(NONE, flow.columns)[place[short]], per_unit)
            for (flow, per_unit), place in zip(needs, places, strict=True)
        ]
        if point.process:
            fractional = any(per_unit % 1 for _, per_unit in needs) or bool((received[short] % 1).any())
            terms.append((self._make(number, point.process, times, shortage, fractional), -1))
        self._buy(point.extras, times, shortage, limits, terms)

    def _checks(self, point: int, needed: Floats) -> tuple[Floats, Floats]:
        """The times at which to compare supply with need, and up to when each comparison counts the needs.

        Where supply comes only in steps, a need is no easier to meet than at the step before it.
        """
        supply = self._reach[point]
        if point in self._gradual or not supply.every_step:
            needed = needed[np.isfinite(needed)] if supply.free_from < inf else needed
            return needed, needed
        steps = supply.most.step_at(needed)
        last = np.append(steps[1:] != steps[:-1], True)
        times = supply.most.times[steps[last]]
        return times[times < supply.free_from], needed[last][times < supply.free_from]

    def _make(self, point: int, process: Process, times: Floats, shortage: Floats, fractional: bool) -> Ints:
        """Returns the variables for the units made by each time, and passes their needs down."""
        supply, timed = self._reach[point], point in self._timed
        useful = process.round_up(np.maximum.accumulate(shortage))
        if timed and process.fixed_seconds:
            # A job may make more than is needed yet, to save a later set-up.
            useful = np.maximum(useful, useful[np.isfinite(times)].max(initial=0))
        most = np.minimum(useful, supply.made.at(times))
        possible = most > 0
        if not possible.any():
            return np.full(len(times), NONE)
        whole = process.whole and (self._program.counting if point in self._gradual else fractional)
        done = Flow(times[possible], self._program.running_totals(most[possible], whole=whole), most[possible])
        started = Flow(process.hours.before(done.times, process.least_seconds), done.columns, done.most)
        if timed and done.times[0] < inf:
            started = self._start_early(point, process, done, started.times)
        for source, per_unit in process.inputs:
            self.need(source, started, per_unit)
        return done.by(times)

    def _start_early(self, point: int, process: Process, done: Flow, latest: Floats) -> Flow:
        """A busy machine makes jobs start, and take their inputs, before the last moment."""
        supply, finite = self._reach[point], np.isfinite(done.times)
        arrivals = supply.startable.times[1:]
        arrivals = arrivals[arrivals <= done.times[finite][-1]]
        releases = thinned(arrivals, _MOST_RELEASES) - JUST_BEFORE_SECONDS
        times = np.union1d(latest, releases[1:])
        most = np.minimum(np.where(times < inf, done.most[finite][-1], done.most[-1]), supply.startable.at(times))
        started = Flow(times, self._program.running_totals(most, whole=process.whole and self._program.counting), most)
        self._program.at_most(np.zeros(len(latest)), (done.columns, 1), (started.by(latest), -1))
        timed = Flow(done.times[finite], done.columns[finite], done.most[finite])
        self.loads[point] = Load(process, releases, started, timed)
        return started

    def _buy(
        self,
        extras: tuple[Extra, ...],
        times: Floats,
        shortage: Floats,
        limits: Floats,
        terms: list[tuple[Ints, float]],
    ) -> None:
        bought, paid_for = [], []
        for extra in extras:
            helps = (times + NOISE_SECONDS >= extra.arrives) & (
                (times + NOISE_SECONDS < extra.until) | (extra.until == inf)
            )
            if not helps.any():
                continue
            purchase = self.purchases[extra] = self._purchase(extra, float(shortage[helps].max()))
            bought.append((purchase.column, -purchase.units * helps))
            at_best = -np.minimum(shortage, purchase.most) * helps
            paid_for.append(bought[-1] if purchase.used == NONE else (purchase.used, at_best))
        self._program.at_most(limits, *terms, *bought)
        if any(self.purchases[extra].used != NONE for extra in extras if extra in self.purchases):
            # Implied by the row above, but it stops the solver's first estimates from paying part of a fee.
            self._program.at_most(limits, *terms, *paid_for)

    def _purchase(self, extra: Extra, useful: float) -> Purchase:
        program, units = self._program, extra.step or 1.0
        count = min(extra.most, max(extra.least, useful)) / units
        count = ceil(count - 1e-9) if extra.step else count
        column, used = program.variable(count, whole=extra.step > 0), NONE
        if extra.fee or extra.least > extra.step:
            used = program.variable()
            program.at_most([0, 0], (column, [1, -1]), (used, [-count, extra.least / units]))
            self.spend.add(used, extra.fee)
        self.spend.add(column, extra.premium * units)
        return Purchase(column, units, count * units, used)


def thinned(times: Floats, most: int) -> Floats:
    """The first few, and an even choice of the rest."""
    if len(times) <= most:
        return times
    return times[np.union1d(np.arange(most // 3), np.linspace(0, len(times) - 1, most - most // 3).astype(int))]
