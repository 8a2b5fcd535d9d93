"""Seeded random plants, each run in a sandbox until nothing more can happen."""

import pytest

from tests.supply.random_plants import random_plant


@pytest.mark.parametrize("seed", range(3))
def test_a_stored_plan_is_fresh_when_made_and_what_it_placed_is_received_once(andon, tmp_path, seed):
    random_plant(seed, tmp_path)
    case = andon("supply", "plan", andon("supply", "seed", tmp_path)["id"], "--time-limit", 0.1)
    # The ERP's own export of the same moment is a new import, so the plan is built again and compared.
    andon("supply", "advance", case["id"], "--hours", 0)
    case = andon.place(case)
    assert {action["status"] for action in case["actions"]} <= {"executed"}

    placed = andon("supply", "evaluate", case["id"])["evaluation"]["purchases"]
    case = andon("supply", "advance", case["id"], "--hours", 0)
    assert [each for each in case["proposals"] if each["kind"] == "release_purchases"] == []

    andon("supply", "advance", case["id"], "--hours", 8760)
    received = andon("supply", "evaluate", case["id"])["evaluation"]["purchases"]
    assert [(each["id"], each["error_hours"]) for each in received] == [(each["id"], 0) for each in placed]
