"""Jobs on machines. The plants start on Monday 5 January 2026, with no safety margin unless stated."""

import pytest

from tests.supply.rules.judging import check

AN_HOUR_EACH = {
    "bom": "parent,component,quantity | A,B,1",
    "stock": "item,quantity | B,1000",
    "routings": "item,work_center,run_minutes | A,W,60",
}
ON_WEEKDAYS = AN_HOUR_EACH | {
    "work_centers": "work_center,calendar | W,works",
    "calendars": "calendar,days,start,end | works,Mon-Fri,08:00,16:00 | other,Mon,08:00,09:00",
}


def due(time, quantity):
    return f"order,item,quantity,due | SO,A,{quantity},{time}"


def test_a_job_takes_its_setup_once_and_its_run_time_for_each_unit():
    routing = {"routings": "item,work_center,run_minutes,setup_minutes | A,W,15,30"}
    plan = check(**AN_HOUR_EACH | routing, orders=due("2026-01-20T12:00", 10))
    assert plan.jobs == [("A", "W", 10, "01-20 09:00", "01-20 12:00")]  # 30 + 10 x 15 minutes


def test_a_job_ends_the_margin_ahead_of_the_due_date():
    plan = check(**AN_HOUR_EACH, orders=due("2026-01-20T12:00", 3), safety_margin_days=2)
    assert plan.jobs == [("A", "W", 3, "01-18 09:00", "01-18 12:00")]


def test_an_item_with_no_routing_takes_its_lead_days_whatever_the_quantity():
    plan = check(**AN_HOUR_EACH | {"routings": None}, items="item,lead_days | A,3 | B,", orders=due("2026-01-06", 500))
    assert plan.jobs == [("A", "", 500, "01-05 00:00", "01-08 00:00")]


def test_steps_run_in_the_order_of_their_numbers_and_material_is_due_at_the_first():
    plan = check(
        bom="parent,component,quantity | A,B,1",
        offers="supplier,item,lead_days | S,B,5",
        routings="item,step,work_center,run_minutes | A,100,PACK,30 | A,20,CUT,120",
        orders=due("2026-01-20T12:00", 2),
    )
    assert plan.jobs == [("A", "CUT", 2, "01-20 07:00", "01-20 11:00"), ("A", "PACK", 2, "01-20 11:00", "01-20 12:00")]
    assert plan.purchases == [("S", "B", 2, "01-15 07:00", "01-20 07:00")]


def test_a_routing_may_return_to_a_work_centre():
    routing = {"routings": "item,step,work_center,run_minutes | A,1,W,60 | A,2,OVEN,120 | A,3,W,30"}
    assert check(**AN_HOUR_EACH | routing, orders=due("2026-01-05T01:00", 1)).ships == {"SO": "01-05 03:30"}


def test_a_job_pauses_while_its_calendar_is_closed():
    plan = check(**ON_WEEKDAYS, as_of="2026-01-09T12:00", orders=due("2026-01-09", 10))
    assert plan.ships == {"SO": "01-12 14:00"}  # 4 hours on Friday and 6 on Monday


def test_a_job_that_is_due_on_a_day_off_ends_on_the_working_day_before():
    plan = check(**ON_WEEKDAYS, orders=due("2026-01-18T12:00", 10))
    assert plan.jobs == [("A", "W", 10, "01-15 14:00", "01-16 16:00")]


@pytest.mark.parametrize(
    ("calendar", "ships"), [("works", "01-08 10:00"), ("", "01-08 10:00"), ("other", "01-06 10:00")]
)
def test_a_closure_covers_whole_days_of_its_calendar_or_of_all(calendar, ships):
    closure = f"calendar,start,end | {calendar},2026-01-06,2026-01-07"
    assert check(**ON_WEEKDAYS, closures=closure, orders=due("2026-01-05", 10)).ships == {"SO": ships}


@pytest.mark.parametrize(
    ("saturday", "ships"),
    [("2026-03-21", "03-22 06:00"), ("2026-03-28", "03-29 23:00"), ("2026-10-24", "10-25 05:00")],
)
def test_eight_hours_of_work_on_a_night_shift_of_eight_seven_or_nine(saturday, ships):
    nights = ON_WEEKDAYS | {"calendars": "calendar,days,start,end | works,Mon-Sun,22:00,06:00"}
    plan = check(**nights, timezone="Europe/Berlin", as_of=f"{saturday}T12:00", orders=due(saturday, 8))
    assert plan.ships == {"SO": ships}


TWO_ORDERS = "order,item,quantity,due | X,A,10,2026-01-05T10:00 | Y,A,10,2026-01-05T11:00"


def test_a_machine_does_one_job_at_a_time():
    plan = check(**AN_HOUR_EACH, orders=TWO_ORDERS)
    assert plan.ships == {"X": "01-05 10:00", "Y": "01-05 20:00"}


def test_two_machines_do_two_jobs_at_once():
    assert check(**AN_HOUR_EACH, work_centers="work_center,machines | W,2", orders=TWO_ORDERS).late == {}


def test_jobs_that_are_due_together_are_built_ahead_and_no_further():
    orders = "order,item,quantity,due | X,A,10,2026-01-20 | Y,A,10,2026-01-20"
    plan = check(**AN_HOUR_EACH, orders=orders)
    assert plan.late == {}
    assert plan.jobs[0][3] == "01-20 04:00"  # 24:00 less 20 hours


def test_a_lot_is_split_so_that_stock_is_used_while_the_rest_is_on_its_way():
    plan = check(
        **AN_HOUR_EACH | {"stock": "item,quantity | B,6"},
        purchase_orders="po,item,quantity,promised | PO,B,4,2026-01-06T00:00",
        orders=due("2026-01-06T04:00", 10),
    )
    assert [quantity for _, _, quantity, _, _ in plan.jobs] == [6, 4]
    assert (plan.ships, plan.late) == ({"SO": "01-06 04:00"}, {})  # one lot would end at 10:00


def test_jobs_share_a_setup_where_separate_ones_would_not_fit():
    routing = {"routings": "item,work_center,run_minutes,setup_minutes | A,W,1,600"}
    orders = "order,item,quantity,due" + "".join(f" | SO{n},A,1,2026-01-06" for n in range(10))
    assert check(**AN_HOUR_EACH | routing, orders=orders).late == {}  # ten set-ups take 100 hours, and there are 48


def test_calendars_hold_however_far_a_backlog_reaches():
    plan = check(**ON_WEEKDAYS | {"stock": "item,quantity | B,8000"}, orders=due("2026-01-06", 8000))
    assert plan.ships == {"SO": "11-02 16:00"}  # 200 weeks of 40 hours end on a Friday in 2029


def test_working_days_hold_for_a_purchase_behind_years_of_backlog():
    plan = check(
        bom="parent,component,quantity | A,SUB,1 | A,B,1",
        routings="item,work_center,run_minutes | SUB,W,1440",
        offers="supplier,item,lead_working_days | S,B,10",
        orders=due("2026-01-06", 1401),
    )
    assert plan.purchases == [("S", "B", 1401, "10-23 00:00", "11-06 00:00")]  # 200 weeks and a day, less two weeks
