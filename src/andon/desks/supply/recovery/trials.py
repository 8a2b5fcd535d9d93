"""Builds the drafts that a search asks for, and keeps the best."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Plan, Score
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.recovery.savings import Savings

# Estimates of what waiting saves can be off, so a draft that is still over the limit is cut again this often.
_CUTS = 4


@dataclass(frozen=True)
class Trial:
    eager: Draft  # as it was asked for
    thrifty: Draft  # with the orders that are not worth their rush purchases left to wait

    @cached_property
    def plan(self) -> Plan:
        return finish(self.thrifty)


class Trials:
    def __init__(self, first: Draft) -> None:
        """`first` spends nothing."""
        self.shop: Shop = first.shop
        self.first, self.best = first, Trial(first, first)

    @property
    def score(self) -> Score:
        return self.best.thrifty.score

    def run(self, choices: Choices) -> Draft:
        draft = Draft(self.shop, choices)
        if self.shop.scoring.score(draft.soonest, 0, 0) <= self.score:
            self.offer(draft, within(draft, spend_limit(self.shop)))
            if draft.idle_pull_ins:
                self.run(replace(choices, pull_ins=choices.pull_ins - draft.idle_pull_ins))
        return draft

    def offer(self, eager: Draft, thrifty: Draft) -> None:
        approved = self.shop.sources.pricing.approved[thrifty.used[0].row].all()
        if approved and thrifty.extra_spend <= spend_limit(self.shop) and thrifty.score < self.score:
            self.best = Trial(eager, thrifty)


def spend_limit(shop: Shop) -> float:
    """With room for binary noise."""
    return shop.plant.expedite_limit + 1e-6


def within(eager: Draft, limit: float) -> Draft:
    """The best that waiting makes of a draft. It can still be over the limit."""
    scoring, draft, aim = eager.shop.scoring, eager, limit
    all_worth_it = scoring.decisive.all() and not scoring.is_late(eager.soonest).any()
    if eager.extra_spend == 0 or (all_worth_it and eager.extra_spend <= limit):
        return eager
    for _ in range(_CUTS):
        if not (waits := Savings(draft).wait_until(aim)):
            break
        draft = eager.waiting({**draft.choices.wait_until, **waits})
        if draft.extra_spend <= limit:
            break
        aim = max(aim - (draft.extra_spend - limit) / 2, 0) if np.isfinite(aim) else aim
    return eager if eager.extra_spend <= limit and (draft.extra_spend > limit or eager.score < draft.score) else draft
