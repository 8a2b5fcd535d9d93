"""How good any plan could be, and whether a given plan is that good."""

from dataclasses import dataclass

from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.bound.allowance import Allowance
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
    prover = Prover(plant, best, Allowance(budget))
    prover.run()
    standing = prover.standing
    suggestions = tuple(choices for _, choices in sorted(prover.tried, key=lambda tried: tried[0]))
    # The cost is bounded only among plans that ship as many orders as the bound does.
    firm_late, unshipped = standing.counts[:-1], standing.counts[-1]
    cost = standing.cost if unshipped >= standing.best.score.unshipped else 0.0
    return Proof(Bound(firm_late, cost), standing.best, suggestions, standing)
