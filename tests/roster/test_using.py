"""Searching and consulting the roster, from a terminal, an agent and a browser."""

import json
import shutil

import pytest

from andon import app
from andon.desks.roster import checks
from andon.faces import tools
from tests.roster.conftest import specialist, write


@pytest.fixture(autouse=True)
def crew(andon, checkout):
    andon("roster", "add", checkout)


def found(reply):
    return [each["slug"] for each in reply["results"]]


def test_without_the_model_words_serve_and_say_so_until_it_arrives(andon, request):
    before = andon("roster", "search", "peeling powder coating")
    assert (found(before), before["confident"], before["method"]) == (["paint-chemist"], True, "lexical")
    assert "by words alone" in andon.text("roster", "search", "coating")
    request.getfixturevalue("search_model")
    after = andon("roster", "search", "the varnish flakes off")
    assert (found(after)[0], after["method"], after["notice"]) == ("paint-chemist", "hybrid", None)


def test_hi_finds_no_specialist(agent, search_model):
    reply = agent("agency_agents_search", query="hi")
    assert (reply["results"], reply["confident"]) == ([], False)


def test_a_division_may_be_null_or_in_any_spelling_and_an_unknown_one_lists_them(agent):
    assert len(found(agent("agency_agents_search", query="steel", division=None))) == 2
    assert len(found(agent("agency_agents_search", query="steel", limit=1))) == 1
    assert found(agent("agency_agents_search", query="steel", division="Back Office")) == ["tax-customs-adviser"]
    assert "back-office, shop" in agent.refusal("agency_agents_search", query="steel", division="sales")["message"]


def test_a_batch_is_answered_in_order(andon, tmp_path):
    lines = '{"query": "import duty", "more": 1}\r\n\r\n{"query": ""}\r{"query": "welds\u2028"}'
    searches = andon("roster", "search", "--batch", write(tmp_path, {"b": lines.encode("utf-16")}) / "b")["searches"]
    assert list(map(found, searches)) == [["tax-customs-adviser"], [], ["welding-engineer"]]
    write(tmp_path, {"b": '{"query": "ok"}\nwelds\n{"q": 1}'})
    assert [each["row"] for each in andon.refusal("roster", "search", "--batch", tmp_path / "b")["faults"]] == [2, 3]
    assert andon.refusal("roster", "search")["code"] == "bad_input"


@pytest.mark.parametrize("argument", ["agent", "slug"])
@pytest.mark.parametrize("name", ["welding-engineer", " Welding Engineer", "shop-welder", "shop/shop-welder.md"])
def test_a_specialist_is_found_by_slug_name_or_file(agent, argument, name):
    reply = agent("agency_agents_inspect", **{argument: name})
    assert (reply["slug"], reply["body"]) == ("welding-engineer", None)


def test_an_empty_optional_argument_counts_as_left_out(agent):
    assert agent("agency_agents_load", agent="", slug="paint-chemist", task="")["slug"] == "paint-chemist"
    assert agent("agency_agents_search", query="peeling", division="")["results"][0]["slug"] == "paint-chemist"
    assert "not named" in agent.refusal("agency_agents_inspect", agent="", slug="")["message"]


@pytest.mark.parametrize("name", ["welding-enginer", "welding", "welder"])
def test_a_near_miss_gets_suggestions(agent, name):
    assert "Did you mean welding-engineer" in agent.refusal("agency_agents_load", agent=name)["message"]


def test_a_body_that_was_asked_for_is_never_cut(agent):
    def reply(tool, **more):
        with app.open_context(None, app.Caller(agent.face)) as context:
            return json.loads(tools.call(context, tool, {"slug": "welding-engineer", **more}).text)

    body = reply("agency_agents_inspect", include_body=True)["body"]
    prompt = reply("agency_agents_load", task="Check frame 7.")["prompt"]
    assert body.count("Inspect seams.") == 2000
    assert body in prompt
    assert prompt.endswith("Check frame 7.")


def test_a_host_with_no_subagents_gets_the_prompt(agent):
    reply = agent("agency_agents_delegate", agent="paint-chemist", task="Why does it peel?", toolsets=["web"])
    assert (reply["delegated"], reply["status"], reply["toolsets_honoured"]) == (False, "not_run", False)
    assert reply["prompt"] == agent("agency_agents_load", agent="paint-chemist", task="Why does it peel?")["prompt"]


def test_the_tools_keep_their_published_arguments():
    schemas = {each.name: each.schema["parameters"] for each in tools.toolsets()["roster"]}
    assert {name: (list(each["properties"]), each.get("required")) for name, each in schemas.items()} == {
        "agency_agents_search": (["query", "division", "limit"], ["query"]),
        "agency_agents_inspect": (["agent", "slug", "include_body"], None),
        "agency_agents_load": (["agent", "slug", "task"], None),
        "agency_agents_delegate": (["agent", "slug", "task", "toolsets"], ["task"]),
    }


def test_a_prompt_keeps_its_lines_in_a_terminal_and_cannot_drive_it(andon, tmp_path):
    andon("roster", "add", write(tmp_path, {"x.md": specialist("X", "Y.", "One\n\n    two\x1b[2J")}) / "x.md")
    assert andon.text("roster", "prompt", "x").endswith("One\n\n    two\\x1b[2J\n")
    assert "skills.external_dirs" in andon.text("roster", "instruction")


def test_the_doctor_warns_of_a_missing_model_and_a_missing_source(checkout):
    shutil.rmtree(checkout)
    with app.open_context() as context:
        assert [health for health, _text in checks.roster(context)] == ["ok", "warning"]
        assert [health for health, _text in checks.search_model(context)] == ["warning"]


def test_the_page_searches_and_shows_a_strangers_text_as_text(andon, page, tmp_path):
    body = "# Rules\n<script>alert(1)</script> ![x](/static/andon.svg) [y](javascript:alert(1))\n\n|a|\n|-:|\n|**b**|"
    andon("roster", "add", write(tmp_path, {"x.md": specialist("<b>Rigger</b> & Co", "Lifts presses.", body)}) / "x.md")
    page.goto("/roster")
    assert page.locator(".roster-list li").count() == 4
    page.get_by_role("searchbox").fill("lifting a press")
    page.get_by_text("Best fit").wait_for()
    page.get_by_role("link", name="<b>Rigger</b> & Co").click()
    page.get_by_role("heading", name="Rules").wait_for()
    assert "<script>alert(1)</script>" in page.locator("article").inner_text()
    assert page.locator("article :is(script, img, a)").count() == 0
    assert page.locator("article td strong").inner_text() == "b"
