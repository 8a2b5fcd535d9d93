import itertools
from collections import Counter
from datetime import datetime
from statistics import mean

import pytest

from andon.base.errors import AndonError
from andon.simulators.fleet import api
from andon.simulators.fleet.floor import AGEING, Floor

MACHINES = "/api/fleet/machines"


def fresh(seed=1, **more):
    return Floor.seeded(seed, **{"history_shifts": 0} | more)


def read(floor, route="snapshot", **query):
    status, body = api.answer(floor, "GET", f"/api/fleet/{route}", query)
    assert status == 200
    return body


def machine(floor, name):
    return next(each for each in read(floor)["machines"] if each["id"] == name)


def act(floor, name, verb, **fields):
    return api.answer(floor, "POST", f"{MACHINES}/{name}/{verb}", fields)


def events(floor):
    return read(floor, "events", limit=10_000)["events"]


def gain(floor, name, verb):
    """What the action adds to the first line's shift, against its twin."""
    acted, idle = floor.copy(), floor.copy()
    status, _ = act(acted, name, verb)
    acted.finish_shift()
    idle.finish_shift()
    return read(acted)["lines"][0]["good"] - read(idle)["lines"][0]["good"] if status == 200 else 0


def test_a_seed_replays_in_steps_of_any_size():
    whole, stepped = fresh(minutes_into_shift=600), fresh(minutes_into_shift=0)
    for minutes in (1, 7, 472, 120):
        stepped.advance(minutes)
    assert events(whole) == events(stepped) != events(fresh(2, minutes_into_shift=600))


def test_an_action_leaves_the_other_lines_and_the_twin_as_they_were():
    floor = fresh()
    twin = floor.copy()
    act(floor, "M-02", "maintenance")
    floor.finish_shift()
    twin.finish_shift()
    assert read(floor)["machines"][5:] == read(twin)["machines"][5:]
    assert read(floor)["machines"][:5] != read(twin)["machines"][:5]
    assert events(twin) == events(fresh(minutes_into_shift=480))


@pytest.mark.parametrize("seed", range(5))
def test_no_piece_is_made_from_nothing_and_the_log_adds_up_to_the_counters(seed):
    floor = fresh(seed, machines=5, history_shifts=2)
    counted, machines = Counter(), read(floor)["machines"]
    for event in events(floor):
        counted[event["machine"]] += event.get("good", 0)
    assert counted == {each["id"]: each["good_count"] for each in machines}
    for before, after in itertools.pairwise(machines):
        held = after["buffer_capacity"] // 2 + before["good_count"] - after["good_count"] - after["scrap_count"]
        assert 0 <= held == after["buffer"] <= after["buffer_capacity"]


def test_a_machine_that_is_down_blocks_those_before_it_and_starves_those_after():
    floor = fresh()
    act(floor, "M-03", "inject-fault", minutes=200)
    floor.advance(120)
    assert [each["state"] for each in read(floor)["machines"][1:4]] == ["blocked", "down", "starved"]


def test_the_log_is_in_order_and_reaches_back_through_earlier_shifts():
    floor = Floor.seeded(machines=5)
    log = events(floor)
    assert [each["seq"] for each in log] == list(range(1, len(log) + 1))
    assert [each["time"] for each in log] == sorted(each["time"] for each in log)
    worked = datetime.fromisoformat(read(floor)["shift"]["start"]) - datetime.fromisoformat(log[0]["time"])
    assert worked.total_seconds() == 15 * 8 * 3600
    assert {"running", "down", "idle", "starved", "blocked", "setup", "planned"} <= {each.get("state") for each in log}
    assert read(floor, "events", since=7, limit=3)["events"] == log[7:10]


def test_the_ageing_machine_declines_until_it_is_serviced():
    floor = fresh(scenario=AGEING, minutes_into_shift=0)
    health = [machine(floor, "M-08")["health"]]
    for _ in range(2):
        floor.advance(120)
        health.append(machine(floor, "M-08")["health"])
    assert health[0] > health[1] > health[2] < 0.7
    act(floor, "M-08", "maintenance")
    floor.advance(120)
    assert machine(floor, "M-08")["health"] > 0.9


def test_an_unknown_scenario_is_refused_with_the_name_of_the_known_one():
    with pytest.raises(AndonError, match=AGEING):
        fresh(scenario="meteor")


@pytest.mark.parametrize(
    ("verb", "health", "helps"),
    [
        ("maintenance", 0.4, True),
        ("maintenance", 0.98, False),
        ("speed", 0.98, True),
        ("speed", 0.45, False),
        ("resequence", 0.9, True),
        ("operator", 0.9, True),
    ],
)
def test_an_action_pays_where_it_should(verb, health, helps):
    floors = [fresh(seed, machines=1, minutes_into_shift=30) for seed in range(40)]
    for floor in floors:
        floor.machines["M-01"].health = health
    assert (mean(gain(floor, "M-01", verb) for floor in floors) > 0) == helps


def test_resolving_a_fault_shortens_it_and_mends_no_wear():
    floor = fresh(machines=1)
    act(floor, "M-01", "inject-fault", minutes=90)
    health = machine(floor, "M-01")["health"]
    assert gain(floor, "M-01", "resolve-fault") > 50
    act(floor, "M-01", "resolve-fault")
    assert machine(floor, "M-01")["health"] == health


def test_a_release_feeds_a_starved_line_from_what_stores_hold():
    floor = fresh(machines=1)
    floor.lines["L1"].shortage_minutes = 200
    floor.advance(90)
    assert machine(floor, "M-01")["status_reason"] == "material_starvation"
    ((product, held),) = read(floor, "intake")["supply"].items()
    release = "/api/fleet/intake/release"
    assert api.answer(floor, "POST", release, {"product": product, "count": held + 1})[1]["code"] == "no_supply"
    assert api.answer(floor, "POST", release, {"product": product, "count": held})[0] == 200
    floor.advance(1)
    assert (machine(floor, "M-01")["status"], read(floor, "intake")["supply"]) == ("running", {product: 0})
