"""How good any plan could be, and whether a given plan is that good."""

from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter

from andon.desks.supply.planning.plan import Choices, Plan, Score
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.bound.allowance import Allowance, SpentError
from andon.desks.supply.recovery.bound.prover import Prover
from andon.desks.supply.recovery.bound.standing import Standing
from andon.desks.supply.recovery.options import Bound, Budget


@dataclass(frozen=True)
class Proof:
    bound: Bound
    plan: Plan  # the plan that was given, or a better one that the bound pointed to
    suggestions: tuple[Choices, ...]  # all that it pointed to, best first
    _standing: Standing

    @property
    def proven(self) -> bool:
        return self.holds_for(self.plan)

    def holds_for(self, plan: Plan) -> bool:
        """Whether no plan has fewer firm orders late, fewer orders that never ship, or a lower cost."""
        return self._standing.is_met_by(plan)


def prove(plant: Plant, best: Plan, budget: Budget) -> Proof:
    """Raises the bound until a plan meets it, the budget is spent, or nothing is left to try.

    `best` is within the plant's limit. A step of the budget is one run of a solver.
    """
    allowance, standing = Allowance(budget), Standing(plant, best)
    tried: list[tuple[Score, Choices]] = []
    if not standing.proven and allowance.seconds > 0:
        prover = Prover(Shop(plant), standing, allowance)
        with suppress(SpentError):
            prover.run()
        tried = sorted(prover.tried, key=itemgetter(0))
    suggestions = tuple(choices for _, choices in tried)
    # The cost is bounded only among plans that ship as many orders as the bound does.
    firm_late, unshipped = standing.counts[:-1], standing.counts[-1]
    cost = standing.cost if unshipped >= standing.best.score.unshipped else 0.0
    return Proof(Bound(firm_late, cost), standing.best, suggestions, standing)
