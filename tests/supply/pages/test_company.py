from datetime import date, timedelta

import pytest

from andon.app import open_context
from andon.desks.supply.operations.cases import advance, evaluate, list_cases
from andon.desks.supply.plant.building import build_plant
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.reporting import late_orders, orders_at_risk
from andon.ledger import decisions, execution
from andon.simulators.company.supply import set_up
from andon.simulators.company.supply_tables import supply_tables
from tests.supply.rules.judging import Judged

# A week of weekdays, the weekend, and the eve of a clock change.
DAYS = [date(2027, 1, 4) + timedelta(days=n) for n in (0, 2, 4, 5, 6)] + [date(2027, 3, 26)]


def plant_on(day, **options):
    tables = supply_tables(day, **options)
    return build_plant(tables, now=tables.settings.as_of).plant


def sample_case(context):
    return next(case for case in list_cases(context).cases if case.workspace_id == "sample")


@pytest.mark.parametrize("day", DAYS, ids=str)
def test_the_same_story_is_told_whichever_day_it_is(day):
    plant = plant_on(day)
    plan = plan_as_usual(plant)
    late = late_orders(plant, plan)
    assert plant.moment(plant.now).date() == day
    assert len(plant.items) > 200
    assert (len(late), sum(order.past_due for order in late)) == (10, 1)
    assert sum("Voltmere" in str(order.cause) for order in late) == 8
    assert orders_at_risk(plant, plan)
    assert not plan.unsupplied
    Judged(plant, plan)


def test_a_seed_gives_one_order_book():
    books = [plant_on(DAYS[0], seed=seed).orders.quantity.tolist() for seed in (1, 1, 2)]
    assert books[0] == books[1] != books[2]


def test_the_limit_makes_a_real_trade_off(workspace, clock):
    clock.advance(days=2)  # around the weekend, the stopped welder leaves no further order that money can save
    with open_context() as context:
        context.clock = clock
        set_up(context)
        case = sample_case(context)
    options = {option.id: option for option in case.options}
    best, everything = options[case.recommended], options["save-all"]
    assert options["wait"].orders_late > best.orders_late > everything.orders_late
    assert (best.approvable, everything.approvable, options["unapproved-suppliers"].approvable) == (True, False, False)
    assert sorted(each.kind for each in case.proposals) == ["chase_supplier", "chase_supplier", "supply_plan"]


def test_setting_up_again_adds_nothing_and_undoes_no_decision(data_dir):
    with open_context() as context:
        set_up(context)
        waiting = [each.id for each in sample_case(context).proposals]
        set_up(context)
        assert [each.id for each in sample_case(context).proposals] == waiting
        decisions.approve(context, waiting)
        execution.execute(context, waiting)
        set_up(context)
        assert (list_cases(context).total, sample_case(context).proposals) == (2, [])
        assert {each.status for each in sample_case(context).actions} == {"executed"}


def test_following_the_plan_day_by_day_ships_the_first_week_s_orders_on_time(data_dir, clock):
    with open_context() as context:
        context.clock = clock
        set_up(context)
        case = sample_case(context)
        for _ in range(8):
            if waiting := [each.id for each in case.proposals]:
                decisions.approve(context, waiting)
                execution.execute(context, waiting)
            case = advance(context, case.id, hours=24)
        _past_due, *due = (each for each in evaluate(context, case.id).evaluation.orders if each.due < case.now)
    assert len(due) > 3
    assert {each.late_hours for each in due} == {0}
