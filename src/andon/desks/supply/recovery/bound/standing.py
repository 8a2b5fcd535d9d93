"""The best plan so far, and the highest bound."""

import logging
from math import inf

import numpy as np

from andon.base.columns import Floats
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.planning.scoring import Scoring
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.recovery.bound.network import HALF_CENT

# Firm orders late at each priority, then orders that never ship. They count in that order, and before any cost.
Counts = tuple[int, ...]

_MOST_ROUNDING_SECONDS = 60


def counts_of(plan: Plan) -> Counts:
    return (*plan.score.firm_late, plan.score.unshipped)


class Standing:
    def __init__(self, plant: Plant, best: Plan) -> None:
        self._plant, self.best = plant, best
        self.scoring = Scoring(plant)
        self.counts: Counts = (0,) * len(counts_of(best))
        self.cost = 0.0

    @property
    def proven(self) -> bool:
        return self.is_met_by(self.best)

    def is_met_by(self, plan: Plan) -> bool:
        return (
            self._allowed(plan) and counts_of(plan) == self.counts and plan.score.cost <= self.cost + self._play(plan)
        )

    def cost_to_beat(self, counts: Counts) -> float:
        """A little more than the least cost among plans with those counts."""
        return self.best.score.cost * (1 + 1e-6) + 1 if counts == counts_of(self.best) else inf

    def consider(self, plan: Plan) -> None:
        if self._allowed(plan) and plan.score < self.best.score:
            self.best = plan
            self._drop_if_refuted()

    def raise_to(self, counts: Counts, cost: float) -> None:
        self.counts, self.cost = max((self.counts, self.cost), (counts, max(round(cost, 6), 0.0)))
        self._drop_if_refuted()

    def _drop_if_refuted(self) -> None:
        """A solver's arithmetic can fail. A bound that a real plan beats is worth nothing."""
        if (self.counts, self.cost) > (counts_of(self.best), self.best.score.cost * (1 + 1e-9) + HALF_CENT):
            logging.getLogger(__name__).info("A plan beats the bound %s, %s", self.counts, self.cost)
            self.counts, self.cost = (0,) * len(self.counts), 0.0

    def _allowed(self, plan: Plan) -> bool:
        return plan.extra_spend <= self._plant.expedite_limit + HALF_CENT

    def _play(self, plan: Plan) -> float:
        """Half a cent, and the late cost of the seconds that the planner loses by rounding each job up."""
        rate = self.scoring.cost_per_second[self.scoring.late_seconds(plan.ships) > 0].sum()
        rounded = np.count_nonzero(np.round(self._job_seconds(plan), 4) % 1) if rate else 0
        return float(HALF_CENT + rate * (1 + min(rounded, _MOST_ROUNDING_SECONDS)))

    def _job_seconds(self, plan: Plan) -> Floats:
        jobs, routed = plan.jobs, plan.jobs.step != NONE
        steps, seconds = self._plant.steps.take(jobs.step[routed]), self._plant.items.lead_seconds[jobs.item]
        seconds[routed] = steps.setup_seconds + steps.run_seconds * jobs.quantity[routed] + steps.lead_seconds
        return seconds
