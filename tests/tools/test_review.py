"""`ops_investigate`."""

import json
import threading
from contextvars import ContextVar

import pytest

from andon.base.models import ModelError
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.review import evidence, questioning
from tests.supply.random_plants import random_plant
from tests.web.serving import client, site

__all__ = ["client", "site"]

GOOD = {
    "summary": "PO-ORIGINAL slipped to 2026-11-20 16:00. SO-208 is six controllers short.",
    "evidence_ids": ["E1", "E2"],
    "affected_order_ids": ["SO-208", "WR-104"],
    "shortage_units": 6,
}


class Scripted:
    name = "scripted"

    def __init__(self, answer):
        self.answer, self.prompts = answer, []

    def complete(self, prompt):
        self.prompts.append(prompt)
        return self.answer() if callable(self.answer) else self.answer


def changed(**fields):
    return json.dumps(GOOD | fields)


@pytest.fixture
def case(agent):
    return agent("ops_seed_demo")["id"]


@pytest.fixture
def review(agent, case):
    def review(answer):
        agent.model = Scripted(answer)
        return agent("ops_investigate", case_id=case)

    return review


def test_a_valid_review_is_stored_shown_and_not_asked_for_again(workspace, agent, andon, case, review):
    done = review(changed())
    assert (done["status"], done["mode"], done["actual_subagent"]) == ("SUCCEEDED", "bounded_model_task", False)
    assert (done["summary"], done["evidence_ids"], done["shortage_units"]) == (GOOD["summary"], ["E1", "E2"], 6)
    assert done["affected_order_ids"] == ["WR-104", "SO-208"]
    assert review("never asked") == done
    assert agent.model.prompts == []
    shown = andon("supply", "case", case)
    assert (shown["review"], shown["revision"]) == (done, 1)
    assert "six controllers short" in andon.text("supply", "case", case)
    assert agent("ops_plan", case_id=case)["review"]["outdated"]


def test_the_model_sees_the_evidence_and_none_of_the_simulators_truths(agent, review):
    review(changed())
    (prompt,) = agent.model.prompts
    data = json.loads(prompt.data)
    assert [(each["id"], each["quantity"]) for each in data["orders"]] == [("WR-104", 4), ("SO-208", 8)]
    assert "The usable stock of CTRL-01 is 6." in prompt.data
    assert "Each PUMP-A takes 1 of CTRL-01." in prompt.data
    assert prompt.timeout_seconds == 60
    for hidden in ("cutoff", "15:00", "SUP-ECO", "Distributor"):
        assert hidden not in prompt.data + prompt.instructions


@pytest.mark.parametrize(
    "answer",
    [
        f"```json\n{changed()}\n```",
        f"Here it is: {changed()}",
        f"[{changed()}]",
        "[" * 100_000,
        changed()[:-1] + ', "shortage_units": 6}',
        changed(approved=True),
        json.dumps({"summary": "Late."}),
        changed(summary=" "),
        changed(summary="x" * 601),
        changed(summary="Late.\x1b[2J"),
        changed(evidence_ids=["E9"]),
        changed(evidence_ids=[]),
        changed(evidence_ids=["E1", "E1"]),
        changed(evidence_ids=[["E1"]]),
        changed(affected_order_ids=["SO-208"]),
        changed(affected_order_ids=["SO-208", "WR-104", "SO-1"]),
        changed(shortage_units=8),
        changed(shortage_units="6"),
    ],
    ids=lambda answer: answer[-30:],
)
def test_an_answer_that_breaks_a_rule_is_discarded(review, answer):
    done = review(answer)
    assert (done["status"], done["summary_by_model"], done["evidence_ids"]) == ("FAILED", False, [])
    assert done["shortage_units"] == 6


def test_prose_with_a_figure_of_its_own_gives_way_to_the_plain_sentence(review):
    done = review(changed(summary="SO-208 will cost us SGD 900."))
    assert (done["status"], done["summary_by_model"]) == ("SUCCEEDED", False)
    assert done["summary"] == "CTRL-01 is 6 short, which holds up 1 order. Orders late in all: 1."


def test_the_attempt_is_committed_before_the_call_and_keeps_others_out(workspace, agent, andon, case, review):
    seen = []

    def answer():
        seen.extend([andon("supply", "case", case)["review"], agent.refusal("ops_investigate", case_id=case)])
        return changed()

    assert review(answer)["status"] == "SUCCEEDED"
    assert (seen[0]["status"], seen[1]["code"]) == ("RUNNING", "review_running")


def test_a_task_has_two_attempts_and_a_new_revision_is_a_new_task(agent, case, review):
    def unavailable():
        raise ModelError("It is down.")

    first, second = review(unavailable), review(lambda: {}["sk-secret"])
    assert [(each["status"], each["attempts"]) for each in (first, second)] == [("FAILED", 1), ("FAILED", 2)]
    assert first["task_id"] == second["task_id"]
    assert "It is down." in first["problem"]
    assert "sk-secret" not in second["problem"]
    assert agent.refusal("ops_investigate", case_id=case)["code"] == "attempts_exhausted"
    agent("ops_plan", case_id=case)
    assert review(changed())["task_id"] != first["task_id"]


def test_an_answer_after_the_wait_changes_nothing(agent, case, review, monkeypatch):
    monkeypatch.setattr(questioning, "WAIT_SECONDS", 0.05)
    release = threading.Event()
    done = review(lambda: release.wait(30) and changed())
    release.set()
    for thread in threading.enumerate():
        if thread.name == "andon-model":
            thread.join()
    assert (done["status"], "did not answer" in done["problem"]) == ("FAILED", True)
    assert agent("ops_case", case_id=case)["review"]["status"] == "FAILED"


def test_a_lost_attempt_is_interrupted_after_90_seconds_and_cannot_overwrite_the_next(agent, case, review, clock):
    statuses = []

    def slow():
        for seconds in (89, 1):
            clock.advance(seconds=seconds)
            statuses.append(agent("ops_case", case_id=case)["review"]["status"])
        statuses.append(review(changed(summary="The second."))["status"])
        return changed(summary="The first.")

    done = review(slow)
    assert statuses == ["RUNNING", "INTERRUPTED", "SUCCEEDED"]
    assert (done["summary"], done["attempts"]) == ("The second.", 2)


def test_an_answer_after_its_lease_is_discarded(review, clock):
    done = review(lambda: clock.advance(seconds=91) or changed())
    assert (done["status"], done["summary_by_model"]) == ("INTERRUPTED", False)


@pytest.mark.parametrize(("tool", "arguments"), [("ops_plan", {}), ("ops_advance_demo", {"hours": 1})])
def test_an_answer_about_an_earlier_revision_is_discarded(agent, case, review, tool, arguments):
    done = review(lambda: agent(tool, case_id=case, **arguments) and changed())
    assert (done["status"], done["summary_by_model"]) == ("STALE", False)


def test_the_model_runs_in_the_callers_context(review):
    profile = ContextVar("profile")
    profile.set(changed())
    assert review(profile.get)["status"] == "SUCCEEDED"


def test_with_no_model_the_computed_summary_is_given_and_no_attempt_is_used(agent, case):
    done = agent("ops_investigate", case_id=case)
    assert (done["status"], done["attempts"], done["shortage_units"]) == ("NO_MODEL", 0, 6)
    assert agent("ops_case", case_id=case)["review"] is None


def test_the_cases_page_shows_the_review_as_text(case, review, client):
    review(changed(summary="<b>SO-208</b> is late."))
    page = client.get(f"/supply/cases/{case}?tab=overview").text
    assert "&lt;b&gt;SO-208&lt;/b&gt; is late." in page
    assert "The usable stock of CTRL-01 is 6." in page


def test_erasing_the_case_erases_its_review(workspace, andon, case, review):
    review(changed())
    andon("erase", case)
    assert andon("supply", "case", case)["review"] is None
    assert andon("audit", "--verify")["intact"]


@pytest.mark.parametrize(
    ("tables", "item", "units"),
    [
        ({"purchase_orders": "po,item,quantity,promised\nP1,PART,3,2026-01-06\nP2,PART,9,2026-03-01"}, "PART", 5),
        ({}, "PART", 8),
        ({"items": "item,lead_days\nPART,\nKIT,40", "stock": "item,quantity\nPART,10"}, None, 0),
    ],
    ids=["some come in time", "none is on offer", "no part is short"],
)
def test_the_shortage_is_what_does_not_come_in_time(agent, andon, tables, item, units):
    plant = {
        "items": "item\nPART\nKIT",
        "bom": "parent,component,quantity\nKIT,PART,2",
        "stock": "item,quantity\nPART,2",
        "orders": "order,item,quantity,due\nA,KIT,5,2026-01-20",
    }
    andon.load(**plant | tables)
    done = agent("ops_investigate", case_id=agent("ops_open_case")["id"])
    assert (done["item"], done["shortage_units"], done["affected_order_ids"]) == (item, units, ["A"])


def test_on_any_plant_the_evidence_is_bounded_and_our_own_summary_passes_the_checks(tmp_path_factory):
    plants = (random_plant(seed, tmp_path_factory.mktemp("plant")) for seed in range(25))
    dossiers = [evidence.gather(plant, plan) for plant in plants if (plan := plan_as_usual(plant)).orders_late]
    assert len(dossiers) > 10
    for each in dossiers:
        assert (each.shortage_units > 0) == (each.item is not None)
        assert len(questioning.prompt_for(each).data) < 10_000
        answer = changed(
            summary=str(each.summary),
            evidence_ids=["E1"],
            affected_order_ids=each.order_ids,
            shortage_units=each.shortage_units,
        )
        assert questioning.judge(answer, each).problem is None
