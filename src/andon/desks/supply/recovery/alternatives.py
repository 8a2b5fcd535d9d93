"""The options shown beside the best plan: waiting, each way of a small shortage, and what was ruled out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np

from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.planning.planner import finish
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.recovery import messages
from andon.desks.supply.recovery.effort import Effort
from andon.desks.supply.recovery.options import WAIT, Option
from andon.desks.supply.recovery.trials import Trials, spend_limit, within

# With more ways than this, options for each alone would be a list that nobody reads.
_FEW_WAYS = 6
_ORDERS_NAMED = 5
_PART_SPENDS = (("half-spend", 0.5), ("low-spend", 0.2))
# On full machines, orders that wait may free little spend. A part-spend option must be about what its name says.
_NEAR_ENOUGH = 1.25


@dataclass(frozen=True)
class Candidate:
    name: str  # its id, unless it uses just one offer
    plan: Plan
    note: Message | None = None


def every_way(shop: Shop, *, approved_only: bool = True) -> Choices:
    """Allows each offer and pull-in that could bring something sooner than, or beyond, the usual offer."""
    plant, sources = shop.plant, shop.sources
    unlimited = sources.usual.take(np.isinf(sources.pricing.most[sources.usual.row]))
    plenty = np.full(len(plant.items), np.inf)
    plenty[unlimited.item] = unlimited.time
    useful = (sources.lead_times.soonest < plenty[plant.offers.item]) & (sources.pricing.most > 0)
    useful[sources.usual_offers] = False
    offers = np.flatnonzero(useful & (sources.pricing.approved | (not approved_only)))
    lines = sources.can_pull_in[(sources.pulled_receipts < sources.receipts)[sources.can_pull_in]]
    return Choices(rush=dict.fromkeys(offers.tolist(), np.inf), pull_ins=frozenset(lines.tolist()))


def single_ways(trials: Trials, eager: Draft, effort: Effort) -> Iterator[Candidate]:
    """Where few items are short: each offer and pull-in for them, alone, whether or not it can be approved."""
    shop, plant, sources = trials.shop, trials.shop.plant, trials.shop.sources
    ways, orders = every_way(shop, approved_only=False), plant.purchase_orders
    singles = [
        (plant.offers.id[offer], sources.lead_times.soonest[offer], Choices(rush={offer: np.inf}))
        for offer in ways.rush
        if plant.offers.item[offer] in eager.short_items
    ] + [
        (f"pull-in-{orders.po[line]}", sources.pulled_receipts[line], Choices(pull_ins=frozenset([line])))
        for line in sorted(ways.pull_ins)
        if orders.item[line] in eager.short_items and sources.pull_in_leader[line] == line
    ]
    if len(singles) > _FEW_WAYS or effort.share_of(len(singles)) > 0.25:
        return
    for name, arrives, choices in singles:
        note = messages.NO_HELP(way=name, arrives=plant.moment(arrives))
        yield Candidate(name, _entered(trials, _with_only(trials.first, choices)), note)


def _with_only(wait: Draft, way: Choices) -> Draft:
    """Waiting may have its own sequence, without which the way could look worse than doing nothing."""
    draft = Draft(wait.shop, way)
    if wait.choices != Choices():
        in_sequence = Draft(wait.shop, replace(wait.choices, rush=way.rush, pull_ins=way.pull_ins))
        draft = min(draft, in_sequence, key=lambda draft: draft.score)
    rush, pull_ins = draft.used
    return draft if len(rush) or pull_ins else wait


def trade_offs(trials: Trials, eager: Draft, effort: Effort) -> Iterator[Candidate]:
    """From a small part of the best plan's spend, up to all that can be saved whatever it costs."""
    shop, best = trials.shop, trials.best
    plant, base = shop.plant, trials.best.eager.choices
    if effort.has_time() and shop.scoring.is_late(best.thrifty.ships).any():
        unlimited = Draft(shop, replace(base, rush=eager.choices.rush, pull_ins=eager.choices.pull_ins, wait_until={}))
        unlimited = min(unlimited, eager, key=lambda draft: shop.scoring.score(draft.soonest, 0, 0))
        unlimited = within(unlimited, np.inf) if shop.scoring.firm.all() else unlimited
        if _late_count(unlimited) < _late_count(best.thrifty):
            yield Candidate("save-all", _entered(trials, unlimited))

    for name, share in _PART_SPENDS:
        if effort.has_time() and best.thrifty.extra_spend:
            draft = within(best.eager, aim := share * best.thrifty.extra_spend)
            beats_waiting = draft.score < trials.first.score and _late_count(draft) < _late_count(trials.first)
            if beats_waiting and 0 < draft.extra_spend <= aim * _NEAR_ENOUGH:
                yield Candidate(name, _entered(trials, draft))

    ways = every_way(shop, approved_only=False)
    ruled_out = [
        offer for offer in ways.rush.keys() - eager.choices.rush.keys() if plant.offers.item[offer] in eager.short_items
    ]
    if ruled_out and effort.has_time():
        plan = finish(within(Draft(shop, replace(base, rush=ways.rush, pull_ins=ways.pull_ins)), np.inf))
        if not shop.sources.pricing.approved[list(plan.choices.rush)].all():
            yield Candidate("unapproved-suppliers", plan)


def _entered(trials: Trials, draft: Draft) -> Plan:
    """An alternative may turn out to be the best plan."""
    trials.offer(draft, draft)
    return finish(draft)


def _late_count(draft: Draft) -> int:
    return len(draft.shop.scoring.orders_among(draft.shop.scoring.is_late(draft.ships)))


def best_of(shop: Shop, plans: Iterable[Plan]) -> Plan:
    """Finishing can gain a little on a draft, so the last word goes to the finished plans."""
    return min((plan for plan in plans if not _refusals(shop, plan)), key=lambda plan: plan.score)


def as_options(
    shop: Shop, wait: Plan, best: Plan, others: Sequence[Candidate], proven: bool
) -> tuple[list[Option], str]:
    """Waiting first, then by extra spend. Plans that come to the same are shown once, and pointless ones never."""
    options = [as_option(shop, WAIT, wait)]
    seen = {_signature(wait): WAIT}
    for candidate in (Candidate("best" if best.extra_spend else "resequence", best), *others):
        if _is_pointless(shop, candidate, options, others, best):
            continue
        signature = _signature(candidate.plan)
        unused = candidate.note and not (candidate.plan.choices.rush or candidate.plan.choices.pull_ins)
        if unused or signature not in seen:
            option = as_option(shop, _free_id(shop, candidate, options), candidate.plan)
            if unused and candidate.note:
                option = replace(option, reasons=(candidate.note, *option.reasons))
            options.append(option)
            seen.setdefault(signature, option.id)
    recommended = seen[_signature(best)]
    options = [replace(option, proven_best=proven and option.id == recommended) for option in options]
    return [options[0], *sorted(options[1:], key=lambda option: option.plan.extra_spend)], recommended


def _is_pointless(
    shop: Shop, candidate: Candidate, shown: Sequence[Option], others: Sequence[Candidate], best: Plan
) -> bool:
    """Whether an option that is shown does as well, or any does better. A way alone yields only to the same way."""
    plan = candidate.plan
    if plan is best or (candidate.note and not any(_ways(plan))):
        return False
    if candidate.note:
        return _ways(plan) == _ways(best) and best.score < plan.score
    rivals = [option.plan for option in shown] + [other.plan for other in others if not _no_worse(plan, other.plan)]
    approved = shop.sources.pricing.approved
    return any(_no_worse(rival, plan) and approved[list(rival.choices.rush)].all() for rival in rivals)


def _ways(plan: Plan) -> tuple[frozenset[int], frozenset[int]]:
    return frozenset(plan.choices.rush), plan.choices.pull_ins


def _no_worse(plan: Plan, other: Plan) -> bool:
    return (
        plan.score.firm_late <= other.score.firm_late
        and plan.score.unshipped <= other.score.unshipped
        and plan.orders_late <= other.orders_late
        and plan.extra_spend <= other.extra_spend
        and plan.late_cost <= other.late_cost
    )


def _signature(plan: Plan) -> tuple[object, ...]:
    return plan.score, tuple(sorted(plan.choices.rush.items())), plan.choices.pull_ins


def _free_id(shop: Shop, candidate: Candidate, options: Sequence[Option]) -> str:
    used, name = candidate.plan.choices, candidate.name
    if len(used.rush) == 1 and not used.pull_ins:
        name = shop.plant.offers.id[next(iter(used.rush))]
    elif not used.rush and len(pulled := set(shop.plant.purchase_orders.po[list(used.pull_ins)])) == 1:
        name = f"pull-in-{pulled.pop()}"
    name, taken = name[:120], {option.id for option in options}
    numbered = (f"{name}-{number}" for number in count(2))
    return next(id for id in chain([name, candidate.name[:120]], numbered) if id not in taken)


def _refusals(shop: Shop, plan: Plan) -> list[Message]:
    plant, refusals = shop.plant, []
    offers = [offer for offer in plan.choices.rush if not shop.sources.pricing.approved[offer]]
    if suppliers := tuple(sorted(set(plant.suppliers.id[plant.offers.supplier[offers]]))):
        refusals.append(messages.NOT_APPROVED(suppliers=suppliers, count=len(suppliers)))
    if plan.extra_spend > spend_limit(shop):
        spend, limit = (Money.of(amount, plant.currency) for amount in (plan.extra_spend, plant.expedite_limit))
        refusals.append(messages.OVER_LIMIT(spend=spend, limit=limit))
    return refusals


def as_option(shop: Shop, id: str, plan: Plan) -> Option:
    refusals = _refusals(shop, plan)
    feasible = not refusals and not any(plan.score.firm_late)
    return Option(id, plan, not refusals, feasible, (*refusals, *_missed(shop, plan)), proven_best=False)


def _missed(shop: Shop, plan: Plan) -> Iterator[Message]:
    plant = shop.plant
    late = plan.late[~shop.scoring.past_due[plan.late]]
    late = late[np.argsort(~shop.scoring.firm[late], kind="stable")]
    first_lines: dict[str, int] = {}
    for order, line in zip(plant.orders.order[late].tolist(), late.tolist(), strict=True):
        first_lines.setdefault(order, line)
    for order, line in list(first_lines.items())[:_ORDERS_NAMED]:
        if np.isinf(plan.ships[line]):
            yield messages.ORDER_NEVER(order=order, cause=plan.causes[line].message)
        else:
            ships, due = plant.moment(plan.ships[line]), plant.moment(plant.orders.due[line])
            yield messages.ORDER_LATE(order=order, ships=ships, due=due)
    if len(first_lines) > _ORDERS_NAMED:
        yield messages.MORE_LATE(count=len(first_lines) - _ORDERS_NAMED)
