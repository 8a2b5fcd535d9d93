import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

import andon
from andon.base.errors import AndonError
from andon.ledger.context import Context
from andon.store import database, migrations
from andon.store.migrations import baseline
from andon.store.schema import metadata


def test_the_migrations_arrive_at_the_declared_schema(workspace):
    package = Path(andon.__file__).parent
    for file in package.rglob("schema.py"):
        import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))
    with Context() as context, context.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx.db), metadata) == []
        assert set(inspect(tx.db).get_table_names()) == {*metadata.tables, "alembic_version"}


def test_a_new_sqlite_store_is_what_the_migrations_make():
    kept = migrations.BASELINE.read_text("utf-8").splitlines()[1:]
    assert sorted(kept) == sorted(f"{each};" for each in baseline.statements()), "Run: make baseline"


@pytest.mark.sqlite
def test_each_new_store_has_an_id_of_its_own(tmp_path):
    def new_id(name):
        with Context(tmp_path / name) as context, context.read() as tx:
            return tx.db.scalar(text("SELECT id FROM workspace"))

    assert new_id("one") != new_id("other")


def test_the_history_is_one_line_and_its_files_are_named_for_their_revisions():
    history = ScriptDirectory(Path(migrations.__file__).parent)
    assert len(history.get_heads()) == 1
    assert [script.revision for script in history.walk_revisions()][::-1] == migrations.revisions()


def test_a_newer_format_is_refused_and_left_alone(workspace):
    with Context() as context:
        with context.write() as tx:
            tx.db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(AndonError, match="Upgrade Andon"), Context().read():
            pass
        with context.read() as tx:
            assert tx.db.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_a_migration_that_fails_leaves_nothing_half_made(workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("alembic.op.execute", lambda statement: 1 / 0)
        patch.setattr(migrations, "BASELINE", Path(os.devnull))
        with pytest.raises(ZeroDivisionError), Context().read():
            pass
    with Context() as context, context.read() as tx:
        assert tx.db.scalar(text("SELECT seq FROM audit_head")) == 0


def test_only_what_is_needed_is_imported(data_dir):
    with Context() as context, context.read():
        pass
    script = (
        "import sys, andon.ledger.operations as ledger; context = ledger.Context();"
        "assert 'sqlalchemy' not in sys.modules; ledger.deciding.inbox(context);"
        "assert not {'alembic', 'pydantic', 'argon2'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.sqlite
def test_sqlite_is_private_and_syncs_through_the_rollback_journal(data_dir):
    with Context() as context, context.read() as tx:
        assert [tx.db.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")] == ["truncate", 3]
    if os.name == "posix":
        assert [(data_dir / name).stat().st_mode & 0o077 for name in ("andon.db", "andon.db-journal")] == [0, 0]


def test_a_writer_that_waits_too_long_is_told_so(workspace, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with (
        Context() as first,
        Context() as second,
        first.write(),
        pytest.raises(AndonError, match="lock"),
        second.write(),
    ):
        pass


@pytest.mark.sqlite
def test_a_damaged_file_is_named_and_not_overwritten(data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.db").write_text("a letter, saved under the wrong name")
    with pytest.raises(AndonError, match=r"andon\.db cannot be used"), Context().read():
        pass
    assert (data_dir / "andon.db").read_text().startswith("a letter")


@pytest.mark.parametrize("url", ["mysql://ann:secret@host/db", "secret", "sqlite://", "postgresql://a:secret@h:port/d"])
def test_an_unusable_url_is_refused_without_being_repeated(url, monkeypatch):
    monkeypatch.setenv("ANDON_DATABASE_URL", url)
    with pytest.raises(AndonError, match="must look like") as refusal, Context().read():
        pass
    assert "secret" not in str(refusal.value)
