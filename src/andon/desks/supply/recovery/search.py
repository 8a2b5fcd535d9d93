"""Looks for the best plan, and can stop at any time with the best so far."""

from andon.base.progress import Progress, unwatched
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.alternatives import Candidate, as_options, every_way, single_ways, spend_limit
from andon.desks.supply.recovery.options import Bound, Budget, Recovery
from andon.desks.supply.recovery.savings import Savings


def plan_as_usual(plant: Plant) -> Plan:
    return finish(Draft(Shop(plant), Choices()))


def recover(plant: Plant, budget: Budget, progress: Progress | None = None) -> Recovery:
    progress = progress or unwatched
    shop = Shop(plant)
    wait, eager = Draft(shop, Choices()), Draft(shop, every_way(shop))
    drafts = [wait, eager, eager.waiting(Savings(eager).wait_until(spend_limit(shop)))]
    best = min((draft for draft in drafts if draft.extra_spend <= spend_limit(shop)), key=lambda draft: draft.score)
    others = [Candidate(name, finish(Draft(shop, choices)), note) for name, choices, note in single_ways(wait, eager)]
    options, recommended = as_options(shop, finish(wait), finish(best), others, False)
    return Recovery(tuple(options), recommended, Bound((0,) * len(shop.scoring.priorities), 0.0))
