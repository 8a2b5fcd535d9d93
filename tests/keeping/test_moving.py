"""From SQLite to PostgreSQL."""

import pytest
from sqlalchemy import text

from andon.store import copying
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
