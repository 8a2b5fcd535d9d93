"""An order goes out once, whatever fails and whoever asks twice."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from andon.connectors import order_files
from andon.simulators.erp import DATABASE_FILE, SimulatedErp

# Runs a command, and kills its own process when the connector has been called or is about to be.
DYING = """
import os, signal, sys
from andon.connectors.order_files import OrderFiles
from andon.faces.cli import run
from andon.simulators.erp import SimulatedErp

def dying(send):
    def wrapped(self, action):
        if sys.argv[1] == "after":
            send(self, action)
        os.kill(os.getpid(), signal.SIGKILL)
    return wrapped

for connector in (SimulatedErp, OrderFiles):
    connector.send = dying(connector.send)
run(sys.argv[2:])
"""


def killed(when, *words):
    assert subprocess.run([sys.executable, "-c", DYING, when, *words], check=False).returncode == -9


def orders_in_erp(data_dir):
    with closing(sqlite3.connect(data_dir / DATABASE_FILE)) as db:
        return db.execute("SELECT count(*) FROM documents").fetchone()[0]


def files(data_dir):
    return sorted((data_dir / "outbox").glob("*.csv"))


def approved_sandbox(andon):
    return andon.select(andon("supply", "plan", andon("supply", "seed")["id"]))


def approved_real(andon):
    return andon.select(andon("supply", "open", SimulatedErp.reference_plant))


def test_a_kill_just_after_the_erp_commits_leaves_exactly_one_order(workspace, andon):
    id = approved_sandbox(andon)["id"]
    killed("after", "supply", "execute", id)
    assert orders_in_erp(workspace) == 1
    assert andon("supply", "execute", id)["actions"][0]["status"] in ("executing", "uncertain")

    subprocess.run([sys.executable, "-m", "andon", "supply", "reconcile", id], check=True, capture_output=True)
    case = andon("supply", "execute", id)
    assert (case["state"], case["actions"][0]["reference"], orders_in_erp(workspace)) == ("OBSERVING", "SIM-PO-0001", 1)
    assert andon("supply", "advance", id, "--hours", 96)["stock"]["CTRL-01"] == 8


def test_a_kill_before_the_erp_commits_is_sent_on_reconciling(data_dir, andon, clock):
    id = approved_sandbox(andon)["id"]
    killed("before", "supply", "execute", id)
    clock.advance(days=100 * 365)  # past the lease, which the other process took by the real clock
    case = andon("supply", "execute", id)
    assert (case["state"], orders_in_erp(data_dir)) == ("NEEDS_ATTENTION", 0)
    assert (andon("supply", "reconcile", id)["state"], orders_in_erp(data_dir)) == ("OBSERVING", 1)


def fail_once(monkeypatch, owner, name, *, after):
    original = getattr(owner, name)

    def failing(*arguments):
        monkeypatch.setattr(owner, name, original)
        if after:
            original(*arguments)
        raise RuntimeError

    monkeypatch.setattr(owner, name, failing)


def test_a_file_that_the_erp_has_taken_away_is_not_written_again(data_dir, andon, monkeypatch):
    id = approved_real(andon)["id"]
    fail_once(monkeypatch, order_files.OrderFiles, "send", after=True)
    assert andon("supply", "execute", id)["state"] == "NEEDS_ATTENTION"
    (file,) = files(data_dir)
    file.unlink()
    assert (andon("supply", "reconcile", id)["state"], files(data_dir)) == ("OBSERVING", [])


@pytest.mark.parametrize("after", [False, True])
def test_a_file_is_written_whole_and_once_wherever_the_writing_stops(data_dir, andon, monkeypatch, after):
    id = approved_real(andon)["id"]
    fail_once(monkeypatch, order_files, "_put_aside", after=after)
    andon("supply", "execute", id)
    assert files(data_dir) == []
    key = andon("supply", "reconcile", id)["actions"][0]["id"]
    (file,) = files(data_dir)
    assert file.read_text().splitlines()[1].startswith(f"{key},SUP-ECO,CTRL-01,6,")


def test_an_order_that_was_in_doubt_while_tomorrows_export_came_is_counted_once(andon, monkeypatch):
    case = approved_real(andon)
    fail_once(monkeypatch, order_files.OrderFiles, "send", after=True)
    key = andon("supply", "execute", case["id"])["actions"][0]["id"]
    rows = f"po,supplier,item,quantity,promised,reference\nPO-9,SUP-ECO,CTRL-01,6,2026-11-17T16:00,{key}"
    assert andon.load(None, purchase_orders=rows)["proposals"] == []
    andon("supply", "reconcile", case["id"])
    assert [(line["standing"], line["po"]) for line in andon("supply", "placed")["placed"]] == [("in_erp", "PO-9")]


def test_a_folder_that_cannot_be_written_fails_the_action_until_it_is_mended(data_dir, andon):
    id = approved_real(andon)["id"]
    (data_dir / "outbox").write_text("in the way")
    case = andon("supply", "execute", id)
    assert (case["state"], case["actions"][0]["status"]) == ("NEEDS_ATTENTION", "failed")
    assert "outbox" in case["actions"][0]["note"]
    (data_dir / "outbox").unlink()
    assert (andon("supply", "execute", id)["state"], len(files(data_dir))) == ("OBSERVING", 1)


def test_an_approval_is_void_once_the_folder_changes(data_dir, andon):
    id = approved_real(andon)["id"]
    (data_dir / "andon.toml").write_text('[order_files]\nfolder = "elsewhere"\n')
    assert andon.refusal("supply", "execute", id)["code"] == "stale"
    andon.place(andon("supply", "case", id))
    assert (files(data_dir), len(list((data_dir / "elsewhere").glob("*.csv")))) == ([], 1)


TWO_SUPPLIERS = {
    "offers": "supplier,item,lead_days,unit_price\nACME,NUT,3,1\nDING,BELL,3,2",
    "orders": "order,item,quantity,due\nSO-1,NUT,5,2026-01-09\nSO-2,BELL,5,2026-01-09",
}


def test_the_rest_of_a_plan_that_was_cut_short_days_ago_is_proposed_afresh(data_dir, andon, clock, monkeypatch):
    id = andon.select(andon("supply", "open", andon.export(**TWO_SUPPLIERS)))["id"]
    fail_once(monkeypatch, order_files.OrderFiles, "send", after=True)
    andon("supply", "execute", id)
    clock.advance(days=2)
    assert [action["status"] for action in andon("supply", "reconcile", id)["actions"]] == ["executed", "cancelled"]
    andon("worker", "--once")
    (release,) = andon("supply", "case", id)["proposals"]
    andon("approve", release["id"])
    andon("execute", release["id"])
    assert sorted(file.read_text().splitlines()[1].split(",")[2] for file in files(data_dir)) == ["BELL", "NUT"]


def test_a_new_case_cannot_be_approved_while_the_same_purchases_wait_to_be_placed(data_dir, andon):
    first = andon.place(andon("supply", "open", andon.export(**TWO_SUPPLIERS)))
    (release,) = andon.load(None, orders=f"{TWO_SUPPLIERS['orders']}\nSO-3,NUT,7,2026-01-06")["proposals"]
    second = andon("supply", "open")
    andon("approve", release["id"])
    assert andon.refusal(*andon.selecting(second))["code"] == "in_flight"
    andon("supply", "execute", first["id"])
    assert andon.refusal(*andon.selecting(second))["code"] == "stale"
    andon.place(andon("supply", "case", second["id"]))
    assert len(files(data_dir)) == 3
