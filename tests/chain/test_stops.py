"""A machine goes down, in a real workspace."""

from dataclasses import replace
from random import Random

import pytest

from andon import app
from andon.desks.supply.plant.model import NONE, Stop
from andon.desks.supply.recovery.options import Budget
from andon.desks.supply.recovery.search import recover
from andon.ledger import worker
from tests.chain.conftest import PLANT
from tests.supply.plants import write_plant
from tests.supply.random_plants import random_plant

FRIDAY = "2026-11-20T12:00"


def letters(works, status="pending"):
    return [each["actions"][0]["payload"] for each in works.waiting("send_email", status)]


def test_a_long_stop_leads_to_a_plan_and_to_one_notice_for_the_order_that_cannot_be_saved(workspace, works):
    assert works.late() == {}
    id = works.down(FRIDAY)
    assert works.late() == {"SO-2": "2026-11-18T00:00"}
    (story,) = works.andon("inbox")["stories"]
    assert (story["id"], story["simulated"], story["waiting"]) == (id, False, 2)
    kinds = ["machine_down", "capacity_lost", "orders_slip", "supply_plan", "order_late", "send_email"]
    assert [step["kind"] for step in story["steps"]] == kinds
    assert works.waiting("supply_plan")[0]["story"] == story
    assert works.andon("sales", "run", "daily_ops_briefing")["briefing"]["stories"] == [story]
    assert "sales: Tell Birch GmbH the new date of SO-2" in works.andon.text("inbox")

    (letter,) = letters(works)
    assert (letter["to"], letter["subject"]) == ("bo@birch.example", "New shipping date for your order SO-2")
    assert "Hello Bo," in letter["body"]
    assert "2 x Steel lid" in letter["body"]
    assert not any(word in letter["body"] for word in ("Slow payer", "Press", "unsubscribe", "{"))
    before = works.events()
    works.work()
    assert works.events() == before


def test_machine_logs_start_the_chain_and_end_it_with_one_run_of_the_worker(works, clock):
    def record(*states):
        logs = works.andon.export(
            None,
            machines="machine,work_center,ideal_cycle_seconds\nM-1,Press,60\nM-2,Press,60",
            shifts="shift,days,start,end\nAll day,Mon-Sun,00:00,00:00",
            states="\n".join(["machine,state,time", "M-2,running,2026-11-16T00:00", *states]),
        )
        works.andon("fleet", "import", logs)
        assert not any(each["error"] for each in works.andon("worker", "--once")["items"])

    record("M-1,running,2026-11-16T00:00", "M-1,down,2026-11-16T01:00", "M-1,down,2026-11-16T07:59")
    assert [each["to"] for each in letters(works)] == ["bo@birch.example"]
    clock.advance(minutes=5)
    record("M-1,running,2026-11-16T08:04")
    assert (letters(works), works.late()) == ([], {})


def test_capacity_comes_back_and_the_notice_is_withdrawn_when_the_machine_runs_again(works):
    id = works.down(FRIDAY)
    works.andon("approve", works.waiting("send_email")[0]["id"])
    works.back(id)
    assert works.late() == {}
    assert (works.andon("inbox")["total"], works.andon("inbox")["stories"]) == (0, [])
    assert len(letters(works, "withdrawn")) == 1


def test_an_order_stays_late_after_the_repair_if_the_time_is_lost(works, clock):
    ids = [works.down(FRIDAY, machine) for machine in ("Press 1", "Press 2")]
    clock.advance(days=4, hours=4)
    for id in ids:
        works.back(id)
    assert ["Saturday 21 November 2026" in each["body"] for each in letters(works)] == [True, True]


def test_a_notice_is_replaced_when_the_date_moves_and_a_rejected_one_stays_away(works):
    works.down(FRIDAY, "Press 2")
    works.down(FRIDAY)
    works.down("2026-11-25T12:00", "Press 2")
    assert sorted(each["body"].split("ship it on ")[1][:18] for each in letters(works)) == [
        "Saturday 21 Novemb",
        "Sunday 22 November",
    ]
    works.andon("reject", *(each["id"] for each in works.waiting("send_email")), "--reason", "I phoned")
    works.andon("reject", works.waiting("supply_plan")[0]["id"], "--reason", "no")
    works.work()
    assert works.andon("inbox")["total"] == 0


@pytest.mark.parametrize("until", ["2026-11-16T09:30", None])
def test_a_short_stop_changes_nothing(works, until):
    case = works.andon("supply", "open")
    before = works.events()
    works.back(works.down(until))
    assert works.events() == [*before, "signal.raised", "signal.resolved"]
    assert works.andon("supply", "open")["revision"] == case["revision"]


def test_hours_in_which_the_work_centre_is_closed_do_not_make_a_stop_long(works):
    calendar = {"calendars": "calendar,days,start,end\nDay,Mon-Fri,01:00,08:30"}
    works.andon.load(None, work_centers="work_center,machines,calendar\nPress,2,Day\nBench,1,", **calendar)
    works.down("2026-11-17T01:30")
    assert works.andon("supply", "stops")["stops"][0]["until"] is None


def test_a_forecast_that_wavers_does_not_move_the_plan(works):
    works.down(FRIDAY)
    before = works.events()
    works.down("2026-11-20T13:10")
    assert works.events() == before


def test_a_stop_that_harms_no_order_leaves_an_approved_plan_as_it_is(works):
    works.andon.load(None, purchase_orders="po,supplier,item,quantity,promised\nPO-1042,Acme,CTRL,4,2026-12-18")
    case = works.andon.select(works.andon("supply", "open"))
    works.down("2026-11-16T12:00", "Bench")
    assert works.andon("supply", "stops")["stops"][0]["work_center"] == "Bench"
    assert works.andon("supply", "execute", case["id"])["state"] == "OBSERVING"
    assert works.andon("inbox")["total"] == 0


def test_an_approved_plan_that_a_stop_has_made_stale_gives_way_to_a_new_one(works):
    works.andon.load(None, purchase_orders="po,supplier,item,quantity,promised\nPO-1042,Acme,CTRL,4,2026-12-18")
    works.andon.select(works.andon("supply", "open"))
    works.down(FRIDAY)
    assert [len(works.waiting("supply_plan", each)) for each in ("stale", "approved", "pending")] == [1, 0, 1]


def test_a_stop_of_unknown_length_counts_once_it_has_lasted_and_a_person_can_say_when_it_ends(works, clock):
    works.down(None)
    clock.advance(hours=3)
    works.work()
    assert works.andon("supply", "stops")["stops"][0]["until"] == "2026-11-16T14:00:00+00:00"
    assert works.andon("supply", "expect", "press 1", FRIDAY)["stops"][0]["stated"]
    works.down("2026-11-16T16:00")
    assert works.andon("supply", "stops")["stops"][0]["until"].startswith(FRIDAY)
    works.andon("supply", "expect", "Press 1", "2026-11-16T08:30")
    clock.advance(days=1)
    works.work()
    assert works.andon("supply", "stops")["stops"][0]["until"].startswith("2026-11-16T08:30")
    assert works.andon.refusal("supply", "expect", "Press 1", "2020-01-01")["code"] == "bad_input"
    assert works.andon.refusal("supply", "expect", "Lathe", FRIDAY)["code"] == "not_found"


@pytest.mark.parametrize(
    ("machine", "details", "centre"),
    [
        ("PRESS-02", {}, "Press"),
        ("M-7", {"line": "bench"}, "Bench"),
        ("Press 1", {"work_center": "Bench"}, "Bench"),
        ("Press 1", {"work_center": "Paint"}, None),
    ],
)
def test_a_machine_finds_its_work_centre_or_says_that_it_has_none(works, machine, details, centre):
    id = works.down(FRIDAY, machine, **details)
    assert works.andon("supply", "stops")["stops"][0]["work_center"] == centre
    assert (works.andon("story", id)["steps"][1]["kind"] == "machine_unmapped") == (centre is None)
    works.back(id)
    assert works.andon("story", id)["steps"][1]["status"] == "resolved"


def test_with_no_contact_a_person_is_asked_until_one_is_known(works):
    works.andon("sales", "opt-out", "bo@birch.example")
    works.andon("sales", "opt-out", "cy@birch.example")
    id = works.down(FRIDAY)
    assert [step["kind"] for step in works.andon("story", id)["steps"]][-2:] == ["no_contact", "tell_customer"]
    works.add_leads("id,name,email,company\n4,Di Dahl,di@birch.example,BIRCH GmbH")
    works.work()
    assert (works.waiting("tell_customer"), [each["to"] for each in letters(works)]) == ([], ["di@birch.example"])


def test_a_firm_with_another_legal_form_is_another_customer(works):
    works.add_leads("id,company\n2,Birch AG\n3,Birch Trading")
    works.down(FRIDAY)
    assert (letters(works), len(works.waiting("tell_customer"))) == ([], 1)


def test_a_follow_up_neither_displaces_a_notice_nor_is_held_up_by_it(works):
    works.down(FRIDAY)
    works.add_leads("id,status\n2,Hot")
    works.andon("sales", "run", "inbound_sales")
    assert [each["to"] for each in letters(works)] == ["bo@birch.example"] * 2


def test_a_simulated_stop_never_touches_the_real_plant_or_real_customers(works, tmp_path):
    plant = write_plant(tmp_path / "twin", **PLANT | {"settings": PLANT["settings"] + "\nas_of,2026-11-16T08:00"})
    works.andon("supply", "seed", plant, "--workspace-id", "twin")
    works.down(FRIDAY, sandbox="twin")
    works.down(FRIDAY, "Press 2", sandbox="elsewhere")
    waiting = works.andon("inbox")["items"]
    assert {(each["kind"], each["simulated"]) for each in waiting} == {("supply_plan", True), ("tell_customer", True)}
    assert works.late() == {}


def test_a_reaction_makes_its_job_due_at_once(works, monkeypatch):
    monkeypatch.setattr(works, "work", lambda: None)
    monkeypatch.setattr("andon.desks.fleet.loop.scanning.scan", lambda context: None)
    with app.open_context() as context:
        worker.run_jobs(context, only_due=True)
        works.down(FRIDAY)
        ran = [each.job for each in worker.run_jobs(context, only_due=True)]
    assert ran == ["ledger.execute", "supply.chain", "sales.late_orders"]
    assert len(letters(works)) == 1


@pytest.mark.parametrize("seed", range(6))
def test_no_option_gives_work_to_a_machine_while_it_is_down(seed, tmp_path):
    plant, random = random_plant(seed, tmp_path), Random(seed)
    starts = [plant.now + 3600 * random.randint(-9, 40) for _ in plant.centres.id]
    stops = [
        Stop(centre, int(plant.centres.machines[centre]), start, start + 3600 * random.randint(10, 200))
        for centre, start in enumerate(starts)
    ]
    for option in recover(replace(plant, stops=tuple(stops)), Budget(seconds=None, steps=4)).options:
        jobs = option.plan.jobs.take((option.plan.jobs.step != NONE) & (option.plan.jobs.end > option.plan.jobs.start))
        for stop in stops:
            own = jobs.take((plant.steps.centre[jobs.step] == stop.centre) & (jobs.machine == stop.machine))
            inside = [((stop.start + 1 < at) & (at < stop.end - 1)).any() for at in (own.start, own.end)]
            assert inside == [False, False]
