"""A sales office as its staff use it: files, settings and commands."""

import io
import json
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import format_datetime

from andon import app
from andon.desks.sales.conversations.rows import turns_of, where
from andon.desks.sales.leads import rows
from andon.desks.sales.schema import conversations
from andon.desks.sales.sending.drafts import Drafts, Recipient
from andon.faces.cli import run
from andon.ledger import proposals

PASSWORD = "a long pass phrase"
AS_ANN = "--as", "Ann", "--password-stdin"
SENDER = "sales@example.com"


def message(sender, subject="Re: Brackets", text="Thanks, please send a quote.", to=SENDER, **headers):
    named = {"From": sender, "To": to, "Subject": subject, "Date": format_datetime(datetime.now(UTC))}
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in (named | headers).items()]
    return "\n".join([*lines, "", text, ""]).encode()


def mbox(*messages):
    return b"".join(b"From MAILER-DAEMON Mon Nov 16 08:00:00 2026\n" + each + b"\n" for each in messages)


class Office:
    def __init__(self, folder, capsys, monkeypatch):
        self.folder, self._capsys, self._monkeypatch, self._sections = folder, capsys, monkeypatch, {}
        folder.mkdir(exist_ok=True)
        self("people", "add", "Ann", "--password-stdin")

    def __call__(self, *arguments, code=0):
        self._monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
        ended = run([*map(str, arguments), "--json"])
        printed = self._capsys.readouterr().out
        assert ended == code, printed
        return json.loads(printed)

    def refusal(self, *arguments):
        return self(*arguments, code=1)["error"]

    def set(self, section, **values):
        self._sections.setdefault(section, {}).update(values)
        lines = [
            line
            for name, table in self._sections.items()
            for line in (f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items()))
        ]
        (self.folder / "andon.toml").write_text("\n".join(lines))

    def use(self, smtp, **more):
        self.set("sales", bridge="hybrid")
        self.set("mail", **{"smtp_url": f"smtp://127.0.0.1:{smtp.port}", "sender": SENDER} | more)

    def file(self, name, content):
        (path := self.folder.parent / name).write_bytes(content)
        return path

    def load(self, *lines):
        return self("sales", "import", self.file("leads.csv", "\n".join(lines).encode()))

    def drafted(self, count=1):
        """Hot leads lead0@example.org and so on, and the ids of their follow-ups."""
        leads = (f"L{n},Lead {n},lead{n}@example.org,hot,Haggles and pays late" for n in range(count))
        self.load("id,name,email,status,notes", *leads)
        self("sales", "run", "inbound_sales")
        ids = {item["subject"]: item["id"] for item in self("inbox", "--limit", 500)["items"]}
        return [ids[self.lead(n).id] for n in range(count)]

    def approved(self, count=1):
        return self.approve(*self.drafted(count))

    def approve(self, *ids):
        return [item["id"] for item in self("approve", *ids, *AS_ANN)["items"]]

    def execute(self, *ids):
        return [item["status"] for item in self("execute", *ids)["items"]]

    def reconcile(self, id):
        return self("reconcile", id)["items"][0]["status"]

    def status(self, id):
        return self("show", id)["status"]

    def note(self, id):
        shown = self("show", id)
        return shown["note"] or shown["actions"][0]["note"]

    def checks(self, name, code=0):
        return [
            (each["status"], each["detail"]) for each in self("doctor", code=code)["checks"] if each["name"] == name
        ]

    def propose(self, make, sandbox=""):
        """`make` gets the drafts and the first lead."""
        with self.transaction() as tx:
            lead = rows.get(tx, "lead0@example.org")
            draft = make(Drafts(tx, "growth", sandbox), Recipient(lead.id, lead.name, lead.email))
            return proposals.propose(tx, [draft])[0].proposal.id

    def lead(self, number=0):
        with self.transaction() as tx:
            return rows.get(tx, f"lead{number}@example.org")

    def turns(self, number=0):
        id = self.lead(number).id
        with self.transaction() as tx:
            found = where(tx, conversations.c.lead_id == id)
            return [(turn.role, turn.text) for each in found for turn in turns_of(tx, each.id)]

    @contextmanager
    def transaction(self):
        with app.open_context() as context, context.write() as tx:
            yield tx
