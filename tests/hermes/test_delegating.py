"""Handing a task to a specialist: on the published Hermes, and on a stand-in for the lifecycle API of later ones."""

import json
import sys
from types import SimpleNamespace

import pytest

from andon.faces.hermes.delegating import delegate
from tests.hermes.terminal import at_a_terminal

TASK = {"slug": "welding-engineer", "task": "Check frame 7.", "toolsets": ["todo"]}
BODY = "Look at every seam twice."


@pytest.fixture
def crewed(host, andon, tmp_path):
    (tmp_path / "welder.md").write_text(f"---\nname: Welding Engineer\ndescription: Qualifies welds.\n---\n{BODY}")
    config = (host.home / "config.yaml").read_text()
    andon("roster", "add", tmp_path / "welder.md")
    assert (host.home / "config.yaml").read_text() == config
    assert "external_dirs" not in config
    assert not list(host.home.glob("skills/*"))
    return host


def test_where_hermes_returns_an_error_the_prompt_comes_back(crewed):
    def script():
        assert (yield "agency_agents_search", {"query": "weld", "division": None})["results"][0]["slug"] == TASK["slug"]
        reply = yield "agency_agents_delegate", TASK
        assert (reply["delegated"], reply["status"], reply["toolsets_honoured"]) == (False, "not_run", False)
        assert "parent agent" in reply["problem"]
        assert BODY in reply["prompt"]
        assert TASK["task"] in reply["prompt"]

    crewed.chat(script())
    assert "Welding" not in json.dumps(crewed.model.turns[0])


def test_in_a_terminal_chat_a_subagent_runs_and_its_toolsets_are_reported_as_not_limited(crewed):
    model, children, replies = crewed.model, [], []
    as_parent = model.reply

    def reply(request):
        if BODY in json.dumps(request["messages"][0]):
            children.append(request)
            return {"content": "Frame 7 is sound."}
        if "Frame 7 is sound." in json.dumps(request["messages"]) and request.get("tools"):
            return {"content": "The answer has arrived."}
        return as_parent(request)

    def script():
        replies.append((yield "agency_agents_delegate", TASK))

    model.reply = reply
    model.play(script())
    with at_a_terminal(crewed, "hermes", "chat", "-t", "andon_roster,delegation,todo") as terminal:
        terminal.expect("❯")  # noqa: RUF001 (Hermes's prompt)
        terminal.say("Go on.")
        terminal.expect("The answer has arrived.")
    model.check()
    fields = "delegated", "status", "toolsets_honoured", "prompt"
    assert [replies[0][name] for name in fields] == [True, "dispatched", False, None]
    assert TASK["task"] in json.dumps(children[0]["messages"])
    assert {each["function"]["name"] for each in children[0]["tools"]} > {"todo"}


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        ('{"results": [{"status": "completed", "summary": "Done."}]}', "completed"),
        ('{"results": [{"status": "timeout", "summary": null}]}', "failed"),
        ('{"error": "Paused."}', "not_run"),
        ("{}", "failed"),
        ("Not JSON", "not_run"),
    ],
)
def test_only_a_reply_that_says_so_counts_as_success(reply, status):
    assert delegate(SimpleNamespace(dispatch_tool=lambda *call: reply), "Task", "Role", ()).status == status


class Lifecycle:
    def __init__(self, state="SUCCEEDED"):
        self.state, self.cancelled = state, False

    def launch(self, request):
        if self.state == "REFUSED" or len(request.context) > 32_000:
            raise ValueError("Unknown toolsets.")
        self.request = request

    def wait(self, handle, *, timeout_seconds):
        return SimpleNamespace(completed=self.state != "RUNNING")

    def cancel(self, handle, *, reason):
        self.cancelled = True

    def result(self, handle):
        return SimpleNamespace(terminal_state=self.state, summary="Done.", error_message=None)


@pytest.mark.parametrize(
    ("state", "status"),
    [("SUCCEEDED", "completed"), ("FAILED", "failed"), ("RUNNING", "failed"), ("REFUSED", "not_run")],
)
def test_the_lifecycle_is_preferred_and_limits_the_toolsets(monkeypatch, state, status):
    monkeypatch.setitem(sys.modules, "agent.subagent_lifecycle", SimpleNamespace(SubagentLaunchRequest=SimpleNamespace))
    lifecycle = Lifecycle(state)
    ctx = SimpleNamespace(subagent_lifecycle=lifecycle, dispatch_tool=pytest.fail)
    handover = delegate(ctx, "Task", "r" * 32_000 + "The end.", ("web",))
    assert (handover.status, handover.restricted) == (status, state != "REFUSED")
    assert lifecycle.cancelled == (state == "RUNNING")
    if handover.restricted:
        assert lifecycle.request.allowed_toolsets == ("web",)
        assert lifecycle.request.goal.endswith("The end.")
