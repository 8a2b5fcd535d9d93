import pytest

from andon.desks.sales.conversations.assessing import asks_to_stop
from andon.desks.sales.sending.drafts import UNSUBSCRIBE_LINE

US, ANN = "sales@us.example", "ann@x.example"
URGENT = "name,email,priority,last_contact\nAnn,ann@x.example,high,2026-11-10 08:00\n"
CHAT = "conversation,role,text,time,lead,status\n"
ASKED = CHAT + "C1,customer,Can you quote ten pumps?,2026-11-14 09:00,ann@x.example,\n"
FLAGGED = CHAT + "C1,customer,What does it cost?,,,needs_review\nC1,bot,Ten euros.,,,\n"


def test_a_high_priority_lead_is_missed_after_48_hours(sales, workspace, clock):
    sales.load("""
        name,priority,status,last_contact,created,opted_out
        Late,High,new,2026-11-14 08:00,,
        Soon,high,new,2026-11-14 08:01,,
        Never,high,new,,,
        Fresh,high,new,,2026-11-15 12:00,
        Low,low,new,2026-01-01,,
        Won,high,Closed Won,2026-01-01,,
        Out,high,new,2026-01-01,,yes
    """)
    assert [title.split()[0] for title in sales.signals()] == ["Late", "Never"]
    clock.advance(minutes=1)
    assert sales("signals")["signals_created"] == 1


def test_a_contact_resolves_the_signal_and_withdraws_its_draft(sales, workspace):
    sales.load(URGENT)
    sales.inbound()
    sales.load("email,last_contact\nann@x.example,2026-11-16 07:00\n")
    assert sales.pending() == []
    assert [event["status"] for event in sales("lead", ANN)["events"][:2]] == ["withdrawn", "resolved"]


@pytest.mark.parametrize(
    "answer", [CHAT + "C1,agent,Here it is.,2026-11-16 09:00,,\n", f"email,last_contact\n{ANN},2026-11-15"]
)
def test_an_unanswered_customer_is_missed_until_someone_answers(sales, workspace, clock, answer):
    sales.load(ASKED)
    sales.load(f"name,email\nAnn,{ANN}\n")
    assert sales.signals() == []
    clock.advance(hours=1)
    assert sales.signals() == ["Ann has waited for an answer since 2026-11-14 09:00"]
    sales.load(answer)
    assert sales.signals() == []


def test_a_bots_answer_is_no_follow_up(sales):
    sales.load(URGENT)
    sales.load(ASKED + "C1,bot,A colleague will write to you.,2026-11-16 07:00,,\n")
    assert sales.signals() == ["Ann has high priority, and no follow-up since 2026-11-10 08:00"]


def test_a_conversation_read_again_gains_only_its_new_turns(sales, workspace):
    twice = CHAT + "C1,user,Hello?,,,\nC1,user,Hello?,,,\n"
    assert sales.load(twice)["created"] == 2
    result = sales.load(twice + "C1,assistant,Hi.,,,\nC1,alien,Hi.,,,\n")
    assert (result["created"], result["unchanged"], result["rejected"][0]["value"]) == (1, 2, "alien")
    assert [turn["kind"] for turn in sales("conversation", "C1")["turns"]] == ["customer", "customer", "bot"]


def test_a_review_resolves_bot_qa_until_more_is_said(sales, workspace):
    sales.load(FLAGGED)
    sales.inbound()
    (signal,) = sales("signals")["signals"]
    assert (signal["kind"], bool(signal["reasons"])) == ("bot_qa", True)
    sales.andon("approve", sales.pending("review_conversation")[0]["id"])
    assert (sales.signals(), sales.inbound()["proposals_created"]) == ([], 0)
    sales.load(FLAGGED + "C1,customer,That is wrong.,,,\n")
    assert sales.inbound()["proposals_created"] == 1


def test_a_conversation_that_its_source_closed_needs_no_review(sales):
    sales.load(FLAGGED)
    sales.inbound()
    assert sales.load(CHAT + "C1,customer,What does it cost?,,,closed\nC1,bot,Ten euros.,,,closed\n")["updated"] == 2
    assert sales.pending("review_conversation") == []


def test_mail_sets_contact_times_once_and_in_any_order(sales, workspace):
    sales.load(URGENT)
    sales.inbound()
    assert sales.mail(ANN, US, "Thanks!", hours_ago=1).replies == 1
    assert sales.mail(US, "Ann@X.example", "Our offer", hours_ago=2, id="<a@b>").recorded == 1
    assert sales.mail(US, ANN, "Our offer", id="a@b").known == 1
    assert sales.mail("stranger@y.example", US, "Hi").unmatched == 1
    lead = sales.lead(ANN)
    assert (lead["last_contact"][11:16], lead["last_reply"][11:16], sales.pending()) == ("06:00", "07:00", [])


def test_an_automatic_answer_is_no_reply(sales):
    sales.load(URGENT)
    sales.mail(ANN, US, "I am away. When is it due?", automatic=True)
    assert sales.lead(ANN)["last_reply"] is None


def test_a_bounce_stops_drafts_until_the_address_changes(sales):
    sales.load(f"id,email,status\n1,{ANN},hot\n")
    assert sales.mail("daemon@us.example", US, "No such user", bounced=[ANN]).bounces == 1
    assert "no address that works" in sales.inbound()["notes"][0]
    sales.load("id,email\n1,ann@new.example\n")
    assert sales.inbound()["proposals_created"] == 1


@pytest.mark.parametrize(
    "how", [{"text": "Please unsubscribe me."}, {"text": "", "subject": "unsubscribe", "automatic": True}]
)
def test_an_unsubscribe_reply_opts_out(sales, how):
    sales.load(URGENT)
    assert sales.mail(ANN, US, hours_ago=100, **how).opt_outs == 1
    assert (sales.lead(ANN)["opted_out"], sales.signals()) == (True, [])


@pytest.mark.parametrize(
    ("text", "stops"),
    [
        ("STOP\n\nSent from my phone", True),
        ("Hi,\nplease take me off your mailing list.", True),
        ("Do not contact me again", True),
        ("Stop emailing us", True),
        ("Please stop.\n\nSent from my phone", True),
        ("Hi,\n\nPlease remove me.\n\nThanks, Al", True),
        ("I no longer wish to receive these emails.", True),
        ("I don't want any more emails from you", True),
        ("We do not wish to be contacted again", True),
        ("I don't want to be contacted before Monday", False),
        ("Please remove me from the CC, and write to Bo", False),
        ("Please stop by on Monday", False),
        ("Please don't unsubscribe me, I only moved", False),
        ("Do not contact me before Monday", False),
        ("Can we opt out of the warranty?", False),
        ("Please stop sending us the blue ones", False),
        ("Yes please!\n" + UNSUBSCRIBE_LINE.replace(" reply", "\n> reply"), False),
        ("Our news. " * 50 + "Unsubscribe here", False),
    ],
)
def test_only_a_request_to_stop_is_read_as_one(text, stops):
    assert asks_to_stop("Re: pumps", text) is stops


def test_the_worker_raises_signals_and_drafts_only_when_told_to(sales):
    sales.load(URGENT)
    sales.andon("worker", "--once")
    assert (sales("briefing")["open_signals"], sales.pending()) == (1, [])
    sales.set("draft_unasked = true")
    sales.andon("worker", "--once")
    assert len(sales.pending()) == 1
