import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from andon.base.operations import Access
from andon.faces.tools import offers, toolsets

OFFERS = list(offers().values())
each_tool = pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: offer.name)


@pytest.mark.parametrize(
    ("name", "required", "optional"),
    [
        ("ops_seed_demo", "", "workspace_id"),
        ("ops_list_cases", "", ""),
        ("ops_case", "case_id", ""),
        ("ops_investigate", "case_id", ""),
        ("ops_plan", "case_id", "expected_revision"),
        ("ops_select_plan", "case_id plan_id expected_revision", ""),
        ("ops_execute", "case_id", ""),
        ("ops_reconcile", "case_id", ""),
        ("ops_advance_demo", "case_id hours", ""),
        ("ops_evaluate", "case_id", ""),
        ("ops_activate_correction", "case_id expected_policy_version", ""),
        ("hbo_list_actions", "", "status"),
        ("hbo_approve_action", "actionId", ""),
        ("hbo_reject_action", "actionId", ""),
        ("hbo_execute_action", "actionId", ""),
        ("hbo_list_audit_events", "", ""),
    ],
)
def test_published_tools_keep_their_names_and_arguments(name, required, optional):
    parameters = offers()[name].schema["parameters"]
    assert parameters.get("required", []) == required.split()
    assert set(optional.split()) <= parameters["properties"].keys()


def test_each_toolset_is_under_6_kb_as_a_model_receives_it():
    assert {"supply", "inbox"} <= toolsets().keys()
    for offered in toolsets().values():
        assert len(json.dumps([{"type": "function", "function": each.schema} for each in offered])) < 6000


@each_tool
def test_a_schema_is_closed_and_every_value_bounded(offer):
    parameters = offer.schema["parameters"]
    Draft202012Validator.check_schema(parameters)
    assert parameters["additionalProperties"] is False
    for value in parameters["properties"].values():
        if value["type"] in ("object", "array"):
            assert {"maxProperties", "maxItems"} & value.keys()
            value = value.get("items") or value["additionalProperties"]
        bounds = {"string": {"maxLength"}, "boolean": set()}.get(value["type"], {"minimum", "maximum"})
        assert "enum" in value or bounds <= value.keys()


@each_tool
def test_the_first_60_characters_say_when_to_call(offer):
    assert offer.description.startswith("Use ")
    assert "." in offer.description[:60]


@each_tool
def test_a_tool_for_a_decision_only_asks(offer):
    assert (offer.operation.access is Access.DECIDE) == (offer.tool.request is not None)


def test_listing_the_tools_loads_no_heavy_library():
    code = (
        "import sys; from andon.faces.tools import offers; [each.schema for each in offers().values()];"
        "print(*{'numpy', 'polars', 'pydantic', 'sqlalchemy', 'httpx', 'mcp', 'starlette'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
