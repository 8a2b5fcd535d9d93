"""Scout's commands and its doctor checks."""

import json
import tomllib
from dataclasses import asdict

import pytest

from andon.desks.scout.policy import Policy
from andon.faces.cli import run
from tests.scout.desktop import CATALOG, INVOICES, QUOTE

TURNS = CATALOG.with_name("turns.jsonl")


def test_init_writes_the_defaults_disabled_and_never_overwrites(desktop, andon):
    assert andon("scout", "init")["created"]
    flags = {"raw_keystrokes": False, "raw_client_data": False}
    assert tomllib.loads(desktop.policy.read_text())["scout"] == asdict(Policy()) | flags
    assert andon("scout", "status")["status"] == "off"
    assert [each for each in desktop.home.rglob("*") if each.is_file() and "bin" not in each.parts] == [desktop.policy]
    desktop.policy.write_text("# mine")
    assert not andon("scout", "init")["created"]
    assert desktop.policy.read_text() == "# mine"


def test_preview_needs_no_opt_in_and_is_mostly_right(search_model, desktop, andon):
    turns = list(map(json.loads, TURNS.read_text().splitlines()))
    previews = andon("scout", "preview", "--batch", TURNS, "--catalog", CATALOG, "--tenant", "acme")["previews"]
    made = [
        (each["proposal"], turn["relevant"]) for each, turn in zip(previews, turns, strict=True) if each["proposal"]
    ]
    assert len(made) >= 12
    assert sum(proposal in relevant for proposal, relevant in made) >= 0.85 * len(made)
    assert "job-quoter" not in dict(made)
    assert andon("scout", "preview", "hi", "--catalog", CATALOG, "--tenant", "acme")["previews"][0]["proposal"] is None
    assert (desktop.calls(), desktop.state.parent.exists(), desktop.policy.exists()) == ([], False, False)


def test_preview_of_one_text_uses_the_policy_and_says_that_the_model_is_missing(desktop, capsys):
    desktop.opt_in(enabled=False, tenant_id="example-works")
    assert run(["scout", "preview", QUOTE]) == 0
    printed, warned = capsys.readouterr()
    assert "job-quoter" in printed
    assert "words alone" in warned


def test_a_tenant_with_no_listings_gets_no_proposal_and_is_told(desktop, andon):
    (file := desktop.home / "c.json").write_text(json.dumps([{"listing_id": 7, "description": INVOICES}]))
    assert andon("scout", "preview", INVOICES, "--catalog", file, "--tenant", "t")["previews"][0]["proposal"] is None
    assert "tenant_visibility" in andon.warnings


@pytest.mark.parametrize(
    ("content", "faults"),
    [
        ("[{", ["line 1"]),
        ("{}", ["JSON list"]),
        ('[1, {}, {"listing_id": "a", "examples": [1]}]', ["Listing 1", "Listing 2 needs", "examples"]),
        ('[{"listing_id": "a"}, {"listing_id": "a"}]', ["used 2 times"]),
    ],
)
def test_every_fault_of_a_catalog_is_named(desktop, andon, content, faults):
    (file := desktop.home / "c.json").write_text(content)
    message = andon("scout", "preview", "x", "--catalog", file, "--tenant", "t", code=1)["error"]["message"]
    assert all(fault in message for fault in ["c.json", *faults])


def test_status_reads_well_after_a_proposal(desktop, say, capsys):
    desktop.opt_in()
    say(INVOICES)
    assert run(["scout", "status"]) == 0
    printed = capsys.readouterr().out
    assert all(each in printed for each in ("Nothing has left", "Quiet until", desktop.outbox()[0]["deep_link"]))


@pytest.mark.parametrize(
    ("keys", "status", "detail"),
    [
        ({"enabled": False}, "skipped", "is off"),
        ({"tenant_id": ""}, "warning", "tenant_id"),
        ({"catalog": ""}, "warning", "memory_url"),
        ({"catalogue": "x"}, "warning", "catalogue"),
        ({"raw_client_data": True}, "failed", "raw_client_data"),
        ({"catalog": "gone.json"}, "failed", "gone.json"),
        ({"cooldown_minutes": "ten"}, "failed", "cooldown_minutes"),
        ({"catalog": "", "memory_url": "ftp://127.0.0.1"}, "failed", "https://"),
        ({"catalog": "", "memory_url": "http://memory.invalid"}, "failed", "https://"),
        ({}, "ok", "notify-send"),
    ],
)
def test_doctor_says_what_keeps_scout_from_working(desktop, capsys, keys, status, detail):
    desktop.opt_in(**keys)
    run(["doctor", "--json"])
    checks = [each for each in json.loads(capsys.readouterr().out)["checks"] if each["name"].startswith("scout")]
    assert any(each["status"] == status and detail in each["detail"] for each in checks), checks
    assert desktop.calls() == []
