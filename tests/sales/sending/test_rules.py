"""What may be sent, and when, with a real SMTP server at the far end."""

import os
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from andon import app
from andon.base.errors import ConflictError, InputError
from andon.desks.sales.leads.importing import import_contacts
from andon.desks.sales.sending.drafts import UNSUBSCRIBE_LINE, Purpose
from andon.faces.cli import run
from andon.ledger import execution
from tests.ledger.test_processes import PROCESSES
from tests.sales.sending.office import AS_ANN, SENDER, mbox, message
from tests.sales.sending.servers import Smtp


def execute_later(ids, **span):
    with app.open_context() as context:
        context.clock = lambda: datetime.now(UTC) + timedelta(**span)
        return [each.status for each in execution.execute(context, ids)]


def test_approving_sends_nothing_and_executing_sends_what_was_shown_once(office, smtp):
    office.use(smtp)
    (id,) = office.approved()
    assert smtp.mails == []
    assert office.execute(id) == office.execute(id) == ["executed"]
    (mail,), (step,) = smtp.mails, office("show", id)["actions"]
    assert (mail["To"], mail["From"], mail["Subject"]) == ("lead0@example.org", SENDER, step["payload"]["subject"])
    assert mail.get_content().splitlines() == step["payload"]["body"].splitlines()
    assert mail["Message-ID"] == step["reference"]
    assert office.turns() == [("staff", step["payload"]["body"])]
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 0


def test_a_terminal_shows_the_mail_line_by_line(office, capsys):
    run(["show", *office.drafted()])
    assert "> Kind regards,\n" in capsys.readouterr().out


def test_what_nobody_approved_is_not_sent(office, smtp):
    office.use(smtp)
    assert office.refusal("execute", *office.drafted())["code"] == "not_approved"
    assert smtp.mails == []


def test_an_internal_note_never_reaches_the_customer(office, smtp):
    office.use(smtp)
    office.execute(*office.approved())
    assert "Haggles" not in smtp.mails[0].get_content() + str(smtp.mails[0].items())


def test_outreach_says_how_to_unsubscribe_even_after_an_edit(office, smtp):
    office.use(smtp)
    office.load("name,email", "Lead 0,lead0@example.org")
    office("sales", "run", "outbound_growth")
    edited = office("edit", office("inbox")["items"][0]["id"], "--set", "body=Hello.", *AS_ANN)["items"][0]["id"]
    office.execute(*office.approve(edited))
    assert smtp.mails[0].get_content().splitlines() == ["Hello.", "", UNSUBSCRIBE_LINE]
    assert smtp.mails[0]["List-Unsubscribe"] == f"<mailto:{SENDER}?subject=unsubscribe>"


def test_local_demo_refuses_and_the_approval_outlasts_it(office, smtp):
    office.use(smtp)
    office.set("sales", bridge="local-demo")
    ids = office.approved(2)
    refusal = office.refusal("execute", *ids)
    assert (refusal["code"], refusal["message"].count("local-demo")) == ("bridge_closed", 1)
    assert ([office.status(id) for id in ids], smtp.mails) == (["approved"] * 2, [])
    office.set("sales", bridge="hybrid")
    assert office.execute(*ids) == ["executed"] * 2


def test_drafts_edits_and_approvals_outlast_setting_up_mail(office, smtp):
    early, late, edited = office.drafted(3)
    edited = office("edit", edited, "--set", "subject=Your brackets", *AS_ANN)["items"][0]["id"]
    office.approve(early)
    office.set("sales", bridge="hybrid")
    assert "smtp_url" in office.refusal("execute", early)["message"]
    office.use(smtp)
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 0
    assert all(str(smtp.port) in office("show", id)["actions"][0]["destination"] for id in (early, late))
    assert office.execute(early, *office.approve(late, edited)) == ["executed"] * 3
    assert str(smtp.port) in office("show", early)["actions"][0]["destination"]


@pytest.mark.parametrize("set_up_first", [True, False])
@pytest.mark.parametrize("change", ["smtp_url", "sender", "bcc"])
def test_an_approval_is_void_once_the_destination_changes(office, smtp, set_up_first, change):
    if set_up_first:
        office.use(smtp)
    (id,) = office.drafted()
    office.use(smtp)
    office.approve(id)
    with closing(Smtp()) as other:
        office.set("mail", **{change: f"smtp://127.0.0.1:{other.port}" if change == "smtp_url" else "x@example.com"})
        assert office.refusal("execute", id)["code"] == "stale"
        assert smtp.mails == other.mails == []


def reply(office, *arguments, **headers):
    office("sales", "fetch-mail", office.file("in.mbox", mbox(message(*arguments, **headers))))


@pytest.mark.parametrize(
    ("happening", "reason"),
    [
        (lambda office: office.load("email,opted_out", "LEAD0@example.org,yes"), "opted out"),
        (lambda office: office.load("id,email", "L0,moved@example.org"), "address has changed"),
        (lambda office: reply(office, "lead0@example.org"), "has written"),
        (lambda office: reply(office, "lead0@example.org", Date="1 Jan 2024 08:00 +0000"), "has written"),
        (lambda office: reply(office, "lead0@example.org", "unsubscribe", ""), "opted out"),
        (lambda office: reply(office, SENDER, to="lead0@example.org"), "contacted"),
        (lambda office: reply(office, "mailer-daemon@example.com", X_Failed_Recipients="lead0@example.org"), "bounced"),
        (lambda office: office.load("id,status", "L0,Closed Lost"), "won or lost"),
    ],
)
def test_what_happens_after_approval_stops_the_mail(office, smtp, monkeypatch, happening, reason):
    office.use(smtp)
    (id,) = office.approved()
    # The desk also withdraws such a mail when it sees the cause. This check must hold without that.
    monkeypatch.setattr("andon.ledger.lifecycle.withdraw", lambda tx, proposal, reason: proposal)
    happening(office)
    assert reason in office.refusal("execute", id)["message"]
    assert smtp.mails == []


def test_a_customer_who_waits_is_answered_although_the_lead_is_won(office, smtp):
    office.use(smtp)
    office.load("id,email,status", "L0,lead0@example.org,won")
    reply(office, "lead0@example.org", Date="1 Jan 2024 08:00 +0000")
    assert office.execute(*office.approve(*office("sales", "run", "inbound_sales")["proposals"])) == ["executed"]


def test_a_new_message_without_a_time_stops_the_mail_and_an_old_one_does_not(office, smtp):
    office.use(smtp)
    chat = "conversation,role,text,lead", "C1,customer,We have bought elsewhere,L0"
    (id,) = office.approved()
    office.load(*chat)
    assert (office.status(id), smtp.mails) == ("withdrawn", [])
    again = office.approve(*office("sales", "run", "inbound_sales")["proposals"])
    office.load(*chat)
    assert office.execute(*again) == ["executed"]


def test_a_message_dated_ahead_gets_one_answer(office, smtp):
    office.use(smtp)
    ahead = datetime.now(UTC) + timedelta(hours=7)
    office.load("conversation,role,text,time,lead", f"C1,customer,Can you quote ten?,{ahead.isoformat()},L0")
    office.execute(*office.approved())
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 0


def test_a_reply_gets_a_new_draft_although_an_older_one_is_approved(office):
    (id,) = office.approved()
    reply(office, "lead0@example.org")
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 1
    assert office.status(id) == "withdrawn"


def test_importing_mail_names_the_command_that_reads_it(office):
    file = office.file("in.mbox", mbox(message("lead0@example.org")))
    assert "fetch-mail" in office.refusal("sales", "import", file)["message"]


def test_an_out_of_office_answer_does_not_stop_the_mail(office, smtp):
    office.use(smtp)
    (id,) = office.approved()
    reply(office, "lead0@example.org", Auto_Submitted="auto-replied")
    assert office.execute(id) == ["executed"]


def test_an_approval_expires(office, smtp):
    office.use(smtp)
    ids = office.approved()
    with pytest.raises(ConflictError, match="expired"):
        execute_later(ids, days=8)
    assert smtp.mails == []


def test_an_edit_passes_the_same_rules_and_the_original_cannot_run(office, smtp):
    office.use(smtp)
    (old,) = office.approved()
    for change in ("to=other@example.org", "body=\a", f"subject={'x' * 300}"):
        assert office.refusal("edit", old, "--set", change, *AS_ANN)["code"] == "bad_input"
    new = office("edit", old, "--set", "subject=Chào anh\r\nBcc: x@example.org", *AS_ANN)["items"][0]["id"]
    assert "superseded" in office.refusal("execute", old)["message"]
    assert office.refusal("execute", new)["code"] == "not_approved"
    office.execute(*office.approve(new))
    assert (smtp.mails[0]["Subject"], smtp.envelopes) == ("Chào anh Bcc: x@example.org", [["lead0@example.org"]])


@pytest.mark.parametrize("address", ["a@example.org, b@example.org", "a@example.org\nBcc: b@example.org", "a"])
def test_a_mail_has_one_recipient(office, address):
    office.drafted()
    with pytest.raises(InputError):
        office.propose(lambda make, to: make.mail("k", to._replace(email=address), "Hi", "Hello", Purpose.CUSTOM))


def test_the_cap_is_a_hundred_in_24_hours_and_the_rest_stay_approved(office, smtp):
    office.use(smtp)
    ids = office.approved(102)
    assert office.refusal("execute", *ids)["code"] == "daily_cap"
    assert (len(smtp.raw), office("inbox", "--status", "approved")["total"]) == (100, 2)
    with pytest.raises(ConflictError, match="cap of 100"):
        execute_later(ids, hours=23)
    assert execute_later(ids, hours=25) == ["executed"] * 102
    assert len(smtp.raw) == 102


def test_a_refused_mail_does_not_count_towards_the_cap(office, smtp):
    office.use(smtp)
    office.set("sales", daily_cap=1)
    smtp.recipients["lead0@example.org"] = "450 4.2.0 Try later"
    assert office.execute(*office.approved(2)) == ["failed", "executed"]


def test_a_sandbox_sends_to_a_simulated_outbox_in_any_mode(office, smtp):
    with app.open_context() as context:
        import_contacts(context, [{"name": "Lead 0", "email": "lead0@example.org"}], sandbox="trial")
    for mode in ("local-demo", "hybrid"):
        office.use(smtp)
        office.set("sales", bridge=mode)
        ids = [
            office.propose(lambda make, to, key=mode: make.mail(f"m{key}", to, "Hi", "Hello", Purpose.CUSTOM), "trial"),
            office.propose(lambda make, to, key=mode: make.slack(f"s{key}", "Hello"), "trial"),
        ]
        assert office.execute(*office.approve(*ids)) == ["executed"] * 2
    assert smtp.mails == []


def test_approving_a_review_marks_the_conversation_as_read(office):
    office.load("conversation,role,text,status", "c1,customer,Where is it?,needs_review", "c1,bot,Sorry?,needs_review")
    office("sales", "run", "inbound_sales")
    (item,) = office("inbox")["items"]
    assert (item["kind"], office.status(*office.approve(item["id"]))) == ("review_conversation", "executed")
    assert office("sales", "run", "inbound_sales")["proposals_created"] == 0


def _execute(environment, start, ids):
    os.environ.clear()
    os.environ.update(environment)
    with app.open_context() as context:
        start.wait(timeout=120)
        try:
            execution.execute(context, ids)
        except ConflictError as refusal:
            if refusal.code != "daily_cap":
                raise


@pytest.mark.parametrize(("cap", "sent"), [(100, 20), (7, 7)])
def test_eight_processes_send_each_of_twenty_mails_once_within_the_cap(workspace, office, smtp, cap, sent):
    office.use(smtp)
    office.set("sales", daily_cap=cap)
    ids, start = office.approved(20), PROCESSES.Barrier(8)
    orders = [ids, ids[::-1]] * 4
    children = [
        PROCESSES.Process(target=_execute, args=(dict(os.environ), start, each), daemon=True) for each in orders
    ]
    for child in children:
        child.start()
    for child in children:
        child.join(timeout=180)
    assert [child.exitcode for child in children] == [0] * 8
    assert len(smtp.mails) == len({mail["To"] for mail in smtp.mails}) == sent
    assert office("inbox", "--status", "executed")["total"] == sent
    assert office("audit", "--verify")["intact"]
