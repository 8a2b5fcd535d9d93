import json
from functools import partial

import pytest

from andon import app
from andon.faces.cli import run
from tests.supply.plants import write_plant


class Andon:
    """The command line, in this process and on the test's clock."""

    def __init__(self, capsys, folder):
        self._capsys, self._folder, self._exports = capsys, folder, 0

    def __call__(self, *words):
        code, result = self._run(words)
        assert code == 0, result
        return result

    def refusal(self, *words):
        code, result = self._run(words)
        assert code == 1, result
        return result["error"]

    def text(self, *words):
        assert run(list(map(str, words))) == 0
        return self._capsys.readouterr().out

    def export(self, as_of="2026-01-05T00:00", **tables):
        """Writes tables to a new folder. With no `as_of`, it has no settings."""
        self._exports += 1
        settings = f"{tables.pop('settings', 'setting,value')}\nas_of,{as_of}"
        folder = write_plant(self._folder / f"export-{self._exports}", settings=settings, **tables)
        if as_of is None:
            (folder / "settings.csv").unlink()
        return folder

    def load(self, as_of="2026-01-05T00:00", **tables):
        return self("supply", "import", self.export(as_of, **tables))

    def select(self, case, option=None):
        return self(*self.selecting(case, option))

    def selecting(self, case, option=None):
        return "supply", "select", case["id"], option or case["recommended"], "--expected-revision", case["revision"]

    def place(self, case, option=None):
        return self("supply", "execute", self.select(case, option)["id"])

    def _run(self, words):
        code = run([*map(str, words), "--json"])
        return code, json.loads(self._capsys.readouterr().out)


@pytest.fixture
def andon(capsys, tmp_path, clock, monkeypatch):
    monkeypatch.setattr(app, "Context", partial(app.Context, clock=clock))
    return Andon(capsys, tmp_path)
