"""Settings, `doctor`, the job, and what a person is shown."""

import csv
from copy import deepcopy

import pytest

from andon.app import open_context
from andon.base.errors import InputError
from andon.desks.supply.cases import sending
from andon.desks.supply.pages import today
from andon.ledger import worker
from tests.connectors.erp import plant
from tests.connectors.erp.sites import AS_ADA, FAKES, LIVE, approved_case, bolts, connect, on, own_tables


def doctor(andon, code=0):
    return [(each["status"], each["detail"]) for each in andon("doctor", code=code)["checks"] if each["name"] == "erp"]


@pytest.mark.parametrize(
    "settings",
    [
        'system = "odoo"\nurl = "http://erp.example.com"',
        'system = "odoo"\nurl = "https://ada:secret@erp.example.com"',
        'system = "odoo"\nurl = "https://erp.example.com"\npassword = "secret"',
        'system = "tryton"\nurl = "https://erp.example.com"',
        'system = "sap"\nurl = "https://erp.example.com"',
    ],
)
def test_unsafe_or_partial_settings_are_refused_before_any_call(settings, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text(f"[erp]\n{settings}")
    with pytest.raises(InputError, match=r"andon\.toml.* erp\.") as refusal:
        open_context(data_dir).connector("erp")
    assert "secret" not in str(refusal.value)


def test_with_no_erp_a_sync_says_how_to_set_one_up(andon):
    assert "[erp]" in andon("supply", "sync", code=1)["error"]["message"]


@on(*LIVE)
def test_doctor_passes_a_sound_connection_and_changes_nothing(site, andon):
    andon("people", "add", "ada", "--password-stdin")
    state = (lambda: deepcopy(site.tables)) if hasattr(site, "tables") else lambda: site.find("purchase.purchase")
    before = state()
    assert [status for status, _ in doctor(andon)] == ["ok"] * 3
    after = state()
    assert after == before or {name: rows for name, rows in after.items() if rows} == {
        n: r for n, r in before.items() if r
    }


@on(*FAKES)
def test_doctor_names_each_missing_permission(site, andon):
    site.forbidden = {
        ("Bin", "read"),
        ("Purchase Order", "create"),
        ("stock.quant", "read"),
        ("purchase.order", "create"),
    }
    _, unread, unordered = doctor(andon, code=1)
    assert (unread[0], unread[1].split()[0] in ("Bin", "Stock")) == ("failed", True)
    assert (unordered[0], "may not create purchase orders" in unordered[1]) == ("failed", True)


@on("tryton")
def test_doctor_finds_that_a_tryton_user_may_not_purchase(site, andon, data_dir):
    site.add_user("clerk", ["Sales"])
    connect(site, data_dir, user="clerk")
    assert "add it to the group Purchase" in doctor(andon, code=1)[-1][1]


@on("erpnext", "odoo-19")
def test_a_sync_with_no_news_changes_nothing_and_keeps_the_users_own_tables(site, andon, data_dir):
    own_tables(data_dir, settings='setting,value\nexpedite_limit,5\nas_of,2020-01-06\ndecimal_mark,","')
    assert andon("supply", "sync", "--dry-run")["changed"]
    assert andon("supply", "sync")["changed"]
    assert not andon("supply", "sync")["changed"]
    checked = andon("supply", "recover")
    assert [each["orders_late"] for each in checked["options"] if each["id"] == checked["recommended"]] == [1]
    assert checked["reading"]["as_of"][:10] == str(plant.day())


@on("odoo-19")
def test_the_job_syncs_unless_it_is_turned_off(site, andon, data_dir):
    for wanted in (False, True):
        connect(site, data_dir, auto_sync=wanted)
        with open_context(data_dir) as context:
            worker.all_jobs(context)["supply.sync"].run(context)
        assert bool(site.calls) == wanted
    assert andon("supply", "check")["orders_late"] == 1


@on("odoo-19")
def test_a_faulty_record_holds_back_only_its_order_and_its_row_can_be_found(site, andon, tmp_path):
    number = site.add_sale([("BOLT", 5)])
    site.tables["sale.order"][-1]["commitment_date"] = False
    (fault,) = andon("supply", "sync")["reading"]["skipped"]
    andon("supply", "erp-lists", "--out", tmp_path / "lists")
    rows = list(csv.reader((tmp_path / "lists" / f"{fault['file']}.csv").read_text("utf-8-sig").splitlines()))
    assert number in rows[fault["row"] - 1]
    assert andon("supply", "check")["orders_late"] == 1


@on("odoo-19")
def test_only_purchase_orders_go_to_the_erp_and_only_where_the_settings_allow(site, data_dir):
    chase = {"type": "chase", "supplier": plant.SLOW, "email": "", "lines": []}
    for place_orders, connector in ((True, "erp"), (False, "order-files")):
        connect(site, data_dir, place_orders=place_orders)
        effects = sending.effects(open_context(data_dir), "", [bolts(site).effect.payload, chase])
        assert [each.connector for each in effects] == [connector, "order-files"]


@on("odoo-19")
def test_an_order_needs_an_enrolled_person_and_is_void_if_the_erp_changes(site, andon, data_dir):
    own_tables(data_dir, settings="setting,value\nsafety_margin_days,20")
    andon("supply", "sync")
    case = andon("supply", "open")
    selecting = "supply", "select", case["id"], case["recommended"], "--expected-revision", case["revision"]
    andon(*selecting)
    assert andon("supply", "execute", case["id"], code=1)["error"]["code"] == "enrolment_required"
    andon("people", "add", "ada", "--password-stdin")
    andon("approve", andon("inbox", "--status", "approved")["items"][0]["id"], *AS_ADA)
    connect(site, data_dir, company=plant.COMPANY)
    assert andon("supply", "execute", case["id"], code=1)["error"]["code"] == "stale"
    assert len(site.tables["purchase.order"]) == 1


@on("odoo-19")
def test_a_difference_is_on_the_action_and_on_today(site, andon, data_dir):
    site.second_approval = True
    (action,) = andon("supply", "execute", approved_case(andon, data_dir)["id"])["actions"]
    assert (action["status"], "waits for a second approval" in action["note"]) == ("executed", True)
    assert andon("supply", "sync")["proposals"] == []
    with open_context(data_dir) as context:
        assert action["note"] in [str(each.text) for each in today.notices(context)]


@on("erpnext")
def test_an_order_whose_time_the_erp_rounds_to_a_day_is_not_bought_again(site, andon, data_dir):
    """The controllers come in two days, and the pumps are due on that same day."""
    always = "calendar,days,start,end\nalways,Mon-Sun,00:00,00:00"
    own_tables(data_dir, settings="setting,value\ncalendar,always", calendars=always)
    site.tables["BOM Operation"].clear()
    site.tables["Item Price"].pop(0)
    site.tables["Sales Order Item"][0]["delivery_date"] = str(plant.day(2))
    site.add(
        "BOM Operation",
        parent="B-0000001",
        parenttype="BOM",
        parentfield="operations",
        idx=1,
        workstation="Bench",
        time_in_mins=0.1,
    )
    site.add("Workstation", "Bench", workstation_name="Bench", production_capacity=1)
    andon("people", "add", "ada", "--password-stdin")
    andon("supply", "sync")
    case = andon("supply", "open")
    andon("supply", "select", case["id"], case["recommended"], "--expected-revision", case["revision"], *AS_ADA)
    assert len(andon("supply", "execute", case["id"])["actions"]) == 1
    synced = andon("supply", "sync")
    assert (synced["proposals"], synced["newly_late"]) == ([], [])


@on("tryton")
def test_a_tryton_order_gets_the_products_taxes_and_states_the_fee(site):
    tax = site.add("account.tax", name="Exempt", description="Exempt", type="none")
    category = site.add("product.category", name="Taxed", accounting=True, supplier_taxes=[["add", [tax]]])
    site.call("product.template", "write", [site.products["BOLT"]], {"account_category": category})
    number = site.connector.send(bolts(site)).reference
    fields = ["comment", "lines.taxes"]
    (order,) = site.call("purchase.purchase", "search_read", [["number", "=", number]], 0, None, None, fields)
    assert (order["comment"], order["lines."][0]["taxes"]) == ("Expedited delivery, for a fee of USD 5.", [tax])
