"""A user's own plant, followed through its daily exports."""

import csv

import pytest

from tests.supply.learning import histories

PO = "po,supplier,item,quantity,promised"
OLD_ORDER = "PO-1,ACME,FRAME,10,2026-03-01"
# The open order is too late for SO-1, so 10 frames are bought at once. Bells for SO-2 need not be ordered for a week.
BIKES = {
    "bom": "parent,component,quantity\nBIKE,FRAME,1",
    "items": "item,lead_days\nBIKE,1\nFRAME,\nBELL,",
    "stock": "item,quantity\nFRAME,0",
    "offers": "supplier,item,lead_days,unit_price\nACME,FRAME,3,20\nDING,BELL,2,1.5",
    "purchase_orders": f"{PO}\n{OLD_ORDER}",
    "orders": "order,item,quantity,due\nSO-1,BIKE,10,2026-01-10\nSO-2,BELL,40,2026-01-16",
}
RECEIPTS = "po,supplier,item,quantity,received"


def written(data_dir):
    rows = []
    for file in (data_dir / "outbox").glob("purchase-order-*.csv"):
        rows += csv.DictReader(file.read_text().splitlines())
    return sorted((row["item"], float(row["quantity"])) for row in rows)


def supply_of_frames(andon):
    """What the stored plant counts on, found by asking for more than it has."""
    orders = "order,item,quantity,due\nSO-1,BIKE,10,2026-01-10\nSO-9,FRAME,100,2026-06-01"
    andon.load(None, orders=orders)
    return 110 - andon("supply", "check")["purchase_value_minor"] / 2000


@pytest.fixture
def case(andon):
    return andon.place(andon("supply", "open", andon.export(**BIKES)))


@pytest.mark.parametrize("shown", [True, False])
def test_a_case_is_followed_to_its_evaluation_with_nothing_bought_twice(workspace, andon, shown):
    case = andon.place(andon("supply", "open", andon.export(**BIKES)))
    assert written(workspace) == [("FRAME", 10)]
    key = case["actions"][0]["id"]
    ours = f"PO-7,ACME,FRAME,10,2026-01-08,{key}" if shown else ""

    for day in ("06", "07"):
        result = andon.load(f"2026-01-{day}", purchase_orders=f"{PO},reference\n{OLD_ORDER},\n{ours}")
        assert (result["proposals"], result["newly_late"]) == ([], [])
        assert andon("supply", "open")["id"] == case["id"]

    receipts = f"{RECEIPTS}\nPO-7,ACME,FRAME,10,2026-01-09"
    stock = "item,quantity\nFRAME,10"
    andon.load("2026-01-10", purchase_orders=BIKES["purchase_orders"], stock=stock, receipts=receipts)
    assert andon("supply", "placed")["placed"] == []

    result = andon.load(
        "2026-01-12T08:00",
        stock=BIKES["stock"],
        orders="order,item,quantity,due\nSO-2,BELL,40,2026-01-16",
        receipts=RECEIPTS,
        shipments="order,shipped\nSO-1,2026-01-11T06:00",
    )
    (release,) = result["proposals"]
    andon("approve", release["id"])
    assert andon("supply", "execute", case["id"])["state"] == "OBSERVING"
    assert written(workspace) == [("BELL", 40), ("FRAME", 10)]

    shipments = "order,quantity,shipped\nSO-2,40,2026-01-15T12:00"
    result = andon.load("2026-01-16", orders="order,item,quantity,due", shipments=shipments)
    assert (result["cases_closed"], result["proposals"]) == ([case["id"]], [])
    found = andon("supply", "evaluate", case["id"])["evaluation"]
    assert found["complete"]
    assert [(each["order"], each["error_hours"], each["late_hours"]) for each in found["orders"]] == [
        ("SO-1", 54, 6),
        ("SO-2", 12, 0),
    ]

    correcting = "supply", "correction", case["id"], "--expected-policy-version", 1
    assert andon.refusal(*correcting)["code"] == "no_evidence"
    andon.load("2026-01-16", receipts=histories.receipts(histories.history("ACME", histories.late_by(2))))
    andon(*correcting)
    (estimate,) = andon("supply", "playbook")["slips"]
    assert (estimate["supplier"], estimate["typical_hours"]) == ("ACME", 48)
    andon.load("2026-01-17", orders="order,item,quantity,due\nSO-3,FRAME,1,2026-01-20")
    assert andon("supply", "check")["late"][0]["ships"] == "2026-01-22T00:00:00+00:00"


@pytest.mark.parametrize(
    ("row", "standing"),
    [
        ("", "on_order"),
        ("PO-7,ACME,FRAME,10,2026-01-08,,,{key}", "in_erp"),
        ('PO-7,ACME,FRAME,10,2026-01-08,,,"SO-1, {key}"', "in_erp"),
        ("PO-7,acme,frame,10,2026-01-08,,,", "in_erp"),
        ("PO-7,ACME,FRAME,2,2026-01-08,,5,", "in_erp"),
        ("PO-7,ACME,FRAME,10,2026-01-08,draft,,{key}", "on_order"),
        ("PO-7,ACME,FRAME,10,2026-01-08,draft,,", "on_order"),
    ],
)
def test_tomorrows_export_counts_our_order_once(andon, case, row, standing):
    row = row.format(key=case["actions"][0]["id"])
    for day in ("2026-01-06", "2026-01-07"):
        result = andon.load(day, purchase_orders=f"{PO},status,units_per_pack,reference\n{OLD_ORDER},,,\n{row}")
        assert result["proposals"] == []
    assert [(line["standing"], line["doubt"]) for line in andon("supply", "placed")["placed"]] == [(standing, None)]
    assert supply_of_frames(andon) == 20


@pytest.mark.parametrize(
    "tables",
    [
        {"purchase_orders": f"{PO},received\n{OLD_ORDER},\nPO-7,ACME,FRAME,10,2026-01-08,10"},
        {"purchase_orders": f"{PO},status\n{OLD_ORDER},\nPO-7,ACME,FRAME,10,2026-01-08,closed"},
        {"receipts": f"{RECEIPTS}\nPO-7,ACME,FRAME,10,2026-01-07"},
        {"receipts": f"{RECEIPTS}\n,ACME,FRAME,10,2026-01-07"},
        {"receipts": f"{RECEIPTS}\nPO-7,ACME,FRAME,4,2026-01-06\nPO-7,ACME,FRAME,6,2026-01-07"},
    ],
)
def test_an_order_that_was_received_between_two_exports_is_counted_once(andon, case, tables):
    andon.load("2026-01-08", stock="item,quantity\nFRAME,10", **tables)
    assert supply_of_frames(andon) == 20


def test_a_receipt_counts_as_stock_until_the_stock_table_catches_up(andon, case):
    key = case["actions"][0]["id"]
    andon.load("2026-01-07", receipts=f"{RECEIPTS}\n{key},ACME,FRAME,4,2026-01-06")
    assert supply_of_frames(andon) == 20
    andon.load("2026-01-08", stock="item,quantity\nFRAME,4")
    assert supply_of_frames(andon) == 20
    andon.load("2026-01-09", stock="item,quantity\nFRAME,10", receipts=f"{RECEIPTS}\n{key},ACME,FRAME,6,2026-01-08")
    assert (supply_of_frames(andon), andon("supply", "placed")["placed"]) == (20, [])


def test_an_older_orders_receipt_is_not_taken_for_ours(andon, case):
    receipts = f"{RECEIPTS}\nPO-1,ACME,FRAME,10,2026-01-05"
    andon.load("2026-01-06", purchase_orders=PO, stock="item,quantity\nFRAME,10", receipts=receipts)
    assert supply_of_frames(andon) == 20


def test_a_row_that_lists_only_what_is_still_to_come_is_ours_with_its_receipts(andon, case):
    rows, receipts = f"{PO}\n{OLD_ORDER}\nPO-7,ACME,FRAME,6,2026-01-08", f"{RECEIPTS}\nPO-7,ACME,FRAME,4,2026-01-06"
    andon.load("2026-01-07", stock="item,quantity\nFRAME,4", purchase_orders=rows, receipts=receipts)
    assert supply_of_frames(andon) == 20


def test_a_draft_that_is_confirmed_under_another_number_is_counted_once(andon, case):
    andon.load("2026-01-06", purchase_orders=f"{PO},status\n{OLD_ORDER},\nRFQ-7,ACME,FRAME,10,2026-01-08,draft")
    andon.load("2026-01-07", purchase_orders=f"{PO}\n{OLD_ORDER}\nPO-7,ACME,FRAME,10,2026-01-08")
    assert supply_of_frames(andon) == 20


def test_an_export_from_before_the_erp_had_our_order_buys_nothing_again(andon, case):
    rows = f"{PO}\n{OLD_ORDER}\nPO-7,ACME,FRAME,10,2026-01-08"
    andon.load("2026-01-06", purchase_orders=rows)
    assert andon.load(**BIKES)["proposals"] == []
    andon.load("2026-01-07", purchase_orders=rows)
    assert supply_of_frames(andon) == 20


@pytest.mark.parametrize(("row", "ours"), [("", True), ("PO-7,ACME,FRAME,10,2026-01-08", False)])
def test_a_receipt_that_names_no_order_is_ours_once_our_row_has_closed(andon, case, row, ours):
    andon.load("2026-01-06", purchase_orders=f"{PO}\n{OLD_ORDER}\nPO-7,ACME,FRAME,10,2026-01-08")
    andon.load("2026-01-11", purchase_orders=f"{PO}\n{row}", receipts=f"{RECEIPTS}\n,ACME,FRAME,10,2026-01-10")
    (purchase,) = andon("supply", "evaluate", case["id"])["evaluation"]["purchases"]
    assert bool(purchase["received"]) == ours


def test_orders_that_one_export_left_out_are_followed_again(andon, case):
    assert andon.load("2026-01-06", orders="order,item,quantity,due")["cases_closed"] == [case["id"]]
    andon.load("2026-01-07", orders=BIKES["orders"])
    shipments = "order,shipped\nSO-1,2026-01-09\nSO-2,2026-01-15"
    assert andon.load("2026-01-17", shipments=shipments)["cases_closed"] == [case["id"]]


def test_orders_that_come_after_a_case_has_closed_open_a_new_one(andon, case):
    andon.load("2026-01-06", orders="order,item,quantity,due")
    assert andon("supply", "open")["id"] == case["id"]
    andon.load("2026-01-07", orders="order,item,quantity,due\nSO-3,BELL,1,2026-03-01")
    assert andon("supply", "open")["state"] == "READY"


def test_later_purchases_that_went_stale_are_proposed_afresh(andon, case):
    (release,) = andon.load("2026-01-12T08:00", stock="item,quantity\nFRAME,10")["proposals"]
    andon("approve", release["id"])
    andon.load("2026-01-12T09:00", stock="item,quantity\nFRAME,10\nBELL,5")
    assert andon.refusal("supply", "execute", case["id"])["code"] == "stale"
    assert [each["cost_minor"] for each in andon("inbox")["items"]] == [35 * 150]


def test_an_order_cancelled_in_the_erp_is_proposed_again(andon, case):
    row = f"PO-7,ACME,FRAME,10,2026-01-08,cancelled,{case['actions'][0]['id']}"
    result = andon.load("2026-01-06", purchase_orders=f"{PO},status,reference\n{OLD_ORDER},,\n{row}")
    assert [each["kind"] for each in result["proposals"]] == ["release_purchases"]


@pytest.mark.parametrize(("answer", "frames"), [(["--po", "PO-7"], 22), (["--separate"], 32), (["--gone"], 22)])
def test_a_person_settles_a_doubtful_match(andon, case, answer, frames):
    rows = f"{PO}\n{OLD_ORDER}\nPO-7,ACME,FRAME,12,2026-01-08"
    result = andon.load("2026-01-06", purchase_orders=rows)
    (line,) = result["placed"]
    assert line["candidates"] == ["PO-7"]
    assert any("counted twice" in note for note in result["reading"]["notes"])
    assert "PO-7" in andon.text("supply", "placed")
    assert andon.refusal("supply", "settle", line["id"], "--po", "PO-8")["code"] == "not_found"
    andon("supply", "settle", line["id"], *answer)
    andon.load("2026-01-07", purchase_orders=rows)
    assert not any(each["doubt"] for each in andon("supply", "placed")["placed"])
    assert supply_of_frames(andon) == frames


def test_the_worker_proposes_a_later_purchase_when_its_day_comes_and_only_once(andon, case, clock):
    def releases():
        andon("worker", "--once")
        return [each["id"] for each in andon("inbox")["items"] if each["kind"] == "release_purchases"]

    clock.advance(days=2)
    assert releases() == []
    andon.load("2026-01-10", stock="item,quantity\nBIKE,10")
    clock.advance(days=2, hours=1)
    (release,) = releases()
    clock.advance(hours=1)
    assert releases() == [release]
    andon("reject", release, "--reason", "Bells are on the shelf")
    clock.advance(hours=1)
    assert releases() == []


def test_an_evening_import_proposes_what_cannot_wait_for_the_next_evening(andon):
    tables = {
        "settings": "setting,value\nsafety_margin_days,0",
        "offers": BIKES["offers"],
        "orders": "order,item,quantity,due\nSO-2,BELL,40,2026-01-16T09:00",
    }
    andon.place(andon("supply", "open", andon.export(**tables)))
    assert andon.load("2026-01-12T17:00", **tables)["proposals"] == []
    assert [each["kind"] for each in andon.load("2026-01-13T17:00", **tables)["proposals"]] == ["release_purchases"]


def test_an_order_that_just_disappears_is_never_on_time(andon, case):
    shipments = "order,quantity,shipped\nSO-1,6,2026-01-08\nSO-2,40,2026-01-03"
    andon.load("2026-01-09", orders="order,item,quantity,due", shipments=shipments)
    found = andon("supply", "evaluate", case["id"])["evaluation"]
    assert found["complete"]
    assert {(each["status"], each["observed"], each["late_hours"]) for each in found["orders"]} == {
        ("closed, date unknown", None, None)
    }
    andon.load("2026-01-12", shipments="order,quantity,shipped\nSO-1,4,2026-01-11")
    assert andon("supply", "case", case["id"])["evaluation"]["orders"][0]["late_hours"] == 24


def test_an_order_that_is_held_back_as_faulty_has_not_disappeared(andon, case):
    orders = "order,item,quantity,due\nSO-1,BIKE,ten,2026-01-10"
    result = andon("supply", "import", andon.export("2026-01-06", orders=orders), "--skip-faulty")
    assert [each["order"] for each in result["reading"]["not_planned"]] == ["SO-1"]
    assert andon("supply", "case", case["id"])["evaluation"]["orders"][0]["status"] == "open"


def test_a_receipt_on_the_forecast_day_is_no_evidence(andon):
    case = andon.place(andon("supply", "open", andon.export("2026-01-05T09:00", **BIKES)))
    andon.load("2026-01-09", receipts=f"{RECEIPTS}\nPO-7,ACME,FRAME,10,2026-01-08")
    assert andon.refusal("supply", "correction", case["id"], "--expected-policy-version", 1)["code"] == "no_evidence"


def test_the_first_promise_is_kept_when_the_erp_overwrites_it(andon):
    andon.load(**BIKES)
    for day, promised in (("06", "03-05"), ("07", "03-09")):
        (moved,) = andon.load(f"2026-01-{day}", purchase_orders=f"{PO}\nPO-1,ACME,FRAME,10,2026-{promised}")["moved"]
    assert [moved[name][:10] for name in ("first_promised", "was_expected", "expected")] == [
        "2026-03-02",
        "2026-03-06",
        "2026-03-10",
    ]


def test_an_import_replaces_only_its_tables_and_says_what_changed(workspace, andon):
    andon.load(**BIKES)
    result = andon.load(None, orders="order,item,quantity,due\nSO-1,BIKE,12,2026-01-10\nSO-3,BELL,1,2026-02-01")
    assert result["tables"] == [{"table": "orders", "rows": 2, "added": 1, "changed": 1, "removed": 1}]
    assert andon("supply", "check")["purchase_value_minor"] == 12 * 2000 + 150
    assert "What changed" in andon.text("supply", "import", andon.export(**BIKES))
    result = andon("supply", "import", andon.export(stock=BIKES["stock"]), "--replace-all")
    assert [each["table"] for each in result["reading"]["tables"]] == ["settings", "stock"]


def test_bad_input_changes_nothing(workspace, andon):
    andon.load(**BIKES)
    before = andon("supply", "check"), andon("audit")
    bad = andon.export(
        "2026-01-06",
        purchase_orders=f"{PO}\nPO-2,ACME,FRAME,1,2026-02-01",
        bom="parent,component,quantity\nBIKE,FRAME,x",
    )
    assert andon.refusal("supply", "import", bad)["faults"][0]["value"] == "x"
    assert (andon("supply", "check"), andon("audit")) == before


def test_the_stored_plant_ages_and_the_same_export_does_not_turn_its_clock_back(andon, clock):
    assert andon.refusal("supply", "check")["code"] == "no_plant"
    folder = andon.export(**BIKES)
    andon("supply", "import", folder)
    clock.advance(hours=30)
    assert not andon("supply", "import", folder)["changed"]
    reading = andon("supply", "check")["reading"]
    assert (reading["as_of"], reading["age_hours"]) == ("2026-01-06T06:00:00+00:00", 30)


def test_an_overdue_order_is_chased_once_and_only_if_something_relies_on_it(data_dir, andon):
    overdue = f"{PO}\nPO-1,ACME,FRAME,10,2026-01-02\nPO-2,DING,BELL,5,2026-01-02"
    tables = BIKES | {"purchase_orders": overdue, "orders": "order,item,quantity,due\nSO-1,BIKE,10,2026-02-10"}
    case = andon("supply", "open", andon.export(**tables))
    (chase,) = case["proposals"]
    assert "ACME" in chase["title"]
    andon("approve", chase["id"])
    andon("supply", "execute", case["id"])
    (file,) = (data_dir / "outbox").glob("chase-*.csv")
    assert "PO-1,FRAME,10" in file.read_text()
    assert andon("supply", "plan", case["id"])["proposals"] == []


def test_a_pull_in_is_an_action_and_holds_until_the_erp_has_a_newer_date(data_dir, andon):
    def lines(expected):
        return f"{PO},pull_in_to,pull_in_fee\nPO-1,ACME,FRAME,10,{expected},2026-01-07,15"

    tables = BIKES | {"offers": "supplier,item,lead_days\nDING,BELL,2", "purchase_orders": lines("2026-03-01")}
    case = andon.place(andon("supply", "open", andon.export(**tables)))
    assert [file.name for file in (data_dir / "outbox").glob("*.csv")] == [f"pull-in-{case['actions'][0]['id']}.csv"]
    result = andon.load("2026-01-06", purchase_orders=lines("2026-03-01"))
    assert (result["proposals"], andon("supply", "check")["orders_late"]) == ([], 0)
    result = andon.load("2026-01-07", purchase_orders=lines("2026-02-01"))
    assert (result["proposals"], result["newly_late"]) == ([], ["SO-1"])


def test_one_purchase_order_goes_to_each_supplier_in_its_own_currency_and_unit(data_dir, andon):
    tables = {
        "rates": "currency,rate\nUSD,0.5",
        "offers": """supplier,item,lead_days,unit_price,currency,purchase_uom,units_per_pack
            ACME,=BOLT,3,4.125,USD,box,100
            ACME,NUT,3,1,USD,,
            DING,BELL,3,2,,,""",
        "orders": "order,item,quantity,due\nSO-1,=BOLT,150,2026-01-08\nSO-2,NUT,1,2026-01-08\nSO-3,BELL,1,2026-01-08",
    }
    acme, _ = andon.place(andon("supply", "open", andon.export(**tables)))["actions"]
    assert acme["title"] == "Order 2 lines from ACME for USD 9.25"
    rows = csv.DictReader((data_dir / "outbox" / f"purchase-order-{acme['id']}.csv").read_text().splitlines())
    assert sorted((row["item"], row["quantity"], row["uom"], row["unit_price"]) for row in rows) == [
        ("'=BOLT", "2", "box", "4.125"),
        ("NUT", "1", "each", "1"),
    ]


def test_history_that_comes_with_new_stock_is_taken_off_the_tables_that_were_kept(andon):
    andon("supply", "import", andon.export(**BIKES | {"stock": "item,quantity\nBELL,40"}))
    shipments, receipts = "order,shipped\nSO-2,2026-01-06", f"{RECEIPTS}\nPO-1,ACME,FRAME,4,2026-01-06"
    for day in ("2026-01-07", "2026-01-08"):
        andon.load(day, stock="item,quantity\nFRAME,4", shipments=shipments, receipts=receipts)
        assert andon("supply", "check")["orders_total"] == 1
    assert supply_of_frames(andon) == 10


def test_a_plan_with_nothing_to_order_today_says_so_and_names_what_is_to_come(andon):
    offers = "offer,supplier,item,lead_days,unit_price,expedite_fee\nfast,SWIFT,BELL,2,1.5,10\nslow,DING,BELL,40,1.5,"
    case = andon("supply", "open", andon.export(offers=offers, orders="order,item,quantity,due\nSO,BELL,4,2026-01-20"))
    andon.select(case)
    text = andon.text("supply", "execute", case["id"])
    assert "Nothing has been ordered yet" in text
    assert ["SWIFT", "BELL", "4", "2026-01-16", "24:00"] in [line.split() for line in text.splitlines()]
