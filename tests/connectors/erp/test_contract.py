"""What every ERP connector must do. The simulator has no drafts and no people, so it sits those tests out."""

import time
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from andon.desks.supply.plant.building import build_plant
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored.read_back import OrderState, differences
from andon.ledger.connector import Done, Refused, Unknown
from tests.connectors.erp import plant
from tests.connectors.erp.sites import ALL, FAKES, LIVE, bolts, connect, leave_draft, on


def read(site):
    return site.connector.read_plant(PlantTables())


@on(*ALL)
def test_the_plant_is_read_in_stock_units_and_its_own_currency_without_what_is_not_open(site):
    tables = read(site)
    built = build_plant(tables, now=time.time()).plant
    ids, offers = built.items.id, built.offers
    assert (built.company, built.currency, built.zone.key) == (plant.COMPANY, "EUR", plant.ZONE)
    assert {item: built.items.stock[list(ids).index(item)] for item in plant.STOCK} == pytest.approx(plant.STOCK)
    assert sorted(tables.used("bom").select("parent", "component", "quantity").rows()) == [
        ("PUMP", "CTRL", 1),
        ("PUMP", "RESIN", 0.25),
    ]
    terms = zip(built.suppliers.id[offers.supplier], ids[offers.item], offers.lead_seconds / 86400, strict=True)
    assert dict(zip(terms, offers.unit_price, strict=True)) == pytest.approx(
        {
            (plant.SLOW, "CTRL", 30): 30,
            (plant.QUICK, "CTRL", 2): 40,
            (plant.SLOW, "RESIN", 5): 1.125,
            (plant.QUICK, "BOLT", 2): 0.2,
        }
    )
    orders, coming = built.orders, built.purchase_orders.take(ids[built.purchase_orders.item] == "CTRL")
    assert (list(orders.order), list(orders.quantity)) == ([site.sale], [plant.PUMPS])
    assert list(coming.quantity) == [plant.ON_ORDER]
    days = [built.moment(each - 1).date() for each in (*orders.due, *coming.expected)]
    assert days == [plant.day(plant.DUE_DAYS), plant.day(plant.ON_ORDER_DAYS)]


@on(*ALL)
def test_an_order_is_placed_once_under_its_key_and_reads_back_as_approved(site):
    action = bolts(site)
    assert site.connector.look_up(action) is None
    placed = site.connector.send(action)
    assert isinstance(placed, Done), placed
    assert placed.note is None
    assert site.connector.look_up(action) == site.connector.send(action) == placed
    (held,) = site.connector.orders_under(action.id)
    assert (held.number, held.state, site.orders(action.id)) == (placed.reference, OrderState.CONFIRMED, [True])
    assert differences(action.effect.payload, held) == []
    assert len(differences(bolts(site, unit_price="3.5", order_quantity="3").effect.payload, held)) == 2


@on(*ALL)
def test_a_key_is_not_found_in_a_longer_one(site):
    action = bolts(site)
    assert isinstance(site.connector.send(bolts(site, f"{action.id}2")), Done)
    assert site.connector.look_up(action) is None


@on(*ALL)
def test_an_order_for_what_the_erp_lacks_is_refused_and_leaves_nothing(site):
    action = bolts(site, item="NUT", offer="NUT")
    answer = site.connector.send(action)
    assert isinstance(answer, Refused)
    assert "NUT" in str(answer.reason)
    assert site.orders(action.id) == []


@on(*ALL)
def test_an_order_shows_under_its_key_and_then_as_a_receipt(site):
    action = bolts(site)
    number = site.connector.send(action).reference
    ours = pl.col("po") == number
    pack = pl.col("units_per_pack").fill_null(1)
    row = read(site).used("purchase_orders").filter(ours).select("reference", pl.col("quantity") * pack)
    assert row.rows() == [(action.id, 24)]
    site.receive(number)
    tables = read(site)
    assert tables.used("receipts").filter(ours).select("supplier", "item", "quantity").rows() == [
        (plant.QUICK, "BOLT", 24)
    ]
    assert number not in build_plant(tables, now=time.time()).plant.purchase_orders.po


@on("simulator", *FAKES)  # the shared Tryton keeps its sale open, and test_whole_case.py ships one
def test_a_shipment_is_observed_under_its_order(site):
    site.receive(site.connector.send(bolts(site)).reference)
    site.ship(site.sale)
    shipments = read(site).used("shipments")
    assert shipments.select("order", "item", "quantity").rows() == [(site.sale, "PUMP", plant.PUMPS)]


@on(*LIVE)
def test_a_crash_between_creating_and_confirming_is_finished_and_not_doubled(site):
    looked_up, sent_again = bolts(site), bolts(site)
    for action in (looked_up, sent_again):
        leave_draft(site, action)
        assert site.orders(action.id) == [False]
    assert isinstance(site.connector.look_up(looked_up), Done)
    assert isinstance(site.connector.send(sent_again), Done)
    assert site.orders(looked_up.id) == site.orders(sent_again.id) == [True]


@on(*LIVE)
def test_a_draft_that_differs_is_left_to_a_person_and_the_difference_outlives_their_confirming(site):
    action = bolts(site)
    site.set_price(draft := leave_draft(site, action), 4.5)
    answer = site.connector.look_up(action)
    assert isinstance(answer, Unknown)
    assert "the price of BOLT is 4.5 instead of 3" in str(answer.reason)
    assert site.orders(action.id) == [False]
    site.confirm(draft)
    assert "the price of BOLT is 4.5 instead of 3" in str(site.connector.look_up(action).note)


@on(*LIVE)
def test_a_pack_that_the_erp_sizes_otherwise_is_never_confirmed(site):
    action = bolts(site, order_uom=site.each)
    answer = site.connector.send(action)
    # ERPNext takes the size of the pack from the order.
    assert isinstance(answer, Done) or "2 stock units instead of 24" in str(answer.reason)
    assert site.orders(action.id) == [site.settings["system"] == "erpnext"]


@on(*LIVE)
def test_several_orders_under_one_key_wait_for_a_person_and_a_cancelled_one_is_not_made_again(site):
    action = bolts(site)
    drafts = [leave_draft(site, action) for _ in range(2)]
    assert isinstance(site.connector.look_up(action), Unknown)
    for draft in drafts:
        site.cancel(draft)
    assert isinstance(site.connector.look_up(action), Refused)
    assert "cancelled" in str(site.connector.send(action).reason)
    assert site.orders(action.id) == [False, False]


@on(*LIVE)
def test_a_draft_whose_date_has_passed_is_not_confirmed(site):
    action = bolts(site)
    leave_draft(site, action)
    site.connector._context.clock = lambda: datetime.now(UTC) + timedelta(days=9)
    assert "its date has passed" in str(site.connector.look_up(action).reason)
    assert site.orders(action.id) == [False]


@on(*LIVE)
def test_a_wrong_secret_or_company_is_a_plain_refusal(site, data_dir, monkeypatch):
    assert plant.COMPANY in str(connect(site, data_dir, company="Other Works").send(bolts(site)).reason)
    monkeypatch.setenv("ANDON_ERP_SECRET", "not-the:right-secret")
    answer = connect(site, data_dir, **{"user": "nobody"} if "user" in site.settings else {}).send(bolts(site))
    assert isinstance(answer, Refused)
    assert "ANDON_ERP_SECRET" in str(answer.reason)
