"""A fleet API server with a snapshot of rates, and no clock, counts or events."""

import json
from types import SimpleNamespace

import pytest

from tests.fleet.loop.conftest import recording, values

SOUND = {
    "status": "running",
    "availability": 0.95,
    "performance": 0.9,
    "quality": 1,
    "oee": 0.855,
    "health": 0.9,
    "target_per_hour": 100,
    "throughput_per_hour": 85.5,
    "defect_rate": 0,
    "downtime_minutes": 6,
    "temperature_c": 60,
    "vibration_mms": 2,
    "baseline": {"performance": 0.9},
}
DOWN = {"status": "down", "availability": 0.5, "oee": 0.45, "throughput_per_hour": 0, "downtime_minutes": 60}
WORN = {"health": 0.45, "performance": 0.6, "oee": 0.57, "throughput_per_hour": 57}
STARVED = DOWN | {"status": "idle", "status_reason": "material_starvation", "downtime_minutes": 0}


@pytest.fixture
def server(monkeypatch):
    machines = [SOUND | {"id": f"M-{index + 1:02}", "cell": "AB"[index // 10]} for index in range(20)]
    snapshot = {"simulation_minute": 120, "machines": machines, "intake": {"queue_len": 2, "supply": {"Lid": 9}}}
    served = SimpleNamespace(snapshot=snapshot, machine=machines[7], posts=[])

    def answer(method, target, body, headers):
        if method == "POST":
            served.posts.append((target, json.loads(body)))
        return 200, {"ok": True} if method == "POST" else snapshot

    with recording(answer) as url:
        monkeypatch.setenv("IIOT_FLEET_URL", url)
        yield served


@pytest.mark.parametrize(
    ("trouble", "path", "body"),
    [
        (DOWN, "machines/M-08/resolve-fault", {}),
        (WORN, "machines/M-08/maintenance", {"action": "full_service"}),
        (STARVED, "intake/release", {"product": "Lid", "count": 1}),
    ],
)
def test_one_troubled_machine_of_ten_gets_its_command_once_a_person_approves(andon, ann, server, trouble, path, body):
    server.machine |= trouble
    id = andon("fleet", "analyze")["recommendation_id"]
    ann("approve", id)
    assert [andon("fleet", "replan", id)["findings"][0]["actuated"] for _ in range(2)] == [True, False]
    assert server.posts == [(f"/api/fleet/{path}", body)]


def test_nothing_is_released_from_empty_stores(andon, server):
    server.machine |= STARVED
    server.snapshot["intake"]["supply"] = {"Lid": 0}
    assert not next(each for each in andon("fleet", "evaluate")["findings"] if each["type"] == "release")["feasible"]


@pytest.mark.parametrize(("minute", "left"), [(120, 360), (600, 360), (0, 479)])
def test_the_servers_own_minutes_say_how_far_the_shift_has_come(andon, server, minute, left):
    server.snapshot["simulation_minute"] = minute
    found = values(andon("fleet", "predict"))
    assert found["minutes_remaining"] == pytest.approx(left, abs=1)
    assert found["forecast_units"] == pytest.approx(10 * 8 * 85.5, rel=0.08)


def test_time_that_nobody_watched_follows_the_reported_ratios_and_is_marked_inferred(andon, server):
    server.machine |= DOWN
    andon("fleet", "measure")
    server.snapshot["simulation_minute"] += 1
    measured, explained = andon("fleet", "measure"), andon("fleet", "explain")
    assert values(measured)["availability_pct"] == pytest.approx(90.5, abs=0.2)
    assert values(measured)["performance_pct"] == pytest.approx(90, abs=0.2)
    assert measured["confidence"]["level"] == "low"
    largest = explained["findings"][0]
    assert {"cause": "down", "machine": "M-08", "minutes": 60 + 1, "kind": "Inferred"}.items() <= largest.items()
    assert sum(each["lost_units"] for each in explained["findings"]) == pytest.approx(values(explained)["gap_units"])
