"""The published Hermes, from the environment that `make hermes` builds or ANDON_TEST_HERMES names."""

import io
import json
import os
from contextlib import closing
from pathlib import Path

import pytest

from andon.faces.cli import run
from tests.hermes.host import CHECKOUT, Host
from tests.hermes.scripted_model import ScriptedModel


@pytest.fixture(scope="session")
def hermes_environment():
    folder = Path(os.environ.get("ANDON_TEST_HERMES") or CHECKOUT / ".venv" / "hermes").absolute()
    if not (folder / "bin" / "hermes").exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"No Hermes in {folder}. Run `make hermes`")
    return folder


@pytest.fixture
def bare_host(hermes_environment, tmp_path):
    with closing(ScriptedModel()) as model:
        yield Host(hermes_environment, tmp_path, model)


@pytest.fixture
def host(bare_host):
    bare_host.run("andon", "hermes", "install")
    return bare_host


@pytest.fixture(autouse=True)
def own_hermes(tmp_path, data_dir, monkeypatch):
    """In this process too, the user's Hermes is out of reach and the workspace is the throwaway one's."""
    monkeypatch.delenv("ANDON_DATA_DIR")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))


@pytest.fixture
def andon(capsys, monkeypatch):
    """Runs a command in this process, which is quicker, and returns its JSON."""

    def command(*arguments, code=0, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        ended = run([*map(str, arguments), "--json"])
        printed, command.warnings = capsys.readouterr()
        assert ended == code, printed
        return json.loads(printed)

    return command
