"""Raises the bound in stages, cheapest first, and tries the choices that each stage points to."""

from collections import defaultdict
from collections.abc import Container, Mapping
from contextlib import suppress
from math import ceil, inf

import numpy as np

from andon.base.columns import Floats, Ints
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Plan, Score
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.planning.scoring import TOLERANCE_SECONDS
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.bound.allowance import Allowance, SpentError
from andon.desks.supply.recovery.bound.bottleneck import MOST_LINES, sequence
from andon.desks.supply.recovery.bound.network import HALF_CENT, Extra, Network
from andon.desks.supply.recovery.bound.program import Sum
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.readiness import Readiness
from andon.desks.supply.recovery.bound.relaxation import Cut, Relaxation
from andon.desks.supply.recovery.bound.scope import Scope
from andon.desks.supply.recovery.bound.standing import Counts, Standing, counts_of
from andon.desks.supply.recovery.bound.suggestions import purchases, variants

_BEFORE_SHIPPING_SECONDS = 0.5
_ENTRIES_A_SECOND = 60_000  # in the largest model that is worth starting on
_LONGEST_SECONDS = 10  # models grow no further, however much time there is


class Prover:
    def __init__(self, plant: Plant, best: Plan, allowance: Allowance) -> None:
        self._plant, self._allowance = plant, allowance
        self.standing = Standing(plant, best)
        self.tried: list[tuple[Score, Choices]] = []
        self._watched: defaultdict[int, set[float]] = defaultdict(set)
        self._cuts: list[tuple[Counts, Cut]] = []
        self._sequenced: dict[object, Mapping[int, float]] = {}

    def run(self) -> None:
        if not self.standing.proven:
            with suppress(SpentError):
                self._allowance.check()
                self._stages()

    def _stages(self) -> None:
        standing = self.standing
        self._reach = Reach(Network(Shop(self._plant)), self._allowance)
        self._scope = scope = Scope(self._reach, standing)
        scope.judge_alone()
        if standing.proven:
            return
        self._watch({line: standing.best.ships[line] for line in standing.best.late.tolist()})
        self._refine(scope.sharing_materials(self._seconds), ())
        for lines, timed in scope.sharing_machines():
            if standing.proven:
                return
            if ships := self._sequence(None):
                self._try(standing.best.choices, ships)
            self._refine(lines, timed)

    @property
    def _seconds(self) -> float:
        return min(self._allowance.seconds, _LONGEST_SECONDS)

    def _refine(self, lines: Ints, timed: Container[int]) -> None:
        """Solves the model, and again for as long as its solution shows where it is too lenient."""
        while len(lines) and not self.standing.proven:
            model = Relaxation(self._reach, self.standing.scoring, timed)
            for line in lines.tolist():
                self._allowance.check()
                model.add_line(line, self._watched[line])
            goals = model.close(self._allowance)
            if model.program.entries > _ENTRIES_A_SECOND * self._seconds:
                return
            values = self._solve(model, goals)
            if values is None or self.standing.proven or not self._learn(model, values, bool(timed)):
                return

    def _solve(self, model: Relaxation, goals: list[Sum]) -> Floats | None:
        """Minimises each count, and then the cost, with those before it held at their bounds."""
        standing, values = self.standing, None
        counts: Counts = ()
        for level, goal in enumerate(goals):
            known = standing.counts[level] if standing.counts[:level] == counts else 0
            if counts_of(standing.best)[: level + 1] == (*counts, known):
                count = known
            elif level == len(goals) - 1 and model.can_ship_freely:
                count = max(known, model.never_shipped)
            else:
                solution = model.program.minimise(goal, self._allowance, gap=0.9, known=known)
                count = max(known, ceil(max(solution.bound, 0) - 0.01))
                standing.raise_to((*counts, count) + (0,) * (len(goals) - level - 1), 0)
                if solution.values is None or goal.value(solution.values) > count + 0.5:
                    return solution.values
                values = solution.values
            counts = (*counts, count)
            model.program.limit(goal, count)
        for holds_at, cut in self._cuts:
            if holds_at == counts:
                model.add_cut(cut)
        solution = model.program.minimise(
            model.cost,
            self._allowance,
            gap=HALF_CENT / 5,
            known=standing.cost if counts == standing.counts else 0,
            below=standing.cost_to_beat(counts),
        )
        standing.raise_to(counts, solution.bound)
        return values if solution.values is None else solution.values

    def _learn(self, model: Relaxation, values: Floats, timed: bool) -> bool:
        """Tries a solution's choices, and says whether the model can now be made stricter."""
        before = sum(map(len, self._watched.values())) + len(self._cuts)
        standing, bought, (lines, after, by) = self.standing, model.bought(values), model.slots(values)
        late = by > self._plant.orders.due[lines] + TOLERANCE_SECONDS
        ships = self._in_turn(bought, lines, after, by) if late.any() or timed else {}
        choices = purchases(self._reach.network, standing.best.choices, model.materials.most_needed, bought)
        plans = self._try(choices, {line: ships[line] for line in lines[late].tolist()})
        if timed:
            plans += self._try(choices, {line: time for line, time in zip(lines[late].tolist(), by[late].tolist())})
            plans += self._try(choices, ships)
        if timed and not standing.proven and (in_order := self._sequence(bought)):
            self._watch(in_order)
            plans += self._try(choices, in_order)
        rates, due = standing.scoring.cost_per_second, self._plant.orders.due
        gap = standing.best.score.cost - standing.cost
        for line, start, end in zip(lines[late].tolist(), after[late].tolist(), by[late].tolist(), strict=True):
            if rates[line]:
                self._watched[line].update(model.arrivals(line, start, end))
            if rates[line] and timed:
                start = max(start, due[line])
                if ships[line] > start + 60:
                    self._watch({line: ships[line]})
                    start = ships[line]
                end = min(end, start + max(2 * (start - due[line]), 2 * 86400))
                if rates[line] * (end - start) > max(gap / 20, HALF_CENT):
                    self._watched[line].update(np.linspace(start, end, 5)[1:-1].round().tolist())
        if timed:
            self._watch({line: standing.best.ships[line] for line in standing.best.late.tolist()})
        return sum(map(len, self._watched.values())) + len(self._cuts) > before

    def _in_turn(self, bought: Mapping[Extra, float], lines: Ints, after: Floats, by: Floats) -> dict[int, float]:
        """When the lines could ship at the soonest, in the order that the solution gives them."""
        network = self._reach.network
        points = network.beneath(self._plant.orders.item[lines].tolist())
        caps = {extra: bought.get(extra, 0.0) for point in points for extra in network[point].extras}
        order = np.lexsort((self._plant.orders.due[lines], after, by))
        readiness = Readiness(Reach(network, self._allowance, caps), lines[order])
        ready = readiness.soonest(np.tri(len(lines), dtype=bool).T)
        return dict(zip(lines[order].tolist(), np.maximum(ready, after[order] + 1).tolist(), strict=True))

    def _sequence(self, bought: Mapping[Extra, float] | None) -> Mapping[int, float]:
        standing = self.standing
        lines, savable = self._scope.competing()
        key = standing.counts, tuple(lines[:MOST_LINES].tolist()), None if bought is None else frozenset(bought.items())
        if not len(lines) or key in self._sequenced:
            return {}
        found = sequence(self._reach.network, standing, lines, savable, bought, self._allowance)
        self._sequenced[key] = found.ships
        if found.cut.cost > 0:
            self._cuts.append((standing.counts, found.cut))
            if not found.cut.caps:
                standing.raise_to(standing.counts, found.cut.cost)
        return found.ships

    def _watch(self, ships: Mapping[int, float]) -> None:
        for line in ships:
            if self.standing.scoring.cost_per_second[line] and self._plant.orders.due[line] + 2 < ships[line] < inf:
                self._watched[line].add(round(ships[line], 1) - _BEFORE_SHIPPING_SECONDS)

    def _try(self, basis: Choices, ships: Mapping[int, float]) -> list[Plan]:
        plans = []
        for choices in variants(self._reach.network, basis, ships):
            if self.standing.proven:
                break
            if all(choices != earlier for _, earlier in self.tried):
                self._allowance.check()
                plans.append(plan := finish(Draft(self._reach.network.shop, choices)))
                self.tried.append((plan.score, choices))
                self.standing.consider(plan)
        return sorted(plans, key=lambda plan: plan.score)
