"""SMTP's answers, silences and encryption."""

import ssl
from contextlib import closing
from datetime import UTC, datetime
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import AuthResult
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.mail import Outgoing
from andon.connectors.mail.settings import MailSettings
from andon.connectors.mail.smtp import compose
from andon.desks.sales.sending.drafts import mail_payload
from tests.sales.sending.office import AS_ANN, SENDER, mbox, message
from tests.sales.sending.servers import Smtp

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture
def in_doubt(office, smtp):
    office.use(smtp, timeout_seconds=1)
    (id,) = office.approved()
    smtp.verdict = None
    assert office.execute(id) == ["uncertain"]
    smtp.verdict = "250 OK"
    office.set("mail", timeout_seconds=30)
    return id


def test_a_timeout_is_uncertain_and_nothing_sends_it_again(office, smtp, in_doubt):
    assert (office.execute(in_doubt), office.reconcile(in_doubt)) == (["uncertain"], "uncertain")
    office("worker", "--once")
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 0
    assert len(smtp.raw) == 1
    assert smtp.mails[0]["Message-ID"] in office.note(in_doubt)
    office("resolve", in_doubt, "--happened", *AS_ANN)
    assert office.lead().last_contact


@pytest.mark.parametrize("trace", ["sent copy", "copy with another id", "reply"])
def test_a_mail_in_doubt_is_found_by_its_message_id(office, smtp, imap, in_doubt, trace):
    id = smtp.mails[0]["Message-ID"]
    imap.put(smtp.raw[0].replace(in_doubt.encode(), b"p-00000000").replace(b"lead0", b"other"), folder="Gesendet")
    assert office.reconcile(in_doubt) == "uncertain"
    if trace == "reply":
        imap.put(message("lead0@example.org", In_Reply_To=id))
    else:
        imap.put(smtp.raw[0].replace(id.encode(), id.encode() if trace == "sent copy" else b"<1@x>"), folder="Gesendet")
    assert (office.reconcile(in_doubt), len(smtp.raw)) == ("executed", 1)
    office("sales", "fetch-mail")
    assert [role for role, _ in office.turns()].count("staff") == 1


def test_a_copy_in_an_mbox_file_settles_a_mail_in_doubt(office, smtp, in_doubt):
    office("sales", "fetch-mail", office.file("sent.mbox", mbox(smtp.raw[0])))
    assert (office.status(in_doubt), len(office.turns())) == ("executed", 1)


def test_a_refused_mail_has_failed_and_may_be_sent_again(office, smtp):
    office.use(smtp, bcc="archive@example.com")
    (id,) = office.approved()
    smtp.verdict = "451 4.3.0 Disk full"
    assert (office.execute(id), "451 4.3.0 Disk full" in office.note(id)) == (["failed"], True)
    smtp.verdict = "250 OK"
    assert (office.execute(id), smtp.envelopes) == (["executed"], [["lead0@example.org", "archive@example.com"]])
    assert b"archive" not in smtp.raw[0]


def test_a_server_that_is_down_has_certainly_not_sent(office, smtp):
    office.use(smtp)
    smtp.close()
    assert office.execute(*office.approved()) == ["failed"]
    assert office.checks("mail", code=1)[-1][0] == "failed"


@pytest.mark.parametrize(("answer", "bounced"), [("550 5.1.1 No such user", True), ("550 5.7.1 No relaying", False)])
def test_only_an_address_that_does_not_exist_counts_as_bounced(office, smtp, answer, bounced):
    office.use(smtp)
    smtp.recipients["lead0@example.org"] = answer
    assert office.execute(*office.approved()) == ["failed"]
    assert (office.lead().bounced, office.lead().last_contact) == (bounced, None)


def test_a_server_elsewhere_that_offers_no_tls_gets_nothing(office, smtp, far_away):
    office.use(smtp)
    (id,) = office.approved()
    assert (office.execute(id), smtp.raw) == (["failed"], [])
    assert "no TLS" in office.note(id)


@pytest.mark.parametrize(("scheme", "password"), [("smtp", "plain words"), ("smtps", "mật khẩu")])
def test_tls_needs_a_trusted_certificate(office, authority, trust, far_away, monkeypatch, scheme, password):
    tls, tried = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(tls)

    def sign_in(server, session, envelope, mechanism, given):
        tried.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=True)

    how = {"tls_context": tls} if scheme == "smtp" else {"ssl_context": tls, "auth_require_tls": False}
    with closing(Smtp(authenticator=sign_in, **how)) as smtp:
        office.use(smtp, smtp_url=f"{scheme}://{SENDER}@127.0.0.1:{smtp.port}")
        (id,) = office.approved()
        assert "ANDON_SMTP_PASSWORD" in office.refusal("execute", id)["message"]
        monkeypatch.setenv("ANDON_SMTP_PASSWORD", password)
        assert (office.execute(id), tried) == (["failed"], [])
        assert "not trusted" in office.note(id)
        trust()
        assert (office.execute(id), tried) == (["executed"], [(SENDER, password)])
        assert [status for status, _ in office.checks("mail")] == ["ok", "ok"]
        assert len(smtp.raw) == 1


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ({"smtp_url": "127.0.0.1:25"}, "smtp_url must be like"),
        ({"smtp_url": "smtp://127.0.0.1:port"}, "smtp_url must be like"),
        ({"smtp_url": "smtp://ann:hunter2@127.0.0.1"}, "ANDON_SMTP_PASSWORD"),
        ({"sender": "Sales"}, "sender must be like"),
        ({"imap_url": "imap://127.0.0.1"}, "must name the user"),
        ({"smpt_url": "smtp://127.0.0.1"}, "smpt_url"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(office, smtp, wrong, told):
    office.use(smtp, **wrong)
    ((status, detail),) = office.checks("mail", code=1)
    assert (status, told in detail, "hunter2" in detail) == ("failed", True, False)


def test_a_line_that_begins_with_a_dot_arrives_whole(office, smtp):
    office.use(smtp, sender='"Lê Thị Hà, Acme" <ha@example.com>')
    id = office("edit", *office.drafted(), "--set", "body=One\n.\n..two", *AS_ANN)["items"][0]["id"]
    office.execute(*office.approve(id))
    assert smtp.mails[0].get_content().splitlines()[:3] == ["One", ".", "..two"]
    assert smtp.mails[0]["From"].addresses[0].display_name == "Lê Thị Hà, Acme"


_PIECES = st.sampled_from(["\r\n", "\n", "Bcc: x@y.z", "=?utf-8?q?a=0Ab?=", "\u2028", "ả" * 30, " ", "x" * 30])
_TEXT = st.lists(_PIECES | st.text(max_size=8), max_size=7).map(lambda pieces: "a" + "".join(pieces))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(_TEXT, _TEXT)
def test_any_text_stays_text(subject, body):
    payload = mail_payload("ann@example.org", subject, body, None)
    raw = compose(MailSettings(sender=SENDER), Outgoing(key="k", **payload), datetime(2026, 1, 1, tzinfo=UTC))
    mail = message_from_bytes(raw, policy=policy.default)
    assert (raw.isascii(), len(mail.keys()), mail["Bcc"]) == (True, 9, None)
    assert "".join(mail["Subject"].split()) == "".join(payload["subject"].split())
    assert mail.get_content().split() == payload["body"].split()
