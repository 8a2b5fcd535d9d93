from collections import Counter
from dataclasses import replace

import pytest

from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.pegging import peg
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.recovery.alternatives import Candidate, as_options
from andon.desks.supply.recovery.options import Bound, Budget, Recovery
from andon.desks.supply.recovery.search import recover
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.reporting import bound_report
from tests.supply.plants import ORANGE, plant_of
from tests.supply.rules.judging import Options, check, plant


def rows(header, lines):
    return " | ".join([header, *lines])


def ten_short_parts(**settings):
    """Order n needs part n, which is 30 days away or, for a fee of 10 x n, one day."""
    numbers = range(1, 11)
    offers = [line for n in numbers for line in (f"slow{n},S,P{n},30,1,0", f"fast{n},F,P{n},1,1,{10 * n}")]
    return plant(
        offers=rows("offer,supplier,item,lead_days,unit_price,expedite_fee", offers),
        orders=rows("order,item,quantity,due", [f"SO{n},P{n},1,2026-01-10" for n in numbers]),
        **settings,
    )


def figures(options):
    return {name: (judged.plan.extra_spend, judged.plan.orders_late) for name, judged in options.items()}


def test_options_run_from_spending_nothing_to_saving_all():
    # A fifth of 550 buys the four cheapest (100), and half of it the six cheapest (210).
    options = Options(ten_short_parts(), steps=20)
    assert figures(options) == {"wait": (0, 10), "low-spend": (100, 6), "half-spend": (210, 4), "best": (550, 0)}


def test_what_the_limit_rules_out_is_still_shown():
    options = Options(ten_short_parts(expedite_limit=60), steps=20)
    assert (figures(options)[options.recommended], figures(options)["save-all"]) == ((60, 7), (550, 0))
    assert options.barred == {"save-all"}


def test_an_offer_that_comes_too_late_to_help_says_so():
    options = Options(
        plant(
            purchase_orders="po,supplier,item,quantity,promised | PO1,S,B,5,2026-01-15",
            offers="offer,supplier,item,lead_days,unit_price,expedite_fee | slow,F,B,20,1,5",
            orders="order,item,quantity,due | SO,B,5,2026-01-08",
        ),
        steps=20,
    )
    assert (options.recommended, options["slow"].bought) == ("wait", [])
    assert "helps no order" in options.reasons("slow")


def test_one_long_job_gives_way_to_several_short_ones():
    # By due date BIG runs for 20 hours and all four of the others are late.
    small = [f"S{n},A,1,2026-01-05T21:00" for n in range(4)]
    plan = check(
        routings="item,work_center,run_minutes | A,MILL,120 | B,MILL,1200",
        orders=rows("order,item,quantity,due", ["BIG,B,1,2026-01-05T20:00", *small]),
    )
    assert set(plan.late) == {"BIG"}


def test_under_overload_the_last_priority_takes_the_lateness():
    # Three hours of work fall due every two hours, a third of it at each priority.
    due = [f"2026-01-{6 + 2 * n // 24:02}T{2 * n % 24:02}:00" for n in range(200)]
    orders = [f"P{priority}-{n},A,1,{time},{priority}" for n, time in enumerate(due) for priority in (1, 2, 3)]
    plan = check(
        routings="item,work_center,run_minutes | A,MILL,60", orders=rows("order,item,quantity,due,priority", orders)
    )
    late = Counter(order[:2] for order in plan.late)
    # 422 hours are open before the last due date, so 178 of the 600 are late at best.
    assert set(late) == {"P3"}
    assert 178 <= late["P3"] <= 195


def test_jobs_share_a_set_up_when_the_work_centre_needs_it():
    # Each day has a 30-hour set-up and a 6-hour run falling due.
    orders = [f"SO{day},A,1,2026-01-{day:02}" for day in range(8, 31)]
    plan = check(
        routings="item,work_center,run_minutes,setup_minutes | A,MILL,360,1800",
        orders=rows("order,item,quantity,due", orders),
    )
    assert (plan.late, plan.made) == ({}, {"A": 23})
    assert len(plan.jobs) < 23


def test_needs_within_a_week_are_bought_together():
    plan = check(
        offers="supplier,item,lead_days,unit_price | S,B,2,1",
        orders=rows("order,item,quantity,due", [f"SO{day},B,{day},2026-01-{day}" for day in (10, 12, 16, 25)]),
    )
    assert plan.bought == [("B", 38), ("B", 25)]


def test_parts_shared_at_every_level_do_not_multiply_the_jobs():
    # Forty levels, each of two items that both use the next two: 2^39 paths.
    bom = [f"{a}{level},{b}{level + 1},0.5" for level in range(40) for a in "LR" for b in "LR"]
    plan = check(
        items=rows("item,uom", [f"{side}{level},kg" for level in range(41) for side in "LR"]),
        bom=rows("parent,component,quantity", bom),
        stock="item,quantity | L40,1000 | R40,1000",
        orders="order,item,quantity,due | SO,L0,1024,2026-01-20",
    )
    assert plan.late == {}
    assert len(plan.jobs) < 2000


@pytest.mark.parametrize("budget", [Budget(seconds=0), Budget(seconds=None, steps=0)])
def test_with_no_budget_there_is_still_an_answer(budget):
    assert recover(plant_of(**ORANGE), budget).recommended == "economy"


def test_the_search_reports_its_progress():
    seen = []
    recover(ten_short_parts(expedite_limit=60), Budget(seconds=None, steps=20), lambda *report: seen.append(report))
    shares = [done for _, done, _ in seen]
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1


def test_pegging_says_what_serves_each_order():
    model = plant_of(**ORANGE)
    pegs = peg(model, recover(model, Budget(seconds=None, steps=5)).best.plan)
    parts = pegs.take(model.items.id[pegs.item] == "CTRL-01")
    served = zip(model.orders.order[parts.line], map(Origin, parts.origin), parts.quantity, strict=True)
    assert list(served) == [("WR-104", Origin.STOCK, 4), ("SO-208", Origin.STOCK, 2), ("SO-208", Origin.PURCHASE, 6)]


def finished_and_on_order(**tables):
    """A takes a day and one X. Five X are here, more are 30 days away, and ten A are on order for the 20th."""
    given = {
        "items": "item,lead_days | A,1 | X,",
        "bom": "parent,component,quantity | A,X,1",
        "stock": "item,quantity | X,5",
        "offers": "supplier,item,lead_days,unit_price | S,X,30,1",
        "purchase_orders": "po,item,quantity,promised | PO1,A,10,2026-01-20",
    }
    return given | tables


def test_an_order_is_built_from_the_parts_at_hand_rather_than_wait_for_an_open_order():
    # The parts at hand don't cover both orders, but the later one can wait.
    orders = "order,item,quantity,due | SOON,A,5,2026-01-10 | LATER,A,10,2026-01-25"
    plan = check(**finished_and_on_order(orders=orders))
    assert (plan.late, plan.made, plan.bought) == ({}, {"A": 5}, [])


def test_nothing_is_built_twice_for_an_order_that_is_late_either_way():
    plan = check(**finished_and_on_order(orders="order,item,quantity,due | SO,A,6,2026-01-10"))
    assert (plan.late, plan.made) == ({"SO": ("purchase_order", "PO1")}, {})


def test_an_order_that_stock_serves_makes_no_later_one_wait_for_an_open_order():
    orders = "order,item,quantity,due | FIRST,A,4,2026-01-03 | SOON,A,5,2026-01-10 | LATER,A,10,2026-01-25"
    plan = check(**finished_and_on_order(stock="item,quantity | X,5 | A,4", orders=orders))
    assert (set(plan.late), plan.made) == ({"FIRST"}, {"A": 5})


def test_a_made_item_is_pulled_in_only_where_that_is_needed():
    items = [f"A{n}" for n in range(8)]
    model = plant(
        items=rows("item,source", [f"{item},make" for item in items]),
        bom=rows("parent,component,quantity", [f"{item},X,1" for item in items]),
        offers="supplier,item,lead_days,unit_price | S,X,60,1",
        purchase_orders=rows(
            "po,item,quantity,promised,pull_in_to,pull_in_fee", [f"PO{a},{a},1,2026-01-20,2026-01-08,10" for a in items]
        ),
        orders=rows("order,item,quantity,due", ["SO,A0,1,2026-01-10", *(f"SO{a},{a},1,2026-01-25" for a in items[1:])]),
    )
    options = Options(model, steps=0)
    assert (options.recommended, figures(options)["pull-in-POA0"]) == ("pull-in-POA0", (10, 0))


def test_finished_stock_goes_to_the_higher_priority_on_a_plant_too_large_to_search():
    others = [f"SO{n},B,1,2026-06-01,2" for n in range(25_000)]
    model = plant(
        items="item,lead_days | A,20 | B,1 | X,",
        bom="parent,component,quantity | A,X,1 | B,X,1",
        stock="item,quantity | A,5 | X,30000",
        orders=rows("order,item,quantity,due,priority", ["LOW,A,5,2026-01-08,3", "HIGH,A,5,2026-01-10,1", *others]),
    )
    assert model.orders.order[plan_as_usual(model).late].tolist() == ["LOW"]


def test_an_option_that_spends_more_to_save_no_more_is_left_out():
    model = ten_short_parts()
    shop = Shop(model)

    def rushing(*numbers):
        offers = [model.offers.id.tolist().index(f"fast{n}") for n in numbers]
        return build_plan(model, Choices(rush=dict.fromkeys(offers, 1)))

    others = [Candidate("half-spend", rushing(9, 10)), Candidate("low-spend", rushing(1, 2, 3))]
    options, _ = as_options(shop, rushing(), rushing(*range(1, 11)), others, proven=False)
    assert [option.id for option in options] == ["wait", "low-spend", "best"]


def test_an_offer_is_shown_once_and_none_looks_worse_than_waiting():
    # Waiting gives the stock to HIGH. A plan with either offer must do the same.
    options = Options(
        plant(
            items="item,lead_days | A,0 | X, | Y,",
            bom="parent,component,quantity | A,X,1",
            stock="item,quantity | A,5",
            offers="offer,supplier,item,lead_days,unit_price,expedite_fee | x,S,X,30,1, | y,S,Y,30,1, "
            "| slow,F,X,20,1,5 | fast,F,Y,1,1,5",
            orders="order,item,quantity,due,priority | LOW,A,5,2026-01-08,3 | HIGH,A,5,2026-01-10,1 "
            "| PART,Y,1,2026-01-10,2",
        ),
        steps=20,
    )
    late = {name: set(judged.late) for name, judged in options.items()}
    assert late == {"wait": {"LOW", "PART"}, "slow": {"LOW", "PART"}, "fast": {"LOW"}}


@pytest.mark.parametrize(
    "idle_work",
    [
        {"items": "item,safety_stock | A,5 | X, | Y,"},
        {"work_orders": "work_order,item,quantity,finishes,material_issued | WO,A,5,2026-01-09,no"},
    ],
)
def test_nothing_is_rushed_for_work_that_no_order_needs(idle_work):
    model = plant(
        bom="parent,component,quantity | A,X,1",
        offers="offer,supplier,item,lead_days,unit_price | x,S,X,40,1 | fast-x,F,X,1,2 | y,S,Y,40,1 | fast-y,F,Y,1,2",
        orders="order,item,quantity,due | SO,Y,3,2026-01-10",
        **idle_work,
    )
    best = Options(model, steps=0).best
    assert (best.plan.extra_spend, best.late, best.made) == (3, {}, {"A": 5})


@pytest.mark.parametrize(
    ("column", "days", "words"), [("lead_working_days", 7, "takes 7 working days:"), ("lead_days", 1, "is 1 day:")]
)
def test_a_cause_gives_the_lead_time_as_the_offer_states_it(column, days, words):
    plan = check(
        offers=f"supplier,item,{column},unit_price | S,X,{days},1",
        orders="order,item,quantity,due | SO,X,1,2026-01-05T12:00",
    )
    assert words in str(plan.causes["SO"].message)


def test_the_gap_in_orders_counts_only_up_to_the_first_priority_in_doubt():
    # Both are late. A bound of none at priority 1, and then two at 2, leaves room for a plan with fewer in all.
    model = plant(
        offers="supplier,item,lead_days,unit_price | S,X,30,1",
        orders="order,item,quantity,due,priority | A,X,1,2026-01-10,1 | B,X,1,2026-01-10,2",
    )
    wait = recover(model, Budget(seconds=None, steps=0)).best
    report = bound_report(model, Recovery((replace(wait, proven_best=False),), "wait", Bound((0, 2), 0)))
    assert (report.firm_orders_late, report.orders_gap) == (0, 2)


def test_an_order_whose_job_another_takes_gets_one_of_its_own():
    # Parts are three short in all, so only PARTS, the last priority, need be late.
    orders = "FIRST,A,7,2026-01-07,2 | NEXT,A,5,2026-01-11,2 | LAST,A,5,2026-01-18,1 | PARTS,X,3,2026-01-13,3"
    given = finished_and_on_order(
        stock="item,quantity | A,5 | X,12", orders=f"order,item,quantity,due,priority | {orders}"
    )
    assert set(check(**given).late) == {"PARTS"}


def test_an_order_that_is_late_anyway_leaves_the_finished_stock_to_one_that_it_saves():
    others = [f"SO{n},B,1,2026-06-01,2" for n in range(12_000)]  # so many that one step of search is left
    model = plant(
        items="item,lead_days | A,20 | B,1 | X,",
        bom="parent,component,quantity | A,X,1 | B,X,1",
        stock="item,quantity | A,5 | X,30000",
        orders=rows("order,item,quantity,due,priority", ["BIG,A,6,2026-01-08,1", "SMALL,A,5,2026-01-10,3", *others]),
    )
    assert model.orders.order[plan_as_usual(model).late].tolist() == ["BIG"]


@pytest.mark.parametrize("rush_fee", [None, 1000])
def test_the_other_parts_of_a_late_order_are_not_bought_before_it_can_use_them(rush_fee):
    # Whether nothing can save it, or saving it is not worth the fee, it waits for B until 1 March.
    fast = [f"F,B,1,1,{rush_fee}"] if rush_fee else []
    options = Options(
        plant(
            bom="parent,component,quantity | A,B,1 | A,C,1",
            purchase_orders="po,item,quantity,promised | PO1,B,1,2026-03-01T00:00",
            offers=rows("supplier,item,lead_days,unit_price,expedite_fee", ["S,C,5,1,", *fast]),
            orders="order,item,quantity,due,late_cost_per_day | SO,A,1,2026-01-20,1",
        ),
        steps=10,
    )
    assert options.best.purchases == [("S", "C", 1, "02-24 00:00", "03-01 00:00")]
