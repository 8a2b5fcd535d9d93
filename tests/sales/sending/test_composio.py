"""Gmail, Slack, HubSpot and Sheets, against a fake of Composio."""

import pytest

from tests.sales.sending.fake_composio import SILENCE
from tests.sales.sending.office import AS_ANN

SEND = "GMAIL_SEND_EMAIL"
SHEET = "https://docs.google.com/spreadsheets/d/1AbCdEfGhIjKlMnOpQrStUvWxYz/edit#gid=0"


def slack(office):
    return office.propose(lambda make, to: make.slack("s", "Ask <!channel> about Lead 0"))


def hubspot(office, title="Buyer"):
    return office.propose(lambda make, to: make.hubspot(title, to, {"jobtitle": title}))


def test_a_mail_is_one_request_that_holds_what_was_approved(office, composio):
    office.set("composio.versions", gmail="20260915_00")
    office.set("composio.accounts", gmail="ca_1")
    (id,) = office.approved()
    assert composio.calls == []
    assert office.execute(id) == office.execute(id) == ["executed"]
    mail = office("show", id)["actions"][0]["payload"]
    arguments = {"recipient_email": mail["to"], "subject": mail["subject"], "body": mail["body"], "is_html": False}
    expected = {"user_id": "acme", "connected_account_id": "ca_1", "version": "20260915_00", "arguments": arguments}
    assert composio.bodies(SEND) == [expected]
    assert (office("sales", "fetch-mail")["known"], len(office.turns())) == (1, 1)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ((200, {"successful": False, "data": {}, "error": "Invalid recipient address"}), "failed"),
        ((200, {"successful": False, "data": {}, "error": "Request timed out"}), "uncertain"),
        ((200, {"successful": False, "data": {}, "error": None}), "uncertain"),
        ((200, {"data": {"id": "m1"}}), "uncertain"),
        ((200, "<html>"), "uncertain"),
        ((307, {}), "uncertain"),
        ((408, {}), "uncertain"),
        ((429, {"error": {"message": "Slow down"}}), "failed"),
        ((502, {}), "uncertain"),
    ],
)
def test_only_success_is_executed_and_nothing_is_retried(office, composio, answer, status):
    composio.answers[SEND] = answer
    (id,) = office.approved()
    assert (office.execute(id), office.reconcile(id), len(composio.bodies(SEND))) == ([status], status, 1)
    assert office.lead().last_contact is None


@pytest.mark.parametrize("tool", [SEND, "SLACK_SEND_MESSAGE", "HUBSPOT_CREATE_CONTACT"])
def test_after_a_timeout_the_effect_is_looked_up_and_not_repeated(office, composio, tool):
    office.set("composio", timeout_seconds=1)
    (mail,) = office.drafted()
    (id,) = office.approve(mail if tool == SEND else slack(office) if "SLACK" in tool else hubspot(office))
    composio.answers[tool] = SILENCE
    assert office.execute(id) == office.execute(id) == ["uncertain"]
    assert (office.reconcile(id), len(composio.bodies(tool))) == ("executed", 1)


def test_another_mail_to_the_same_lead_is_no_proof(office, composio):
    (id,) = office.approved()
    composio.answers[SEND] = 502, {}
    office.execute(id)
    subject = office("show", id)["actions"][0]["payload"]["subject"]
    composio.add_mail("me@example.com", "lead0@example.org", subject, "Other words", "SENT")
    assert office.reconcile(id) == "uncertain"


def test_hybrid_sends_mail_directly_and_the_rest_through_composio(office, composio, smtp):
    office.use(smtp)
    assert office.execute(*office.approved(), *office.approve(slack(office))) == ["executed"] * 2
    assert (len(smtp.raw), [tool for tool, _ in composio.calls]) == (1, ["SLACK_SEND_MESSAGE"])
    assert composio.posts[0]["channel"] == "C012"
    assert composio.posts[0]["text"].startswith("Ask &lt;!channel&gt; about")


def test_local_demo_never_calls_composio(office, composio):
    office.set("sales", bridge="local-demo")
    for id in office.approved() + office.approve(slack(office), hubspot(office)):
        assert office.refusal("execute", id)["code"] == "bridge_closed"
    assert office.refusal("sales", "fetch-contacts")["code"] == "bridge_closed"
    office("worker", "--once")
    assert composio.calls == []


@pytest.mark.parametrize("schema", ["properties", "email jobtitle"])
def test_a_contact_is_made_once_and_then_changed(office, composio, schema):
    composio.schemas["HUBSPOT_CREATE_CONTACT"] = schema
    office.drafted()
    office.execute(*office.approve(hubspot(office)))
    id = hubspot(office, "Owner")
    assert office.refusal("edit", id, "--set", "email=x@example.org", *AS_ANN)["code"] == "bad_input"
    office.execute(*office.approve(office("edit", id, "--set", "jobtitle=CEO", *AS_ANN)["items"][0]["id"]))
    assert composio.contacts == [{"email": "lead0@example.org", "jobtitle": "CEO"}]


def test_a_failed_search_before_the_change_is_not_in_doubt(office, composio):
    office.drafted()
    composio.answers["HUBSPOT_SEARCH_CONTACTS_BY_CRITERIA"] = 502, {}
    assert office.execute(*office.approve(hubspot(office))) == ["failed"]


def test_gmail_is_read_like_any_mailbox(office, composio):
    office.drafted(3)
    composio.add_mail("Ann <lead0@example.org>", "me@example.com", "Re: Hi", "Có, cảm ơn.\n> Hello")
    composio.add_mail("lead1@example.org", "me@example.com", "Re: Hi", "Away", Auto_Submitted="auto-replied")
    composio.add_mail("mailer-daemon@example.com", "me@example.com", "No", "", X_Failed_Recipients="lead2@example.org")
    assert [office("sales", "fetch-mail")["recorded"] for _ in range(2)] == [3, 0]
    assert (office.turns(), office.lead(1).last_reply) == ([("customer", "Có, cảm ơn.")], None)
    assert office.lead(2).bounced


def test_hubspots_contacts_become_leads(office, composio):
    times = {"notes_last_contacted": "2020-11-16T08:00:00.123Z", "createdate": "2020-01-01T00:00:00Z"}
    composio.contacts = [
        {"email": f"lead{n}@example.org", "firstname": "Lead", "lastname": str(n), "hs_email_optout": flag, **times}
        for n, flag in enumerate(["true", "false", None, None, None])
    ]
    assert (
        office("sales", "fetch-contacts", "--dry-run")["created"] == office("sales", "fetch-contacts")["created"] == 5
    )
    assert office("sales", "fetch-contacts")["unchanged"] == 5
    assert [office.lead(n).opted_out for n in range(3)] == [True, False, False]
    assert (office.lead(1).name, office.lead(1).last_contact.year) == ("Lead 1", 2020)


def test_a_sheet_is_read_by_its_header_wherever_that_is(office, composio, monkeypatch):
    monkeypatch.setattr("andon.connectors.composio.sheets._PAGE", 3)
    composio.cells = [["Trade fair"], [], ["Company", "E-mail", "Name"]]
    composio.cells += [["Acme; Ltd", f"lead{n}@example.org"] for n in range(7)]
    imported = office("sales", "fetch-sheet", SHEET, "--tab", "Ann's leads")
    assert (imported["rows"], imported["created"], office.lead(6).company) == (7, 7, "Acme; Ltd")
    assert composio.calls[0][1]["arguments"]["ranges"] == ["'Ann''s leads'!A1:ZZ4"]
    assert "--tab" in office.refusal("sales", "fetch-sheet", SHEET.replace("gid=0", "gid=7"))["message"]


def test_the_doctor_checks_the_key_and_the_tools_arguments(office, composio, monkeypatch):
    assert [status for status, _ in office.checks("composio")] == ["ok", "warning"]
    composio.schemas["SLACK_SEND_MESSAGE"] = "channel text"
    assert "does not take markdown_text" in office.checks("composio", code=1)[0][1]
    monkeypatch.setenv("COMPOSIO_API_KEY", "ak_wrong")
    ((_, detail),) = office.checks("composio", code=1)
    assert ("401" in detail, "ak_wrong" in detail, composio.bodies(SEND)) == (True, False, [])


def test_the_key_never_goes_unencrypted_to_another_machine(office, composio, monkeypatch):
    monkeypatch.setattr("andon.connectors.composio.client.is_loopback", lambda host: False)
    assert "https" in office.refusal("sales", "fetch-contacts")["message"]
    assert composio.calls == []
