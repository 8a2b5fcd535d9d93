import json
from types import SimpleNamespace

import pytest

from andon import app
from andon.desks.sales.leads.importing import import_contacts
from andon.desks.sales.records import SAMPLE_SALES
from tests.sales.desk.conftest import EXAMPLE

ANN, US = "ann@x.example", "sales@us.example"
HOT = f"id,name,email,status,notes\n1,Ann Lee,{ANN},hot,Pays late and haggles over everything\n"


def cold(count):
    return "name,email,source\n" + "".join(
        f"Bo,p{n}@x.example,{'referral' if n % 2 else 'list'}\n" for n in range(count)
    )


def test_inbound_proposes_once_for_each_hot_or_due_lead_and_flagged_conversation(sales, workspace):
    sales("import", EXAMPLE)
    run = sales.inbound()
    assert (run["signals_created"], run["proposals_created"]) == (3, 5)
    assert [address.partition("@")[0] for address in sales.mails()] == ["gus", "ada", "ben", "cleo"]
    assert [each["title"] for each in sales.pending("review_conversation")] == ["Review bot conversation C1"]
    entry = sales.andon("audit")["items"][-1]
    assert (entry["about"], entry["details"]["proposals_created"]) == (run["id"], 5)


@pytest.mark.parametrize("workflow", ["inbound_sales", "outbound_growth"])
def test_a_second_run_makes_no_duplicates_and_a_rejected_proposal_does_not_return(sales, workspace, clock, workflow):
    sales("import", EXAMPLE)
    rejected = sales("run", workflow)["proposals"]
    assert sales("run", workflow)["proposals_created"] == 0
    sales.andon("reject", *rejected, "--reason", "no")
    sales("import", EXAMPLE)
    clock.advance(days=30)
    assert sales("run", workflow)["proposals_created"] == 0


def test_an_internal_note_never_reaches_the_customer(sales):
    sales.load(f"name,email,status,company,notes,Memo\nAnn Lee (SECRET),{ANN},hot,Acme - SECRET,SECRET,SECRET\n")
    sales("template", "follow_up", "--body", "{greeting} {name} {first_name} {company}")
    sales.inbound()
    assert sales.mails()[ANN]["body"].startswith("Hello Ann, Ann Lee Ann Acme\n")
    for placeholder in ("{notes}", "{name.__class__}", "{name:>9}", "{"):
        assert sales.andon.refusal("sales", "template", "follow_up", "--body", placeholder)["code"] == "bad_input"


@pytest.mark.parametrize(
    ("name", "greeting"),
    [
        ("", "Hello,"),
        ("LEE, ANN", "Hello Ann,"),
        ("Dr. Lee", "Hello Dr. Lee,"),
        ("{name} 7", "Hello,"),
        ("Trần Văn An", "Hello Trần Văn An,"),
    ],
)
def test_a_draft_is_fit_to_send_whatever_is_missing(sales, name, greeting):
    sales.load(f'name,email,status\n"{name}",{ANN},hot\n')
    sales.inbound()
    mail = sales.mails()[ANN]
    assert (mail["subject"], mail["body"].split("\n")[0]) == ("Following up", greeting)
    assert not any(gap in mail["body"] for gap in ("{", "None", "supply ."))


def test_the_profile_redrafts_what_is_pending(sales):
    sales.load(HOT)
    sales.inbound()
    sales(
        "profile",
        "--set",
        "company=Us Ltd",
        "--set",
        "products=pumps",
        "--set",
        "tone=formal",
        "--set",
        "sender_name=Jo",
    )
    assert sales.inbound()["proposals_created"] == 1
    (mail,) = sales.mails().values()
    assert mail["subject"] == "Following up from Us Ltd"
    assert all(part in mail["body"] for part in ("Dear Ann Lee,", "We supply pumps.", "Jo\nUs Ltd"))


def test_an_edit_passes_the_same_policy_and_outlasts_the_next_run(sales):
    sales.load(HOT)
    (old,) = sales.inbound()["proposals"]
    assert sales.andon.refusal("edit", old, "--set", "to=boss@y.example")["code"] == "bad_input"
    sales.andon("edit", old, "--set", "body=Call me.")
    sales("profile", "--set", "company=Us Ltd")
    assert sales.inbound()["proposals_created"] == 0
    assert sales.mails()[ANN]["body"].startswith("Call me.")
    assert "unsubscribe" in sales.mails()[ANN]["body"]
    assert "superseded" in sales.andon.refusal("approve", old)["message"]


def test_a_lead_has_one_open_mail_whichever_workflows_run(sales):
    sales.load(HOT)
    for workflow in ("outbound_growth", "inbound_sales", "outbound_growth"):
        sales("run", workflow)
    assert [each["title"] for each in sales.pending()] == ["Follow up with Ann Lee"]
    sales.andon("approve", sales.pending()[0]["id"])
    assert sales.inbound()["proposals_created"] == 0
    sales.load(f"email,last_contact\n{ANN},2026-11-15\n")
    assert sales.inbound()["proposals_created"] == 1
    assert sales.andon("inbox", "--status", "approved")["total"] == 0


def test_a_lead_is_not_mailed_again_within_48_hours_nor_after_three_silences(sales, clock):
    sales.load(HOT)
    drafted = []
    for _ in range(3):
        sales.mail(US, ANN, "Hello")
        assert sales.inbound()["proposals_created"] == 0
        clock.advance(hours=49)
        drafted.append(sales.inbound()["proposals_created"])
    assert drafted == [1, 1, 0]
    sales.mail(ANN, US, "What would ten cost?")
    sales.inbound()
    assert sales.mails()[ANN]["subject"] == "Your message"


def test_outbound_drafts_the_best_scored_a_batch_at_a_time(sales, workspace, clock):
    sales.set("outreach_batch = 3")
    sales.load(cold(6))
    run = sales("run", "outbound_growth")
    assert sorted(sales.mails()) == ["p1@x.example", "p3@x.example", "p5@x.example"]
    assert run["batches"][0] == {"segment": "top", "leads": 3, "drafted": 3}
    sales.andon("reject", *run["proposals"][:2], "--reason", "no")
    assert sales("run", "outbound_growth")["proposals_created"] == 0
    clock.advance(hours=25)
    assert sales("run", "outbound_growth")["proposals_created"] == 2


def test_a_score_is_never_0_or_100_percent(sales):
    history = "".join(f"h{n}@x.example,{'won,10' if n % 2 else 'lost,1'}{n % 7}\n" for n in range(200))
    sales.load(f"email,status,visits\n{history}best@x.example,new,9999\nworst@x.example,new,0\n")
    sales("run", "outbound_growth")
    assert all(0 < sales.lead(f"{name}@x.example")["score"] < 1 for name in ("best", "worst"))
    assert not {"0%", "100%"} & set(sales.andon.text("sales", "leads").split())


def model(body):
    prompts = []

    def complete(prompt):
        prompts.append(prompt.data)
        return json.dumps({"subject": "About pumps", "body": body})

    return SimpleNamespace(name="scripted", complete=complete, prompts=prompts)


def test_a_models_draft_is_high_risk_and_written_once_without_the_notes(sales, agent):
    sales.load(HOT)
    agent.model = model("Hello Ann, shall we talk?")
    made = [agent("hbo_run_workflow", workflow="inbound_sales", use_model=True)["proposals_created"] for _ in range(2)]
    assert (made, sales.inbound()["proposals_created"]) == ([1, 0], 0)
    assert (sales.mails()[ANN]["subject"], sales.mails()[ANN]["risk"]) == ("About pumps", "high")
    (prompt,) = agent.model.prompts
    assert "haggles" not in prompt


@pytest.mark.parametrize("body", ["You get 20% off.", "Pay at pay.example.com", "Regards, [Your Name]", "", None])
def test_a_models_draft_that_invents_something_gives_way_to_the_template(sales, agent, body):
    sales.load(HOT)
    agent.model = model(body)
    agent("hbo_run_workflow", workflow="inbound_sales", use_model=True)
    assert sales.mails()[ANN]["subject"] == "Following up"


def test_loading_the_demo_erases_nothing_and_stays_apart(sales):
    sales.load(HOT)
    sales.inbound()
    before = sales("lead", "1")
    with app.open_context() as context:
        import_contacts(context, [{"email": ANN, "name": "Other", "opted_out": "yes"}], sandbox=SAMPLE_SALES)
        if demo := context.desks["sales"].demo:
            demo(context)
    assert (sales("lead", ANN), sales("leads")["total"]) == (before, 1)
    assert all(lead["simulated"] for lead in sales("leads", "--sample")["leads"])
