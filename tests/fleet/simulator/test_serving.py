import os
import re
import signal
import subprocess
import sys

import httpx
import pytest

from andon import app
from andon.simulators.company import fleet as sample
from andon.simulators.company.products import CENTRES
from andon.simulators.fleet import serving
from andon.simulators.fleet.floor import AGEING, Floor

SERVICE = "/api/fleet/machines/M-02/maintenance"


@pytest.fixture
def client():
    with serving.running(Floor.seeded(history_shifts=0)) as url, httpx.Client(base_url=url, trust_env=False) as each:
        yield each


def actions(client):
    events = client.get("/api/fleet/events", params={"limit": 10_000}).json()["events"]
    return [each for each in events if each["event_type"] == "action"]


def test_a_repeated_key_acts_once_and_can_be_looked_up(client):
    key = {"Idempotency-Key": "k-1"}
    assert client.get("/api/fleet/requests/k-1").status_code == 404
    first = client.post(SERVICE, headers=key).json()
    client.post("/api/fleet/control/step", json={"minutes": 30})
    again = client.post(SERVICE, headers=key).json()
    assert (first["repeated"], again["repeated"], again["seq"]) == (False, True, first["seq"])
    assert client.get("/api/fleet/requests/k-1").json()["acted_at"] == first["time"]
    assert client.post(SERVICE.replace("M-02", "M-03"), headers=key).json()["code"] == "key_reused"
    assert [each["request_key"] for each in actions(client)] == ["k-1"]


def test_after_a_reset_the_routes_of_the_old_run_are_gone(client):
    before = client.get("/api/fleet/snapshot").json()
    assert client.post(f"/simulated/{before['run_id']}{SERVICE}").status_code == 200
    client.post("/api/fleet/control/reset")
    assert client.get("/api/fleet/snapshot").json()["machines"] == before["machines"]
    assert client.post(f"/simulated/{before['run_id']}{SERVICE}").status_code == 404


@pytest.mark.parametrize(
    ("path", "content", "status"),
    [
        ("/api/fleet/machines/M-99/maintenance", "{}", 404),
        ("/api/fleet/machines/M-02/paint", "{}", 404),
        (SERVICE, "{", 400),
        (SERVICE, "[]", 400),
        (SERVICE, '{"action": "polish"}', 400),
        ("/api/fleet/machines/M-02/speed", '{"percent": NaN}', 400),
        ("/api/fleet/machines/M-02/inject-fault", '{"reason": []}', 400),
        ("/api/fleet/intake/release", '{"product": {}}', 404),
        ("/api/fleet/control/step", '{"minutes": 1e9}', 400),
        ("/api/fleet/control/speed", '{"minutes_per_sec": "fast"}', 400),
    ],
)
def test_a_bad_request_is_refused_and_does_nothing(client, path, content, status):
    reply = client.post(path, content=content)
    assert (reply.status_code, reply.json()["ok"], actions(client)) == (status, False, [])


def test_a_web_page_cannot_work_the_controls(client):
    assert client.post(SERVICE, headers={"Origin": "https://elsewhere.example"}).json()["code"] == "forbidden"
    assert actions(client) == []


def test_the_clock_keeps_its_pace_and_stands_while_paused():
    seconds = iter(range(100))
    run = serving.Run(Floor.seeded(history_shifts=0), 0.5, running=True, clock=lambda: next(seconds))

    def minutes_in(ticks, verb, **fields):
        before = run.answer("POST", f"/api/fleet/control/{verb}", fields, None)[1]["simulation_minute"]
        for _ in range(ticks):
            run.tick()
        return run.answer("GET", "/health", {}, None)[1]["simulation_minute"] - before

    paces = minutes_in(6, "start"), minutes_in(6, "pause"), minutes_in(2, "resume")
    assert (*paces, minutes_in(2, "speed", minutes_per_sec=10)) == (3, 0, 1, 20)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_serves_the_scenario_until_interrupted():
    command = [sys.executable, "-m", "andon", "fleet", "simulate", "--port", "0", "--seed", "3"]
    environment = os.environ | {"IIOT_FLEET_SCENARIO": AGEING}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            snapshot = httpx.get(f"{url}/api/fleet/snapshot", trust_env=False, timeout=60).json()
        finally:
            process.send_signal(signal.SIGINT)
    assert (len(snapshot["machines"]), snapshot["scenario"], snapshot["simulated"]) == (20, AGEING, True)
    assert process.returncode == 0


def test_the_sample_fleet_is_the_sample_plants_work_centres_and_remembers_what_was_done(data_dir):
    def opened():
        return httpx.Client(transport=sample.transport(app.open_context(data_dir)), base_url="http://sample")

    before = opened().get("/api/fleet/snapshot").json()
    sizes = {each["id"]: len(each["machines"]) for each in before["lines"]}
    assert sizes == {name: machines for name, (machines, _) in CENTRES.items()}
    for _ in range(2):
        opened().post("/api/fleet/machines/Welding%201/resolve-fault", headers={"Idempotency-Key": "k"})
    assert opened().get("/api/fleet/snapshot").json()["latest_seq"] == before["latest_seq"] + 2  # its state and itself
    assert opened().get("/api/fleet/requests/k").json()["machine"] == "Welding 1"
