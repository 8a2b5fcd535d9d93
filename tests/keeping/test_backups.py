"""Backing up and restoring, as at the command line."""

import json
import os
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import text

from andon.ledger import decisions, execution, people, sessions, worker
from andon.ledger.operations.deciding import inbox
from tests.ledger.workshop import PASSWORD, Workshop, dies_before, refuses


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


def statuses(context):
    return {each.id: each.status for each in inbox(context, status="all").items}


def rewritten(file, change):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def in_its_store(tmp_path, statement):
    def change(members):
        (store := tmp_path / "tampered.db").write_bytes(members["andon.db"])
        with closing(sqlite3.connect(store, isolation_level=None)) as db:
            db.execute(statement)
        members["andon.db"] = store.read_bytes()

    return change


def test_whatever_was_approved_or_claimed_comes_back_uncertain(shop, andon, file, tmp_path, monkeypatch):
    pending, approved, sent, failed, claimed = shop.propose("a"), *map(shop.approved, "bcde")
    shop.post.script = [refuses, dies_before]
    execution.execute(shop.context, [failed])
    with pytest.raises(SystemExit):
        execution.execute(shop.context, [claimed])
    execution.execute(shop.context, [sent])
    made = andon(f"backup {file} --json")
    assert (made["rows"]["proposals"], made["intact"]) == (5, True)

    monkeypatch.delenv("ANDON_DATABASE_URL", raising=False)
    restored = andon(f"--data-dir {tmp_path / 'new'} restore {file} --json")
    assert (restored["uncertain"], restored["replaced_kept_in"]) == ([approved, failed, claimed], None)
    assert andon(f"--data-dir {tmp_path / 'new'} audit --expect {made['audit_hash']} --json")["intact"]
    with Workshop(tmp_path / "new").context as context:
        assert statuses(context) == {pending: "pending", sent: "executed"} | dict.fromkeys(
            restored["uncertain"], "uncertain"
        )
        assert "may have been sent since" in str(inbox(context).items[0].note)


def test_what_was_sent_after_the_backup_is_not_sent_again(shop, andon, file):
    approved, pending = shop.approved("a"), shop.propose("b")
    andon(f"backup {file}")
    decisions.approve(shop.context, [pending])
    execution.execute(shop.context, [approved, pending])
    later = shop.propose("c")

    kept = andon(f"restore {file} --json")["replaced_kept_in"]
    assert statuses(shop.context) == {approved: "uncertain", pending: "uncertain"}
    andon(f"execute {approved} {pending}")
    assert [each["status"] for each in andon("reconcile --json")["items"]] == ["executed"] * 2
    assert shop.post.sent_keys() == [f"{approved}-1", f"{pending}-1"]
    shop.propose("numbered after the restored rows")

    andon(f"restore {kept}")
    assert later in statuses(shop.context)


def test_an_approval_that_was_taken_back_is_not_sent_by_the_worker(shop, andon, file):
    shop.post.unique_keys = True
    id = shop.approved()
    andon(f"execute {id} --later")
    andon(f"backup {file}")
    decisions.reject(shop.context, [id], "No longer needed")
    andon(f"restore {file}")
    worker.run_jobs(shop.context, only_due=False)
    assert (shop.get(id).status, shop.post.sent()) == ("uncertain", [])
    andon(f"resolve {id} --did-not-happen")
    assert andon(f"execute {id} --json")["items"][0]["status"] == "executed"


def test_a_backup_taken_among_writers_is_one_instant(shop, andon, file, workspace):
    stop = threading.Event()

    def write():
        other = Workshop(workspace)
        with other.context:
            for number in iter(lambda: None if stop.is_set() else os.urandom(4).hex(), None):
                other.approved(number)
                stop.wait(0.002)

    shop.approved()
    writer = threading.Thread(target=write)
    writer.start()
    try:
        made = [andon(f"backup {file} --json") for _ in range(3)]
    finally:
        stop.set()
        writer.join()
    assert all(each["audit_entries"] == each["rows"]["proposals"] + each["rows"]["actions"] for each in made)


def test_restoring_needs_an_admin_and_signs_everyone_out(shop, andon, file):
    people.add(shop.context, "ann", PASSWORD)
    people.add(shop.signed_in("ann"), "bob", PASSWORD)
    session = sessions.sign_in(shop.context, "bob", PASSWORD, "here")
    andon(f"backup {file}")
    assert andon(f"restore {file} --json", code=1)["error"]["code"] == "sign_in_required"
    refused = andon(f"restore {file} --as bob --password-stdin --json", PASSWORD, code=1)
    assert refused["error"]["code"] == "role_required"
    andon(f"restore {file} --as ann --password-stdin", PASSWORD)
    assert andon("audit --json")["items"][-1].items() >= {"event": "workspace.restored", "actor": "ann"}.items()
    with shop.context.read() as tx:
        assert sessions.holder(tx, session) is None


def test_a_new_workspace_checks_a_password_against_the_backups_people(shop, andon, file, tmp_path, monkeypatch):
    people.add(shop.context, "ann", PASSWORD)
    andon(f"backup {file}")
    monkeypatch.delenv("ANDON_DATABASE_URL", raising=False)
    line = f"--data-dir {tmp_path / 'new'} restore {file} --as ann --password-stdin --json"
    assert andon(line, "a wrong one", code=1)["error"]["code"] == "bad_credentials"
    assert andon(line, PASSWORD)["rows"]["people"] == 1


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("DELETE FROM actions", "copy_differs"),
        ("UPDATE audit_entries SET actor = 'ann' WHERE seq = 1", "audit_broken"),
        ("UPDATE proposal_bodies SET body = replace(body, 'ann@', 'eve@')", "audit_broken"),
        ("UPDATE proposals SET note = '{'", "bad_backup"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer_format"),
    ],
)
def test_a_backup_that_fails_its_checks_changes_nothing(shop, andon, file, tmp_path, statement, code):
    id = shop.approved()
    andon(f"backup {file}")
    rewritten(file, in_its_store(tmp_path, statement))
    assert andon(f"restore {file} --json", code=1)["error"]["code"] == code
    assert statuses(shop.context) == {id: "approved"}


@pytest.mark.parametrize("keep", [0, 0.5, 0.99])
def test_a_cut_off_backup_is_named(shop, andon, file, keep):
    shop.approved()
    andon(f"backup {file}")
    file.write_bytes(file.read_bytes()[: int(keep * file.stat().st_size)])
    assert andon(f"restore {file} --json", code=1)["error"]["code"] == "bad_backup"


def test_a_backup_replaces_only_a_backup_and_is_private(shop, andon, file):
    shop.propose()
    file.write_text("the only copy of something else")
    assert andon(f"backup {file} --json", code=1)["error"]["code"] == "file_exists"
    file.unlink()
    for _ in range(2):
        andon(f"backup {file}")
    assert [each.name for each in file.parent.iterdir()] == [file.name]
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0


def test_a_broken_trail_does_not_replace_a_good_backup_and_can_be_restored_over(shop, andon, file):
    shop.propose()
    andon(f"backup {file}")
    with shop.context.write() as tx:
        tx.db.execute(text("UPDATE audit_entries SET actor = 'ann'"))
    assert andon(f"backup {file} --json", code=1)["error"]["code"] == "audit_broken"
    andon(f"restore {file}")
    assert andon("audit --verify --json")["intact"]


def test_restored_settings_never_lead_back_to_the_old_store(andon, file, tmp_path, monkeypatch):
    monkeypatch.delenv("ANDON_DATABASE_URL", raising=False)
    (old := tmp_path / "old").mkdir()
    url = json.dumps(f"sqlite:///{tmp_path / 'elsewhere.db'}")
    (old / "andon.toml").write_text(f"database_url = {url}\nlease_seconds = 5\n")
    andon(f"--data-dir {old} backup {file}")
    rewritten(file, lambda members: members.update({"files/other.txt": b"", "../outside.txt": b""}))
    andon(f"--data-dir {tmp_path / 'new'} restore {file}")
    assert (tmp_path / "new" / "andon.toml").read_text() == "lease_seconds = 5\n"
    assert list(tmp_path.rglob("*.txt")) == []


def test_what_was_pending_is_looked_up_before_it_is_sent_from_a_new_folder(shop, andon, file, tmp_path, monkeypatch):
    sent, unsent = shop.propose("a"), shop.propose("b")
    andon(f"backup {file}")
    execution.execute(shop.context, [decisions.approve(shop.context, [sent])[0].id])
    monkeypatch.delenv("ANDON_DATABASE_URL", raising=False)
    for line in (f"restore {file}", f"approve {sent} {unsent}", f"execute {sent} {unsent}"):
        andon(f"--data-dir {tmp_path / 'new'} {line}")
    assert shop.post.sent_keys() == [f"{sent}-1", f"{unsent}-1"]
