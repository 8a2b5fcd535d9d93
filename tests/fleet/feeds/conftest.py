from textwrap import dedent

import pytest

from andon.app import open_context


@pytest.fixture
def declare(data_dir, monkeypatch):
    """Writes the settings, and gives a context on them."""
    monkeypatch.delenv("IIOT_FLEET_URL", raising=False)
    contexts = []

    def write(settings=""):
        data_dir.mkdir(exist_ok=True)
        (data_dir / "andon.toml").write_text(dedent(settings))
        contexts.append(open_context())
        return contexts[-1]

    yield write
    for context in contexts:
        context.close()
