from datetime import timedelta
from pathlib import Path
from textwrap import dedent

import pytest

from andon import app
from andon.desks.sales.conversations.mail import record_mail
from andon.desks.sales.records import Mail
from tests.supply.cases.conftest import andon
from tests.tools.agent import agent

__all__ = ["agent", "andon"]

EXAMPLE = Path(__file__).parents[3] / "examples" / "sales"


class Sales:
    """The desk through the command line. The clock stands at 2026-11-16 08:00 UTC."""

    def __init__(self, andon, folder, data_dir):
        self.andon, self._folder, self._data_dir, self._count = andon, folder, data_dir, 0

    def __call__(self, *words):
        return self.andon("sales", *words)

    def file(self, text):
        self._count += 1
        path = self._folder / f"table-{self._count}.csv"
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def load(self, text, *options):
        result = self("import", self.file(text), *options)
        assert result["rows"] == result["created"] + result["updated"] + result["unchanged"] + len(result["rejected"])
        return result

    def set(self, settings):
        self._data_dir.mkdir(exist_ok=True)
        (self._data_dir / "andon.toml").write_text(f"[sales]\n{settings}\n")

    def lead(self, name):
        return self("lead", name)["lead"]

    def inbound(self):
        return self("run", "inbound_sales")

    def signals(self):
        return [each["title"] for each in self("signals")["signals"]]

    def pending(self, kind="send_email"):
        return [each for each in self.andon("inbox", "--limit", 500)["items"] if each["kind"] == kind]

    def mails(self):
        """The pending ones, by address."""
        shown = [self.andon("show", each["id"]) for each in self.pending()]
        return {each["actions"][0]["payload"]["to"]: each | each["actions"][0]["payload"] for each in shown}

    def mail(self, sender, to, text, *, hours_ago=0, subject="Pumps", id=None, **more):
        self._count += 1
        with app.open_context() as context, context.write() as tx:
            at = tx.now - timedelta(hours=hours_ago)
            return record_mail(
                tx, [Mail(id or f"<{self._count}@example.com>", sender, [to], at, subject, text, **more)]
            )


@pytest.fixture
def sales(andon, tmp_path, data_dir):
    return Sales(andon, tmp_path, data_dir)
