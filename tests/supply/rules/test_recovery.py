"""The options, and which is best. The plants start on Monday 5 January 2026, with no safety margin unless stated."""

import pytest

from tests.supply.plants import ORANGE
from tests.supply.rules.judging import recovered

OFFERS = "offer,supplier,item,lead_days,unit_price,expedite_fee | usual,S,B,20,10, | fast,F,B,2,13,50"
ORDER = "order,item,quantity,due | SO,B,10,2026-01-10"


def test_the_pump_case_gives_its_figures():
    options = recovered(**ORANGE, safety_margin_days=None)
    figures = {
        name: (options[name].verdict.extra_spend, options[name].verdict.purchase_value, options[name].ships["SO-208"])
        for name in ("wait", "economy", "priority")
    }
    assert figures == {
        "wait": (0, 0, "11-21 16:00"),
        "economy": (60, 300, "11-18 16:00"),
        "priority": (140, 300, "11-18 22:00"),
    }
    assert options.recommended == "economy"
    assert options.feasible == {"economy", "priority"}
    assert "unapproved" in options.barred


def test_waiting_is_recommended_when_nothing_is_late():
    options = recovered(offers=OFFERS, orders="order,item,quantity,due | SO,B,10,2026-02-10")
    assert (options.recommended, options.feasible) == ("wait", {"wait"})
    assert options.named["wait"].proven_best


def test_nothing_extra_is_spent_to_keep_the_margin():
    options = recovered(offers=OFFERS, orders="order,item,quantity,due | SO,B,10,2026-01-25", safety_margin_days=2)
    assert options.recommended == "wait"


def test_extra_spend_is_the_fee_and_the_price_above_the_usual_one():
    options = recovered(offers=OFFERS, orders=ORDER)
    assert (options.recommended, options.feasible) == ("fast", {"fast"})
    assert (options.best.verdict.extra_spend, options.best.verdict.purchase_value) == (80, 130)  # 50 + 10 x 3


def test_with_no_usual_offer_extra_spend_is_measured_from_the_cheapest_approved():
    offers = "supplier,item,lead_days,unit_price,expedite_fee | S,B,20,10,5 | F,B,2,13,50"
    assert recovered(offers=offers, orders=ORDER).best.verdict.extra_spend == 80


def test_a_price_below_the_preferred_suppliers_does_not_offset_the_fee():
    offers = "supplier,item,lead_days,unit_price,expedite_fee,preferred | S,B,20,10,,yes | F,B,2,7,50,"
    assert recovered(offers=offers, orders=ORDER).best.verdict.extra_spend == 50


def test_extra_spend_compares_with_the_usual_price_break_for_that_quantity():
    offers = "supplier,item,lead_days,unit_price,min_quantity | S,B,20,10,1 | S,B,20,6,100 | F,B,2,13,1"
    assert recovered(offers=offers, orders=ORDER).best.verdict.extra_spend == 30


def test_a_foreign_fee_and_price_count_in_the_plants_currency():
    offers = "supplier,item,lead_days,unit_price,expedite_fee,currency | S,B,20,10,, | F,B,2,24,100,USD"
    best = recovered(offers=offers, rates="currency,rate | USD,0.5", orders=ORDER).best
    assert best.verdict.extra_spend == 70  # 50 + 10 x (12 - 10)


def test_only_the_shortfall_that_cannot_wait_is_rushed():
    best = recovered(offers=OFFERS, stock="item,quantity | B,4", orders=ORDER + " | LATER,B,30,2026-03-01").best
    assert [purchase[:3] for purchase in best.purchases] == [("F", "B", 6), ("S", "B", 30)]


def test_one_fee_is_paid_for_several_orders():
    best = recovered(offers=OFFERS, orders=ORDER + " | NEXT,B,5,2026-01-22").best
    assert (best.late, best.verdict.extra_spend) == ({}, 95)  # 50 + 15 x 3


def test_the_cheaper_of_two_offers_that_save_the_order_wins():
    options = recovered(offers=OFFERS + " | flat,G,B,4,10,75", orders=ORDER)
    assert (options.recommended, options.feasible) == ("flat", {"fast", "flat"})


def test_two_capped_offers_are_combined():
    offers = "supplier,item,lead_days,unit_price,max_quantity | S,B,20,10, | F,B,2,11,6 | G,B,2,12,6"
    best = recovered(offers=offers, orders=ORDER).best
    assert (best.late, best.verdict.extra_spend) == ({}, 14)  # 6 x 1 + 4 x 2


def test_an_order_that_lacks_two_parts_gets_both_or_neither():
    tables = {
        "bom": "parent,component,quantity | A,B,1 | A,C,1",
        "offers": OFFERS + " | usual-c,S,C,20,10, | fast-c,F,C,2,10,30",
        "orders": "order,item,quantity,due | SO,A,10,2026-01-10",
    }
    both, neither = (recovered(**tables, expedite_limit=limit).best for limit in (110, 109))
    assert (both.verdict.extra_spend, list(both.late)) == (110, [])
    assert (neither.verdict.extra_spend, list(neither.late)) == (0, ["SO"])


def test_an_open_order_is_pulled_in_when_that_is_cheaper():
    open_order = "po,supplier,item,quantity,promised,pull_in_to,pull_in_fee | PO,S,B,10,2026-01-20,2026-01-08,25"
    best = recovered(offers=OFFERS, purchase_orders=open_order, orders=ORDER).best
    assert ([pull_in.po for pull_in in best.written.pull_ins], best.bought) == (["PO"], [])
    assert (best.late, best.verdict.extra_spend) == ({}, 25)


@pytest.mark.parametrize(("limit", "recommended"), [(80, "fast"), (79.99, "wait"), (0, "wait")])
def test_the_limit_may_be_met_but_not_passed(limit, recommended):
    assert recovered(offers=OFFERS, orders=ORDER, expedite_limit=limit).recommended == recommended


def test_options_over_the_limit_or_unapproved_are_shown_with_reasons_and_cannot_be_approved():
    options = recovered(
        suppliers="supplier,approved | S,yes | F,yes | SHADY,no",
        offers=OFFERS + " | shady,SHADY,B,1,10,5",
        orders=ORDER,
        expedite_limit=20,
    )
    assert (options.recommended, options.feasible, options.barred) == ("wait", set(), {"fast", "shady"})
    assert "limit" in options.reasons("fast")
    assert "SHADY" in options.reasons("shady")
    assert "SO" in options.reasons("wait")


TWO_PARTS = OFFERS + " | usual-c,S,C,20,10, | fast-c,F,C,2,10,90"


def test_one_order_at_priority_one_outweighs_any_number_at_two():
    orders = "order,item,quantity,due,priority | X,B,1,2026-01-10,2 | Y,B,1,2026-01-10,2 | ONE,C,1,2026-01-10,1"
    options = recovered(offers=TWO_PARTS, orders=orders, expedite_limit=100)
    assert (options.recommended, set(options.best.late), options.feasible) == ("fast-c", {"X", "Y"}, set())


def test_at_one_priority_the_most_orders_are_saved():
    orders = "order,item,quantity,due | BIG,B,10,2026-01-07 | X,B,5,2026-01-08 | Y,B,5,2026-01-09"
    options = recovered(offers=OFFERS, stock="item,quantity | B,10", orders=orders, expedite_limit=0)
    assert list(options.best.late) == ["BIG"]


@pytest.mark.parametrize(("per_day", "recommended"), [(5, "wait"), (6, "fast")])
def test_an_order_with_a_late_cost_is_rushed_only_if_that_is_cheaper(per_day, recommended):
    order = f"order,item,quantity,due,late_cost_per_day | SO,B,10,2026-01-10,{per_day}"
    options = recovered(offers=OFFERS, orders=order)
    assert options.recommended == recommended  # 14 days late cost 70 or 84, and rushing costs 80
    assert "wait" in options.feasible


def test_an_order_that_is_already_past_due_does_not_decide_feasible():
    options = recovered(offers=OFFERS, stock="item,quantity | OLD,1", orders=ORDER + " | PAST,OLD,1,2026-01-01")
    assert (options.feasible, list(options.best.late)) == ({"fast"}, ["PAST"])


def test_nothing_is_spent_on_a_firm_order_that_cannot_be_saved():
    options = recovered(offers=OFFERS, orders="order,item,quantity,due | SO,B,10,2026-01-05")
    assert (options.recommended, options.feasible) == ("wait", set())


def test_jobs_are_sequenced_for_the_least_late_cost():
    best = recovered(
        routings="item,work_center,run_minutes | A,W,1440",
        orders="order,item,quantity,due,late_cost_per_day | LONG,A,4,2026-01-06,10 | SHORT,A,1,2026-01-07,100",
    ).best
    assert best.verdict.late_cost == 30  # SHORT first leaves LONG 3 days late; the other way costs 20 + 200


def test_a_lot_is_shared_between_machines_to_save_an_order():
    best = recovered(
        routings="item,work_center,run_minutes | A,W,60",
        work_centers="work_center,machines | W,2",
        orders="order,item,quantity,due | SO,A,10,2026-01-05T05:00",
    ).best
    assert best.late == {}


def test_a_lot_is_cut_so_that_its_steps_overlap_to_save_an_order():
    best = recovered(
        routings="item,step,work_center,run_minutes | A,1,CUT,60 | A,2,PACK,60",
        orders="order,item,quantity,due | SO,A,10,2026-01-05T15:00",
    ).best
    assert best.late == {}  # one lot takes 20 hours, and two take 15
