"""Reading mail from files and from a real IMAP server."""

from base64 import b64encode
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon import app
from andon.base.mail import Nature, Outgoing
from andon.connectors.mail.parsing import parse
from andon.desks.sales.sending.drafts import UNSUBSCRIBE_LINE
from andon.ledger import post
from tests.sales.sending.office import SENDER, mbox, message

ANN, DAEMON = "lead0@example.org", "Mail Delivery System <MAILER-DAEMON@mx.example.com>"


def report(action="failed", status="5.1.1", to=ANN):
    body = f"""\
--b
Content-Type: text/plain

Your message could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mx.example.com

Final-Recipient: rfc822; {to.upper()}
Action: {action}
Status: {status}
--b
Content-Type: message/rfc822

From: {SENDER}
To: {to}

{UNSUBSCRIBE_LINE}
--b--"""
    return message(DAEMON, "Report", body, Content_Type="multipart/report; report-type=delivery-status; boundary=b")


@pytest.mark.parametrize(
    ("raw", "nature", "failed"),
    [
        (message(ANN), Nature.PERSONAL, ()),
        (message(ANN, "Re: your delivery failed", Auto_Submitted="no"), Nature.PERSONAL, ()),
        (message(ANN, "Out of office chairs, need 40"), Nature.PERSONAL, ()),
        (message(ANN, Auto_Submitted="auto-replied"), Nature.AUTOMATIC, ()),
        (message(ANN, "Automatic reply: Brackets"), Nature.AUTOMATIC, ()),
        (message(ANN, "=?utf-8?q?R=C3=A9ponse_automatique?= : Brackets"), Nature.AUTOMATIC, ()),
        (message(ANN, X_Autoreply="yes"), Nature.AUTOMATIC, ()),
        (report(), Nature.BOUNCE, (ANN,)),
        (report("failed", "5.2.2"), Nature.BOUNCE, ()),
        (report("delayed", "4.4.1"), Nature.AUTOMATIC, ()),
        (message(DAEMON, "Mail delivery failed", X_Failed_Recipients=ANN), Nature.BOUNCE, (ANN,)),
        (message(DAEMON, "failure notice", f"From {SENDER}\n<{ANN}>:\nNo mailbox."), Nature.BOUNCE, (ANN,)),
        (message(DAEMON, "Warning: delivery delayed", f"<{ANN}>"), Nature.AUTOMATIC, ()),
    ],
)
def test_replies_bounces_and_automatic_answers_are_told_apart(raw, nature, failed):
    found = parse(raw)
    assert (found.nature, found.failed) == (nature, failed)


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        (f"Très bien.\n\nOn Mon, 16 Nov 2026, Sales <\n{SENDER}> wrote:\n\n> {UNSUBSCRIBE_LINE}", {}),
        (f"Am 16.11.2026 um 08:00 schrieb Sales:\n> {UNSUBSCRIBE_LINE}\n\nTrès bien.", {}),
        (f"Très bien.\r\n\r\nFrom: Sales\r\nSent: Monday\r\n\r\n{UNSUBSCRIBE_LINE}", {}),
        (f"Très bien.\n-----Original Message-----\n{UNSUBSCRIBE_LINE}", {}),
        (
            "Tr=E8s bien.",
            {"Content_Type": "text/plain; charset=latin1", "Content_Transfer_Encoding": "quoted-printable"},
        ),
        (b64encode("Très bien.".encode()).decode(), {"Content_Transfer_Encoding": "base64"}),
        ("Très bien.", {"Content_Type": "text/plain; charset=no-such"}),
        (
            f"<style>p{{}}</style><p>Tr&egrave;s\n<b>bien</b>.</p><blockquote><p>{UNSUBSCRIBE_LINE}</blockquote>",
            {"Content_Type": "text/html"},
        ),
    ],
)
def test_a_reply_is_read_without_what_it_quotes(text, headers):
    assert parse(message(ANN, text=text, **headers)).text == "Très bien."


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(0, len(report())), st.integers(0, 40), st.binary(max_size=30))
def test_a_damaged_message_is_read_or_passed_over(start, length, noise):
    raw = report()
    if found := parse(raw[:start] + noise + raw[start + length :]):
        assert b"\0" not in f"{found.id}{found.sender}{found.subject}{found.text}{found.recipients}".encode()


@pytest.mark.parametrize("kind", ['text/plain; a="' + ";" * 250_000, "text/html"], ids=["header", "tag"])
def test_a_message_that_never_closes_a_quote_or_tag_is_still_read(kind):
    assert parse(message(ANN, text="<" + "a" * 250_000, Content_Type=kind)).sender == ANN


@pytest.mark.parametrize("saved", [bytes, lambda content: b"\xef\xbb\xbf\r\n" + content.replace(b"\n", b"\r\n")])
def test_an_mbox_file_gives_contact_times_replies_bounces_and_opt_outs_once(office, saved):
    office.drafted(5)
    file = mbox(
        message(SENDER, "Brackets", "Hello.", to=f"Ann <{ANN}>", Date="16 Nov 2020 09:00 +0100"),
        message(f'"Lee, Ann" <{ANN.upper()}>', text="Yes.\n>From Monday.\nFrom then on."),
        message("lead1@example.org", Auto_Submitted="auto-replied"),
        report(to="lead2@example.org"),
        message("lead3@example.org", text=f"Unsubscribe\n\n> {UNSUBSCRIBE_LINE}"),
        message("stranger@example.net"),
        message(SENDER, to="lead4@example.org", X_Gmail_Labels="Drafts"),
    )
    path = office.file("all.mbox", saved(file))
    counts = {"messages": 6, "recorded": 5, "known": 0, "unmatched": 1, "replies": 2, "bounces": 1, "opt_outs": 1}
    assert office("sales", "fetch-mail", path) == counts
    assert office("sales", "fetch-mail", path)["recorded"] == 0
    assert office.turns() == [("staff", "Hello."), ("customer", "Yes.\nFrom Monday.\nFrom then on.")]
    assert office.lead(0).last_contact == datetime(2020, 11, 16, 8, tzinfo=UTC)
    assert (office.lead(1).last_reply, office.lead(4).last_contact) == (None, None)
    assert (office.lead(2).bounced, office.lead(2).opted_out, office.lead(3).opted_out) == (True, False, True)


def test_one_saved_message_is_read_and_another_kind_of_file_is_refused(office):
    office.drafted()
    assert office("sales", "fetch-mail", office.file("one.eml", message(ANN)))["replies"] == 1
    assert "not a file of mail" in office.refusal("sales", "fetch-mail", office.file("a.mbox", b"PK\3\4"))["message"]
    assert "No mailbox" in office.refusal("sales", "fetch-mail")["message"]


def test_a_growing_mbox_is_read_on_and_a_rewritten_one_afresh(office):
    office.drafted()
    first, second, third = (message(ANN, text=text) for text in ("One", "Two", "Six"))
    office.set("mail", mbox=str(office.file("spool", mbox(first))))
    assert [office("sales", "fetch-mail")["messages"] for _ in range(2)] == [1, 0]
    office.file("spool", mbox(first, second))
    assert office("sales", "fetch-mail")["messages"] == 1
    office.file("spool", mbox(second, third))
    assert (office("sales", "fetch-mail")["recorded"], len(office.turns())) == (1, 3)


def test_imap_is_read_on_from_where_it_was_left_and_nothing_is_marked(workspace, office, imap):
    office.drafted(2)
    imap.put(message(ANN, text="Long ago"), when=datetime.now(UTC) - timedelta(days=100))
    imap.put(message(ANN), message("stranger@example.net", Cc="lead1@example.org"), message("lead2@example.org"))
    imap.put(message("ben@example.com", text="Hello.", to=ANN), folder="Gesendet")
    assert [office("sales", "fetch-mail")["messages"] for _ in range(2)] == [4, 0]
    assert (sorted(role for role, _ in office.turns()), office.turns(1)) == (["customer", "staff"], [])
    imap.put(report(to="lead1@example.org"))
    office("worker", "--once")
    assert office.lead(1).bounced
    office.load("email", "lead2@example.org")
    assert office("sales", "fetch-mail", "--again")["recorded"] == 1
    with imap.session() as client:
        client.select("INBOX", readonly=True)
        assert not client.search(None, "SEEN")[1][0]


def test_a_folder_that_was_made_anew_is_read_afresh(office, imap):
    office.drafted()
    office.set("mail", folders=["Leads"])
    assert "It has: " in office.refusal("sales", "fetch-mail")["message"]
    for text in ("One", "Two"):
        with imap.session() as client:
            client.delete("Leads")
            client.create("Leads")
        imap.put(message(ANN, text=text), folder="Leads")
        assert office("sales", "fetch-mail")["recorded"] == 1


def test_sending_first_reads_the_mailbox_and_waits_if_it_cannot(office, smtp, imap, monkeypatch):
    office.use(smtp)
    stopped, other = office.approved(2)
    imap.put(message(ANN, text="Please unsubscribe me."))
    with monkeypatch.context() as patch:
        patch.setenv("ANDON_IMAP_PASSWORD", "wrong")
        assert "refused the sign-in" in office.refusal("execute", stopped, other)["message"]
    assert (office.status(stopped), smtp.raw) == ("approved", [])
    office.refusal("execute", stopped, other)
    assert smtp.envelopes == [["lead1@example.org"]]


@pytest.mark.parametrize(("scheme", "port"), [("imap", 0), ("imaps", 1)])
def test_imap_elsewhere_needs_a_trusted_certificate(office, imap, trust, far_away, scheme, port):
    office.set("mail", imap_url=f"{scheme}://{imap.user}@127.0.0.1:{imap.ports[port]}")
    assert "not trusted" in office.checks("mailbox", code=1)[0][1]
    trust()
    assert "It reads Gesendet, INBOX" in office.checks("mailbox")[0][1]


def test_another_desk_has_its_own_place_in_the_mailbox_and_sends_in_any_bridge_mode(office, smtp, imap):
    office.use(smtp)
    office.set("sales", bridge="local-demo")
    imap.put(message("supplier@example.net", text="PO-7 is late."))
    office("sales", "fetch-mail")
    seen = []
    with app.open_context() as context:
        (mailbox,) = post.post_office(context).mailboxes()
        for _ in range(2):
            post.read(context, "supply", mailbox, lambda tx, messages: seen.extend(each.text for each in messages))
        post.post_office(context).deliver(Outgoing(key="n-1", to="ann@example.com", subject="Late", body="PO-7"))
    assert (seen, smtp.envelopes) == (["PO-7 is late."], [["ann@example.com"]])
