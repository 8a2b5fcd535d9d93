"""Answers that go missing or wrong, which only a fake can give on demand."""

import ssl
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
import trustme

from andon import app
from andon.base.errors import AndonError
from andon.desks.supply.plant.tables import PlantTables
from andon.ledger.connector import Done, Refused, Unknown
from tests.connectors.erp.fake_odoo import FakeOdoo
from tests.connectors.erp.sites import FAKES, approved_case, bolts, connect, leave_draft, on


def creates(path, body):
    return path.endswith(("/create", "/Purchase%20Order")) or "create" in body.get("params", {}).get("args", ())


def break_creating(site, reply, *, after_commit):
    def interfere(path, body, answer):
        if not creates(path, body):
            return answer()
        site.interfere = lambda path, body, answer: answer()
        if after_commit:
            answer()
        return reply

    site.interfere = interfere


@on(*FAKES)
@pytest.mark.parametrize("reply", [(None, None), (504, b"<html>"), (500, {"message": "Oops"})])
def test_an_unclear_answer_leaves_the_order_in_doubt_until_it_is_looked_up(site, reply):
    action = bolts(site)
    break_creating(site, reply, after_commit=True)
    assert isinstance(site.connector.send(action), Unknown)
    assert isinstance(site.connector.look_up(action), Done)
    assert site.orders(action.id) == [True]


@pytest.mark.parametrize(("site", "resent"), [("erpnext", 0), ("odoo-19", 0), ("erpnext-unique", 1)], indirect=["site"])
def test_an_empty_lookup_leads_to_resending_only_where_keys_are_unique(site, resent, andon, data_dir):
    id = approved_case(andon, data_dir)["id"]
    break_creating(site, (None, None), after_commit=False)
    assert andon("supply", "execute", id)["state"] == "NEEDS_ATTENTION"
    (action,) = andon("supply", "reconcile", id)["actions"]
    assert (action["status"], site.orders(action["id"])) == (("uncertain", "executed")[resent], [True] * resent)


@on("erpnext-unique")
def test_an_attempt_that_lands_just_before_ours_is_taken_as_ours(site):
    action = bolts(site)

    def interfere(path, body, answer):
        if creates(path, body):
            answer()
        return answer()

    site.interfere = interfere
    assert isinstance(site.connector.send(action), Done)
    assert site.orders(action.id) == [True]


@on("erpnext-unique")
def test_a_cancelled_order_that_was_amended_is_followed_to_its_successor(site):
    action = bolts(site)
    site.cancel(first := leave_draft(site, action))
    site.confirm(second := leave_draft(site, bolts(site)))
    site.get("Purchase Order", second.id).update(custom_action_id=None, amended_from=first.id)
    assert site.connector.look_up(action) == Done(second.number)


@on("erpnext")
def test_a_refusal_is_given_in_the_erps_own_words_and_a_refused_confirmation_leaves_doubt(site):
    action = bolts(site)
    site.get("Item", "BOLT")["min_order_qty"] = 100
    assert "Ordered qty cannot be less than minimum order qty" in str(site.connector.send(action).reason)
    site.get("Item", "BOLT")["min_order_qty"] = 0
    site.forbidden.add(("Purchase Order", "submit"))
    answer = site.connector.send(action)
    assert isinstance(answer, Unknown)
    assert "Insufficient Permission for Purchase Order" in str(answer.reason)


@on("odoo-19")
def test_a_second_approval_in_odoo_and_a_rounded_price_are_placed_and_told(site):
    site.second_approval = True
    note = str(site.connector.send(bolts(site, unit_price="2.996")).note)
    assert "the price of BOLT is 3 instead of 2.996" in note
    assert "waits for a second approval" in note
    assert isinstance(site.connector.send(bolts(site, unit_price="0.014")), Unknown)


@on("odoo-19")
def test_a_key_is_found_in_merged_requests(site):
    action = bolts(site)
    site.get("purchase.order", leave_draft(site, action).id)["origin"] = f"OP/7, {action.id}"
    assert isinstance(site.connector.look_up(action), Done)


@on("odoo-19", "odoo-17")
def test_a_site_without_manufacturing_is_read_but_a_forbidden_list_stops_the_sync(site, andon):
    site.forbidden.add(("mrp.bom", "read"))
    assert "Bills of Materials could not be read" in andon("supply", "sync", code=1)["error"]["message"]
    assert andon("supply", "check", code=1)["error"]["code"] == "no_plant"
    site.fields = {model: fields for model, fields in site.fields.items() if not model.startswith("mrp.")}
    assert andon("supply", "sync")["changed"]


@on(*FAKES)
def test_a_server_that_gives_shorter_pages_than_were_asked_for_is_read_to_the_end(site, data_dir):
    site.page_limit = 1
    assert len(connect(site, data_dir, page_size=1000).read_plant(PlantTables())["items"]) == 4


@on("odoo-19")
def test_goods_that_come_during_a_sync_are_counted_once(site):
    def interfere(path, body, answer):
        reply = answer()
        if path.endswith("purchase.order.line/search_read") and not site.tables["stock.picking"]:
            site.receive("P00001")
        return reply

    site.interfere = interfere
    tables = site.connector.read_plant(PlantTables())
    assert (len(tables.used("purchase_orders")), tables["stock"]["quantity"].sum()) == (0, 114.25)


@on("odoo-19")
def test_a_sync_that_a_later_one_overtook_stores_nothing(site, andon, monkeypatch):
    andon("supply", "sync")
    began = iter([datetime.now(UTC) - timedelta(minutes=5)])
    monkeypatch.setattr(app, "Context", partial(app.Context, clock=lambda: next(began, datetime.now(UTC))))
    assert andon("supply", "sync", code=1)["error"]["code"] == "conflict"


@on(*FAKES)
@pytest.mark.parametrize("reply", [b"<html>Sign in</html>", [], {"message": 7, "result": 7}])
def test_something_that_is_not_the_erp_is_named_as_such(site, reply):
    site.interfere = lambda path, body, answer: (200, reply)
    with pytest.raises(AndonError):
        site.connector.read_plant(PlantTables())
    assert isinstance(site.connector.send(bolts(site)), Refused)


@on("odoo-19")
def test_the_secret_is_never_repeated(site):
    site.interfere = lambda path, body, answer: (422, {"message": f"Bad\x1b[2J header: bearer {site.secret}"})
    assert str(site.connector.send(bolts(site)).reason).endswith("Bad[2J header: bearer ….")


def test_a_certificate_is_checked(data_dir, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with FakeOdoo().serving(tls) as site:
        monkeypatch.setenv("ANDON_ERP_SECRET", site.secret)
        assert "CERTIFICATE_VERIFY_FAILED" in str(connect(site, data_dir).send(bolts(site)).reason)
        assert isinstance(connect(site, data_dir, ca_file=str(tmp_path / "ca.pem")).send(bolts(site)), Done)
