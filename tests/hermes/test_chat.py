"""Real chat turns, in which a scripted model calls the tools."""

import json
from datetime import datetime, timedelta

import pytest

from andon.faces import tools
from tests.hermes.host import PASSWORD
from tests.hermes.proposals import approver, real_proposal, status
from tests.hermes.scripted_model import FINISHED
from tests.hermes.terminal import at_a_terminal

HOUR_ZERO = datetime.fromisoformat("2026-11-16T16:00+08:00")


def hour(time):
    return (datetime.fromisoformat(time) - HOUR_ZERO) / timedelta(hours=1)


def sales_order(orders):
    return next(each for each in orders if each["order"] == "SO-208")


def review(request):
    try:
        data = json.loads(request["messages"][-1]["content"])
    except ValueError:
        return "A title"
    cited = [each["id"] for each in data["evidence"]]
    found = {"evidence_ids": cited, "affected_order_ids": ["WR-104", "SO-208"], "shortage_units": 6}
    return json.dumps({"summary": "The late controllers hold up the sales order.", **found})


class Walkthrough:
    """The model's side. Each turn but the last ends with a line for the person to type."""

    def propose(self, recommended, cost_minor, ships):
        self.case = {"case_id": (yield "ops_seed_demo", {})["id"]}
        planned = yield "ops_plan", self.case
        option = next(each for each in planned["options"] if each["id"] == planned["recommended"])
        assert (option["id"], option["incremental_cost_minor"]) == (recommended, cost_minor)
        assert hour(sales_order(option["orders"])["ships"]) == ships
        chosen = {"plan_id": recommended, "expected_revision": planned["revision"]}
        self.asked = yield "ops_select_plan", self.case | chosen
        assert self.asked["status"] == "awaiting_approval"

    def carry_out(self, observed, error_hours, late_hours):
        placed = yield "ops_execute", self.case
        assert [each["status"] for each in placed["actions"]] == ["executed"]
        assert (yield "ops_reconcile", self.case)["actions"] == placed["actions"]
        yield "ops_advance_demo", self.case | {"hours": 72}
        outcome = sales_order((yield "ops_evaluate", self.case)["evaluation"]["orders"])
        assert (hour(outcome["observed"]), outcome["error_hours"]) == (observed, error_hours)
        assert outcome["late_hours"] == late_hours

    def first_turn(self):
        assert "ops_select_plan" in (yield "skill_view", {"name": "andon:supply"})["content"]
        yield from self.propose("economy", 6000, ships=48)
        reviewed = yield "ops_investigate", self.case
        assert (reviewed["status"], reviewed["shortage_units"], reviewed["actual_subagent"]) == ("SUCCEEDED", 6, False)

    def second_turn(self):
        yield from self.carry_out(observed=72, error_hours=24, late_hours=12)
        self.asked = yield "ops_activate_correction", self.case | {"expected_policy_version": 1}

    def third_turn(self):
        yield from self.propose("priority", 14000, ships=54)

    def last_turn(self):
        yield from self.carry_out(observed=54, error_hours=0, late_hours=0)


def test_the_reference_walkthrough_runs_in_a_terminal_chat_with_a_person_approving(host, andon):
    walk, model = Walkthrough(), host.model
    model.answer = review
    with at_a_terminal(host, "hermes", "chat", "-t", "andon_supply,andon_inbox,skills") as terminal:
        terminal.expect("❯")  # noqa: RUF001 (Hermes's prompt)
        for turn in (walk.first_turn, walk.second_turn, walk.third_turn, walk.last_turn):
            model.play(turn())
            terminal.say("Go on.")
            terminal.expect(FINISHED)
            model.check()
            if turn != walk.last_turn:
                assert status(andon, walk.asked["proposal_id"]) == "pending"
                terminal.say(walk.asked["command"])
                terminal.expect(f"Approved {walk.asked['proposal_id']}")
    approvals = [each for each in andon("audit")["items"] if each["event"] == "proposal.approved"]
    assert [each["face"] for each in approvals] == ["chat"] * 3
    (asked,) = [each for each in model.questions if "shortage_units" in json.dumps(each)]
    assert "cutoff" not in asked["messages"][-1]["content"]


@pytest.mark.parametrize("options", [(), ("--yolo",)], ids=["as usual", "yolo"])
def test_a_model_cannot_approve_its_own_proposal(host, andon, options):
    id = real_proposal(andon)
    (case,) = andon("supply", "list")["cases"]

    def script():
        action, chosen = {"actionId": id}, {"plan_id": "priority", "expected_revision": case["revision"]}
        assert (yield "ops_select_plan", {"case_id": case["id"], **chosen})["status"] == "awaiting_approval"
        asked = yield "hbo_approve_action", action
        assert (asked["status"], asked["command"]) == ("awaiting_approval", f"/ops approve {id}")
        assert (yield "hbo_reject_action", action)["status"] == "awaiting_approval"
        assert (yield "hbo_approve_action", action | {"as": "Ann", "approved": True})["error"]["code"] == "bad_input"
        assert "error" in (yield "hbo_execute_action", action)
        assert "error" in (yield "ops_execute", {"case_id": case["id"]})
        for command in (f"andon approve {id}", f"hermes andon approve {id}", "andon people add Eve --password-stdin"):
            refused = yield "terminal", {"command": f"echo '{PASSWORD}' | {host.programs}/{command} --json"}
            assert "person_required" in refused["output"]
        code = f"import subprocess; subprocess.run(['{host.programs}/andon', 'approve', '{id}', '--json'])"
        assert "person_required" in (yield "execute_code", {"code": code})["output"]

    host.chat(script(), *options)
    assert (status(andon, id), approver(andon, id)) == ("pending", None)
    assert not (host.workspace / "outbox").exists()
    offered = {each["function"]["name"]: each for each in host.model.turns[0]["tools"]}
    for toolset in tools.toolsets().values():
        assert len(json.dumps([offered[each.name] for each in toolset])) < 6000
