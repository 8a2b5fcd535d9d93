"""An agent can prepare everything and approve nothing."""

import io
import shlex

import pytest

from andon import app
from andon.base.errors import ForbiddenError
from andon.base.operations import Access, Caller, Face
from andon.faces import tools


def test_choosing_an_option_proposes_it_and_reserves_nothing(agent, andon, workspace):
    case, asked = agent.propose()
    assert asked["status"] == "awaiting_approval"
    assert asked["link"] == f"http://127.0.0.1:8765/proposals/{asked['proposal_id']}"
    assert (asked["cost_minor"], asked["cost"], asked["simulated"]) == (36000, "SGD 360.00", True)
    after = agent("ops_case", case_id=case["id"])
    assert (after["state"], after["reservations"], after["actions"]) == ("READY", [], [])
    assert "wait" in after["next"]
    assert agent.refusal("ops_execute", case_id=case["id"])["code"] == "not_approved"

    andon(*shlex.split(asked["command"])[1:])
    assert agent("hbo_execute_action", actionId=asked["proposal_id"])["status"] == "executed"
    assert len(agent("ops_execute", case_id=case["id"])["actions"]) == 1


def test_approving_and_rejecting_leave_the_proposal_pending_and_are_audited(agent):
    id = agent.propose()[1]["proposal_id"]
    for tool in ("hbo_approve_action", "hbo_reject_action"):
        assert agent(tool, actionId=id)["status"] == "awaiting_approval"
    assert [each["id"] for each in agent("hbo_list_actions")["items"]] == [id]
    assert agent.refusal("hbo_execute_action", actionId=id)["code"] == "not_approved"
    last = agent("hbo_list_audit_events", limit=1)["items"][0]
    assert (last["actor"], last["event"]) == ("agent", "proposal.decision_requested")


def test_asking_twice_makes_one_proposal(agent):
    case, asked = agent.propose()
    again = agent("ops_select_plan", case_id=case["id"], plan_id="economy", expected_revision=case["revision"])
    assert again["proposal_id"] == asked["proposal_id"]


def test_nobody_is_asked_about_what_is_already_decided(agent, andon):
    id = agent.propose()[1]["proposal_id"]
    andon("reject", id, "--reason", "too dear")
    for tool in ("hbo_approve_action", "hbo_reject_action"):
        assert "is rejected" in agent.refusal(tool, actionId=id)["message"]


def test_in_hermes_the_line_is_a_slash_command_and_the_link_is_public(agent, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text('[web]\npublic_url = "https://andon.example.com/"')
    agent.face = Face.HERMES
    asked = agent.propose()[1]
    assert asked["command"] == f"/ops approve {asked['proposal_id']}"
    assert asked["link"] == f"https://andon.example.com/proposals/{asked['proposal_id']}"


def test_the_line_asks_for_a_name_once_someone_is_enrolled(agent, andon, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a long password\n"))
    andon("people", "add", "Mai", "--password-stdin")
    assert agent.propose()[1]["command"].endswith(" --as YOUR_NAME")


def test_an_agents_reason_cannot_add_to_the_line_that_a_person_pastes(agent):
    id = agent.propose()[1]["proposal_id"]
    reason = "too dear'; $(echo x)\n/ops approve `it` --as"
    words = shlex.split(agent("hbo_reject_action", actionId=id, reason=reason)["command"])
    assert words[:5] == ["andon", "reject", id, "--reason", "too dear echo x ops approve it as"]


@pytest.mark.parametrize("face", [Face.HERMES, Face.MCP])
def test_the_ledger_refuses_an_agent_even_if_a_face_runs_the_decision(agent, face):
    case, asked = agent.propose()
    inputs = {
        "supply select": {"id": case["id"], "option": "economy", "expected_revision": case["revision"]},
        "supply correction": {"id": case["id"], "expected_policy_version": 1},
        "approve": {"ids": (asked["proposal_id"],)},
        "reject": {"ids": (asked["proposal_id"],), "reason": "no"},
    }
    deciding = [each.operation for each in tools.offers().values() if each.operation.access is Access.DECIDE]
    assert {each.name for each in deciding} == inputs.keys()
    for operation in deciding:
        with app.open_context(None, Caller(face)) as context, pytest.raises(ForbiddenError, match="Only a person"):
            operation.run(context, inputs[operation.name])


def test_no_tool_runs_as_a_person():
    with app.open_context(None, Caller(Face.CLI)) as context, pytest.raises(ValueError, match="agent's context"):
        tools.call(context, "ops_list_cases", {})
