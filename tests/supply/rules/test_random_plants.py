"""What holds for every plant. Set ANDON_TEST_SEEDS, such as to 0:5000, to try more of them."""

import os
import random
from dataclasses import replace
from math import inf, isnan

import pytest

from andon.base.working_time import DAY
from andon.desks.supply.checking.verdict import rule_of, verify
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.plant.model import Source
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.recovery.search import recover
from andon.desks.supply.recovery.usual import plan_as_usual
from tests.supply.random_plants import random_plant
from tests.supply.rules.judging import Judged, Options, written

SEEDS = range(*map(int, os.environ.get("ANDON_TEST_SEEDS", "0:30").split(":")))
STEPS = 8


def plant_for(seed, tmp_path_factory):
    return random_plant(seed, tmp_path_factory.mktemp("plant"), real=seed % 4 > 0)


@pytest.fixture(scope="module", params=SEEDS)
def usual(request, tmp_path_factory):
    plant = plant_for(request.param, tmp_path_factory)
    return Judged(plant, plan_as_usual(plant))


@pytest.fixture(scope="module", params=SEEDS[::5])  # a search builds many plans
def options(request, tmp_path_factory):
    return Options(plant_for(request.param, tmp_path_factory), STEPS)


def random_choices(plant, rng):
    def some(rows):
        return [row for row in rows if rng.random() < 0.4]

    lines, offers, open_orders = range(len(plant.orders)), plant.offers, plant.purchase_orders
    approved = [row for row in range(len(offers)) if plant.suppliers.approved[offers.supplier[row]]]
    return Choices(
        rush={row: rng.choice([1, 7.5, 40, inf]) for row in some(approved)},
        pull_ins=frozenset(row for row in some(range(len(open_orders))) if not isnan(open_orders.pull_in_to[row])),
        turn={line: plant.now + rng.randint(-5, 60) * DAY for line in some(lines)},
        wait_until={line: plant.now + rng.randint(0, 40) * DAY for line in some(lines)},
        lots={line: rng.randint(1, 5) for line in some(lines)},
        batch_seconds=rng.choice([None, 0, DAY, 30 * DAY]),
    )


def firm_orders_late(judged):
    orders = judged.plant.orders
    return {
        orders.order[line]
        for line, ships in enumerate(judged.verdict.ships)
        if isnan(orders.late_cost_per_day[line]) and judged.plant.now <= orders.due[line] < ships - 1
    }


def needless(judged):
    """The purchases and finished lots that the plan would be valid without."""
    plant, plan = judged.plant, judged.written
    # Each need for a whole item is rounded up by itself, which can leave units over.
    fractional = (plant.bom.per_unit % 1 > 0) | ~plant.items.whole[plant.bom.parent]
    rounded = plant.items.id[plant.bom.component[fractional]]
    if any(plant.items.source == Source.PHANTOM) and len(rounded):
        rounded = plant.items.id[plant.items.level > 0]
    exempt = set(rounded) & set(plant.items.id[plant.items.whole])
    exempt |= set(plant.items.id[plant.items.safety_stock > 0]) - refilled_by_rule(judged)
    last_steps = dict(zip(plant.items.id[plant.steps.item], plant.steps.step, strict=True))
    lots = [job for job in plan.jobs if not job.work_order and job.step == last_steps.get(job.item, job.step)]
    for table, rows in (("purchases", plan.purchases), ("jobs", lots)):
        for row in rows:
            without = replace(plan, **{table: [other for other in getattr(plan, table) if other is not row]})
            rules = {rule_of(breach) for breach in verify(plant, without).breaches}
            if row.item not in exempt and not rules & {"short", "not_refilled"}:
                yield row


def refilled_by_rule(judged):
    """The items for which the checker would miss safety stock."""
    items = replace(judged.plant.items, safety_stock=judged.plant.items.safety_stock + inf)
    breaches = verify(replace(judged.plant, items=items), judged.written).breaches
    return {breach.values["item"] for breach in breaches}


def test_the_usual_plan_is_valid_spends_nothing_extra_and_explains_each_late_line(usual):
    assert usual.verdict.extra_spend == 0
    assert set(usual.plan.causes) == set(usual.plan.late.tolist())
    assert all(cause.subject and str(cause.message) for cause in usual.plan.causes.values())


def test_an_order_fails_to_ship_only_for_want_of_a_named_item(usual):
    stuck = {usual.plan.causes[line].subject for line, ships in enumerate(usual.verdict.ships) if ships == inf}
    assert stuck <= set(usual.unsupplied)
    assert not set(usual.unsupplied) & refilled_by_rule(usual)


def test_nothing_is_bought_or_built_that_nothing_needs(usual):
    assert list(needless(usual)) == []


def test_a_recovery_buys_and_builds_nothing_that_nothing_needs(options):
    assert list(needless(options.best)) == []


def test_planning_twice_gives_the_same_plan(usual):
    assert written(usual.plant, plan_as_usual(usual.plant)) == usual.written


def test_a_plan_is_built_again_from_its_recipe(options):
    plant = options.best.plant
    assert written(plant, build_plan(plant, options.best.plan.recipe)) == options.best.written


def test_any_choices_give_a_valid_plan(usual):
    plant = usual.plant
    rng = random.Random(plant.orders.due.sum().item())
    for _ in range(3):
        choices = random_choices(plant, rng)
        judged = Judged(plant, build_plan(plant, choices), excused=["over_limit"])
        assert judged.plan.choices.pull_ins <= choices.pull_ins
        assert set(judged.plan.choices.rush) <= set(choices.rush)


def test_the_recommended_option_is_the_best_that_can_be_approved_and_no_worse_than_waiting(options):
    plant = options.best.plant
    assert options["wait"].written == written(plant, plan_as_usual(plant))
    assert options.recommended not in options.barred
    assert options.best.plan.score == min(options[name].plan.score for name in options.keys() - options.barred)


def test_an_option_is_feasible_when_it_can_be_approved_and_no_firm_order_is_late(options):
    assert options.feasible == {name for name in options.keys() - options.barred if not firm_orders_late(options[name])}
    assert all(options.reasons(name) for name in options.keys() - options.feasible)


def test_no_option_beats_the_bound(options):
    bound, score = options.recovery.bound, options.best.plan.score
    assert (bound.firm_late, bound.cost) <= (score.firm_late, score.cost + 0.01)


def test_a_search_that_is_bounded_by_steps_repeats_itself(options):
    again = recover(options.best.plant, Budget(seconds=None, steps=STEPS))
    assert [(option.id, option.plan.score) for option in again.options] == [
        (name, judged.plan.score) for name, judged in options.items()
    ]
