"""A line's machines as the records show them: rate, yield and stops, and how each goes with wear."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from andon.base.columns import Flags, Floats, total
from andon.base.working_time import HOUR
from andon.desks.fleet.evaluating.history import CAUSES, LASTING, History, Periods, Stops, history_of, line_actions
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor

_POOLED_MACHINES = 20
_FLEET_STOPS = 4  # the fleet's frequency counts for this many stops in a machine's own
_RATE_HALF_LIFE_SECONDS = 6 * HOUR  # of running, since products change
_SLOPES = np.linspace(-4, 16, 101)
# Until the records say otherwise, faults are e^2 times as frequent at health 0 as at 1, give or take e^3.
_ASSUMED_SLOPE, _SLOPE_SPREAD = 2.0, 3.0
_WEAR_BINS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Arrays have a row for each machine, the line's own first. Levels are those at no wear."""

    histories: list[History]
    periods: Periods

    @classmethod
    def of(cls, floor: Floor, machines: tuple[str, ...], known: dict[str, History]) -> "Fit":
        """Other machines are added, since a line has too few faults and actions of its own to learn from."""
        others = [name for name in floor.machines if name not in machines][: max(_POOLED_MACHINES - len(machines), 0)]
        lines = {name: floor.machines[name].line or name for name in [*machines, *others] if name not in known}
        shared = {line: line_actions(floor, line) for line in set(lines.values())}
        known.update({name: history_of(floor, name, shared[line]) for name, line in lines.items()})
        histories = [known[name].numbered(number) for number, name in enumerate([*machines, *others])]
        return cls(histories, histories[0].periods.join(*(each.periods for each in histories[1:])))

    @cached_property
    def stops(self) -> Stops:
        return self.histories[0].stops.join(*(each.stops for each in self.histories[1:]))

    @cached_property
    def wear(self) -> Floats:
        """Of each period. Where it is unknown, it is the machine's latest, or with no health at all none."""
        latest = np.array([0 if each.health is None else 1 - each.health for each in self.histories])
        return np.where(np.isnan(self.periods.wear), latest[self.periods.machine], self.periods.wear).clip(0, 1)

    @cached_property
    def plain(self) -> Flags:
        """The periods under no action, or all of a machine's if it has no such. Health accounts for a service."""
        under = self.periods.under.copy()
        under[:, LASTING.index("service")] &= np.isnan(self.periods.wear)
        plain = ~under.any(axis=1)
        return np.asarray(plain | (self._by_machine(plain * self.periods.running) == 0)[self.periods.machine])

    @cached_property
    def slopes(self) -> Floats:
        """For each cause, the rise of its log frequency with wear. Worn machines fail, and are serviced."""
        assumed = {State.DOWN: _ASSUMED_SLOPE, State.PLANNED: 0.0}
        return np.array([self._slope(CAUSES.index(each), assumed[each]) if each in assumed else 0 for each in CAUSES])

    @cached_property
    def frequencies(self) -> Floats:
        """Stops a second by cause: the machine's own, drawn towards the fleet's."""
        exposure = (self.periods.active * self.plain)[:, None] * np.exp(np.outer(self.wear, self.slopes))
        stops = self.periods.stops * self.plain[:, None]
        seen, exposed = (np.column_stack([self._by_machine(column) for column in each.T]) for each in (stops, exposure))
        # Only a line's first machines starve by themselves, and only its last are blocked so.
        exposed_alike = exposed * ((seen > 0) | ~np.isin(CAUSES, (State.STARVED, State.BLOCKED)))
        fleet = seen.sum(axis=0) / np.maximum(exposed_alike.sum(axis=0), 1)
        own = fleet * (seen + _FLEET_STOPS) / (fleet * exposed + _FLEET_STOPS)
        return np.where((exposed_alike > 0) | (exposed == 0), own, 0)

    @cached_property
    def rate_curve(self) -> Floats:
        return self._curve(self.periods.pieces, self.periods.running)

    @cached_property
    def yield_curve(self) -> Floats:
        return self._curve(self.periods.good, self.periods.pieces)

    @cached_property
    def rates(self) -> Floats:
        """Pieces a running second."""
        running = self.periods.running * self.plain
        since = np.cumsum(self._by_machine(running))[self.periods.machine] - np.cumsum(running)
        weights = 0.5 ** (since / _RATE_HALF_LIFE_SECONDS) * (running > 0)
        return self._level(self.periods.pieces * weights, running * weights, self.rate_curve)

    @cached_property
    def yields(self) -> Floats:
        levels = self._level(self.periods.good, self.periods.pieces, self.yield_curve)
        return np.where(levels > 0, levels, 1)

    @cached_property
    def wear_per_second(self) -> float:
        rise, same = np.diff(self.periods.wear), np.diff(self.periods.machine) == 0
        steady = same & (rise > -0.05)
        return max(float(rise[steady].sum() / max(self.periods.active[1:][steady].sum(), 1)), 0)

    def _by_machine(self, values: Floats | Flags) -> Floats:
        return total(self.periods.machine, values, len(self.histories))

    def _slope(self, cause: int, assumed: float) -> float:
        """The likeliest in a Poisson model in which each machine has its own level."""
        cell = self.periods.machine * _WEAR_BINS + np.minimum(self.wear * _WEAR_BINS, _WEAR_BINS - 1).astype(int)
        stops, active = (
            total(cell, values * self.plain, len(self.histories) * _WEAR_BINS).reshape(-1, _WEAR_BINS)
            for values in (self.periods.stops[:, cause], self.periods.active)
        )
        logs = np.outer((np.arange(_WEAR_BINS) + 0.5) / _WEAR_BINS, _SLOPES)
        likelihood = stops.sum(axis=0) @ logs - stops.sum(axis=1) @ np.log(active @ np.exp(logs) + 1e-9)
        return float(_SLOPES[np.argmax(likelihood - ((_SLOPES - assumed) / _SLOPE_SPREAD) ** 2 / 2)])

    def _curve(self, made: Floats, out_of: Floats) -> Floats:
        """The logarithm of a ratio as a quadratic in wear, from how it changed within each machine."""
        weights, machine = out_of * self.plain, self.periods.machine
        mean = (self._by_machine(made * (weights > 0)) / (self._by_machine(weights) + 1e-9))[machine]
        change = made / (out_of * mean + 1e-9) - 1
        weights = weights * (mean > 0) / (weights.mean() + 1e-9) if len(weights) else weights
        terms = [self.wear, self.wear**2]
        centred = np.array(
            [x - (self._by_machine(x * weights) / (self._by_machine(weights) + 1e-9))[machine] for x in terms]
        )
        return np.linalg.solve((centred * weights) @ centred.T + 0.02 * np.eye(2), (centred * weights) @ change)

    def _level(self, made: Floats, out_of: Floats, curve: Floats) -> Floats:
        return self._by_machine(made) / (self._by_machine(out_of * along(curve, self.wear)) + 1e-9)


def along(curve: Floats, wear: Floats | float) -> Floats:
    """The factor by which wear changes a level."""
    return np.asarray(np.exp(curve[0] * wear + curve[1] * np.square(wear)))
