import csv
import shutil
from dataclasses import fields
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from andon import app
from andon.base.columns import Columns
from andon.base.operations import Caller
from andon.base.tables.writing import write_workbook
from andon.desks.supply.plant.loading import load_plant
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.stored.current import stored_plant
from tests.supply.layouts.exports import EXAMPLES
from tests.supply.layouts.lamps import lamps
from tests.supply.plants import AS_OF, plant_of
from tests.supply.rules.judging import plan_tables

pytestmark = pytest.mark.parametrize("erp", ["erpnext", "odoo"])

# The next export's purchase orders, with the order file's own cells put back as the ERP would export them.
PLACED = {
    "erpnext": (
        "purchase-order.csv",
        "PO-{number},{Supplier},{status},{Date},{Order Confirmation No},{Item Code (Items)},{Quantity (Items)},"
        "{UOM (Items)},{UOM Conversion Factor (Items)},0,{Required By (Items)},,{Target Warehouse (Items)}",
    ),
    "odoo": (
        "purchase.order.csv",
        "PO-{number},{partner_id},{status},{origin},{date_order},{order_line/product_id},{order_line/product_qty},"
        "{order_line/product_uom},0,{order_line/date_planned}",
    ),
}
DAILY = ("purchase", "sale", "stock", "bin", "work-", "mrp.prod", "res.partner", "res.currency", "delivery", "supplier")
STATUSES = {"erpnext": ("Draft", "To Receive and Bill"), "odoo": ("RFQ", "Purchase Order")}
DELIVERED = {
    "erpnext": (
        "delivery-note.csv",
        "DN-0060,To Bill,2026-03-18,10:00:00,0,SO-0108,k3h2e88b41,DESK,40,1\n,,,,,SO-0108,k3h2f5d9a6,WALL,1,12\n"
        "DN-0059,To Bill,2026-03-05,10:00:00,0,SO-0107,k3f9a1c07d,DESK,20,1",
    ),
    "odoo": (
        "stock.picking.csv",
        "WH/OUT/00060,Delivery,Stadtbibliothek,SO-0108,Done,2026-03-18 10:00:00,[DESK] Desk lamp,40,Units\n"
        ",,,,,,[WALL] Wall lamp,1,Dozens\n"
        "WH/OUT/00059,Delivery,Hotel Nordstrand,SO-0107,Done,2026-03-05 10:00:00,[DESK] Desk lamp,20,Units",
    ),
}


def contents(plant):
    def plain(value):
        if isinstance(value, Columns):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        return value

    calendars = [(c.name, sorted(map(repr, c.shifts)), c.closures) for c in plant.calendars]
    return {field.name: plain(getattr(plant, field.name)) for field in fields(plant)} | {"calendars": calendars}


def next_export(erp, folder, as_of, file, lines):
    shutil.copytree(EXAMPLES / erp, folder)
    settings = folder / "settings.csv"
    settings.write_text(settings.read_text().replace("2026-03-02 09:00", as_of))
    with (folder / file).open("a") as export:
        export.write(f"{lines}\n")
    return folder


def placed_orders(andon, erp):
    andon("supply", "import", EXAMPLES / erp)
    case = andon.place(andon("supply", "open"))
    files = {action["id"]: Path(action["reference"]).read_text() for action in case["actions"]}
    return case, {key: list(csv.DictReader(text.splitlines())) for key, text in files.items()}


def test_the_example_is_the_same_plant_and_plan_as_in_our_own_tables(erp):
    exported, own = load_plant(EXAMPLES / erp, now=AS_OF).plant, plant_of(**lamps(erp))
    np.testing.assert_equal(contents(exported), contents(own))
    plans = [{n: t.rows() for n, t in plan_tables(plant, plan_as_usual(plant)).items()} for plant in (exported, own)]
    assert plans[0] == plans[1]
    assert plans[0]["jobs"]


def test_one_workbook_with_sheets_named_anyhow_reads_the_same(erp, tmp_path):
    files = sorted((EXAMPLES / erp).iterdir())
    sheets = {"settings" if file.stem == "settings" else f"Sheet{n}": pl.read_csv(file) for n, file in enumerate(files)}
    write_workbook(sheets, tmp_path / "export.xlsx")
    workbook, folder = (load_plant(path, now=AS_OF).plant for path in (tmp_path / "export.xlsx", EXAMPLES / erp))
    np.testing.assert_equal(contents(workbook), contents(folder))


def test_the_order_file_is_in_the_erps_layout_and_the_suppliers_terms(erp, andon):
    _, orders = placed_orders(andon, erp)
    key, (line,) = next((key, lines) for key, lines in orders.items() if "DRIVER" in lines[0].values())
    arrives = line.pop("order_line/date_planned" if erp == "odoo" else "Required By (Items)")
    assert arrives.startswith("2026-03-16")
    assert line.pop("date_order" if erp == "odoo" else "Date").startswith("2026-03-")
    assert (
        line
        == {
            "odoo": {
                "partner_id": "Harbor Components",
                "origin": key,
                "currency_id": "USD",
                "order_line/product_id": "DRIVER",
                "order_line/product_qty": "4",
                "order_line/product_uom": "Dozens",
                "order_line/price_unit": "135",
            },
            "erpnext": {
                "Supplier": "Harbor Components",
                "Company": "Deichlicht Leuchten",
                "Currency": "USD",
                "Exchange Rate": "0.8",
                "Order Confirmation No": key,
                "Item Code (Items)": "DRIVER",
                "Quantity (Items)": "4",
                "UOM (Items)": "Box",
                "UOM Conversion Factor (Items)": "12",
                "Rate (Items)": "135",
                "Target Warehouse (Items)": "Stores - DL",
            },
        }[erp]
    )


def test_what_was_placed_is_counted_once_whether_the_next_export_has_it_or_not(erp, andon, tmp_path):
    _, orders = placed_orders(andon, erp)
    file, template = PLACED[erp]
    for hour, status in enumerate((None, *STATUSES[erp]), 10):
        rows = [
            template.format(number=100 + n, status=status, **line)
            for n, lines in enumerate(orders.values() if status else ())
            for line in lines
        ]
        andon(
            "supply", "import", next_export(erp, tmp_path / str(hour), f"2026-03-02 {hour}:00", file, "\n".join(rows))
        )
        assert andon("supply", "check", "--out", tmp_path / "plan")["orders_late"] == 0
        assert "DRIVER" not in (tmp_path / "plan" / "purchases.csv").read_text()
        with app.open_context(None, Caller()) as context:
            plant = stored_plant(context).plant
        drivers = plant.purchase_orders.quantity[plant.items.id[plant.purchase_orders.item] == "DRIVER"]
        assert drivers.tolist() == [60, 48]
    assert plant.purchase_orders.po[-1].startswith("PO-1")


def test_exported_deliveries_close_the_case(erp, andon, tmp_path):
    case, _ = placed_orders(andon, erp)
    andon("supply", "import", next_export(erp, tmp_path / "later", "2026-03-19 09:00", *DELIVERED[erp]))
    case = andon("supply", "case", case["id"])
    observed = {order["order"]: order["observed"] for order in case["evaluation"]["orders"]}
    assert (case["state"], observed["SO-0108"]) == ("CLOSED", "2026-03-18T10:00:00+01:00")


def test_a_list_of_stock_or_documents_can_be_imported_again_without_changing_the_plant(erp, andon, tmp_path):
    andon("supply", "import", EXAMPLES / erp)

    def stored():
        with app.open_context(None, Caller()) as context:
            now = stored_plant(context)
            return contents(now.plant), now.tables.order_form

    before = stored()
    for file in sorted((EXAMPLES / erp).iterdir()):
        if file.stem.startswith(DAILY):
            andon("supply", "import", file)
            np.testing.assert_equal(stored(), before, file.name)


def test_a_stored_plant_still_says_what_was_assumed(erp, andon):
    andon("supply", "import", EXAMPLES / erp)
    notes = " ".join(andon("supply", "check")["reading"]["notes"])
    assert "currency EUR, calendar" in notes
    assert "not the item's default" in notes
