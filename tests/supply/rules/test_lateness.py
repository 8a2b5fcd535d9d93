"""Which orders are late, and why. The plants start on Monday 5 January 2026, with no safety margin."""

from tests.supply.rules.judging import check

CHAIN = "parent,component,quantity | A,SUB,1 | SUB,B,1"
ORDER = "order,item,quantity,due | SO,A,5,2026-01-10"


def test_a_late_order_names_the_purchase_order_that_holds_it_up():
    plan = check(
        bom=CHAIN + " | SUB,C,1",
        purchase_orders="po,item,quantity,promised | PO-C,C,5,2026-01-12 | PO-B,B,5,2026-01-14",
        orders=ORDER,
    )
    assert (plan.late, plan.ships) == ({"SO": ("purchase_order", "PO-B")}, {"SO": "01-15 00:00"})
    assert plan.causes["SO"].chain == ("A", "SUB", "B")
    assert "PO-B" in str(plan.causes["SO"].message)


def test_a_late_order_names_the_supplier_whose_lead_time_is_too_long():
    plan = check(bom=CHAIN, offers="supplier,item,lead_days | SLOW,B,20", orders=ORDER)
    assert (plan.late, plan.ships) == ({"SO": ("lead_time", "SLOW")}, {"SO": "01-25 00:00"})


def test_a_late_order_names_the_busy_work_centre():
    plan = check(
        bom=CHAIN,
        stock="item,quantity | B,100",
        routings="item,work_center,run_minutes | A,PACK,0 | SUB,MILL,60 | OTHER,MILL,60",
        orders="order,item,quantity,due,priority | BIG,OTHER,48,2026-01-06,1 | SO,A,5,2026-01-07T02:00,2",
    )
    assert (plan.late, plan.ships["SO"]) == ({"SO": ("work_center", "MILL")}, "01-07 05:00")


def test_an_order_that_is_too_large_for_an_idle_machine_blames_production_time():
    plan = check(routings="item,work_center,run_minutes | A,W,2880", orders=ORDER)
    assert (plan.late["SO"][0], plan.ships) == ("production_time", {"SO": "01-15 00:00"})


def test_a_late_order_names_the_work_order_that_it_waits_for():
    plan = check(bom=CHAIN, work_orders="work_order,item,quantity,finishes | WO,SUB,5,2026-01-12", orders=ORDER)
    assert (plan.late, plan.ships) == ({"SO": ("work_order", "WO")}, {"SO": "01-13 00:00"})


def test_an_item_that_nothing_supplies_is_a_finding_and_the_rest_is_planned():
    plan = check(bom=CHAIN, stock="item,quantity | B,2 | C,1", orders=ORDER + " | FINE,C,1,2026-01-10")
    assert (plan.late, plan.ships["SO"]) == ({"SO": ("no_supply", "B")}, "never")
    assert plan.unsupplied == {"B": 3}


def test_an_unapproved_supplier_is_no_supply():
    plan = check(
        bom=CHAIN, suppliers="supplier,approved | S,no", offers="supplier,item,lead_days | S,B,1", orders=ORDER
    )
    assert (plan.late, plan.bought) == ({"SO": ("no_supply", "B")}, [])


def test_an_order_that_can_never_ship_leaves_shared_stock_to_one_that_can():
    plan = check(
        bom="parent,component,quantity | A,B,1 | A,MISSING,1",
        stock="item,quantity | B,5",
        orders=ORDER + " | LATER,B,5,2026-01-20",
    )
    assert list(plan.late) == ["SO"]


def test_an_order_that_is_past_due_is_late_and_ships_at_once():
    plan = check(stock="item,quantity | A,5", orders="order,item,quantity,due | SO,A,5,2026-01-02")
    assert (plan.late["SO"][0], plan.ships) == ("past_due", {"SO": "01-05 00:00"})
    assert plan.verdict.late_days == 2


def test_an_order_with_several_late_lines_counts_once_and_ships_with_its_last():
    plan = check(
        offers="supplier,item,lead_days | S,B,10 | S,C,12",
        stock="item,quantity | A,1",
        orders="order,line,item,quantity,due | SO,1,A,1,2026-01-10 | SO,2,B,1,2026-01-10 | SO,3,C,1,2026-01-10",
    )
    assert (plan.plan.orders_late, plan.ships) == (1, {"SO": "01-17 00:00"})


def test_late_cost_is_pro_rata():
    plan = check(
        offers="supplier,item,lead_hours | S,B,60",
        orders="order,item,quantity,due,late_cost_per_day | SO,B,7,2026-01-05,100",
    )
    assert plan.verdict.late_cost == 150  # 36 hours


def test_scarce_stock_goes_to_the_earlier_order_when_that_saves_both():
    plan = check(
        stock="item,quantity | B,5",
        offers="supplier,item,lead_days | S,B,10",
        orders="order,item,quantity,due,priority | FIRST,B,5,2026-01-30,1 | SOON,B,5,2026-01-07,3",
    )
    assert plan.late == {}


SCARCE = {"stock": "item,quantity | B,5", "offers": "supplier,item,lead_days | S,B,30"}


def test_scarce_stock_goes_to_the_higher_priority_and_blank_is_last():
    orders = "order,item,quantity,due,priority | BLANK,B,5,2026-01-07, | TWO,B,5,2026-01-08,2 | ONE,B,5,2026-01-09,1"
    assert set(check(**SCARCE, orders=orders).late) == {"BLANK", "TWO"}


def test_a_firm_order_goes_before_one_with_a_late_cost():
    orders = "order,item,quantity,due,priority,late_cost_per_day | PAYS,B,5,2026-01-07,1,900 | FIRM,B,5,2026-01-09,3,"
    assert list(check(**SCARCE, orders=orders).late) == ["PAYS"]


def test_a_scarce_machine_goes_to_the_higher_priority():
    plan = check(
        routings="item,work_center,run_minutes | A,W,60 | C,W,60",
        orders="order,item,quantity,due,priority | TWO,A,10,2026-01-05T10:00,2 | ONE,C,10,2026-01-05T12:00,1",
    )
    assert list(plan.late) == ["TWO"]


def test_deliveries_of_one_item_on_one_order_line_are_made_in_the_order_of_their_dates():
    orders = "order,item,quantity,due,late_cost_per_day | SO,B,50,2026-01-07,1 | SO,B,5,2026-01-09,1"
    plan = check(**SCARCE, orders=orders)
    assert plan.verdict.late_cost == 52  # the 5 in stock are part of the first, so both wait for 4 February: 27 + 25


def test_a_small_delivery_does_not_overtake_an_earlier_one_of_the_same_line_that_never_ships():
    plan = check(stock="item,quantity | B,5", orders="order,item,quantity,due | SO,B,50,2026-01-07 | SO,B,5,2026-01-09")
    assert plan.ships == {"SO": "never"}
