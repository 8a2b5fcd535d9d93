"""Adding, updating, listing and removing specialists."""

import json
import shutil
import subprocess

import pytest

from andon import app
from andon.desks.roster.origins import origin_of
from tests.roster.conftest import specialist, write

CREW = ["paint-chemist", "tax-customs-adviser", "welding-engineer"]


def slugs(andon, *options):
    return [each["slug"] for each in andon("roster", "list", *options)["specialists"]]


def shown(andon, name):
    return andon("roster", "show", name, "--include-body")


def git(folder, *words):
    subprocess.run(
        ["git", "-C", folder, "-c", "user.name=T", "-c", "user.email=t@example.com", *words],
        check=True,
        capture_output=True,
    )


def test_a_fresh_workspace_has_none_and_says_how_to_add_some(andon):
    for result in (andon("roster", "list"), andon("roster", "search", "welding"), andon("roster", "update")):
        assert "andon roster add" in result["notice"]
    assert "andon roster add" in andon.refusal("roster", "show", "welder")["message"]


def test_a_checkout_is_kept_in_the_store_and_its_index_can_be_lost(workspace, andon, checkout):
    assert andon("roster", "add", checkout)["agents"] == 3
    assert andon("roster", "list")["divisions"] == {"back-office": 1, "shop": 2}
    shutil.rmtree(checkout)
    shutil.rmtree(workspace / "cache")
    assert slugs(andon) == CREW
    assert andon("roster", "search", "peeling coating")["results"][0]["slug"] == "paint-chemist"


def test_files_are_read_whole_a_bad_one_is_named_and_others_are_skipped(andon, tmp_path):
    files = {
        "a/folded.md": specialist("Folded", ">\n  First line\n  second line."),
        "a/plain.md": specialist("Plain", "Knows C#: the #1 choice,\n  on two lines."),
        "a/quoted.md": specialist('"Quoted: Yes"', "'It''s quoted.'", "Above\n\n---\nname: no\n---\n\nBelow"),
        "a/windows.MD": specialist("Café", "Saved by Notepad.").replace("\n", "\r\n").encode("utf-8-sig"),
        "a/wide.md": specialist("Wide", "Saved by PowerShell.").encode("utf-16"),
        "b/unclosed.md": "---\nname: Unclosed\n\nText",
        "b/bracket.md": specialist("[never closed", "Broken."),
        "b/nameless.md": "---\ndescription: No name.\n---\n",
        "b/binary.md": b"---\nname: \xff\xfe\xfa",
        "b/twin.md": specialist("plain", "The same slug."),
        "b/deep.md": specialist("[" * 2000, "Nested."),
        "README.md": specialist("Readme", "Not one."),
        "examples/one.md": specialist("Example", "Not one."),
        "integrations/tool/copy.md": specialist("Copy", "Not one."),
        ".github/issue.md": specialist("Template", "Not one."),
        "notes/playbook.md": "# A playbook\n\n---\nname: no\n---\n",
        "notes/post.md": "---\ntitle: A post\n---\n",
    }
    (read,) = andon("roster", "add", write(tmp_path / "mixed", files))["sources"]
    assert {each["file"] for each in read["faults"]} == {name for name in files if name.startswith("b/")}
    assert {each["name"]: each["description"] for each in andon("roster", "list")["specialists"]} == {
        "Café": "Saved by Notepad.",
        "Folded": "First line second line.",
        "Plain": "Knows C#: the #1 choice, on two lines.",
        "Quoted: Yes": "It's quoted.",
        "Wide": "Saved by PowerShell.",
    }
    assert shown(andon, "quoted")["body"] == "Above\n\n---\nname: no\n---\n\nBelow"


def test_front_matter_pasted_from_a_web_page_is_read_and_a_control_character_is_named(andon, tmp_path):
    pasted = specialist("Tool Maker", "Grinds dies.").replace(" ", "\N{NO-BREAK SPACE}")
    files = {"pasted.md": pasted, "coloured.md": specialist("\x1b[32mFitter", "Fits pipes.")}
    (read,) = andon("roster", "add", write(tmp_path / "own", files))["sources"]
    assert andon("roster", "show", "tool-maker")["description"] == "Grinds dies."
    assert "control character" in read["faults"][0]["problem"]


def test_an_agents_json_keeps_its_slugs_as_they_are(workspace, andon, tmp_path):
    rows = [
        {
            "slug": "PDF&URLTool",
            "name": "PDF&URLTool",
            "description": "Reads\0 files\ud800.",
            "division": None,
            "body": "",
        },
        {"name": "Label Printer", "description": "Prints labels.", "source_path": "shop/shop-labels.md"},
        {"slug": "empty"},
        7,
    ]
    added = andon("roster", "add", write(tmp_path, {"agents.json": json.dumps(rows)}) / "agents.json")
    assert [each["row"] for each in added["sources"][0]["faults"]] == [3, 4]
    assert slugs(andon, "--division", "general") == ["PDF&URLTool", "label-printer"]
    assert shown(andon, "shop-labels")["slug"] == "label-printer"


@pytest.mark.parametrize("content", ["", "{", "{}", "[]", "[" * 100_000, '"text"', b"\xff\x00\xff"], ids=range(7))
def test_a_file_with_no_specialist_is_refused_and_nothing_is_lost(andon, tmp_path, content):
    file = write(tmp_path, {"agents.json": '[{"name": "Buyer", "description": "Buys."}]'}) / "agents.json"
    andon("roster", "add", file)
    write(tmp_path, {"agents.json": content})
    assert "agents.json" in andon.refusal("roster", "add", file)["message"]
    assert andon.refusal("roster", "update")["code"] == "source_unreadable"
    assert slugs(andon) == ["buyer"]


def test_an_update_follows_the_files_but_keeps_a_specialist_whose_file_broke(workspace, andon, checkout):
    andon("roster", "add", checkout)
    (checkout / "shop/shop-welder.md").unlink()
    changes = {
        "back-office/tax.md": "---\nname: Tax",
        "shop/paint/painter.md": specialist("Paint Chemist", "Anodises."),
    }
    write(checkout, changes | {"new.md": specialist("Buyer", "Buys.")})
    (read,) = andon("roster", "update")["sources"]
    assert [read[name] for name in ("added", "changed", "removed")] == [1, 1, 1]
    assert slugs(andon) == ["buyer", "paint-chemist", "tax-customs-adviser"]
    assert andon("roster", "search", "anodising")["results"][0]["slug"] == "paint-chemist"


def test_a_git_url_is_cloned_and_its_links_are_not_followed(andon, checkout, tmp_path):
    (checkout / "link.md").symlink_to(
        write(tmp_path, {"private.md": specialist("Private", "Not theirs.")}) / "private.md"
    )
    for words in (("init",), ("add", "."), ("commit", "-m", "First")):
        git(checkout, *words)
    assert andon("roster", "add", checkout.as_uri())["agents"] == 3
    git(checkout, "rm", "shop/shop-welder.md")
    git(checkout, "commit", "-m", "Second")
    assert andon("roster", "update", "crew")["agents"] == 2
    assert andon.refusal("roster", "add", (tmp_path / "none").as_uri())["code"] == "clone_failed"


def test_a_token_in_an_address_is_not_kept():
    assert origin_of("https://ann:secret@example.com/crew.git").kept.location == "https://example.com/crew.git"
    assert origin_of("git@example.com:team/crew.git").kept == ("git", "git@example.com:team/crew.git")


def test_a_users_own_specialist_stands_in_until_it_is_removed(workspace, andon, checkout, tmp_path):
    andon("roster", "add", checkout)
    own = write(tmp_path, {"ours.md": specialist("Paint Chemist", "Knows our booth.")}) / "ours.md"
    assert andon("roster", "add", own)["total"] == 3
    andon("roster", "update")
    assert shown(andon, "paint-chemist")["description"] == "Knows our booth."
    assert andon("roster", "remove", own) == {"removed": 1, "total": 3}
    assert shown(andon, "paint-chemist")["source"] == "crew"
    assert andon("roster", "remove", "crew") == {"removed": 3, "total": 0}
    assert andon("roster", "search", "peeling coating")["results"] == []
    assert own.exists()


def test_a_removed_specialist_stays_out_until_its_source_is_added_again(andon, checkout):
    andon("roster", "add", checkout)
    andon("roster", "remove", "paint-chemist")
    assert andon("roster", "update")["agents"] == 2
    assert "welding-engineer" in andon.refusal("roster", "remove", "weld")["message"]
    andon("roster", "add", checkout)
    assert slugs(andon) == CREW


def test_the_demos_specialists_never_replace_the_users_and_answer_operations_questions(andon, tmp_path, search_model):
    andon("roster", "add", write(tmp_path, {"q.md": specialist("Quality Engineer", "Our own.")}) / "q.md")
    with app.open_context() as context:
        for _ in range(2):
            context.desks["roster"].demo(context)
    assert [each["agents"] for each in andon("roster", "list")["sources"]] == [5, 1]
    assert shown(andon, "quality-engineer")["description"] == "Our own."
    found = andon("roster", "search", "the lathe has failed three times this month")
    assert (found["results"][0]["slug"], found["confident"], found["notice"]) == ("maintenance-planner", True, None)
