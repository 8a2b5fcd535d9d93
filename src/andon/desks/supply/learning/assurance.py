"""Gives every option its chances, and looks for the cheapest plan that is sure enough."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from andon.base.columns import Flags, Floats, least, total
from andon.base.messages import Message
from andon.base.money import Money
from andon.base.progress import Progress
from andon.base.working_time import DAY
from andon.desks.supply.learning import messages
from andon.desks.supply.learning.arrivals import Suppliers
from andon.desks.supply.learning.evidence import History
from andon.desks.supply.learning.replay import Replay
from andon.desks.supply.planning.allowances import allowing
from andon.desks.supply.planning.plan import Allowance, Plan
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.planning.pricing import Pricing
from andon.desks.supply.planning.scoring import Scoring
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import NONE, Plant, Slips
from andon.desks.supply.recovery.alternatives import as_option
from andon.desks.supply.recovery.options import SURE, SURE_OVER_LIMIT, Assurance, Budget, Option, Recovery
from andon.desks.supply.recovery.search import recover

_SAMPLING_SHARE = 0.5  # of the time limit
# How many jobs are replayed in a second, and how many a replay costs before its first.
_JOBS_A_SECOND, _JOBS_TO_START = 900_000, 250
_FEWEST_SAMPLES, _MOST_SAMPLES = 20, 1000
# An order that needs several deliveries needs each to be surer. Each round leaves them this much of their risk.
_ROUNDS, _RISK_LEFT = 4, 0.45
_FIRST_SHARE, _SAMPLES_FOR_A_TRY = 0.4, 100


def recover_with_chances(
    plant: Plant, history: History, budget: Budget, sure_percent: float, progress: Progress
) -> Recovery:
    """A `sure_percent` of 0 asks for the chances alone."""
    suppliers = Suppliers(plant, history)
    informed = any(suppliers.habits(row) for row in range(len(plant.suppliers)))
    if not informed:
        found = recover(plant, budget, progress)
        return _concluded(found, found.best, sure_percent, False, messages.NO_HISTORY()) if sure_percent else found
    search = _share(budget, 1 - _SAMPLING_SHARE)
    found = recover(plant, _share(search, _FIRST_SHARE) if sure_percent else search, progress)
    samples = _samples(found, _share(budget, _SAMPLING_SHARE), plans_to_come=_ROUNDS if sure_percent else 0)
    judge = _Judge(plant, suppliers, samples, sure_percent / 100)
    options = []
    for done, option in enumerate(found.options):
        progress("Sampling arrivals", done, len(found.options))
        options.append(judge.with_chances(option))
    found = replace(found, options=tuple(options))
    if not sure_percent:
        return found
    surer = list(_surer(judge, _share(search, (1 - _FIRST_SHARE) / _ROUNDS), found.best, progress))
    surer += [_thinned(judge, each) for each in surer if each.sure]
    return _choose(judge, found, surer, sure_percent)


class _Judge:
    def __init__(self, plant: Plant, suppliers: Suppliers, samples: int, level: float) -> None:
        self.plant, self.suppliers, self.level = plant, suppliers, level
        self.samples, self._scoring = samples, Scoring(plant)

    def with_chances(self, option: Option) -> Option:
        chances = Replay(self.plant, option.plan).chances(self.suppliers, self.samples)
        option = replace(option, chances=chances)
        return replace(option, sure=not self.unsure(option).any()) if self.level else option

    def unsure(self, option: Option) -> Flags:
        """Of the firm orders, and the others that it plans to ship on time: those short of the level, or unknown."""
        scoring = self._scoring
        lines = scoring.decisive | ~(scoring.is_late(option.plan.ships) | scoring.past_due)
        counts = total(self.plant.orders.number, lines, scoring.order_count) > 0
        return counts & ~(_chances(option) >= self.level - 1e-9)

    def rank(self, option: Option) -> tuple[object, ...]:
        """The fewest orders in doubt, by priority, and then as plans always compare."""
        classes, count = self._scoring.order_class[self.unsure(option)], len(self._scoring.priorities)
        doubts = np.bincount(np.where(classes == NONE, count, classes), minlength=count + 1).tolist()
        score = option.plan.score
        return doubts, score.firm_late if any(doubts) else (), score.cost, score.purchase_value


def _surer(judge: _Judge, budget: Budget, best: Option, progress: Progress) -> Iterator[Option]:
    """Orders ahead. Then searches again, counting on slips that the suppliers of orders in doubt rarely exceed."""
    plant, before = judge.plant, None
    risks = {row: 1 - judge.level for row in range(len(plant.suppliers)) if judge.suppliers.habits(row)}
    if not best.sure:
        yield (best := judge.with_chances(_ordered_ahead(plant, best.plan, _allowances(judge.suppliers, risks))))
    for _ in range(_ROUNDS):
        if best.sure:
            return
        if before:
            behind = Replay(plant, best.plan).suppliers_behind(judge.unsure(best)).tolist()
            risks |= {row: risks[row] * _RISK_LEFT for row in behind if row in risks}
        if (allowances := _allowances(judge.suppliers, risks)) == before:
            continue
        before, found = allowances, recover(_with_known_offers(allowing(plant, allowances), risks), budget, progress)
        best = judge.with_chances(_as_option(plant, _allowed(found.best.plan, allowances)))
        yield best
        if beyond := [each for each in found.options if each.id != found.recommended and _saves_all(plant, each)]:
            yield judge.with_chances(_as_option(plant, _allowed(beyond[0].plan, allowances)))


def _ordered_ahead(plant: Plant, plan: Plan, allowances: Mapping[int, Allowance]) -> Option:
    late = (plant.slips or Slips.none(len(plant.suppliers))).late_seconds
    ahead = {row: each._replace(late_seconds=float(late[row])) for row, each in allowances.items()}
    return _as_option(plant, build_plan(plant, replace(plan.recipe, allowances=ahead)))


def _thinned(judge: _Judge, option: Option) -> Option:
    """The last round may have gone too far. Each of a few suppliers in turn gets its first allowance back."""
    allowed = option.plan.recipe.allowances
    first = _allowances(judge.suppliers, dict.fromkeys(allowed, 1 - judge.level))
    raised = [row for row in allowed if allowed[row].late_seconds > first[row].late_seconds]
    for row in raised[: judge.samples // _SAMPLES_FOR_A_TRY]:
        less = {**option.plan.recipe.allowances, row: allowed[row]._replace(late_seconds=first[row].late_seconds)}
        plan = build_plan(judge.plant, replace(option.plan.recipe, allowances=less))
        if plan.score < option.plan.score and (tried := judge.with_chances(_as_option(judge.plant, plan))).sure:
            option = tried
    return option


def _allowances(suppliers: Suppliers, risks: Mapping[int, float]) -> dict[int, Allowance]:
    """Ordering ahead costs nothing, so that allows for far more."""
    found = {}
    for row, risk in risks.items():
        if habits := suppliers.habits(row):
            levels, patterns = np.array([1 - risk, 1 - risk / 10]), habits.patterns
            late, rarely = habits.of_open.at(levels).clip(0) + max(patterns.promised_on)
            found[row] = Allowance(float(np.ceil(late * DAY)), float(np.ceil(rarely * DAY)))
    return found


def _with_known_offers(plant: Plant, known: Mapping[int, float]) -> Plant:
    """A rush offer from a supplier with no history would look punctual, and can make nothing sure."""
    usable = np.isin(plant.offers.supplier, list(known))
    usable[Pricing(plant).usual] = True
    return replace(plant, offers=replace(plant.offers, max_quantity=np.where(usable, plant.offers.max_quantity, 0)))


def _saves_all(plant: Plant, option: Option) -> bool:
    """With approved suppliers, but over the limit."""
    approved = plant.suppliers.approved[plant.offers.supplier[list(option.plan.choices.rush)]].all()
    return bool(approved) and not option.approvable and not any(option.plan.score.firm_late)


def _allowed(plan: Plan, allowances: Mapping[int, Allowance]) -> Plan:
    recipe, choices = (replace(each, allowances=allowances) for each in (plan.recipe, plan.choices))
    return replace(plan, recipe=recipe, choices=choices)


def _as_option(plant: Plant, plan: Plan) -> Option:
    option = as_option(Shop(plant), SURE, plan)
    reasons = (*option.reasons, messages.ALLOWS_FOR_SLIPS())
    return replace(option, id=SURE if option.approvable else SURE_OVER_LIMIT, reasons=reasons)


def _choose(judge: _Judge, found: Recovery, surer: Sequence[Option], percent: float) -> Recovery:
    chosen = min((each for each in (found.best, *found.options, *surer) if each.approvable), key=judge.rank)
    options = [*found.options, *[chosen] * any(chosen is each for each in surer)]
    if chosen.sure:
        summary = messages.SURE(percent=percent)
    else:
        summary = _shortfall(judge, chosen, percent)
        if beyond := [each for each in surer if each.sure]:
            options.append(cheapest := min(beyond, key=judge.rank))
            spend = Money.of(cheapest.plan.extra_spend, judge.plant.currency)
            summary = messages.SURE_OVER_LIMIT(shortfall=summary, spend=spend)
    in_order = (options[0], *sorted(options[1:], key=lambda each: each.plan.extra_spend))
    return _concluded(replace(found, options=in_order), chosen, percent, bool(chosen.sure), summary)


def _shortfall(judge: _Judge, option: Option, percent: float) -> Message:
    orders, unsure, chances = judge.plant.orders, judge.unsure(option), _chances(option)
    due = least(orders.number, orders.due, len(unsure))
    short = unsure & ~np.isnan(chances)
    among = np.flatnonzero(short if short.any() else unsure)
    first = among[due[among].argmin()]
    facts = {"percent": percent, "count": len(among), "order": orders.order[orders.number == first][0]}
    return messages.NOT_SURE(**facts, chance=int(100 * chances[first])) if short.any() else messages.UNKNOWN(**facts)


def _concluded(found: Recovery, chosen: Option, percent: float, met: bool, summary: Message) -> Recovery:
    options = tuple(
        replace(each, reasons=(summary, *each.reasons)) if each is chosen else each for each in found.options
    )
    return replace(found, options=options, recommended=chosen.id, assurance=Assurance(percent, met, summary))


def _chances(option: Option) -> Floats:
    assert option.chances
    return option.chances.by_order


def _samples(found: Recovery, budget: Budget, plans_to_come: int) -> int:
    """Counted and not timed, so that a busy machine states the same chances."""
    plans = [*(each.plan for each in found.options), *[found.best.plan] * plans_to_come]
    jobs = sum(len(plan.jobs) + len(plan.ships) + _JOBS_TO_START for plan in plans)
    affordable = int((budget.seconds or 0) * _JOBS_A_SECOND) // jobs
    return budget.samples or min(max(affordable, _FEWEST_SAMPLES), _MOST_SAMPLES)


def _share(budget: Budget, share: float) -> Budget:
    return replace(budget, seconds=budget.seconds and budget.seconds * share)
