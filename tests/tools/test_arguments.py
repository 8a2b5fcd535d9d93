import json
import math
import random
import shutil
from pathlib import Path

import pytest

from andon.faces.tools import offers

ORANGE = Path(__file__).parents[2] / "examples" / "orange"


@pytest.fixture
def allowed(data_dir, tmp_path):
    folder = tmp_path / "exports"
    shutil.copytree(ORANGE, folder / "today")
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text(f"[tools]\nfolders = [{json.dumps(str(folder))}]")
    return folder


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"hours": 8761}, "at most 8,760"),
        ({"hours": -1}, "at least 0"),
        ({"hours": "99"}, "must be a number"),
        ({"hours": True}, "must be a number"),
        ({"hours": math.nan}, "must be a number"),
        ({}, "hours is missing"),
        ({"hours": 1, "crash": True}, "'crash' is not an input"),
        ({"hours": 1, "case_id": ""}, "is empty"),
        ({"hours": 1, "case_id": "c" * 129}, "longer than 128"),
    ],
)
def test_arguments_outside_the_schema_are_refused_with_how_to_call(agent, arguments, cause):
    error = agent.refusal("ops_advance_demo", **{"case_id": "c-1"} | arguments)
    assert error["code"] == "bad_input"
    assert cause in error["message"]
    assert "ops_advance_demo(case_id, hours)" in error["next"]


def test_null_is_left_out_and_a_whole_number_may_have_a_point(agent):
    case = agent("ops_seed_demo", workspace_id=None)
    assert agent("ops_plan", case_id=case["id"], expected_revision=1.0)["state"] == "READY"


def test_a_refusal_names_the_tool_that_helps(agent):
    assert "`ops_list_cases`" in agent.refusal("ops_case", case_id="c-none")["message"]
    stale = agent.refusal("ops_plan", case_id=agent("ops_seed_demo")["id"], expected_revision=7)
    assert (stale["code"], "`ops_case`" in stale["message"]) == ("stale_revision", True)
    assert "ops_seed_demo" in agent.refusal("ops_approve")["next"]


def test_no_arguments_make_a_tool_fail_inside(agent, allowed):
    case, asked = agent.propose()
    odd = [None, True, 0, -1, 2, 10**400, 1e308, math.inf, [], [[]], {}, {"x": "y"}, {"\0": 1}, {"SUP-ECO": 3}]
    odd += ["", " ", "\0", "\ud800", "é" * 128, "../..", "~nobody", "x" * 900, "y" * 10**5, "options.²", "today"]
    right = {"case_id": case["id"], "actionId": asked["proposal_id"], "plan_id": "wait", "plant": "today", "hours": 0}
    chance = random.Random(6)
    for offer in offers().values():
        usual = {name: right.get(name, 2) for name, each in offer.takes.items() if each.required or name in right}
        tries = [usual | {name: value} for name in offer.takes for value in chance.sample(odd, 8)]
        for arguments in [*tries, "text", [1], {str(number): 1 for number in range(3000)}]:
            reply = json.loads(agent.reply(offer.name, arguments).text)
            assert reply.get("error", {}).get("code") not in ("internal_error", "system_error"), (offer.name, arguments)


def test_by_default_no_folder_is_allowed(agent):
    error = agent.refusal("ops_check_plant", plant=str(ORANGE))
    assert error["code"] == "folder_not_allowed"
    assert "[tools]" in error["message"]


def test_a_plant_in_an_allowed_folder_is_checked_and_nothing_is_stored(agent, allowed, data_dir):
    for plant in ("today", str(allowed / "today")):
        assert [each["order"] for each in agent("ops_check_plant", plant=plant)["late"]] == ["SO-208"]
    assert agent("ops_what_if", plant="today")["recommended"] == "economy"
    assert agent("ops_what_if", plant="today", delay={"SUP-ECO": 1})["recommended"] == "priority"
    assert agent("ops_what_if", plant="today", expedite_limit=10)["recommended"] == "wait"
    assert [each.name for each in data_dir.iterdir()] == ["andon.toml"]


def test_no_path_or_link_leads_out_of_the_allowed_folders(agent, allowed, tmp_path):
    outside = shutil.copytree(ORANGE, tmp_path / "exports-private")
    (allowed / "link").symlink_to(outside)
    (allowed / "today" / "orders.csv").unlink()
    (allowed / "today" / "orders.csv").symlink_to(outside / "orders.csv")
    for plant in (str(outside), "../exports-private", "../absent", "link", "today"):
        assert agent.refusal("ops_check_plant", plant=plant)["code"] == "folder_not_allowed"


def test_with_no_plant_stored_the_agent_learns_which_there_are(agent, allowed):
    error = agent.refusal("ops_check_plant")
    assert error["plants"] == [str(allowed / "today")]


def test_an_agent_opens_a_case_on_the_plant_that_a_person_imported(agent, andon):
    andon("supply", "import", ORANGE)
    case = agent("ops_open_case")
    assert (case["simulated"], case["recommended"]) == (False, "economy")
    assert agent.refusal("ops_advance_demo", case_id=case["id"], hours=1)
