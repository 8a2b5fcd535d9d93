"""Stale plans, reservations, and cases that are opened twice or given up."""

import json
from dataclasses import replace
from itertools import pairwise
from math import inf

import pytest

from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.stored.choices import find_choices, name_choices
from tests.supply.plants import ORANGE, plant_of

HOUR_0 = "2026-11-16T16:00"
SETTINGS = {"settings": ORANGE["settings"]}


def opened(andon, as_of=HOUR_0, **changes):
    return andon("supply", "open", andon.export(as_of, **ORANGE | changes))


def held(case):
    return [each for each in case["reservations"] if each["state"] == "HELD"]


def test_minutes_passing_make_nothing_stale_even_with_no_slack(andon, clock):
    case = opened(andon, orders=ORANGE["orders"].replace("2026-11-19T04:00", "2026-11-18T16:00"))
    clock.advance(minutes=10)
    case = andon.select(case, "economy")
    clock.advance(minutes=10)
    assert andon("supply", "execute", case["id"])["state"] == "OBSERVING"


def test_hours_or_an_import_that_change_nothing_make_nothing_stale(andon, clock):
    case = opened(andon)
    clock.advance(hours=3)
    andon.load(None, items="item,name\nPUMP-A,Big pump\nCTRL-01,Controller")
    assert andon.place(case)["state"] == "OBSERVING"


def test_an_approval_that_comes_days_after_planning_is_refused_and_replanned(workspace, andon, clock):
    case = opened(andon)
    clock.advance(days=2)
    assert andon.refusal(*andon.selecting(case))["code"] == "stale"
    again = andon("supply", "case", case["id"])
    assert (again["state"], again["actions"], held(again)) == ("READY", [], [])
    assert again["revision"] > case["revision"]
    assert not any(option["feasible"] for option in again["options"])
    assert andon.select(again)["selected"] == again["recommended"]


def test_minutes_that_cross_a_cutoff_make_a_plan_stale(andon, clock):
    case = opened(
        andon, suppliers="supplier,approved,cutoff\nSUP-ECO,yes,16:05\nSUP-PRI,yes,\nSUP-UNKNOWN,no,\nSUP-ORIGINAL,yes,"
    )
    clock.advance(minutes=6)
    assert andon.refusal(*andon.selecting(case, "economy"))["code"] == "stale"
    assert andon("supply", "case", case["id"])["recommended"] == "priority"


@pytest.mark.parametrize(
    "change",
    [
        {"stock": "item,quantity\nCTRL-01,8"},
        {"offers": ORANGE["offers"].replace("24,50,60", "24,50,70")},
        {"orders": ORANGE["orders"].replace("2026-11-19T04:00", "2026-11-18T04:00")},
        {"suppliers": ORANGE["suppliers"].replace("SUP-ECO,yes", "SUP-ECO,no")},
        {"settings": ORANGE["settings"].replace("limit,150", "limit,50")},
    ],
    ids=["quantity", "fee", "due date", "approval", "limit"],
)
def test_an_approved_plan_that_an_import_has_changed_is_not_executed(data_dir, andon, change):
    case = andon.select(opened(andon))
    andon.load(HOUR_0, **SETTINGS | change)
    assert andon.refusal("supply", "execute", case["id"])["code"] == "stale"
    case = andon("supply", "case", case["id"])
    assert (case["state"], case["selected"], held(case)) == ("READY", None, [])
    assert not (data_dir / "outbox").exists()


def test_a_plan_that_goes_stale_in_the_inbox_is_replanned_by_the_worker(andon, clock):
    case = andon.select(opened(andon))
    clock.advance(days=2)
    andon.refusal("execute", case["actions"][0]["id"])
    assert andon("supply", "case", case["id"])["state"] == "OPEN"
    andon("worker", "--once")
    assert andon("supply", "case", case["id"])["state"] == "READY"


def test_rejecting_an_approved_option_lets_a_person_choose_again(andon):
    case = andon.select(opened(andon))
    andon("reject", case["actions"][0]["id"].rpartition("-")[0], "--reason", "Too risky")
    case = andon.place(andon("supply", "case", case["id"]), "priority")
    assert [action["status"] for action in case["actions"]] == ["executed"]


def test_opening_again_makes_no_duplicate(workspace, andon, clock):
    case = opened(andon)
    clock.advance(minutes=1)
    assert (opened(andon)["id"], opened(andon)["revision"]) == (case["id"], case["revision"])
    andon.select(case)
    assert opened(andon)["id"] == case["id"]
    andon("supply", "execute", case["id"])
    assert (opened(andon)["id"], andon("supply", "list")["total"], andon("inbox")["total"]) == (case["id"], 1, 0)


def test_two_cases_never_hold_the_same_stock_or_station_time(workspace, andon):
    first = andon.place(opened(andon))
    orders = f"{ORANGE['orders']}\nSO-300,Sales,PUMP-A,2,2026-11-17T02:00,1"
    second = opened(andon, orders=orders)
    assert second["id"] != first["id"]
    assert "Order SO-208, which an earlier case saved" in second["options"][0]["reasons"][-1]
    second = andon.select(second)
    holds = held(andon("supply", "case", first["id"])) + held(second)
    assert sum(each["quantity"] or 0 for each in holds) == 6
    spans = sorted((each["start"], each["end"]) for each in holds if each["start"])
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))


@pytest.mark.parametrize("verb", ["reject", "cancel"])
def test_an_older_case_holds_its_stock_again_when_the_newer_one_lets_go(andon, verb):
    first = andon.place(opened(andon))
    second = andon.select(opened(andon, orders=f"{ORANGE['orders']}\nSO-300,Sales,PUMP-A,8,2026-11-20T16:00,3"))
    words = ("reject", second["actions"][0]["id"]) if verb == "reject" else ("supply", "cancel", second["id"])
    andon(*words, "--reason", "Too dear")
    assert sum(each["quantity"] or 0 for each in held(andon("supply", "case", first["id"]))) == 6


def test_cancelling_frees_what_was_held_and_sends_nothing(data_dir, andon):
    case = andon("supply", "cancel", andon.select(opened(andon))["id"], "--reason", "The customer will wait")
    assert (case["state"], [action["status"] for action in case["actions"]]) == ("CANCELLED", ["cancelled"])
    assert {each["state"] for each in case["reservations"]} == {"RELEASED"}
    assert andon.refusal("supply", "execute", case["id"])["code"] == "not_approved"
    assert not (data_dir / "outbox").exists()
    assert opened(andon)["id"] != case["id"]


def test_what_a_cancelled_or_erased_case_placed_is_not_bought_again(andon):
    case = andon.place(opened(andon))
    andon("supply", "cancel", case["id"])
    andon("erase", case["id"])
    assert andon("supply", "case", case["id"])["options"] == []
    assert [option["purchase_value_minor"] for option in opened(andon)["options"]] == [0]


def test_every_choice_outlives_a_change_of_row_order():
    plant = plant_of(
        **ORANGE | {"purchase_orders": "po,item,quantity,promised,pull_in_to\nP,CTRL-01,1,2026-12-01,2026-11-20"}
    )
    choices = Choices({1: inf}, frozenset({0}), turn={0: 5.0}, lots={1: 2}, batch_seconds=60.0)
    backwards = replace(plant, orders=plant.orders.take([1, 0]), offers=plant.offers.take([1, 2, 0]))
    expected = Choices({0: inf}, frozenset({0}), turn={1: 5.0}, lots={0: 2}, batch_seconds=60.0)
    assert find_choices(backwards, json.loads(json.dumps(name_choices(plant, choices), allow_nan=False))) == expected
