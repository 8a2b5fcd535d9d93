import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from andon import app
from andon.base.operations import Caller
from andon.desks.fleet.loop import snapshots, stages, stored_form
from andon.desks.fleet.loop.skills import SKILLS
from andon.simulators.fleet import api, serving
from andon.simulators.fleet.floor import Floor
from tests.fleet.loop.conftest import AT, values, write_logs
from tests.tools.agent import Agent

KEYS = (
    "ok skill status summary source sources observations calculations findings assumptions constraints "
    "recommended_next_skill scope audit data_quality confidence"
)
KINDS = {"Observed", "Calculated", "Inferred", "Predicted", "Recommended", "Executed"}


def test_every_stage_gives_the_whole_envelope_with_tagged_items(andon, logs):
    whole = andon("fleet", "analyze", logs)
    assert list(whole["stages"]) == list(SKILLS.values())[:5]
    for (name, skill), following in zip(SKILLS.items(), list(SKILLS.values())[1:], strict=False):
        stage = whole["stages"][skill]
        assert set(KEYS.split()) <= stage.keys()
        assert (stage["summary"], stage["recommended_next_skill"]) == (whole[name], following)
        assert stage["audit"]["execution_id"] == whole["execution_id"]
        assert {each["kind"] for each in stage["observations"] + stage["calculations"] + stage["findings"]} <= KINDS
        assert (stage["scope"]["plant"], stage["scope"]["line"], stage["scope"]["asset"]) == (
            "Example Works",
            "Press",
            "A",
        )


def test_output_is_counted_and_the_shift_clock_moves(andon, logs):
    early, late = (
        values(andon("fleet", "measure", logs, "--at", at, "--line", "Press")) for at in ("2026-11-16T08:00", AT)
    )
    assert (early["actual_units"], early["planned_units"], early["downtime_minutes"]) == (120, 100, 0)
    assert (late["actual_units"], late["planned_units"], late["downtime_minutes"]) == (180, 200, 60)
    assert (late["production_gap_units"], late["availability_pct"], late["machine_state"]) == (20, 75, "down")


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 239), st.integers(1, 900))
def test_losses_add_up_to_the_gap_after_rounding(andon, tmp_path, minute, target):
    logs = write_logs(tmp_path / "logs", target=target, days=3)
    found = andon("fleet", "explain", logs, "--line", "A", "--at", f"2026-11-16T{6 + minute // 60:02}:{minute % 60:02}")
    figures = values(found)
    assert sum(each["lost_units"] for each in found["findings"]) == pytest.approx(figures["gap_units"], abs=1e-9)
    assert figures["explained_units"] + figures["unexplained_units"] == pytest.approx(figures["gap_units"], abs=1e-9)


def test_a_loss_is_as_long_as_its_record_and_cites_it(andon, logs):
    found = andon("fleet", "explain", logs)
    loss = found["findings"][0]
    assert (loss["cause"], loss["reason"], loss["minutes"], loss["lost_units"]) == ("down", "jam", 60, 50)
    assert found["audit"]["evidence"]["event_ids"][0] == "A/state/2026-11-16T09:00:00+00:00"


def test_a_constraint_that_the_records_cannot_check_does_not_pass(andon, logs):
    found = andon("fleet", "evaluate", logs)
    assert {"pass", "fail", "unknown"} >= {each["result"] for each in found["constraints"]} > {"pass"}
    ids = [each["action_id"] for each in found["findings"]]
    assert ids == [*(f"ACT-00{rank}" for rank in range(1, 7)), "ACT-000"]


def test_the_chance_is_not_the_attainment_ratio(andon, tmp_path):
    found = andon("fleet", "recommend", write_logs(tmp_path / "logs", target=440))["decision"]
    state = found["current_state"]
    assert state["target_attainment_ratio"] > 0.7
    assert state["target_attainment_probability"] < 0.2
    after = found["expected_effect"]
    assert after["target_attainment_probability_after"] < after["forecast_output_after_action"] / 440 - 0.3


def test_a_line_ahead_is_not_called_short(andon, logs):
    whole = andon("fleet", "analyze", logs, "--line", "saw")
    assert "90 ahead of the 150" in whole["measure"]
    assert whole["stages"][SKILLS["predict"]]["findings"][0]["shortfall_units"] == 0
    assert (whole["recommendation_id"], andon("inbox")["total"]) == (None, 0)


def test_the_chance_does_not_depend_on_how_often_one_looks(andon, simulator):
    first, *later = (andon("fleet", "predict")["findings"] for _ in range(3))
    assert later == [first, first]


def test_fleet_oee_adds_times_and_counts(andon, logs):
    (logs / "machines.csv").write_text("machine,line,ideal_cycle_seconds,target_per_shift\nA,P,60,400\nB,S,30,300\n")
    (logs / "closures.csv").write_text("calendar,start,end\nA,2026-11-16 09:00,2026-11-16 14:00\n")
    # A is at 100% for 180 minutes and B at 50% for 240, whose plain mean is 75.
    assert values(andon("fleet", "measure", logs))["fleet_oee_pct"] == 71.4


def test_a_missing_reading_is_seen_as_missing(andon, plant):
    whole = andon("fleet", "measure")
    plant.change = lambda reply: (
        reply
        | {"machines": [m | {"health": None} for m in reply.get("machines", [])[:3]] + reply.get("machines", [])[3:]}
    )
    gappy = andon("fleet", "measure")
    assert (whole["data_quality"]["completeness"], gappy["data_quality"]["completeness"]) == (1, 0.4)
    assert gappy["status"] == "degraded"
    assert gappy["confidence"]["score"] < whole["confidence"]["score"]


def test_an_execution_id_pins_its_snapshot_across_processes(andon, logs):
    first = andon("fleet", "analyze", logs)
    write_logs(logs, until="2026-11-16T12:00")
    command = [
        sys.executable,
        "-m",
        "andon",
        "fleet",
        "predict",
        logs,
        "--execution-id",
        first["execution_id"],
        "--json",
    ]
    assert (
        json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        == first["stages"][SKILLS["predict"]]
    )


def test_only_the_last_snapshots_are_kept_and_none_is_made_up(andon, workspace, logs, monkeypatch):
    monkeypatch.setattr(snapshots, "KEPT", 2)
    first, second, _third = (andon("fleet", "measure", logs)["execution_id"] for _ in range(3))
    assert andon("fleet", "explain", "--execution-id", second)["ok"]
    assert andon.refusal("fleet", "explain", logs, "--execution-id", first)["code"] == "unknown_execution"
    assert "about Press" in andon.refusal("fleet", "explain", "--execution-id", second, "--line", "Saw")["message"]


def test_a_stored_snapshot_reads_back_the_same(simulator):
    with app.open_context() as context:
        situation = snapshots.take(context)
        restored = snapshots.pinned(context, situation.execution_id)
    assert stored_form.to_text(restored) == stored_form.to_text(situation)
    assert restored.recommended.title == situation.recommended.title


def test_counts_alone_are_held_to_their_usual_output(andon, logs):
    for name in ("machines", "states"):
        (logs / f"{name}.csv").unlink()
    found = andon("fleet", "measure", logs)
    assert "usual output" in found["summary"]
    assert {"label": "target_units", "value": values(found)["target_units"], "kind": "Inferred"} in found[
        "observations"
    ]
    assert values(found)["oee_pct"] is None


def test_a_silent_line_is_not_said_to_have_made_nothing(andon, logs):
    (logs / "states.csv").unlink()
    rows = (logs / "counts.csv").read_text().splitlines(keepends=True)
    (logs / "counts.csv").write_text("".join(row for row in rows if not row.startswith("B,2026-11-16")))
    assert andon("fleet", "measure", logs)["scope"]["line"] == "Press"
    silent = andon("fleet", "measure", logs, "--line", "Saw")
    assert (silent["summary"], values(silent)["actual_units"]) == ("Saw has no records in this shift.", None)
    assert (silent["status"], silent["data_quality"]["completeness"]) == ("degraded", 0.5)


def test_output_worked_out_from_rates_is_not_called_observed(andon, plant):
    known = ("id", "cell", "status", "availability", "performance", "quality", "target_per_hour", "throughput_per_hour")
    plant.change = lambda reply: {"machines": [{name: each[name] for name in known} for each in reply["machines"]]}
    found = andon("fleet", "measure")
    assert [each["kind"] for each in found["observations"] if each["label"] == "actual_units"] == ["Inferred"]


def test_a_time_before_the_records_is_refused(andon, logs):
    assert andon.refusal("fleet", "measure", logs, "--at", "2020-01-01T10:00")["code"] == "no_shift"


def test_a_failed_live_source_is_an_error_whatever_else_is_stored(andon, plant, logs):
    andon("fleet", "import", logs)
    assert andon("fleet", "measure")["ok"]
    plant.away = True
    assert andon.refusal("fleet", "measure")["code"] == "source_unavailable"


def test_a_tool_only_chooses_among_the_sources_of_the_settings(andon, plant, simulator):
    agent = Agent()
    for name in (SKILLS["measure"], "optimize_analyze_fleet"):
        assert agent.refusal(name, fleet_url=plant.url)["code"] == "unknown_source"
    assert agent(SKILLS["measure"], fleet_url=f"{simulator.url}/")["summary"].startswith("Simulated.")


@pytest.mark.parametrize("lang", ["en", "vi"])
def test_an_agent_gets_each_stage_s_findings_whole(andon, simulator, lang):
    agent = Agent()
    whole = agent("optimize_analyze_fleet", lang=lang)
    assert "hbo_approve_action" in whole["next"]
    for skill in list(SKILLS.values())[:5]:
        reply = agent(skill, execution_id=whole["execution_id"], lang=lang)
        assert set(KEYS.split()) <= reply.keys()
        assert "findings" not in reply.get("cut", {})
    assert agent(SKILLS["replan"], execution_id=whole["execution_id"])["status"] == "awaiting_approval"


def test_vietnamese_changes_the_words_and_no_figure(andon, logs):
    english = andon("fleet", "analyze", logs)
    vietnamese = andon("fleet", "analyze", "--execution-id", english["execution_id"], "--lang", "vi")
    assert "mục tiêu" in vietnamese["predict"]
    assert "phê duyệt" in vietnamese["recommend"]
    assert all(values(each) == values(english["stages"][skill]) for skill, each in vietnamese["stages"].items())


class Scripted:
    name = "scripted"

    def __init__(self, answer):
        self.answer = answer

    def complete(self, prompt):
        return json.dumps(self.answer)


@pytest.mark.parametrize(
    ("prose", "source"),
    [
        ("Press is 20 units behind.", "llm"),
        ("Press is 35 units behind.", "fallback"),
        ("Press chậm ba trăm sản phẩm.", "fallback"),
        (["not text"], "fallback"),
    ],
)
def test_a_model_may_word_a_summary_and_add_no_figure(logs, prose, source):
    with app.open_context(None, Caller(model=Scripted({"measure": prose}))) as context:
        found = stages.stage(context, snapshots.take(context, logs=logs), "measure", "en")
    assert (found.source, found.summary == prose) == (source, source == "llm")


def test_a_model_cannot_word_away_the_wait_for_approval(logs):
    with app.open_context(None, Caller(model=Scripted({"recommend": "All is well."}))) as context:
        found = stages.recommend(context, snapshots.take(context, logs=logs), "en")
    assert found.summary == f"All is well. Nothing is done until a person approves {found.recommendation_id}."


def test_a_fault_that_costs_more_comes_before_the_line_least_likely_to_reach_its_target(andon, monkeypatch):
    floor = Floor.seeded(seed=3)
    api.answer(floor, "POST", "/api/fleet/machines/M-12/inject-fault", {"minutes": 200})
    floor.advance(20)
    with serving.running(floor) as url:
        monkeypatch.setenv("IIOT_FLEET_URL", url)
        measured, recommended = andon("fleet", "measure"), andon("fleet", "recommend")
    assert measured["findings"][0]["line"] != recommended["scope"]["line"]
    assert recommended["findings"][0]["recommended_action"] == "Resolve the fault on M-12"
