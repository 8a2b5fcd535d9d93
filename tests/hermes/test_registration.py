"""What the plugin registers, on a host with every feature and on one with few."""

import json
import re
import subprocess
import sys
from importlib import metadata
from unittest.mock import Mock

from ruamel.yaml import YAML

from andon import app
from andon.faces import tools
from andon.faces.hermes.registration import register
from tests.hermes.host import CHECKOUT


def registered(calls):
    return {call.kwargs["name"]: call.kwargs for call in calls.call_args_list}


def test_the_manifests_declare_what_is_registered():
    register(ctx := Mock())
    manifest = YAML(typ="safe").load(CHECKOUT / "plugin" / "plugin.yaml")
    tab = json.loads((CHECKOUT / "plugin" / "dashboard" / "manifest.json").read_text())
    assert sorted(manifest["provides_tools"]) == sorted(registered(ctx.register_tool))
    assert manifest["provides_hooks"] == [call.args[0] for call in ctx.register_hook.call_args_list]
    assert manifest["version"] == tab["version"] == metadata.version("andon")


def test_a_host_with_only_tools_still_gets_them():
    register(ctx := Mock(spec=["register_tool"]))
    handler = registered(ctx.register_tool)["ops_seed_demo"]["handler"]
    assert json.loads(handler({}, task_id="t", a_later_hosts_argument=1))["state"] == "OPEN"


def test_a_failure_of_the_hosts_model_fails_the_review_and_repeats_none_of_its_text():
    register(ctx := Mock())
    ctx.llm.complete.side_effect = RuntimeError("bad key sk-secret")
    handlers = {name: each["handler"] for name, each in registered(ctx.register_tool).items()}
    reply = handlers["ops_investigate"]({"case_id": json.loads(handlers["ops_seed_demo"]({}))["id"]})
    assert "Hermes's model gave no answer" in reply
    assert "secret" not in reply


def test_each_desks_skill_routes_to_all_of_its_tools_and_to_no_unknown_one():
    for desk in (each for each in app.DESKS if each.skill or any(operation.tool for operation in each.operations)):
        named = set(
            re.findall(
                r"`((?:ops|hbo|agency_agents|optimize|[a-z]+_operational|explain|replan)_\w+)`",
                desk.skill.read_text("utf-8"),
            )
        )
        assert {each.name for each in tools.toolsets()[desk.name]} <= named <= set(tools.offers())


def test_registering_loads_no_heavy_library():
    script = (
        "import sys, unittest.mock; from andon.faces.hermes.registration import register;"
        "register(unittest.mock.Mock()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "polars", "pydantic", "sqlalchemy", "starlette", "click", "ruamel", "babel"} & set(loaded)
