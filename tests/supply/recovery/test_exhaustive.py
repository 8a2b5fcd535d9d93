from functools import cache

import pytest

from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.recovery.search import recover
from tests.supply.recovery.tiny_plants import TinyPlant

SEEDS = range(100, 160)


@cache
def recovered(seed):
    return recover(TinyPlant(seed).plant(), Budget(seconds=None, steps=200)).best


@pytest.mark.parametrize("seed", SEEDS)
def test_the_recommended_plan_is_the_best_of_all(seed):
    firm_late, cost = TinyPlant(seed).best_score()
    score = recovered(seed).plan.score
    assert (score.firm_late, score.cost) == (firm_late, pytest.approx(cost, abs=0.01))


def test_nearly_all_are_proven():
    assert sum(recovered(seed).proven_best for seed in SEEDS) >= 0.95 * len(SEEDS)
