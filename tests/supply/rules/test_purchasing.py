"""From whom and when to buy. The plants start on Monday 5 January 2026, with no safety margin unless stated."""

import pytest

from tests.supply.rules.judging import check

OFFER = "supplier,item,lead_days,unit_price | S,B,5,10"
CUTOFF = "supplier,cutoff | S,15:00"
WEEKDAYS = "calendar,days,start,end | works,Mon-Fri,08:00,16:00"
AT_ONCE = "order,item,quantity,due | SO,B,10,2026-01-05T23:00"


def due(time, quantity=10):
    return f"order,item,quantity,due | SO,B,{quantity},{time}"


def test_a_purchase_is_ordered_just_in_time():
    plan = check(offers=OFFER, orders=due("2026-01-30T12:00"))
    assert plan.purchases == [("S", "B", 10, "01-25 12:00", "01-30 12:00")]


@pytest.mark.parametrize(
    ("margin", "ordered", "arrives"), [(None, "01-23 12:00", "01-28 12:00"), (0.5, "01-25 00:00", "01-30 00:00")]
)
def test_the_safety_margin_is_two_days_unless_set(margin, ordered, arrives):
    plan = check(offers=OFFER, orders=due("2026-01-30T12:00"), safety_margin_days=margin)
    assert plan.purchases == [("S", "B", 10, ordered, arrives)]


def test_the_margin_is_applied_once_to_the_whole_chain():
    plan = check(
        items="item,lead_days | A,1 | SUB,3 | B,",
        bom="parent,component,quantity | A,SUB,1 | SUB,B,1",
        offers=OFFER,
        orders="order,item,quantity,due | SO,A,1,2026-01-30T12:00",
        safety_margin_days=2,
    )
    assert plan.purchases == [("S", "B", 1, "01-19 12:00", "01-24 12:00")]  # 30 - 2 - 1 - 3 = 24
    assert plan.ships == {"SO": "01-28 12:00"}


def test_an_order_inside_the_margin_is_not_late():
    plan = check(offers=OFFER, orders=due("2026-01-11T00:00"), safety_margin_days=2)
    assert (plan.ships, plan.late) == ({"SO": "01-10 00:00"}, {})


def test_the_margin_is_given_up_rather_than_buy_twice():
    open_order = "po,item,quantity,promised | PO,B,10,2026-01-29"
    plan = check(offers=OFFER, orders=due("2026-01-30"), purchase_orders=open_order, safety_margin_days=2)
    assert (plan.bought, plan.late) == ([], {})


@pytest.mark.parametrize(("date", "late"), [("2026-01-09", []), ("2026-01-09T23:59", ["SO"])])
def test_a_bare_due_date_is_the_end_of_that_day(date, late):
    assert list(check(offers=OFFER, orders=due(date)).late) == late  # it arrives as the 9th ends


def test_eight_in_the_morning_in_sydney_is_that_day():
    plan = check(
        timezone="Australia/Sydney",
        as_of="2026-01-05T08:00",
        calendar="works",
        calendars=WEEKDAYS,
        offers="supplier,item,lead_hours | S,B,6",
        orders=due("2026-01-05T14:00"),
    )
    assert plan.purchases == [("S", "B", 10, "01-05 08:00", "01-05 14:00")]  # in UTC it is still Sunday
    assert plan.late == {}


def test_lead_days_are_elapsed_time_across_a_clock_change():
    plan = check(timezone="Europe/Berlin", as_of="2026-03-27T10:00", offers=OFFER, orders=due("2026-03-28"))
    assert plan.ships == {"SO": "04-01 11:00"}


@pytest.mark.parametrize(
    ("suppliers", "now", "ships"),
    [
        (CUTOFF, "15:00", "01-10 15:00"),
        (CUTOFF, "16:00", "01-11 16:00"),  # waiting for midnight would give 01-11 00:00
        ("supplier,cutoff,cutoff_delay_hours | S,15:00,6", "16:00", "01-10 22:00"),
    ],
)
def test_a_missed_cutoff_adds_its_delay_and_cannot_be_dodged(suppliers, now, ships):
    assert check(as_of=f"2026-01-05T{now}", suppliers=suppliers, offers=OFFER, orders=AT_ONCE).ships == {"SO": ships}


def test_a_later_purchase_is_placed_by_the_cutoff():
    plan = check(suppliers=CUTOFF, offers=OFFER, orders=due("2026-01-30T18:00"))
    assert plan.purchases == [("S", "B", 10, "01-25 15:00", "01-30 15:00")]


def test_the_usual_offer_is_the_cheapest_approved_one_with_no_fee():
    plan = check(
        suppliers="supplier,approved | BARRED,No | FEE,yes | USUAL, | DEAR,yes",
        offers="supplier,item,lead_days,unit_price,expedite_fee | BARRED,B,1,5, | FEE,B,1,6,20 | DEAR,B,1,9, "
        "| USUAL,B,9,8,",
        orders=due("2026-01-08"),
    )
    assert plan.purchases == [("USUAL", "B", 10, "01-05 00:00", "01-14 00:00")]
    assert (plan.verdict.extra_spend, plan.verdict.purchase_value) == (0, 80)


def test_needs_within_a_week_share_a_purchase_and_later_ones_do_not():
    orders = "order,item,quantity,due | X,B,1,2026-01-20 | Y,B,2,2026-01-24 | Z,B,4,2026-02-20"
    assert check(offers=OFFER, orders=orders).purchases == [
        ("S", "B", 3, "01-16 00:00", "01-21 00:00"),
        ("S", "B", 4, "02-16 00:00", "02-21 00:00"),
    ]


def slipped_to(date):
    return f"po,supplier,item,quantity,promised,expected | PO,S,B,10,2026-01-06,{date}"


def test_a_slipped_order_that_is_still_in_time_is_not_bought_again():
    plan = check(offers=OFFER, purchase_orders=slipped_to("2026-01-19"), orders=due("2026-01-20"))
    assert (plan.bought, plan.ships) == ([], {"SO": "01-20 00:00"})


def test_a_slipped_order_is_not_bought_again_if_that_saves_nothing():
    plan = check(offers=OFFER, purchase_orders=slipped_to("2026-01-11"), orders=due("2026-01-07"))
    assert (plan.bought, plan.ships) == ([], {"SO": "01-12 00:00"})  # a new one, on the 10th, is late too


def test_a_far_off_open_order_is_not_waited_for():
    plan = check(offers=OFFER, purchase_orders=slipped_to("2026-06-30"), orders=due("2026-01-20", 6))
    assert (plan.bought, plan.late) == ([("B", 6)], {})


def test_an_order_that_is_late_anyway_does_not_wait_months_for_an_open_order():
    plan = check(offers=OFFER, purchase_orders=slipped_to("2026-06-30"), orders=due("2026-01-07"))
    assert plan.ships == {"SO": "01-10 00:00"}


def test_an_open_order_that_was_passed_over_serves_a_later_need():
    orders = "order,item,quantity,due | X,B,10,2026-01-20 | Y,B,10,2026-03-20"
    plan = check(offers=OFFER, purchase_orders=slipped_to("2026-03-01"), orders=orders)
    assert (plan.bought, plan.late) == ([("B", 10)], {})


@pytest.mark.parametrize(("days", "ships"), [(None, "01-12 00:00"), (3, "01-08 00:00")])
def test_an_overdue_order_is_planned_for_overdue_days_from_now(days, ships):
    overdue = "po,item,quantity,promised | PO,B,10,2025-12-20"
    assert check(purchase_orders=overdue, orders=AT_ONCE, overdue_days=days).ships == {"SO": ships}


def test_only_orders_that_rely_on_an_overdue_order_are_at_risk():
    plan = check(
        bom="parent,component,quantity | A,B,1",
        stock="item,quantity | B,4",
        purchase_orders="po,item,quantity,promised | OVERDUE,B,5,2025-12-20 | COMING,B,5,2026-01-25",
        orders="order,item,quantity,due | X,A,4,2026-01-08 | Y,A,5,2026-01-20 | Z,A,5,2026-01-30",
    )
    assert (plan.at_risk, plan.late) == ({"OVERDUE": ["Y"]}, {})
