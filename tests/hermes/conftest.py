"""The published Hermes, from the environment that `make hermes` builds or ANDON_TEST_HERMES names."""

import os
from pathlib import Path

import pytest

from tests.commands import json_command
from tests.hermes.host import CHECKOUT, Host
from tests.hermes.scripted_model import ScriptedModel
from tests.servers import missing


@pytest.fixture(scope="session")
def hermes_environment():
    folder = Path(os.environ.get("ANDON_TEST_HERMES") or CHECKOUT / ".venv" / "hermes").absolute()
    if not (folder / "bin" / "hermes").exists():
        missing(f"No Hermes in {folder}. Run `make hermes`")
    return folder


@pytest.fixture
def bare_host(hermes_environment, tmp_path):
    with ScriptedModel().serving() as model:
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
    return json_command(capsys, monkeypatch)
