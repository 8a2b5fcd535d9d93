"""Raises the bound in stages, cheapest first, and tries the choices that each stage points to."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from math import ceil

from andon.base.columns import Floats, Ints
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Score
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.recovery.bound.allowance import Allowance, SpentError
from andon.desks.supply.recovery.bound.bottleneck import Bottleneck
from andon.desks.supply.recovery.bound.network import HALF_CENT, Network
from andon.desks.supply.recovery.bound.outline import Outline, in_small_lots
from andon.desks.supply.recovery.bound.program import Sum
from andon.desks.supply.recovery.bound.reach import Reach
from andon.desks.supply.recovery.bound.relaxation import Relaxation
from andon.desks.supply.recovery.bound.scope import Scope
from andon.desks.supply.recovery.bound.standing import Counts, Standing, counts_of
from andon.desks.supply.recovery.bound.watchlist import Watchlist

_MOST_ROUNDS = 12
_SECONDS_TO_PLAN_A_JOB = 1e-5
_LOTS = (3, 16)
_FINEST_SHARE = 0.05  # of the gap: lateness that costs less is not worth finer times


class Prover:
    def __init__(self, shop: Shop, standing: Standing, allowance: Allowance) -> None:
        self._shop, self.standing, self._allowance = shop, standing, allowance
        self._reach = Reach(Network(shop), allowance)
        self._scope = Scope(self._reach, standing)
        self._bottleneck = Bottleneck(self._reach, self._scope, standing, allowance)
        self._watched = Watchlist(shop)
        self.tried: list[tuple[Score, Choices]] = []

    def run(self) -> None:
        standing, scope = self.standing, self._scope
        scope.judge_alone()
        if not standing.proven:
            scope.judge_by_item()
        if standing.proven:
            return
        self._refine(scope.sharing_materials(self._allowance.planning_seconds), ())
        for lines, timed in () if standing.proven else scope.sharing_machines():
            if ships := self._bottleneck.sequence(None):
                self._try(standing.best.recipe, ships, timed=True)
            self._refine(lines, timed)
            self._refine(lines, timed, counting=True)
            if standing.proven:
                return

    def _refine(self, lines: Ints, timed: Collection[int], *, counting: bool = False) -> None:
        """Solves the model, and again for as long as its solution shows where it is too lenient."""
        known = -1
        for _ in range(_MOST_ROUNDS if len(lines) else 0):
            self._watched.add_plan(self.standing.best)
            if self.standing.proven or known == (known := len(self._watched) + len(self._bottleneck.cuts)):
                return
            model = Relaxation(self._reach, timed, self._allowance, counting=counting)
            for line in lines.tolist():
                model.add_line(line, self._watched[line])
            goals = model.close()
            if (values := self._solve(model, goals)) is not None and not self.standing.proven:
                self._learn(model, Outline(self._reach, model, values), timed=bool(timed))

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
                solution = model.program.minimise(goal, gap=0.9, known=known)
                count = max(known, ceil(max(solution.bound, 0) - 0.01))
                standing.raise_to((*counts, count) + (0,) * (len(goals) - level - 1), 0)
                if solution.values is None or goal.value(solution.values) > count + 0.5:
                    return solution.values
                values = solution.values
            counts = (*counts, count)
            model.program.limit(goal, count)
        for holds_at, cut in self._bottleneck.cuts:
            if holds_at == counts:
                model.add_cut(cut)
        solution = model.program.minimise(
            model.cost,
            gap=HALF_CENT / 5,
            known=standing.cost if counts == standing.counts else 0,
            below=standing.cost_to_beat(counts),
        )
        standing.raise_to(counts, solution.bound)
        return values if solution.values is None else solution.values

    def _learn(self, model: Relaxation, outline: Outline, *, timed: bool) -> None:
        standing = self.standing
        buying = outline.buying(standing.best.recipe)
        for turn in outline.turns(timed=timed):
            self._try(buying, turn, timed=timed)
        self._watched.add_arrivals(model, outline)
        if timed and not standing.proven:
            if ships := self._bottleneck.sequence(outline.bought):
                self._watched.add_ships(ships)
                self._try(buying, ships, timed=True)
            gap = abs(standing.best.score.cost - standing.cost)
            self._watched.split_slots(outline, max(gap * _FINEST_SHARE, HALF_CENT))

    def _try(self, buying: Choices, turn: Mapping[int, float], *, timed: bool) -> None:
        standing, plain = self.standing, replace(buying, turn=turn, lots={})
        split = [in_small_lots(plain, self._shop.plant.orders.quantity, most) for most in _LOTS if timed]
        for choices in [plain, *split]:
            if standing.proven or any(choices == earlier for _, earlier in self.tried):
                continue
            if self._allowance.seconds < len(standing.best.jobs) * _SECONDS_TO_PLAN_A_JOB:
                self.tried.append((standing.best.score, choices))  # left for the caller to judge
                raise SpentError
            draft = Draft(self._shop, choices)
            self.tried.append((draft.score, choices))
            if draft.score < standing.best.score:
                standing.consider(finish(draft))
