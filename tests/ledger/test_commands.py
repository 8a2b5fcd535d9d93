"""The ledger as a person meets it at the command line."""

import io
import json

import pytest

from andon import app
from andon.faces.cli import run
from andon.ledger.context import Context
from tests.ledger.test_proposing import correct
from tests.ledger.workshop import PASSWORD, Workshop, times_out_before


@pytest.fixture
def shop(workspace, monkeypatch):
    shop = Workshop(workspace)
    wiring = {"desks": [shop.desk], "connectors": shop.context.connectors}
    monkeypatch.setattr(app, "Context", lambda data_dir, caller, **_: Context(data_dir, caller, **wiring))
    with shop.context:
        yield shop


@pytest.fixture
def andon(shop, capsys, monkeypatch):
    def call(line, stdin="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        assert run(line.split()) == code
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return call


def test_a_proposal_is_seen_decided_sent_and_audited(shop, andon):
    id, other = shop.propose("a", stamps=2), shop.propose("b")
    listed = andon("inbox --limit 1 --json")
    assert listed["total"] == 2
    expected = {"id": id, "desk": "workshop", "kind": "letter", "title": "Letter to ann@example.com", "risk": "low"}
    assert listed["items"][0].items() >= (expected | {"status": "pending", "cost_minor": 150}).items()
    assert "--offset 1" in andon("inbox --limit 1")
    assert andon(f"execute {id} --json", code=1)["error"]["code"] == "not_approved"
    assert f"andon execute {id}" in andon(f"approve {id}")
    assert andon(f"reject {other} --reason dear --json")["items"][0]["status"] == "rejected"
    assert andon(f"execute {id} --json")["items"][0]["actions"][0]["reference"] == f"ref-{id}-1"
    assert all(part in andon(f"show {id}") for part in ("ann@example.com", "EUR 1.50", "HELD", "action.executed"))
    assert andon("audit --verify --json")["intact"] is True
    assert "proposal.rejected" in andon("audit")
    assert "erased" in andon(f"erase {id}")
    assert "ann@" not in andon(f"show {id}")
    assert "is intact" in andon("audit --verify")


def test_an_uncertain_action_offers_recovery_and_a_person_settles_it(shop, andon):
    id = shop.approved()
    shop.post.script = [times_out_before]
    assert f"andon reconcile {id}" in andon(f"execute {id}")
    assert "1 uncertain" in andon("inbox")
    assert "ledger.reconcile" in andon("worker --once")
    assert andon("reconcile --json")["items"][0]["status"] == "uncertain"
    andon(f"resolve {id}", code=2)
    assert andon(f"resolve {id} --did-not-happen --json")["items"][0]["status"] == "failed"
    assert "Nothing is in doubt" in andon("reconcile")


def test_editing_snoozing_and_the_policys_history(shop, andon):
    new = andon(f"edit {shop.propose()} --set to=bob@example.com --json")["items"][0]["id"]
    for bad in ("--until 2001-01-01", "--until 9999-12-31T23:59", "--hours 1 --until 2001-01-01"):
        assert andon(f"snooze {new} {bad} --json", code=1)["error"]["code"] == "bad_input"
    assert "snoozed until" in andon(f"snooze {new}")
    andon(f"snooze {new} --hours 0")
    assert andon("inbox --json")["total"] == 1
    andon(f"approve {correct(shop, {'cutoff': 15})}")
    assert "Add a cutoff" in andon("policy history")
    assert andon("policy history --json")["items"][1]["values"] == {"cutoff": 15}


def test_people_are_enrolled_and_then_needed(shop, andon):
    id, as_ann = shop.propose(), "--as ann --password-stdin"
    assert "Nobody is enrolled" in andon("people list")
    assert "admin" in andon("people add ann --password-stdin", PASSWORD)
    andon("people add bob --password-stdin", PASSWORD, code=1)
    andon(f"people add bob --role viewer {as_ann}", f"{PASSWORD}\nbob's password\n")
    andon(f"people role bob approver {as_ann}", PASSWORD)
    andon("people password bob --as bob --password-stdin", "bob's password\na better password\n")
    assert andon(f"approve {id} --json", code=1)["error"]["code"] == "sign_in_required"
    andon(f"approve {id} --as bob --password-stdin", "a better password")
    andon(f"people remove bob {as_ann}", PASSWORD)
    assert [(p["name"], p["removed"]) for p in andon("people list --json")["items"]] == [("ann", False), ("bob", True)]
