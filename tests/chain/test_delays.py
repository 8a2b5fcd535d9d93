"""A supplier's notice, from the paste or the mailbox to the customer."""

import pytest

from tests.chain.conftest import PLANT
from tests.tools.agent import Agent

NOTICE = "From: Bo <bo@acme.example>\nSubject: Your order\n\nHello,\n\nPO-1042 is delayed by two weeks. Sorry."
LATE = {"SO-3": "2026-12-03T02:00", "SO-4": "2026-12-03T04:00"}


def paste(works, text=NOTICE, *options):
    return works.andon("supply", "notice", text, *options)


def confirm(works, text=NOTICE):
    works.andon("approve", paste(works, text)["proposals"][0]["id"])
    works.work()


def purchase_orders(day, received=0):
    return f"po,supplier,item,quantity,received,promised\nPO-1042,Acme,CTRL,4,{received},{day}"


def test_a_notice_changes_nothing_until_it_is_confirmed_and_then_starts_the_chain(workspace, works):
    (proposed,) = paste(works)["proposals"]
    assert proposed["evidence"][0] == "It says: \u201cPO-1042 is delayed by two weeks.\u201d"
    assert proposed["lines"] == [
        {"item": "CTRL", "was": "2026-11-19T00:00:00+00:00", "arrives": "2026-12-03T00:00:00+00:00"}
    ]
    works.work()
    assert (works.late(), works.andon("inbox")["total"], proposed["sender_flagged"]) == ({}, 1, False)

    works.andon("approve", proposed["id"])
    assert works.late() == LATE
    assert not any(each["error"] for each in works.andon("worker", "--once")["items"])
    (story,) = works.andon("inbox")["stories"]
    kinds = ["supplier_delay", "change_purchase_date", "orders_slip", "supply_plan", "order_late", "no_contact"]
    assert [step["kind"] for step in story["steps"]] == [*kinds, "tell_customer"]
    assert story["steps"][2]["title"] == "2 orders slip: SO-3, SO-4"
    assert story["steps"][4]["title"].startswith("SO-4 for Cedar cannot be saved")


def test_rejecting_the_recovery_plan_makes_the_order_that_it_saved_need_a_notice(works):
    confirm(works)
    assert works.waiting("send_email") == []
    works.andon("reject", works.waiting("supply_plan")[0]["id"], "--reason", "too dear")
    works.work()
    assert [each["title"] for each in works.waiting("send_email")] == ["Tell Alder Ltd the new date of SO-3"]
    assert works.waiting("supply_plan") == []


def test_a_customer_who_was_told_by_hand_is_not_told_again(works):
    confirm(works)
    works.andon("approve", works.waiting("tell_customer")[0]["id"], works.waiting("supply_plan")[0]["id"])
    works.andon("execute", works.waiting("supply_plan", "approved")[0]["id"])
    works.add_leads("id,name,email,company\n4,Di Dahl,di@cedar.example,Cedar")
    works.work()
    assert works.andon("inbox")["total"] == 0


def test_a_confirmed_date_survives_imports_until_the_tables_show_another(works, clock):
    confirm(works)
    clock.advance(hours=1)
    works.andon.load("2026-11-16T09:00", **PLANT | {"stock": "item,quantity\nSHEET,90"})
    assert works.late() == LATE
    works.andon.load(None, purchase_orders=purchase_orders("2026-12-02"))
    works.work()
    assert (works.late(), len(works.waiting("tell_customer"))) == (LATE, 1)
    works.andon.load(None, purchase_orders=purchase_orders("2026-11-18"))
    works.work()
    assert (works.late(), works.andon("inbox")["total"]) == ({}, 0)


def test_the_same_notice_never_moves_a_date_twice_and_a_further_one_does(works):
    confirm(works)
    assert "already show" in paste(works, "PO-1042 is delayed by two weeks.")["unclear"][0]["reason"]
    confirm(works, "PO-1042 is delayed by another week.")
    assert [each["status"] for each in paste(works)["proposals"]] == ["executed"]
    assert works.late()["SO-4"].startswith("2026-12-10")


def test_a_newer_notice_replaces_one_that_waits_unless_a_stranger_sent_it(works):
    paste(works)
    (forged,) = paste(works, "PO-1042 is delayed to 24 December.", "--sender", "bo@acme-orders.example")["proposals"]
    assert forged["sender_flagged"]
    assert "is not Acme's address (orders@acme.example)" in forged["evidence"][-1]
    assert [each["risk"] for each in works.waiting("change_purchase_date")] == ["high", "medium"]
    paste(works, "PO-1042 is delayed to 9 December.", "--sender", "orders@acme.example")
    assert [each["title"][-16:] for each in works.waiting("change_purchase_date")] == ["2026-12-09 24:00"]


def test_a_person_can_correct_the_date_and_a_received_line_cannot_be_moved(works):
    id = paste(works)["proposals"][0]["id"]
    assert works.andon.refusal("edit", id, "--set", "date=soon")["code"] == "bad_input"
    works.andon("approve", works.andon("edit", id, "--set", "date=2026-11-30")["items"][0]["id"])
    assert works.late()["SO-3"].startswith("2026-12-01")
    id = paste(works, "PO-1042 is delayed to 9 December.")["proposals"][0]["id"]
    works.andon.load(None, purchase_orders=purchase_orders("2026-11-18", received=4))
    assert works.andon.refusal("approve", id)["code"] == "stale"


def test_erasing_a_notice_keeps_the_date_that_was_confirmed(works):
    confirm(works)
    (done,) = works.waiting("change_purchase_date", "executed")
    works.andon("erase", done["subject"])
    works.work()
    assert works.andon("show", done["id"])["evidence"] == []
    assert works.late() == LATE


@pytest.mark.parametrize(("text", "options"), [(" ", ()), (NOTICE, ("--sender", "Bo"))])
def test_bad_input_is_refused(works, text, options):
    assert works.andon.refusal("supply", "notice", text, *options)["code"] == "bad_input"


def test_a_notice_is_taken_over_http_and_from_an_agent_as_one_proposal(works, client):
    posted = client.post("/api/notices", json={"text": NOTICE}).json()["proposals"]
    told = Agent()("ops_report_delay", text=NOTICE)["proposals"]
    assert [each["status"] for each in posted] == ["pending"]
    assert told == posted
    works.andon("approve", posted[0]["id"])
    works.work()
    (story,) = Agent()("hbo_list_actions")["stories"]
    assert story["steps"][2] == "- supply: 2 orders slip: SO-3, SO-4 (open)"


def test_the_mailbox_gives_dates_and_doubts_and_passes_over_other_mail(works, data_dir):
    mails = [
        ("bo@acme.example", "Delay", "PO-1042 is delayed to 2 December.\n\n> PO-1042 is delayed to 25 November."),
        ("bo@acme.example", "Strike", "All our deliveries are delayed for the time being."),
        ("bo@acme.example", "Invoice", "The invoice for PO-1042 is due for payment on 20 December."),
        ("bo@acme.example", "Automatic reply: PO-1042", "Replies are delayed until 30 November."),
        ("ann@alder.example", "Our PO 7731", "Our project is delayed to 5 December."),
    ]
    (data_dir / "in.mbox").write_text(
        "".join(
            f"From {sender} Mon Nov 16 07:00:00 2026\nFrom: {sender}\nTo: buy@ours.example\nSubject: {subject}\n"
            f"Message-ID: <{number}@x.example>\nDate: 16 Nov 2026 07:00:00 +0000\n\n{text}\n\n"
            for number, (sender, subject, text) in enumerate(mails)
        )
    )
    (data_dir / "andon.toml").write_text('[mail]\nmbox = "in.mbox"\n')
    assert not any(each["error"] for each in works.andon("worker", "--once")["items"])
    assert works.andon("supply", "read-mail", data_dir / "in.mbox")["messages"] == 5
    assert [each["title"] for each in works.andon("inbox", "--desk", "supply")["items"]] == [
        "Confirm that PO-1042 now arrives 2026-12-02 24:00",
        "Read the mail from bo@acme.example, which may announce a delay",
    ]
