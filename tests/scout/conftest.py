import pytest

from andon import app
from andon.connectors import market_memory, toasts
from andon.desks.scout.policy import read_policy
from andon.desks.scout.watching import Outside, Scout
from andon.faces.hermes.scouting import Lookout
from tests.commands import json_command
from tests.scout.desktop import Desktop, fake_memory


@pytest.fixture(autouse=True)
def desktop(tmp_path_factory, monkeypatch, data_dir):
    """The machine's own notifier and Herdr are out of reach."""
    desktop = Desktop(tmp_path_factory.mktemp("h"))  # a socket's path must be short
    monkeypatch.setenv("HOME", str(desktop.home))
    monkeypatch.setenv("PATH", str(desktop.programs))
    for name in ("HERDR_SOCKET_PATH", "HERDR_SESSION", "HERMES_HOME"):
        monkeypatch.delenv(name, raising=False)
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text("[matching]\ndownload = false\n")
    return desktop


@pytest.fixture
def memory(desktop):
    with fake_memory() as server:
        desktop.opt_in(catalog="", memory_url=server.url)
        yield server


@pytest.fixture
def say():
    """A session of these turns, through the hooks."""
    lookout = Lookout()

    def session(*messages, **more):
        lookout.on_session_start(session_id="s", **more)
        for message in messages:
            lookout.post_llm_call(session_id="s", user_message=message, assistant_response=ANSWER, **more)
        assert lookout.finish(60)

    return session


ANSWER = "Your warranty claim is ready."


@pytest.fixture
def watch(clock):
    """One turn, at the clock's time."""

    def turn(text):
        with app.open_context() as context:
            context.clock = clock
            Scout(context, read_policy().policy, Outside(market_memory.MemorySearch, toasts.show)).watch(text)

    return turn


@pytest.fixture
def andon(capsys, monkeypatch):
    return json_command(capsys, monkeypatch)
