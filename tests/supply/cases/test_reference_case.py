"""The pump maker whose controllers are late, through the command line."""

import io
from datetime import datetime
from pathlib import Path

import pytest

from andon.simulators.erp import SimulatedErp

HOUR_0 = datetime.fromisoformat("2026-11-16T16:00+08:00")


def hour(time):
    return (datetime.fromisoformat(time) - HOUR_0).total_seconds() / 3600


def table(case):
    return {
        option["id"]: (
            option["incremental_cost_minor"],
            option["purchase_value_minor"],
            option["feasible"],
            {order["order"]: hour(order["ships"]) for order in option["orders"]},
        )
        for option in case["options"]
    }


def outcomes(case):
    return {
        order["order"]: (hour(order["forecast"]), hour(order["observed"]), order["error_hours"], order["late_hours"])
        for order in case["evaluation"]["orders"]
    }


def planned(andon, *seeding):
    return andon("supply", "plan", andon("supply", "seed", *seeding)["id"])


def observed(andon, case, *steps):
    for hours in steps:
        andon("supply", "advance", case["id"], "--hours", hours)
    return andon("supply", "evaluate", case["id"])


def corrected(andon):
    case = observed(andon, andon.place(planned(andon)), 72)
    return andon("supply", "correction", case["id"], "--expected-policy-version", 1)


def test_the_whole_walkthrough(workspace, andon):
    case = andon("supply", "seed")
    assert (case["state"], case["policy_version"], case["simulated"], case["hour"]) == ("OPEN", 1, True, 0)

    case = andon("supply", "plan", case["id"])
    assert (case["state"], case["recommended"], case["reservations"]) == ("READY", "economy", [])
    assert table(case) == {
        "wait": (0, 0, False, {"WR-104": 16, "SO-208": 120}),
        "economy": (6000, 30000, True, {"WR-104": 16, "SO-208": 48}),
        "priority": (14000, 30000, True, {"WR-104": 16, "SO-208": 54}),
        "unapproved": (2000, 30000, False, {"WR-104": 16, "SO-208": 48}),
    }

    case = andon.select(case)
    assert (case["state"], [action["status"] for action in case["actions"]]) == ("EXECUTING", ["approved"])
    stock, *station = case["reservations"]
    assert (stock["resource"], stock["quantity"], stock["state"]) == ("stock:CTRL-01", 6, "HELD")
    assert sum(hour(span["end"]) - hour(span["start"]) for span in station) == 48

    case = andon("supply", "execute", case["id"])
    assert (case["state"], [action["status"] for action in case["actions"]]) == ("OBSERVING", ["executed"])
    assert not observed(andon, case, 71)["evaluation"]["complete"]

    case = observed(andon, case, 1)
    assert (case["state"], case["evaluation"]["complete"]) == ("CLOSED", True)
    assert outcomes(case) == {"WR-104": (16, 16, 0, 0), "SO-208": (48, 72, 24, 12)}
    assert {each["state"] for each in case["reservations"]} == {"CONSUMED"}

    case = andon("supply", "correction", case["id"], "--expected-policy-version", 1)
    playbook = andon("supply", "playbook")
    assert (case["policy_version"], playbook["policy_version"], playbook["real_policy_version"]) == (1, 2, 1)
    assert playbook["cutoffs"] == [{"supplier": "SUP-ECO", "cutoff": "15:00", "delay_hours": 24}]
    assert table(case)["economy"][3]["SO-208"] == 48

    assert andon("supply", "advance", case["id"], "--hours", 23)["stock"]["CTRL-01"] == 0
    assert andon("supply", "advance", case["id"], "--hours", 1)["stock"] == {"CTRL-01": 8, "PUMP-A": 0}

    case = planned(andon)
    assert (case["policy_version"], case["recommended"]) == (2, "priority")
    assert table(case)["economy"] == (6000, 30000, False, {"WR-104": 16, "SO-208": 72})
    assert outcomes(observed(andon, andon.place(case), 72))["SO-208"] == (54, 54, 0, 0)
    assert andon("audit", "--verify")["intact"]


def test_the_cutoff_is_hidden_until_the_supplier_acknowledges(andon):
    case = andon.select(planned(andon))
    assert "15:00" not in str([case, andon("supply", "playbook"), andon("show", case["actions"][0]["id"])])
    assert not any("15:00" in file.read_text() for file in SimulatedErp.reference_plant.iterdir())
    andon("supply", "execute", case["id"])
    assert hour(andon("supply", "evaluate", case["id"])["evaluation"]["purchases"][0]["acknowledged"]) == 48


def test_waiting_until_midnight_does_not_dodge_the_cutoff(andon):
    case = andon("supply", "seed")
    andon("supply", "advance", case["id"], "--hours", 8)
    case = andon.place(andon("supply", "plan", case["id"]), "economy")
    assert outcomes(observed(andon, case, 64))["SO-208"][1] == 72


def test_waiting_orders_nothing_and_ships_when_the_original_order_comes(andon):
    case = andon.place(planned(andon), "wait")
    assert (case["state"], case["actions"]) == ("OBSERVING", [])
    assert outcomes(observed(andon, case, 7, 50, 63))["SO-208"] == (120, 120, 0, 60)


def test_a_correction_needs_the_receipt_as_well_as_the_acknowledgement(andon):
    case = observed(andon, andon.place(planned(andon)), 47)
    assert andon.refusal("supply", "correction", case["id"], "--expected-policy-version", 1)["code"] == "no_evidence"


def test_a_correction_is_made_once_and_against_the_version_that_was_seen(andon):
    correcting = "supply", "correction", corrected(andon)["id"], "--expected-policy-version"
    assert andon.refusal(*correcting, 1)["code"] == "stale_policy"
    assert andon.refusal(*correcting, 2)["code"] == "no_evidence"


def test_a_correction_reaches_neither_older_cases_nor_the_real_plant(andon):
    older = andon("supply", "seed")
    corrected(andon)
    assert andon("supply", "plan", older["id"])["recommended"] == "economy"
    real = andon("supply", "open", SimulatedErp.reference_plant)
    assert (real["policy_version"], real["recommended"], real["simulated"]) == (1, "economy", False)
    assert andon("supply", "playbook")["policy_version"] == 1
    assert andon("supply", "playbook", "--simulated")["policy_version"] == 2
    assert andon.refusal("supply", "advance", real["id"], "--hours", 1)["code"] == "not_simulated"


def test_only_an_approvable_option_at_the_revision_that_was_seen_is_approved(andon):
    case = planned(andon)
    assert "not approved" in andon.refusal(*andon.selecting(case, "unapproved"))["message"]
    assert andon.refusal(*andon.selecting(case, "express"))["code"] == "not_found"
    assert andon.refusal(*andon.selecting(case | {"revision": 1}))["code"] == "stale_revision"
    assert andon.refusal("supply", "execute", case["id"])["code"] == "not_approved"
    assert andon("inbox", "--status", "all")["total"] == 0
    case = andon.select(case)
    assert "already approved" in andon.refusal(*andon.selecting(case, "priority"))["message"]


def test_once_someone_is_enrolled_selecting_needs_them_and_the_demo_does_not(andon, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("correct horse\n"))
    andon("people", "add", "ada", "--password-stdin")
    case = planned(andon)
    andon.refusal(*andon.selecting(case))
    assert andon("inbox", "--status", "all")["total"] == 0
    assert andon("supply", "walkthrough")["next_case"]["recommended"] == "priority"
    monkeypatch.setattr("sys.stdin", io.StringIO("correct horse\n"))
    assert andon(*andon.selecting(case), "--as", "ada", "--password-stdin")["state"] == "EXECUTING"


def test_the_demo_is_labelled_and_leaves_the_workspace_as_it_was(andon):
    before = andon("supply", "seed")
    shown = andon.text("supply", "walkthrough")
    assert shown.startswith("SIMULATED")
    assert "15:00 cutoff" in shown
    assert [case["id"] for case in andon("supply", "list")["cases"]] == [before["id"]]
    assert andon("supply", "playbook")["policy_version"] == 1


def test_a_named_sandbox_is_seeded_once_and_is_apart_from_the_others(andon):
    first = andon.place(planned(andon, "--workspace-id", "north / 1"))
    andon("supply", "advance", first["id"], "--hours", 10)
    again = andon("supply", "seed", "--workspace-id", "north / 1")
    assert (again["id"], again["hour"]) == (first["id"], 10)
    other = andon.select(planned(andon))
    assert (other["hour"], other["reservations"][0]["quantity"]) == (0, 6)


@pytest.mark.parametrize("command", ["case", "plan", "execute", "reconcile", "evaluate", "cancel"])
def test_an_unknown_case_is_not_found(andon, command):
    assert andon.refusal("supply", command, "c-nothing")["code"] == "not_found"


def test_every_step_reads_as_simulated_and_names_the_next(andon):
    id = andon("supply", "seed")["id"]
    steps = [
        (["case", id], f"plan {id}"),
        (["plan", id], f"select {id} economy --expected-revision 2"),
        (["select", id, "economy", "--expected-revision", 2], f"execute {id}"),
        (["execute", id], f"advance {id}"),
        (["advance", id, "--hours", 72], f"evaluate {id}"),
        (["evaluate", id], f"correction {id} --expected-policy-version 1"),
        (["correction", id, "--expected-policy-version", 1], "policy 2"),
        (["playbook"], "15:00"),
        (["list"], "CLOSED"),
    ]
    for words, expected in steps:
        shown = andon.text("supply", *words)
        assert "SIMULATED" in shown
        assert expected in shown


def test_the_example_is_the_plant_that_ships_in_the_package():
    assert (Path(__file__).parents[3] / "examples" / "orange").resolve() == SimulatedErp.reference_plant.resolve()


def test_a_job_under_way_keeps_its_machine_while_orders_are_placed(andon):
    plant = andon.export(
        routings="item,work_center,run_minutes\nA,press,6000\nB,press,600",
        work_centers="work_center\npress",
        offers="supplier,item,lead_hours\nACME,C,48\nACME,D,48",
        orders="order,item,quantity,due\nSO-A,A,1,2026-01-09T04:00\nSO-B,B,1,2026-01-09T14:00\n"
        "SO-C,C,1,2026-01-10T06:00\nSO-D,D,1,2026-01-11T12:00",
    )
    id = andon.place(andon("supply", "plan", andon("supply", "seed", plant)["id"]))["id"]
    for _ in range(2):
        (release,) = andon("supply", "advance", id, "--hours", 30)["proposals"]
        andon("approve", release["id"])
        andon("execute", release["id"])
    andon("supply", "advance", id, "--hours", 100)
    assert [each["error_hours"] for each in andon("supply", "evaluate", id)["evaluation"]["orders"]] == [0, 0, 0, 0]
