import re
import shlex
from pathlib import Path

import pytest

from andon import app
from tests.sales.desk.conftest import EXAMPLE
from tests.web.serving import client_of, patient_room, served

MAIL = {"kind": "send_email", "leadId": "L1", "subject": "Your visit", "text": "Hello Ada, shall we meet?"}


@pytest.fixture
def loaded(sales):
    sales("import", EXAMPLE)


def test_an_agent_runs_the_loop_and_decides_nothing(sales, agent, loaded):
    flagged = agent("hbo_detect_signals", kind="bot_qa")["signals"][0]
    assert len(agent("hbo_get_conversation", conversationId=flagged["conversation"])["turns"]) == 4
    first = agent("hbo_run_workflow", workflow="inbound_sales")["proposals"][0]
    assert agent("hbo_generate_briefing")["pending_approvals"] == 5
    assert agent("hbo_approve_action", actionId=first)["status"] == "awaiting_approval"
    shown, lead = sales.andon("show", first), agent("hbo_search_leads", query="hoses")["leads"][0]["id"]
    assert (shown["payload"]["agent"], shown["payload"]["source"]) == ("sales-ops", lead)
    assert (shown["risk"], shown["status"]) == ("medium", "pending")


def test_an_agent_sees_each_proposals_agent_and_source(sales, agent, loaded):
    sales.inbound()
    listed = {each["kind"]: each for each in agent("hbo_list_actions")["items"]}
    mail, review = listed["send_email"], listed["review_conversation"]
    assert mail["agentId"] == review["agentId"] == "sales-ops"
    assert agent("hbo_get_lead", leadId=mail["source"])["lead"]["id"] == mail["subject"]
    assert agent("hbo_get_conversation", conversationId=review["source"])["turns"]
    assert (
        agent("hbo_get_action", actionId=mail["id"]).items()
        >= {key: mail[key] for key in ("agentId", "source")}.items()
    )


def test_an_agent_is_not_shown_internal_notes_and_cannot_mail_them(agent, loaded):
    assert "discount" not in str(agent("hbo_get_lead", leadId="L1"))
    leak = MAIL | {"text": "We know that she asks for a discount every time."}
    assert "internal note" in agent.refusal("hbo_propose_action", **leak)["message"]


def test_an_agents_mail_is_high_risk_and_takes_the_templates_place_once(sales, agent, loaded):
    sales.inbound()
    made = agent("hbo_propose_action", **MAIL)
    assert agent("hbo_propose_action", **MAIL)["id"] == made["id"]
    assert sales.inbound()["proposals_created"] == 0
    assert (len(sales.pending()), sales.mails()["ada@pumps.example"]["risk"]) == (4, "high")
    sales.andon("reject", made["id"], "--reason", "no")
    assert agent("hbo_propose_action", **MAIL)["status"] == "rejected"


@pytest.mark.parametrize(
    ("change", "code"),
    [({"risk": "low"}, "bad_input"), ({"leadId": "boss@y.example"}, "not_found"), ({"leadId": "L5"}, "not_mailable")],
)
def test_an_agent_sets_neither_risk_nor_address_and_respects_opt_outs(agent, loaded, change, code):
    assert agent.refusal("hbo_propose_action", **MAIL | change)["code"] == code


def test_the_api_imports_and_runs_and_opening_a_link_approves_nothing(sales, agent):
    with app.open_context() as context, served(patient_room(context)) as site, client_of(site) as client:
        upload = {"file": ("leads.csv", (EXAMPLE / "leads.csv").read_bytes())}
        assert client.post("/api/sales/import", files=upload).json()["created"] == 8
        id = client.post("/api/sales/runs", json={"workflow": "inbound_sales"}).json()["proposals"][0]
        assert client.get("/api/sales/leads", params={"stage": "hot"}).json()["total"] == 1
        link = re.sub(r"^https?://[^/]+", "", agent("hbo_approve_action", actionId=id)["link"])
        entries = sales.andon("audit")["total"]
        assert [client.request(method, link).status_code for method in ("GET", "GET")] == [200, 200]
    assert (sales.andon("show", id)["status"], sales.andon("audit")["total"]) == ("pending", entries)


def test_the_manuals_first_steps_run_in_order(sales, monkeypatch):
    monkeypatch.chdir(EXAMPLE.parents[1])
    commands = re.findall(r"^andon (.*)$", Path("docs/sales.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert all(sales.andon.text(*shlex.split(command, comments=True)) for command in commands)
    assert "Example Pump Works" in sales.mails()["ada@pumps.example"]["body"]
