"""Seeded random plants, as stored plants and in sandboxes."""

import pytest

from tests.supply.random_plants import random_plant


def releases(result):
    return [each for each in result["proposals"] if each["kind"] == "release_purchases"]


@pytest.mark.parametrize("seed", range(3))
def test_an_import_that_changes_nothing_leaves_a_plan_fresh_and_buys_nothing_more(andon, tmp_path, seed):
    def add_history(order):
        result = andon.load(None, shipments=f"order,shipped\n{order},2020-01-01")
        assert result["changed"]
        return result

    random_plant(seed, tmp_path)
    case = andon("supply", "open", tmp_path, "--time-limit", 0.1)
    add_history("OLD-1")
    assert andon.place(case)["state"] == "OBSERVING"
    assert releases(add_history("OLD-2")) == []


@pytest.mark.parametrize("seed", range(3, 6))
def test_with_no_hidden_truths_each_purchase_is_received_as_forecast(andon, tmp_path, seed):
    random_plant(seed, tmp_path)
    case = andon.place(andon("supply", "plan", andon("supply", "seed", tmp_path)["id"], "--time-limit", 0.1))
    andon("supply", "advance", case["id"], "--hours", 8760)
    received = andon("supply", "evaluate", case["id"])["evaluation"]["purchases"]
    ordered = [each for each in case["actions"] if each["title"].startswith("Order")]
    assert {(each["id"].partition(".")[0], each["error_hours"]) for each in received} == {(a["id"], 0) for a in ordered}
