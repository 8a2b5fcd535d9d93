"""The columns that an ERP's export adds. The plants start on Monday 5 January 2026, with no margin unless stated."""

import pytest

from andon.base.errors import InputError
from tests.supply.rules.judging import check, plant

OFFER = "supplier,item,lead_days,unit_price | S,B,5,10"
B_IN_A = "parent,component,quantity | A,B,1"
CALENDARS = "calendar,days,start,end | works,Mon-Fri,08:00,16:00 | gulf,Sun-Thu,08:00,16:00"
WEEKDAYS = {"calendar": "works", "calendars": CALENDARS}


def wanted(quantity=10, item="B", due="2026-01-20T12:00"):
    return f"order,item,quantity,due | SO,{item},{quantity},{due}"


def at_once(item="B", quantity=10):
    return wanted(quantity, item, "2026-01-05T00:00")


@pytest.mark.parametrize("status", ["draft", "Quotation", "CANCELLED", "closed"])
def test_rows_that_are_not_open_neither_ask_nor_supply(status):
    plan = check(
        bom=B_IN_A,
        offers=OFFER,
        orders=f"order,item,quantity,due,status | SO,A,10,2026-01-20, | OUT,A,90,2026-01-20,{status}",
        purchase_orders=f"po,item,quantity,promised,status | PO,B,3,2026-01-06,{status}",
        work_orders=f"work_order,item,quantity,finishes,status | WO,A,4,2026-01-06,{status}",
    )
    assert (list(plan.ships), plan.bought) == (["SO"], [("B", 10)])


def test_an_unknown_status_is_refused_by_name():
    with pytest.raises(InputError, match="limbo"):
        plant(offers=OFFER, orders="order,item,quantity,due,status | SO,B,1,2026-01-20,limbo")


def test_only_the_rest_of_a_part_shipped_order_and_part_completed_work_counts():
    plan = check(
        bom=B_IN_A,
        offers=OFFER,
        orders="order,item,quantity,shipped,due | SO,A,20,6,2026-01-20",
        work_orders="work_order,item,quantity,completed,finishes | WO,A,10,7,2026-01-06",
    )
    assert plan.bought == [("B", 11)]  # (20 - 6) - (10 - 7)


FOREIGN = "supplier,item,lead_days,unit_price,currency | HOME,B,5,10, | TOKYO,B,5,1500,JPY"


def test_prices_are_compared_in_the_plants_currency_and_ordered_in_the_suppliers():
    plan = check(offers=FOREIGN, rates="currency,rate | JPY,0.006", orders=wanted())
    [purchase] = plan.written.purchases
    assert (purchase.supplier, purchase.unit_price, purchase.currency) == ("TOKYO", 1500, "JPY")
    assert plan.verdict.purchase_value == pytest.approx(90)


def test_a_missing_rate_is_refused_by_name():
    with pytest.raises(InputError, match="JPY"):
        plant(offers=FOREIGN, orders=wanted())


def test_a_price_below_a_cent_stays_exact():
    plan = check(offers="supplier,item,lead_days,unit_price | S,B,5,0.0035", orders=wanted(10_000))
    assert plan.verdict.purchase_value == pytest.approx(35)


def test_the_price_and_quantities_of_an_offer_in_packs_are_for_packs():
    offers = "supplier,item,lead_days,unit_price,min_quantity,purchase_uom,units_per_pack | LOOSE,B,5,3,,, "
    offers += "| BOXED,B,5,24,2,box,12"
    [few], [more] = (check(offers=offers, orders=wanted(need)).written.purchases for need in (20, 25))
    assert (few.supplier, few.quantity, few.order_quantity, few.unit_price) == ("BOXED", 24, 2, 24)
    assert (more.quantity, more.order_quantity) == (36, 3)


def test_the_preferred_supplier_is_the_usual_one_and_costs_nothing_extra():
    plan = check(
        offers="supplier,item,lead_days,unit_price,preferred | CHEAP,B,5,8, | OURS,B,5,10,yes", orders=wanted()
    )
    assert (plan.purchases[0][0], plan.verdict.extra_spend, plan.verdict.purchase_value) == ("OURS", 0, 100)


@pytest.mark.parametrize(("need", "quantity", "value"), [(50, 50, 500), (85, 100, 800), (120, 120, 960)])
def test_price_breaks_give_the_lowest_total_and_are_not_extra_spend(need, quantity, value):
    breaks = "supplier,item,lead_days,unit_price,min_quantity | S,B,5,10,1 | S,B,5,8,100"
    plan = check(offers=breaks, orders=wanted(need))
    assert (plan.bought, plan.verdict.purchase_value, plan.verdict.extra_spend) == ([("B", quantity)], value, 0)


@pytest.mark.parametrize(
    ("tables", "ships"),
    [
        ({}, "01-12 10:00"),  # Friday and Monday
        ({"calendar": "works", "closures": "start,end | 2026-01-12,2026-01-12"}, "01-13 10:00"),
        ({"calendar": "gulf", "as_of": "2026-01-07T10:00"}, "01-11 10:00"),  # Thursday and Sunday
        ({"suppliers": "supplier,calendar | S,gulf", "as_of": "2026-01-07T10:00"}, "01-11 10:00"),
        # The supplier delivers on Sunday, and the plant receives on Monday.
        ({"suppliers": "supplier,calendar | S,gulf", "as_of": "2026-01-07T10:00", "calendar": "works"}, "01-12 08:00"),
    ],
)
def test_working_days_are_the_suppliers_else_the_plants_else_monday_to_friday(tables, ships):
    thursday = {"as_of": "2026-01-08T10:00", "calendars": CALENDARS}
    plan = check(**thursday | tables, offers="supplier,item,lead_working_days | S,B,2", orders=at_once())
    assert plan.ships == {"SO": ships}


def test_working_days_are_counted_back_from_the_need():
    plan = check(offers="supplier,item,lead_working_days | S,B,3", orders=wanted())
    assert plan.purchases == [("S", "B", 10, "01-15 12:00", "01-20 12:00")]  # Thursday for Tuesday


def test_nothing_is_ordered_or_received_while_the_plant_is_closed():
    plan = check(**WEEKDAYS, as_of="2026-01-10T10:00", offers=OFFER, orders=at_once())
    assert plan.purchases == [("S", "B", 10, "01-14 08:00", "01-19 08:00")]  # ordered on Monday, it comes no sooner


def test_waiting_for_opening_time_does_not_dodge_a_cutoff():
    offer = {"suppliers": "supplier,cutoff | S,15:00", "offers": "supplier,item,lead_days | S,B,1"}
    plan = check(**WEEKDAYS, **offer, as_of="2026-01-05T18:00", orders=at_once())
    assert plan.ships == {"SO": "01-08 08:00"}  # placed now, it comes after closing time on Wednesday


def test_a_purchase_that_would_fall_on_a_weekend_is_ordered_on_friday():
    plan = check(**WEEKDAYS, offers=OFFER, orders=wanted(due="2026-01-23T12:00"))
    assert plan.purchases == [("S", "B", 10, "01-16 16:00", "01-21 16:00")]


def test_an_open_order_that_comes_on_a_day_off_is_received_at_the_next_opening():
    plan = check(**WEEKDAYS, purchase_orders="po,item,quantity,promised | PO,B,10,2026-01-10", orders=at_once())
    assert plan.ships == {"SO": "01-12 08:00"}


def test_the_margin_is_in_working_days_of_the_plants_calendar():
    plan = check(**WEEKDAYS, safety_margin_days=2, offers="supplier,item,lead_days | S,B,1", orders=wanted())
    assert plan.purchases == [("S", "B", 10, "01-15 12:00", "01-16 12:00")]  # Friday for Tuesday


def test_a_work_centre_with_no_calendar_keeps_the_plants():
    plan = check(**WEEKDAYS, routings="item,work_center,run_minutes | A,W,60", orders=at_once("A"))
    assert plan.ships == {"SO": "01-06 10:00"}


def test_a_wait_holds_the_lot_but_not_the_machine():
    plan = check(
        routings="item,step,work_center,run_minutes,wait_hours | A,1,W,60,10 | A,2,PACK,60,2 | C,1,W,60,",
        orders="order,item,quantity,due | SO,A,1,2026-01-05T14:00 | NEXT,C,9,2026-01-05T10:00",
    )
    assert plan.ships == {"SO": "01-05 14:00", "NEXT": "01-05 10:00"}  # 1 + 10 + 1 + 2 hours, and 1 + 9


def test_a_subcontracted_step_has_a_lead_time_and_a_price_and_no_capacity_limit():
    plan = check(
        routings="item,step,work_center,run_minutes,supplier,lead_days,unit_price | A,1,W,60,,, | A,2,,,PLATER,3,2.5 "
        "| C,1,,,PLATER,3,1",
        orders="order,item,quantity,due | X,A,4,2026-01-08T04:00 | Y,C,900,2026-01-07",
    )
    assert plan.ships == {"X": "01-08 04:00", "Y": "01-08 00:00"}
    assert (plan.verdict.purchase_value, plan.verdict.extra_spend) == (910, 0)


UNISSUED = {
    "bom": B_IN_A,
    "routings": "item,work_center,run_minutes | A,W,60",
    "work_orders": "work_order,item,quantity,finishes,material_issued | WO,A,10,2026-01-07T12:00,no",
}


def test_work_whose_material_is_not_issued_takes_it_even_with_no_order():
    plan = check(**UNISSUED, stock="item,quantity | B,10")
    assert plan.jobs == [("A", "W", 10, "01-07 02:00", "01-07 12:00")]
    assert plan.written.jobs[0].work_order == "WO"


def test_work_whose_material_is_not_issued_can_slip():
    plan = check(**UNISSUED, offers=OFFER, orders=wanted(10, "A", "2026-01-08"))
    assert (plan.bought, plan.made, plan.ships) == ([("B", 10)], {"A": 10}, {"SO": "01-10 10:00"})


@pytest.mark.parametrize(("source", "bought"), [("", "B"), ("make", "B"), ("buy", "A")])
def test_an_item_with_a_bom_is_made_unless_it_is_marked_as_bought(source, bought):
    items = f"item,source | A,{source} | B,"
    plan = check(items=items, bom=B_IN_A, offers=OFFER + " | S,A,1,1", orders=wanted(10, "A"))
    assert plan.bought == [(bought, 10)]


def test_a_phantom_gives_its_stock_and_then_its_components_with_no_job_and_no_time():
    plan = check(
        items="item,source,lead_days | A,, | KIT,phantom,9 | B,,",
        bom="parent,component,quantity | A,KIT,2 | KIT,B,3",
        routings="item,work_center,run_minutes | KIT,W,600",
        stock="item,quantity | KIT,4",
        offers=OFFER,
        orders=at_once("A"),
    )
    assert (plan.bought, plan.made, plan.ships) == ([("B", 48)], {"A": 10}, {"SO": "01-10 00:00"})  # (20 - 4) x 3


def test_a_phantom_that_is_sold_ships_as_its_components():
    plan = check(items="item,source | A,phantom | B,", bom=B_IN_A, offers=OFFER, orders=wanted(4, "A"))
    assert (plan.bought, plan.made, plan.late) == ([("B", 4)], {}, {})


def test_an_untracked_item_is_always_there_and_never_bought():
    orders = wanted(10, "A", "2026-01-05") + " | LOOSE,B,3,2026-01-05"
    plan = check(items="item,source,safety_stock | A,, | B,untracked,5", bom=B_IN_A, offers=OFFER, orders=orders)
    assert (plan.bought, plan.late) == ([], {})


def test_released_work_for_an_item_with_no_bom_or_routing_ends_as_its_row_says():
    plan = check(
        work_orders="work_order,item,quantity,finishes,material_issued | WO1,A,5,2026-01-08T12:00,no",
        orders="order,item,quantity,due | SO,A,5,2026-01-09",
    )
    assert plan.ships == {"SO": "01-08 12:00"}
