"""Looks for the best plan, and can stop at any time with the best so far."""

from collections.abc import Iterator

from andon.base.progress import Progress, unwatched
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.alternatives import as_options, best_of, every_way, single_ways, trade_offs
from andon.desks.supply.recovery.bound.proof import prove
from andon.desks.supply.recovery.effort import Effort
from andon.desks.supply.recovery.improving import improvements
from andon.desks.supply.recovery.options import Budget, Recovery
from andon.desks.supply.recovery.trials import Trials
from andon.desks.supply.recovery.usual import draft_as_usual

_FIRST_STEPS, _FIRST_SHARE = 60, 0.3
# A proof is likely only where few orders are in question, so only there does it get much of the time.
_FEW_ORDERS, _PROOF_SHARE, _BOUND_SHARE = 30, 0.6, 0.12
_STEPS_AFTER_PROOF = 40
_PLANS_FOR_OPTIONS = 4


def recover(plant: Plant, budget: Budget, progress: Progress | None = None) -> Recovery:
    effort, shop = Effort(budget, progress or unwatched), Shop(plant)
    trials = Trials(draft_as_usual(shop))
    wait = trials.best.plan
    with effort.timing_a_plan():
        eager = trials.run(every_way(shop))
    singles = list(single_ways(trials, eager, effort))

    steps = improvements(trials, eager)
    _search(steps, effort, _FIRST_SHARE, _FIRST_STEPS)
    best = trials.best.plan
    proof = prove(plant, best, effort.part(_PROOF_SHARE if wait.orders_late <= _FEW_ORDERS else _BOUND_SHARE))
    if proof.plan is not best:
        trials.offer(pointed_to := Draft(shop, proof.plan.recipe), pointed_to)
    elif proof.suggestions and effort.has_time():
        trials.run(proof.suggestions[0])
    reserve = min(effort.share_of(_PLANS_FOR_OPTIONS), 0.2)
    _search(steps, effort, 1 - reserve, _STEPS_AFTER_PROOF if proof.proven else None)

    others = [*singles, *trade_offs(trials, eager, effort)]
    best = best_of(shop, [trials.best.plan, proof.plan, wait, *(other.plan for other in others)])
    options, recommended = as_options(shop, wait, best, others, proof.holds_for(best))
    return Recovery(tuple(options), recommended, proof.bound)


def _search(steps: Iterator[None], effort: Effort, share: float, most: int | None) -> None:
    for number, _ in enumerate(effort.until(share, "Searching")):
        if number == most or next(steps, True):
            return
