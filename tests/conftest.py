"""Throwaway workspaces, on SQLite and on PostgreSQL."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from andon.faces.cli.command_line import AGENT_MARKS
from tests.servers import missing

pytest.register_assert_rewrite("tests.supply.rules.judging")

POSTGRES_URL = os.environ.get("ANDON_TEST_POSTGRES_URL")

# No test finds or downloads the search model unless it asks for `search_model`.
NO_HUB = {"HF_HUB_CACHE": os.devnull, "HF_HUB_OFFLINE": "1"}
os.environ.update(NO_HUB)
USERS_HOME = {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME") if name in os.environ}


def pytest_addoption(parser):
    parser.addoption("--on-postgres", action="store_true", help="Run on PostgreSQL the tests that choose no engine.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--on-postgres"):
        chooses = {"workspace", "postgres_url"}
        items[:] = [
            each for each in items if not (chooses & set(each.fixturenames) or each.get_closest_marker("sqlite"))
        ]


class Clock:
    def __init__(self):
        self.now = datetime(2026, 11, 16, 8, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(autouse=True)
def data_dir(request, tmp_path_factory, monkeypatch):
    """No test sees the user's own workspace or settings."""
    for name in [name for name in os.environ if name.startswith("ANDON_") and not name.startswith("ANDON_TEST_")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("IIOT_FLEET_URL", raising=False)
    for mark in AGENT_MARKS:  # set when Hermes's agent runs the tests
        monkeypatch.delenv(mark, raising=False)
    folder = tmp_path_factory.mktemp("workspace") / "data"
    monkeypatch.setenv("ANDON_DATA_DIR", str(folder))
    if request.config.getoption("--on-postgres"):
        monkeypatch.setenv("ANDON_DATABASE_URL", request.getfixturevalue("postgres_url"))
        folder.mkdir()  # as SQLite would
    return folder


@pytest.fixture(params=["sqlite", "postgres"])
def workspace(request, data_dir, monkeypatch):
    """The data folder, with the environment pointing at an empty store on each engine in turn."""
    if request.param == "postgres":
        monkeypatch.setenv("ANDON_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return data_dir


@pytest.fixture
def postgres_url(postgres_database):
    """Emptying one database for each test is several times faster than making a new one."""
    with connected(postgres_database) as db:
        db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgres_database


@pytest.fixture(scope="session")
def postgres_database():
    if not POSTGRES_URL:
        missing("ANDON_TEST_POSTGRES_URL does not name a PostgreSQL server")
    from sqlalchemy import make_url

    name = f"andon_test_{secrets.token_hex(6)}"
    with connected(POSTGRES_URL) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield make_url(POSTGRES_URL).set(database=name).render_as_string(hide_password=False)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def connected(url):
    import psycopg

    with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
        yield connection


@pytest.fixture
def search_model(hub_cache, monkeypatch):
    """The default model is on this machine, for this process and for those that inherit its environment."""
    # In this order, since the library reads the environment when it is first imported.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", hub_cache)
    monkeypatch.setenv("HF_HUB_CACHE", hub_cache)
    return hub_cache


@pytest.fixture(scope="session")
def hub_cache():
    code = """if True:
        from pathlib import Path
        from huggingface_hub.constants import HF_HUB_CACHE
        from andon.base.matching.models import ready_models
        from andon.base.settings import Settings
        assert ready_models(Settings(None, 1, {}), Path(), warn=exit).english
        print(HF_HUB_CACHE)
    """
    env = {name: value for name, value in os.environ.items() if name not in NO_HUB} | USERS_HOME
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    if done.returncode:
        missing(done.stderr)
    return done.stdout.strip()
