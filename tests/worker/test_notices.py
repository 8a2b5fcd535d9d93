"""Notices, to a real local mail server and a local webhook."""

import json
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from andon import app
from andon.base.errors import AndonError
from andon.connectors.notices import WEBHOOK_VARIABLE, channels
from andon.ledger import decisions, execution, notices, people
from tests.ledger.workshop import PASSWORD, times_out_before
from tests.servers import QuietHandler, free_port, http_server


@pytest.fixture
def hook(shop, monkeypatch):
    class Hook(QuietHandler):
        status, heard = 200, []

        def do_POST(self):
            self.heard.append(json.loads(self.read_body()))
            self.send_response(self.status)
            self.end_headers()

    with http_server(Hook) as server:
        monkeypatch.setenv(WEBHOOK_VARIABLE, f"{server.url}/secret")
        shop.context.open_channels = channels
        yield Hook


def test_each_new_wait_is_told_once_and_without_its_content(shop, hook):
    doubtful = shop.approved("a")
    people.add(shop.context, "ann", PASSWORD)
    shop.propose("b", ["zoe@example.com"]), shop.propose("c"), shop.propose("simulated", sandbox="trial")
    decisions.reject(shop.signed_in("ann"), [shop.propose("already decided")], "No")
    for _ in range(2):
        notices.send_due(shop.context)
    shop.post.script = [times_out_before]
    execution.execute(shop.context, [doubtful])
    notices.send_due(shop.context)
    assert [each["waiting"] for each in hook.heard] == [
        [{"desk": "workshop", "status": "pending", "count": 2}],
        [{"desk": "workshop", "status": "uncertain", "count": 1}],
    ]
    assert "zoe" not in str(hook.heard)


def test_a_notice_that_fails_is_sent_at_the_next_run(shop, hook):
    shop.propose()
    with pytest.raises(AndonError, match="enrolled person"):
        notices.send_due(shop.context)
    people.add(shop.context, "ann", PASSWORD)
    hook.status = 500
    with pytest.raises(AndonError, match=r"^The webhook answered 500\.$"):
        notices.send_due(shop.context)
    hook.status = 200
    notices.send_due(shop.context)
    assert [each["waiting"][0]["count"] for each in hook.heard] == [1, 1]


def test_a_notice_by_mail_links_to_the_control_room(shop, workspace):
    heard = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            heard.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    people.add(shop.context, "ann", PASSWORD)
    shop.propose()
    workspace.mkdir(exist_ok=True)
    (workspace / "andon.toml").write_text(
        f'[mail]\nsmtp_url = "smtp://127.0.0.1:{server.port}"\nsender = "andon@example.com"\n'
        '[notices]\nmail = ["ann@example.com"]\n[web]\npublic_url = "https://andon.example.com"\n'
    )
    server.start()
    try:
        with app.open_context(workspace) as context:
            notices.send_due(context)
    finally:
        server.stop()
    assert [(each["To"], each["Subject"]) for each in heard] == [
        ("ann@example.com", "Andon: 1 new proposal needs a person")
    ]
    assert "https://andon.example.com/" in heard[0].get_content()
