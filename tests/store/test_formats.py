"""Workspaces that earlier releases wrote. `formats/keep.py` makes them."""

import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from andon import app
from andon.faces.cli import run
from andon.store import migrations
from tests.store.formats.keep import AS_ANN, PASSWORD
from tests.web.serving import client_of, patient_room, served

KEPT = sorted((Path(__file__).parent / "formats").glob("*.zip"))

pytestmark = pytest.mark.sqlite


@pytest.fixture(params=KEPT, ids=lambda file: file.stem)
def old(request, data_dir):
    with ZipFile(request.param) as kept:
        kept.extractall(data_dir)
    return data_dir


@pytest.fixture
def andon(capsys, monkeypatch):
    def call(line):
        monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD))
        code, out = run([*line.split(), "--json"]), capsys.readouterr().out
        assert code == 0, out
        return json.loads(out)

    return call


def contents(folder, columns=None):
    with closing(sqlite3.connect(folder / "andon.db")) as db:
        listed = "SELECT t.name, group_concat('[' || c.name || ']') FROM sqlite_master t, pragma_table_info(t.name) c"
        columns = columns or dict(
            db.execute(f"{listed} WHERE t.type = 'table' AND t.name != 'alembic_version' GROUP BY 1")
        )
        return columns, {table: set(db.execute(f"SELECT {names} FROM {table}")) for table, names in columns.items()}


def test_this_releases_format_is_kept():
    assert KEPT[-1].stem == migrations.revisions()[-1], "Run: python tests/store/formats/keep.py"


def test_an_upgrade_keeps_every_value(old, andon):
    columns, before = contents(old)
    assert andon("audit --verify")["intact"]
    assert contents(old, columns)[1] == before


def test_everything_in_it_can_be_read_and_its_work_finished(old, andon):
    proposals, cases = andon("inbox --status all")["items"], andon("supply list")["cases"]
    assert all(andon(f"show {each['id']}")["audit"] for each in proposals)
    assert [andon(f"supply case {each['id']}")["state"] for each in cases] == [each["state"] for each in cases]
    (approved,) = andon("inbox --status approved")["items"]
    assert andon(f"execute {approved['id']}")["items"][0]["status"] == "executed"
    with app.open_context(old) as context, served(patient_room(context)) as site, client_of(site) as client:
        paths = ["/", "/audit", *(f"/proposals/{each['id']}" for each in proposals)]
        assert {client.get(path).status_code for path in paths} == {200}


def test_it_moves_to_postgresql_and_comes_back_in_a_backup_unchanged(old, andon, postgres_url, tmp_path, monkeypatch):
    andon("audit --limit 1")
    columns, before = contents(old)
    andon(f"move {postgres_url} {AS_ANN}")
    monkeypatch.setenv("ANDON_DATABASE_URL", postgres_url)
    with ZipFile(andon(f"backup {tmp_path / 'backup.zip'}")["path"]) as backup:
        backup.extractall(tmp_path)
    after = contents(tmp_path, columns)[1]
    assert [table for table, rows in before.items() if not rows <= after[table]] == ["audit_head"]
