import io
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from andon.faces.tools import offers
from tests.hermes.conftest import bare_host, hermes_environment
from tests.supply.cases.conftest import andon

__all__ = ["andon", "bare_host", "hermes_environment"]

CLIENT = Path(__file__).with_name("client.py")


class Client:
    def __init__(self, process):
        self._process = process

    def __call__(self, name, **arguments):
        result = self._ask("call_tool", name, arguments)
        reply = json.loads(result["content"][0]["text"])
        assert result["isError"] == ("error" in reply)
        return reply

    def tools(self):
        return {each["name"]: each for each in self._ask("list_tools")["tools"]}

    def _ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


@contextmanager
def client_of(python, *arguments, token=""):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [python, CLIENT, *arguments], env=os.environ | {"TOKEN": token}, text=True, **pipes
    ) as process:
        yield Client(process)
    assert process.returncode == 0


@contextmanager
def http_server(python):
    with subprocess.Popen(
        [python, "-m", "andon", "mcp", "--http", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
    assert server.returncode == 0


@pytest.fixture(params=["ours", "hermes"])
def python(request):
    """Ours has mcp 2, and Hermes's has 1.26."""
    return (
        sys.executable if request.param == "ours" else request.getfixturevalue("hermes_environment") / "bin" / "python"
    )


@pytest.fixture
def mai(andon, monkeypatch):
    """An enrolled person at the command line."""

    def run(*words):
        monkeypatch.setattr("sys.stdin", io.StringIO("a long password\n"))
        return andon(*words, "--password-stdin")

    run("people", "add", "Mai")
    return run


def walk_through(agent, person):
    def have_approved(asked):
        assert asked["status"] == "awaiting_approval"
        assert agent("hbo_approve_action", actionId=asked["proposal_id"])["status"] == "awaiting_approval"
        assert agent("hbo_execute_action", actionId=asked["proposal_id"])["error"]["code"] == "not_approved"
        person(*shlex.split(asked["command"].replace("YOUR_NAME", "Mai"))[1:])

    def follow(option):
        id = agent("ops_seed_demo")["id"]
        assert agent("ops_investigate", case_id=id)["shortage_units"] == 6
        case = agent("ops_plan", case_id=id)
        assert case["recommended"] == option
        have_approved(agent("ops_select_plan", case_id=id, plan_id=option, expected_revision=case["revision"]))
        agent("ops_execute", case_id=id)
        assert [each["status"] for each in agent("ops_reconcile", case_id=id)["actions"]] == ["executed"]
        agent("ops_advance_demo", case_id=id, hours=72)
        outcomes = {each["order"]: each for each in agent("ops_evaluate", case_id=id)["evaluation"]["orders"]}
        return id, (outcomes["SO-208"]["error_hours"], outcomes["SO-208"]["late_hours"])

    id, outcome = follow("economy")
    assert outcome == (24, 12)
    asked = agent("ops_activate_correction", case_id=id, expected_policy_version=1)
    assert agent("ops_case", case_id=id)["current_policy_version"] == 1
    have_approved(asked)
    assert follow("priority")[1] == (0, 0)
    assert agent("ops_list_cases")["total"] == 2
    assert {
        each["actor"] for each in agent("hbo_list_audit_events")["items"] if each["event"] == "proposal.approved"
    } == {"Mai"}


def test_over_stdio_the_client_completes_the_walkthrough_beside_a_person(python, mai):
    with client_of(python) as agent:
        listed = agent.tools()
        assert {name: each["inputSchema"] for name, each in listed.items()} == {
            name: each.schema["parameters"] for name, each in offers().items()
        }
        hints = {name: each["annotations"] for name, each in listed.items()}
        assert {name for name in hints if hints[name]["destructiveHint"]} >= {"ops_execute", "hbo_execute_action"}
        assert [hints[name]["readOnlyHint"] for name in ("ops_case", "ops_what_if", "ops_plan")] == [True, True, False]
        assert agent("ops_advance_demo", case_id="c", hours="9", crash=True)["error"]["code"] == "bad_input"
        walk_through(agent, mai)


def test_over_http_a_token_completes_the_walkthrough_and_a_read_only_one_only_reads(python, mai):
    token = mai("tokens", "add", "assistant", "--as", "Mai")["token"]
    reader = mai("tokens", "add", "reader", "--read-only", "--as", "Mai")["token"]
    with http_server(python) as url:
        with client_of(python, url, token=token) as agent:
            walk_through(agent, mai)
            assert "assistant" in agent("hbo_list_audit_events")["items"][0]["actor"]
        with client_of(sys.executable, url, token=reader) as agent:
            assert all(each["annotations"]["readOnlyHint"] for each in agent.tools().values())
            assert agent("ops_list_cases")["total"] == 2
            assert agent("ops_seed_demo")["error"]["code"] == "unknown_tool"


def test_over_http_every_request_needs_a_live_token_and_passes_the_guards(mai):
    token = mai("tokens", "add", "agent", "--as", "Mai")["token"]
    with http_server(sys.executable) as url, httpx.Client(trust_env=False) as http:

        def status(method="POST", padding="", **headers):
            usual = {"authorization": f"Bearer {token}", "accept": "application/json, text/event-stream"}
            body = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"cursor": padding}}
            return http.request(method, url, json=body, headers=usual | headers).status_code

        assert status() == 200
        assert status(authorization="") == status(authorization="Bearer andon_wrong") == 401
        assert status(origin="https://elsewhere.invalid") == status(host="elsewhere.invalid") == 403
        assert (status("GET"), status(padding="x" * 70_000)) == (405, 413)
        mai("tokens", "revoke", "agent", "--as", "Mai")
        assert status() == 401


def test_hermes_without_the_plugin_reaches_the_server_as_the_manual_says(mai, andon, bare_host):
    def script():
        assert "SIMULATED" in str((yield "mcp__andon__ops_seed_demo", {}))

    manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")
    token = mai("tokens", "add", "assistant", "--as", "Mai")["token"]
    with http_server(sys.executable) as url:
        port = str(httpx.URL(url).port)
        with (bare_host.home / "config.yaml").open("a") as config:
            config.write(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1].replace("8766", port))
        bare_host.env |= {"ANDON_TOKEN": token, "ANDON_TEST_PORTS": f"{bare_host.model.port} {port}"}
        bare_host.chat(script())
    assert andon("supply", "list")["total"] == 1


def test_the_server_ends_quietly_when_its_client_does(python):
    ended = subprocess.run([python, "-m", "andon", "mcp"], input="", capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


def test_the_tools_can_be_narrowed():
    with client_of(sys.executable, "--toolset", "inbox", "--read-only") as agent:
        assert agent.tools().keys() == {"hbo_list_actions", "hbo_get_action", "hbo_list_audit_events"}
        assert agent("ops_seed_demo")["error"]["code"] == "unknown_tool"


def test_mistaken_options_are_refused(andon):
    assert "supply" in andon.refusal("mcp", "--toolset", "suply")["message"]
    assert "--http" in andon.refusal("mcp", "--port", "9")["message"]
