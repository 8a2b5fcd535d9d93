from concurrent.futures import ThreadPoolExecutor

import pytest

from andon import app
from andon.desks.fleet.loop import dispatching
from andon.simulators.fleet import api
from tests.fleet.loop.conftest import AT, BROKEN, open_signals, run_jobs, write_logs

RESOLVE = (f"/api/fleet/machines/{BROKEN}/resolve-fault", {})


def recommend(andon, kind, *words):
    found = andon("fleet", "evaluate", *words)
    (option,) = (each for each in found["findings"] if each["type"] == kind)
    chosen = ("--execution-id", found["execution_id"], "--action", option["action_id"])
    return andon("fleet", "recommend", *chosen)["recommendation_id"]


def as_new(floor):
    for machine in floor.machines.values():
        machine.health = 0.95
    floor.advance(5)


def done_by_us(floor):
    events = api.answer(floor, "GET", "/api/fleet/events", {"since": floor.latest_seq - 2000, "limit": 2000})[1]
    return [(each["action"], each["machine"]) for each in events["events"] if each.get("request_key")]


def test_nothing_is_sent_before_approval_and_then_only_once(andon, workspace, simulator):
    proposed = andon("fleet", "recommend")
    id = proposed["recommendation_id"]
    assert (proposed["status"], proposed["decision"]["status"]) == ("awaiting_approval",) * 2
    assert andon("fleet", "replan", id)["status"] == "awaiting_approval"
    andon("approve", id)
    assert done_by_us(simulator.floor) == []
    first, again = andon("fleet", "replan", id), andon("fleet", "replan", id)
    assert (first["status"], first["actuation"]["actuated"], first["simulated"]) == ("completed", True, True)
    assert (again["actuation"]["actuated"], again["actuation"]["already_done"]) == (False, True)
    assert done_by_us(simulator.floor) == [("resolve", BROKEN)]


def test_many_callers_at_once_send_one_command(andon, ann, plant):
    ann("approve", id := recommend(andon, "resolve"))

    def replan(_):
        with app.open_context() as context:
            return dispatching.dispatch(context, id).obstacle

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(replan, range(4))) == [None] * 4
    assert plant.posts == [RESOLVE]


def test_the_approved_machine_is_acted_on_whatever_has_broken_since(andon, ann, plant):
    ann("approve", id := recommend(andon, "resolve"))
    api.answer(plant.floor, "POST", "/api/fleet/machines/M-01/inject-fault", {"minutes": 400})
    plant.floor.advance(10)
    andon("fleet", "replan", id)
    assert plant.posts == [RESOLVE]


@pytest.mark.parametrize("kind", ["speed", "resequence", "operator"])
def test_an_action_with_no_route_is_a_work_instruction_and_moves_nothing(andon, ann, plant, kind):
    plant.floor.lines[plant.floor.machines[BROKEN].line].spare_operators = 1
    as_new(plant.floor)
    ann("approve", id := recommend(andon, kind))
    issued = andon("fleet", "replan", id)
    assert (issued["actuation"]["status"], issued["decision_status"]) == ("awaiting_confirmation", "dispatched")
    run_jobs(andon)
    assert andon.refusal("resolve", id, "--happened")["code"] == "sign_in_required"
    assert ann("resolve", id, "--happened")["items"][0]["status"] == "executed"
    assert plant.posts == []


def test_a_real_server_needs_an_enrolled_person(andon, plant):
    andon("approve", id := recommend(andon, "resolve"))
    assert andon.refusal("fleet", "replan", id)["code"] == "enrolment_required"
    assert plant.posts == []


@pytest.mark.parametrize("claim", [{"simulated": True}, {"simulator": "andon"}])
def test_a_server_that_claims_to_be_simulated_gets_no_real_command(andon, plant, claim):
    plant.change = lambda reply: reply | claim
    andon("approve", id := recommend(andon, "resolve"))
    assert not andon("fleet", "replan", id)["actuation"]["actuated"]
    assert [path for path, _body in plant.posts if not path.startswith("/simulated/")] == []
    assert plant.floor.machines[BROKEN].state[0] == "down"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ((409, {"error": "locked out"}), "failed"),
        ((200, {"ok": False}), "failed"),
        ((500, {}), "uncertain"),
        ((200, "<html>Sign in</html>"), "uncertain"),
        ((None, None), "uncertain"),
    ],
)
def test_only_a_clear_yes_is_recorded_as_done_and_doubt_is_never_resent(andon, ann, plant, reply, status):
    ann("approve", id := recommend(andon, "resolve"))
    plant.control = reply
    sent = andon("fleet", "replan", id)
    assert (sent["ok"], sent["status"], sent["decision_status"]) == (False, "failed", status)
    plant.control = None
    run_jobs(andon)
    assert andon("fleet", "replan", id)["ok"] == (status == "failed")
    assert len(plant.posts) == 1 + (status == "failed")


def test_nothing_is_sent_while_the_machine_cannot_be_seen(andon, ann, plant):
    ann("approve", id := recommend(andon, "resolve"))
    plant.away = True
    sent = andon("fleet", "replan", id)
    assert (sent["status"], sent["decision_status"], plant.posts) == ("failed", "approved", [])


@pytest.mark.parametrize("change", ["repaired", "shift over", "restarted", "moved"])
def test_an_approval_does_not_outlive_its_facts(andon, simulator, monkeypatch, change):
    andon("approve", id := recommend(andon, "resolve"))
    if change == "repaired":
        api.answer(simulator.floor, "POST", *RESOLVE)
        simulator.floor.advance(10)
    elif change == "shift over":
        simulator.floor.advance(simulator.floor.minutes_left + 5)
    elif change == "restarted":
        simulator.floor.run_id = "another"
    else:
        monkeypatch.delenv("IIOT_FLEET_URL")
    andon.refusal("fleet", "replan", id)
    assert (andon("show", id)["status"], done_by_us(simulator.floor)) == ("stale", [])


def test_speed_is_stopped_if_health_falls_after_approval(andon, simulator):
    as_new(simulator.floor)
    andon("approve", id := recommend(andon, "speed"))
    simulator.floor.machines[andon("show", id)["payload"]["machine"]].health = 0.6
    simulator.floor.advance(5)
    assert "too low for more speed" in andon.refusal("fleet", "replan", id)["message"]


def test_a_recommendation_never_changes_and_newer_records_supersede_it(andon, tmp_path):
    logs = write_logs(tmp_path / "logs", until="2026-11-16T10:30")
    first, same, newer = (andon("fleet", "recommend", logs, *at) for at in [("--at", AT), ("--at", AT), ()])
    assert first["recommendation_id"] == same["recommendation_id"] != newer["recommendation_id"]
    assert (first["decision"]["recommendation_version"], newer["decision"]["recommendation_version"]) == (1, 2)
    assert andon("show", first["recommendation_id"])["forecast"]["current_state"] == first["decision"]["current_state"]
    assert "superseded" in andon.refusal("approve", first["recommendation_id"])["message"]


def test_a_rejected_action_is_neither_approved_nor_recommended_again(andon, logs):
    id = andon("fleet", "recommend", logs)["recommendation_id"]
    andon("reject", id, "--reason", "No fitter")
    assert andon.refusal("approve", id)
    assert andon.refusal("fleet", "replan", id)
    (option,) = (each for each in andon("fleet", "evaluate", logs)["findings"] if each["type"] == "resolve")
    assert option["rejection_reason"] == f"A person rejected this, as {id}."


def test_costs_come_from_the_settings(andon, logs, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text("[fleet.actions.resolve]\ncost = 12.5\nminutes = 5\n")
    assert andon("fleet", "recommend", logs)["findings"][0]["cost_minor"] == 1250
    (data_dir / "andon.toml").write_text("[fleet]\nunit_value = -1\n")
    assert andon.refusal("fleet", "recommend", logs)["code"] == "bad_input"


@pytest.mark.parametrize(("back", "verdict"), [("10:00", "helped"), ("10:50", "unclear"), (None, "harmed")])
def test_the_outcome_is_counted_over_the_rest_of_the_shift_against_no_action(andon, clock, logs, back, verdict):
    clock.advance(hours=2)
    andon("fleet", "import", logs)
    proposed = andon("fleet", "recommend")
    andon("approve", id := proposed["recommendation_id"])
    andon("fleet", "replan", id)
    andon("resolve", id, "--happened")
    run_jobs(andon)
    assert andon("fleet", "replan", id)["outcome"] is None
    clock.advance(hours=5)
    andon("fleet", "import", write_logs(logs, until="2026-11-16T14:00", back=back))
    run_jobs(andon)
    (decision,) = andon("fleet", "decisions")["items"]
    outcome = decision["outcome"]
    assert (decision["status"], outcome["verdict"]) == ("completed", verdict)
    assert outcome["actual_units"] == {"10:00": 240, "10:50": 190, None: 0}[back]
    assert outcome["recovered_low"] < outcome["recovered_units"] <= outcome["recovered_high"]
    assert "fleet.loop" not in andon.text("show", id)
    assert decision["expected_units"] == proposed["findings"][0]["expected_recovered_units"]


def test_an_outcome_with_no_later_records_cannot_be_measured(andon, logs):
    andon("approve", id := recommend(andon, "resolve", logs))
    andon("execute", id)
    andon("resolve", id, "--happened")
    run_jobs(andon)
    outcome = andon("fleet", "replan", id)["outcome"]
    assert (outcome["status"], outcome["recovered_units"]) == ("cannot_be_measured", None)


def test_signals_follow_the_machines_and_take_their_proposals_with_them(andon, workspace, clock, logs):
    clock.advance(hours=2)
    andon("fleet", "import", write_logs(logs, target=440))
    run_jobs(andon)
    run_jobs(andon)
    (down,), (behind,) = open_signals("machine_down"), open_signals("line_behind")
    assert {"machine": "A", "line": "Press", "since": "2026-11-16T09:00:00+00:00"}.items() <= down.details.items()
    assert down.details["expected_return"] > AT
    assert behind.details["line"] == "Press"
    id = recommend(andon, "resolve")
    andon("fleet", "import", write_logs(logs, target=440, until="2026-11-16T10:30", back="10:10"))
    run_jobs(andon)
    assert (open_signals("machine_down"), andon("show", id)["status"]) == ([], "withdrawn")


def test_a_silent_source_resolves_no_signal(andon, plant):
    run_jobs(andon)
    plant.away = True
    run_jobs(andon)
    assert BROKEN in [each.details["machine"] for each in open_signals("machine_down")]


def test_forecasts_are_kept_once_a_quarter_and_scored_when_the_shift_ends(andon, workspace, simulator):
    for minutes in (5, 150, 200):
        run_jobs(andon)
        simulator.floor.advance(minutes)
    assert (andon("fleet", "track-record")["waiting"], andon("fleet", "track-record")["forecasts"]) == (2, 0)
    run_jobs(andon)
    record = andon("fleet", "track-record")
    assert (record["forecasts"], record["simulated"], len({each["actual"] for each in record["items"]})) == (2, True, 1)
    assert sum(each["forecasts"] for each in record["calibration"]) == 2


def test_a_fault_is_resolved_even_where_the_target_is_safe(andon, tmp_path):
    logs = write_logs(tmp_path / "easy", target=150)
    assert andon("fleet", "recommend", logs)["findings"][0]["recommended_action"] == "Resolve the fault on A"
