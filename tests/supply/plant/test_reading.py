import json
import os
import zlib

import pytest

from andon.base.encoding import to_json
from andon.base.errors import AndonError, InputError
from andon.base.working_time import DAY
from andon.desks.supply.plant.building import build_plant
from andon.desks.supply.plant.loading import load_plant, read_tables
from andon.desks.supply.plant.stored_form import dump_table, load_tables
from tests.supply.plants import AS_OF, ORANGE, loaded, write_plant


def test_the_report_says_what_was_read_left_out_and_assumed(tmp_path):
    folder = write_plant(
        tmp_path,
        settings="as_of,2026-01-05T08:00",
        stock="SKU,quantity,colour\nA,1,red\nZ,1,blue",
        routings="item,work_center,run_minutes\nA,saw,1",
        purchase_orders="po,supplier,item,quantity,promised\nP1,S,A,1,2026-01-02",
        orders="order,item,quantity,due,status\nO1,A,1,2026-01-04,\nO2,A,1,2026-02-01,draft",
        minutes="who,what\nAnn,lunch",
    )
    report = load_plant(folder, now=AS_OF + 4 * DAY).report
    assert report.lines() == [
        "Rows read: settings 3, orders 2, stock 2, routings 1, purchase_orders 1.",
        "Left out of orders: 1 draft.",
        "Planned from 2026-01-05 08:00 (UTC).",
        "The export is 3 days old.",
        "Purchase order P1 is overdue, and is taken to arrive at 2026-01-12 08:00.",
        "Order O1 is already past due.",
        "Work centre saw has no calendar, and is taken as always open.",
        "Assumed, for want of a setting: ordering and receiving on any day, no limit on extra spend,"
        " a safety margin of 2 days.",
        "Item Z of stock is in no other table, so check its spelling.",
        "With no row in work_centers, saw is taken as one machine.",
        "Supplier S has no row in suppliers, and is taken as approved.",
        "Ignored, as no table has that name: minutes.csv.",
        "In stock.csv, read SKU as item.",
        "Ignored a column of stock.csv: colour.",
    ]
    assert (report.age_hours, report.overdue_purchase_orders, report.always_open) == (88, ("P1",), ("saw",))
    assert "Order O1 is already past due." in str(to_json(report))


def test_without_as_of_the_time_is_now_and_the_files_tell_the_age(tmp_path):
    folder = write_plant(tmp_path, settings="as_of,", stock="item,quantity\nA,1")
    os.utime(folder / "stock.csv", (AS_OF, AS_OF))
    result = load_plant(folder, now=AS_OF + 2 * DAY + 0.5)
    assert result.plant.now == AS_OF + 2 * DAY
    assert "The oldest file was saved 2 days ago." in result.report.lines()


def test_a_misnamed_orders_file_is_refused_rather_than_planned_as_no_orders(tmp_path):
    with pytest.raises(InputError, match=r"no orders table.*ordres\.csv"):
        load_plant(write_plant(tmp_path, stock=ORANGE["stock"], ordres=ORANGE["orders"]), now=AS_OF)


def test_a_folder_with_no_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="no supply table"):
        load_plant(tmp_path, now=AS_OF)


def test_settings_settle_dates_and_numbers_in_every_table():
    plant = loaded(
        settings="date_order,DMY\ndecimal_mark,comma\nas_of,05/01/2026\nexpedite_limit,1.500",
        items="item\nA",
        orders="order;item;quantity;due\nO;A;1.200;06/01/2026",
    ).plant
    assert (plant.now, plant.expedite_limit) == (AS_OF, 1500)
    assert (plant.orders.quantity[0], plant.orders.due[0]) == (1200, AS_OF + 2 * DAY)


def test_one_newer_table_replaces_its_own_and_borrows_the_stored_zone(tmp_path):
    old = loaded(**ORANGE).tables
    (tmp_path / "orders.csv").write_text("order,item,quantity,due\nNEW,PUMP-A,1,2026-11-20 09:00\n")
    new = read_tables(tmp_path, now=AS_OF, stored=old)
    placed = {"po": "ours", "item": "CTRL-01", "quantity": 6, "promised": AS_OF, "reference": "key"}
    plant = build_plant(old.replaced_by(new).with_rows("purchase_orders", [placed]), now=AS_OF).plant
    assert new.names == ("orders",)
    assert plant.moment(plant.orders.due[0]).isoformat() == "2026-11-20T09:00:00+08:00"
    assert plant.purchase_orders.reference.tolist() == ["", "key"]


def test_stored_tables_come_back_the_same_with_their_faults():
    before = loaded(skip_faulty=True, **ORANGE | {"stock": "SKU,quantity\nCTRL-01,six"})
    tables = load_tables({name: dump_table(before.tables, name) for name in before.tables.names})
    assert all(tables[name].equals(before.tables[name]) for name in before.tables.names)
    after = build_plant(tables, now=before.plant.now, skip_faulty=True)
    assert (after.report.lines(), after.report.not_planned) == (before.report.lines(), before.report.not_planned)


def test_the_first_stored_form_opens_and_a_later_one_is_refused():
    record = {"version": 1, "rows": 1, "columns": {"item": ["A"], "quantity": [2.5]}}
    record |= {"headers": {}, "notes": [], "faults": [], "fatal": []}
    tables = load_tables({"stock": zlib.compress(json.dumps(record).encode())})
    assert build_plant(tables, now=AS_OF).plant.items.stock.tolist() == [2.5]
    with pytest.raises(AndonError, match="later release"):
        load_tables({"stock": zlib.compress(json.dumps(record | {"version": 2}).encode())})


def test_a_new_time_zone_names_the_tables_that_were_read_in_the_old_one(tmp_path):
    old = loaded(**ORANGE).tables
    merged = old.replaced_by(read_tables(write_plant(tmp_path), now=AS_OF, stored=old))
    assert str(merged.notes[-1]).endswith("read in Asia/Singapore: orders, purchase_orders.")
