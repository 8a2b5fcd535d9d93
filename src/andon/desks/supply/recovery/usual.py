"""The plan that spends nothing extra: what `check` shows, and what waiting means."""

from dataclasses import replace
from itertools import islice

from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.finished_stock import turns_by_priority

# It gets as many steps of search as fit in this many tasks, so that it is quick and always the same.
_TASKS_IN_ALL, _TASKS_FOR_A_STEP = 50_000, 700
_OVERLOAD = 0.2


def plan_as_usual(plant: Plant) -> Plan:
    return finish(draft_as_usual(Shop(plant)))


def draft_as_usual(shop: Shop) -> Draft:
    first = Draft(shop, Choices())
    steps = _TASKS_IN_ALL // (len(first.network.tasks) + _TASKS_FOR_A_STEP)
    # With no steps to spare, a second draft is built only where a priority is passed over.
    if turns := turns_by_priority(first, from_the_late=steps > 0):
        first = _if_it_saves(Draft(shop, Choices(turn=turns)), first)
    late = shop.scoring.is_late(first.soonest)
    # Left alone, an overload makes nearly every order late, whatever its priority.
    steps = max(steps, int(late.sum() > _OVERLOAD * len(late)))
    if not (steps and late.any()):
        return first
    # Most plans never get here, and the search takes as long to import as a small plan to make.
    from andon.desks.supply.recovery.improving import improvements
    from andon.desks.supply.recovery.trials import Trials

    trials = Trials(first)
    for _ in islice(improvements(trials, first), steps):
        pass
    return _if_it_saves(trials.best.thrifty, first)


def _if_it_saves(changed: Draft, plain: Draft) -> Draft:
    """More lots and another sequence are not worth it for orders that stay late and cost no less."""
    return changed if replace(changed.score, late_days=0) < replace(plain.score, late_days=0) else plain
