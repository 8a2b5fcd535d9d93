"""A person changes what a proposal buys."""

import csv

import pytest

from tests.supply.plants import ORANGE

HOUR_0 = "2026-11-16T16:00"
PARTS = {
    "offers": "supplier,item,lead_days,unit_price,min_quantity,multiple,max_quantity\n"
    "ACME,BOLT,5,2,20,10,\nACME,BOLT,5,1,100,10,\nACME,NUT,5,1,,,50",
    "orders": "order,item,quantity,due\nSO-1,BOLT,30,2026-01-10\nSO-2,NUT,30,2026-01-10",
}


def written(data_dir):
    files = (data_dir / "outbox").glob("*.csv")
    rows = [row for file in files for row in csv.DictReader(file.read_text().splitlines())]
    return sorted((row["item"], float(row["quantity"]), float(row["unit_price"])) for row in rows)


def approved(andon, folder, option=None):
    case = andon.select(andon("supply", "open", folder), option)
    return case["id"], case["actions"][0]["id"].rpartition("-")[0]


def edit(andon, id, *changes):
    (new,) = andon("edit", id, *(word for change in changes for word in ("--set", change)))["items"]
    return new["id"]


def test_an_edit_is_approved_afresh_at_its_price_break_and_the_original_cannot_run(workspace, andon, clock):
    case, old = approved(andon, andon.export(**PARTS))
    new = edit(andon, edit(andon, old, "bolt=100"), "1.2=0")
    for verb, id in (("approve", old), ("execute", old), ("execute", new)):
        andon.refusal(verb, id)
    assert andon("inbox")["items"][0]["cost_minor"] == 100_00
    clock.advance(hours=2)
    andon("approve", new)
    assert [each["status"] for each in andon("supply", "execute", case)["actions"]] == ["executed"]
    assert written(workspace) == [("BOLT", 100, 1)]


def test_what_an_edit_left_short_is_proposed_later_and_can_be_edited_too(data_dir, andon):
    case, old = approved(andon, andon.export(**PARTS))
    andon("approve", edit(andon, old, "NUT=10"))
    andon("supply", "execute", case)
    (release,) = andon.load("2026-01-05T06:00")["proposals"]
    new = edit(andon, release["id"], "quantity=25")
    assert [each["id"] for each in andon.load("2026-01-05T07:00")["proposals"]] == [new]
    andon("approve", new)
    andon("execute", new)
    assert written(data_dir) == [("BOLT", 30, 2), ("NUT", 10, 1), ("NUT", 25, 1)]
    assert andon.load("2026-01-05T08:00")["proposals"] == []


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("BOLT=10", "allow 20"),
        ("BOLT=35", "allow 40"),
        ("NUT=51", "allow 50"),
        ("NUT=2.5", "allow 3"),
        ("NUT=-1", "not a quantity"),
        ("quantity=40", "1.1 for BOLT, 1.2 for NUT"),
        ("supplier=OTHER", "names no line"),
    ],
)
def test_an_edit_that_the_offer_does_not_allow_changes_nothing(andon, change, told):
    _, old = approved(andon, andon.export(**PARTS))
    assert told in andon.refusal("edit", old, "--set", change)["message"]
    assert andon("execute", old)["items"][0]["status"] == "executed"


def test_an_edit_is_held_to_the_limit_on_extra_spend_and_forecast_again(andon):
    offers = "offer,supplier,item,lead_hours,unit_price\nslow,SUP-ORIGINAL,CTRL-01,900,50\nfast,SUP-ECO,CTRL-01,24,70"
    case, old = approved(andon, andon.export(HOUR_0, **ORANGE | {"offers": offers}), "fast")
    assert "SGD 160.00, over the limit" in andon.refusal("edit", old, "--set", "quantity=8")["message"]
    assert "Reject" in andon.refusal("edit", old, "--set", "quantity=0")["message"]
    new = edit(andon, old, "quantity=4")
    assert "Orders late: 1, against 0 as planned. Extra spend: SGD 80.00" in andon.text("show", new)
    andon("approve", new)
    andon("execute", new)
    assert andon("supply", "evaluate", case)["evaluation"]["orders"][1]["forecast"] == "2026-11-21T00:00:00+08:00"


def test_a_rush_purchase_that_a_person_dropped_does_not_come_back(andon):
    offers = "supplier,item,lead_days,expedite_fee\nA,BOLT,30,\nB,BOLT,5,10\nA,NUT,5,"
    case, old = approved(andon, andon.export(**PARTS | {"offers": offers}))
    andon("approve", edit(andon, old, "BOLT=0"))
    andon("supply", "execute", case)
    (release,) = andon.load("2026-01-05T06:00")["proposals"]
    assert "from A " in andon.text("show", release["id"])


def test_the_id_of_an_action_stands_for_its_proposal(andon):
    _, old = approved(andon, andon.export(**PARTS))
    new = edit(andon, f"{old}-1", "NUT=40")
    andon("approve", new)
    assert [each["status"] for each in andon("reject", f"{new}-1", new, "--reason", "No")["items"]] == ["rejected"]


def test_selecting_an_option_withdraws_an_edit_that_was_waiting(andon):
    case, old = approved(andon, andon.export(HOUR_0, **ORANGE), "economy")
    new = edit(andon, old, "quantity=7")
    andon.select(andon("supply", "case", case), "wait")
    assert "withdrawn" in andon.refusal("approve", new)["message"]
