"""From SQLite to PostgreSQL."""

import os
import signal

import pytest
from sqlalchemy import text

from andon.base.operations import Caller
from andon.ledger.keeping.moving import move
from andon.store import copying
from tests.ledger.test_processes import at_once
from tests.ledger.workshop import Workshop


@pytest.fixture
def workspace(data_dir, monkeypatch):
    monkeypatch.delenv("ANDON_DATABASE_URL", raising=False)
    return data_dir


def test_a_moved_workspace_carries_on_in_the_new_store_alone(shop, andon, workspace, postgres_url, monkeypatch):
    id, other = shop.approved("a", ["zoë@example.com"], stamps=2), shop.propose("b")
    before = andon(f"show {id} --json")
    assert andon(f"move {postgres_url} --json")["rows"]["proposals"] == 2
    for line in (f"execute {id}", f"approve {other}", "worker --once", "serve --port 0"):
        assert andon(f"{line} --json", code=1)["error"]["code"] == "moved"
    assert (andon(f"show {id} --json"), shop.post.sent()) == (before, [])

    monkeypatch.setenv("ANDON_DATABASE_URL", postgres_url)
    assert andon(f"show {id} --json") == before
    andon(f"execute {id}")
    moved = Workshop(workspace)
    with moved.context:
        moved.approved("c", stamps=1)
    assert (shop.post.sent_keys(), andon("audit --verify --json")["intact"]) == ([f"{id}-1"], True)


def test_a_database_that_holds_data_is_left_alone(shop, andon, postgres_url, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("ANDON_DATABASE_URL", postgres_url)
        other = Workshop(tmp_path / "other")
        with other.context:
            other.propose()
    id = shop.approved()
    assert andon(f"move {postgres_url} --json", code=1)["error"]["code"] == "not_empty"
    andon(f"execute {id}")


def test_a_copy_that_loses_a_row_leaves_the_file_in_use(shop, andon, postgres_url, monkeypatch):
    id, replace_rows = shop.approved(), copying.replace_rows

    def lossy(source, target, *others):
        replace_rows(source, target, *others)
        target.execute(text("DELETE FROM actions"))

    with monkeypatch.context() as patch:
        patch.setattr(copying, "replace_rows", lossy)
        assert andon(f"move {postgres_url} --json", code=1)["error"]["code"] == "copy_differs"
    andon(f"execute {id}")
    assert andon(f"move {postgres_url} --json")["intact"]


def _killed_while_copying(shop, url):
    move(shop.context.for_caller(Caller(progress=lambda *_: os.kill(os.getpid(), signal.SIGKILL))), url)


def test_a_move_that_is_killed_sends_nothing_and_is_finished_by_running_it_again(shop, andon, workspace, postgres_url):
    id = shop.approved()
    assert at_once(_killed_while_copying, workspace, [postgres_url]) == [-signal.SIGKILL]
    assert andon(f"execute {id} --json", code=1)["error"]["code"] == "moved"
    assert andon(f"move {postgres_url} --json")["rows"]["actions"] == 1
    assert "already been moved" in andon(f"move {postgres_url} --json", code=1)["error"]["message"]
