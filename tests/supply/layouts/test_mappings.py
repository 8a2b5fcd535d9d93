import csv
import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andon.base.errors import InputError
from andon.desks.supply.plant.layouts import mapping
from andon.desks.supply.plant.layouts.order_file import OrderLine, order_rows
from andon.desks.supply.plant.loading import load_plant
from tests.supply.layouts.exports import EXAMPLES, ODOO, Site, rows, said, write_exports
from tests.supply.plants import AS_OF, ORANGE, write_plant

WANTED = """Order Reference,Customer,Status,Wanted by,Order Lines/Product,Order Lines/Quantity
    S1,Acme,Sales Order,2026-01-20,[A] Pump,5
    ,,,,[B] Seal,1"""


def add_layout(data_dir, name, text):
    (data_dir / "layouts").mkdir(parents=True, exist_ok=True)
    (data_dir / "layouts" / name).write_text(text, encoding="utf-8")


def test_the_shipped_layouts_name_only_what_exists():
    layouts = mapping.load_layouts(None)
    assert {layout.name for layout in layouts} == {"erpnext", "odoo"}
    assert [mistake for layout in layouts for mistake in mapping.mistakes(layout)] == []


def test_a_folder_of_our_own_tables_parses_no_mapping(tmp_path, data_dir, monkeypatch):
    monkeypatch.delattr(mapping, "load_layouts")
    tables = ORANGE | {"stock": "Item Code,Qty\nCTRL-01,6", "items": "item,colour\nPUMP-A,red\nCTRL-01,"}
    assert load_plant(write_plant(tmp_path, **tables), now=AS_OF, data_dir=data_dir).tables.order_form is None


def test_our_own_tables_with_headers_like_an_erps_stay_ours(tmp_path):
    items = "Item Code,Item Name,Safety Stock,Lead days,Colour\nPUMP-A,Pump,0,3,red\nCTRL-01,Controller,1,,"
    folder = write_plant(tmp_path, **ORANGE | {"items": items, "contacts": "Name,Email\nGate,gate@x.example"})
    (folder / "last month.csv").write_text("Product,Location,Quantity\nCTRL-01,A1,99\n")
    loaded = load_plant(folder, now=AS_OF)
    assert rows(loaded, "items", "lead_days") == [3, None]
    assert rows(loaded, "stock", "quantity") == [6]
    assert "calendar" not in loaded.tables.settings.stated


@pytest.mark.parametrize(
    "table",
    [
        {"rates": "Currency,Rate,Date\nUSD,0.9,2026-01-01"},
        {"stock": "Product,Location,Quantity,Unit\nCTRL-01,Store,3,each"},
        {"contacts": "Name,Email,Active\nAnn,ann@orange.example,yes"},
    ],
)
def test_one_stray_column_or_a_list_of_contacts_does_not_make_our_tables_an_erps(tmp_path, table):
    own = {name: text for name, text in ORANGE.items() if name != "suppliers"}
    loaded = load_plant(write_plant(tmp_path, **own | table), now=AS_OF)
    assert (loaded.tables.order_form, loaded.plant.calendars) == (None, ())


def test_our_rates_beside_the_exports_are_not_read_as_the_erps_inverse_ones(odoo):
    loaded = odoo(own={"rates": "Currency,Rate\nUSD,0.8", "settings": "Setting,Value\ncurrency,EUR"})
    assert rows(loaded, "rates", "currency", "rate") == [("USD", 0.8)]


def test_an_export_is_not_taken_for_the_table_that_its_file_is_named_for(odoo):
    loaded = odoo(
        own={
            "stock": "Product,Location,Quantity\n[B] Seal,WH,2",
            "work_centers": "Work Center,Capacity\nBench,3",
            "orders": ODOO["sales"].replace("S1", "S2"),
        }
    )
    assert rows(loaded, "stock", "item") == ["B"]
    assert rows(loaded, "work_centers", "machines") == [3]
    assert sorted(rows(loaded, "orders", "order")) == ["S1", "S2"]


def test_our_own_tables_beside_the_exports_amend_them_and_add_to_them(odoo):
    loaded = odoo(
        vendors="Name,Email\nV,v@v.example",
        own={
            "settings": "setting,value\ncurrency,SEK\ncalendar,Always",
            "calendars": "calendar,days,start,end\nAlways,Mon-Sun,00:00,24:00",
            "suppliers": "supplier,cutoff\nV,15:00\nW,",
            "items": "item,safety_stock\nB,9",
            "offers": "supplier,item,lead_hours,expedite_fee\nW,B,4,50",
        },
    )
    assert rows(loaded, "suppliers", "supplier", "email", "cutoff") == [("V", "v@v.example", 54_000), ("W", None, None)]
    assert rows(loaded, "items", "name", "safety_stock") == [("Pump", None), ("Seal", 9), ("Oil", None)]
    assert (loaded.plant.currency, [calendar.name for calendar in loaded.plant.calendars]) == ("SEK", ["Always"])
    assert loaded.plant.offers.fee.tolist() == [50]


def test_missing_lists_and_files_that_are_not_data_are_named(tmp_path, erpnext):
    fields = "Sr;Label;Type;Name;Mandatory;Options\n1;Supplier;Link;supplier;x;Supplier"
    assert "Not data, but lists of a form's fields: x02.csv." in said(erpnext(fields=fields))
    assert "no export of: BOM (for the bom table), Bin (for the stock table)" in said(erpnext())
    (fault,) = erpnext.faults(sales=fields)
    assert "not a whole plant. Missing: Sales Order (for the orders table), BOM" in fault
    assert "x01.csv" in fault


def test_a_header_that_is_mapped_once_is_remembered_until_it_is_unmapped(odoo, andon, data_dir):
    (fault,) = odoo.faults(sales=WANTED)
    assert 'andon supply map "HEADER" orders.due' in fault
    assert andon("supply", "map", "wanted BY", "orders.due")["mapped"] == [
        {"header": "wanted BY", "column": "orders.due"}
    ]
    assert len(set(rows(odoo(sales=WANTED), "orders", "due"))) == 1
    assert andon("supply", "unmap", "Wanted by")["mapped"] == []
    assert odoo.faults(sales=WANTED) == [fault]
    assert [file.name for file in data_dir.rglob("*") if file.is_file()] == ["columns.toml"]


def test_a_mapped_header_applies_to_our_own_tables_and_outranks_their_column(andon, tmp_path):
    andon("supply", "map", 'Agreed "final"', "orders.due")
    orders = 'order,item,quantity,due,"Agreed ""final"""\nO1,PUMP-A,1,2027-01-01,2026-11-16T17:00'
    assert andon("supply", "check", write_plant(tmp_path / "plant", **ORANGE | {"orders": orders}))["orders_late"] == 1


def test_a_sheet_that_mapped_headers_make_a_whole_table_needs_no_name(andon, tmp_path, data_dir):
    andon("supply", "map", "Teil", "stock.item")
    andon("supply", "map", "Vorrat", "stock.quantity")
    folder = write_plant(tmp_path / "plant", orders=ORANGE["orders"], bom=ORANGE["bom"], liste="Teil,Vorrat\nCTRL-01,6")
    assert rows(load_plant(folder, now=AS_OF, data_dir=data_dir), "stock", "quantity") == [6]


def test_mapping_refuses_what_does_not_exist(andon):
    assert "Did you mean orders.due?" in andon.refusal("supply", "map", "X", "order.due")["message"]
    assert andon.refusal("supply", "map", "?", "orders.due")["code"] == "bad_header"
    assert andon.refusal("supply", "unmap", "X")["code"] == "not_found"
    assert andon.refusal("supply", "layouts", "sap")["code"] == "not_found"


def test_a_layouts_columns_are_listed(andon):
    (layout,) = andon("supply", "layouts", "odoo")["layouts"]
    due = next(column for column in layout["columns"] if column["column"] == "orders.due")
    assert (due["list"], due["needed"], "Delivery Date" in due["headers"]) == ("Sales Orders", True, True)


def test_the_layout_in_the_docs_reads_its_erp_and_writes_its_order_file(tmp_path, data_dir, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "reference" / "erp-exports.md").read_text("utf-8")
    add_layout(data_dir, "mill.toml", re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0])
    loaded = Site(tmp_path, {}, data_dir)(
        parts="Part No,Description,Stock Unit\nA,Pump,ea",
        sales="Order No,State,Wanted,Lines/Part,Lines/Qty\nS1,Firm,2026-01-20,Pump,2\n,,,A,3\nS2,Enquiry,,A,1",
    )
    assert loaded.plant.orders.quantity.tolist() == [2, 3]
    assert order_rows(loaded.tables.order_form, [line("K")]) == [
        ["Vendor", "Our Ref", "Part", "Qty", "Wanted"],
        ["V", "K", "A", "2", "2026-01-08"],
    ]


def test_a_file_named_for_a_shipped_layout_adds_to_it(odoo, data_dir):
    add_layout(data_dir, "odoo.it.toml", '[translations]\n"Delivery Date" = ["Wanted by"]')
    add_layout(data_dir, "odoo.toml", '[words.orders.status]\nopen = ["Released*"]')
    assert len(odoo(sales=WANTED.replace("Sales Order", "Released (2)")).plant.orders) == 2


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("title = ", "It cannot be read"),
        ("titel = 'x'", "titel is not known. It may be title"),
        ("[lists.A]\nneeds = 'item'", "lists.A.needs must be a list"),
        ("[lists.A]\nholds = 'item'\nneeds = ['item']", "It may be items"),
        (
            "[lists.A]\nholds = 'items'\nneeds = ['item']\ncolumns.itme = ['X']",
            "The field itme in lists.A is not known",
        ),
        ("[units.kg]\ng = 0", "units.kg.g must be a number above 0"),
        ("[order_file.line]\nX = '$price'", "$price in order_file.line.X is not known"),
    ],
)
def test_a_faulty_layout_is_refused_by_file_and_key(data_dir, text, problem):
    add_layout(data_dir, "mine.toml", text)
    with pytest.raises(InputError, match=rf"mine\.toml: .*{re.escape(problem)}"):
        mapping.load_layouts(data_dir)


def line(reference, **changes):
    terms = {"supplier": "V", "item": "A", "quantity": Decimal("2.0"), "uom": "Box", "units_per_pack": Decimal(10)}
    terms |= {"unit_price": Decimal("0.00125"), "currency": "USD", "ordered": datetime(2026, 1, 5, tzinfo=UTC)}
    return OrderLine(reference, **terms | {"arrives": datetime(2026, 1, 9, tzinfo=UTC)} | changes)


def test_only_an_orders_first_row_has_its_own_cells_and_each_currency_is_an_order(odoo):
    lines = [line("K"), line("K", currency="EUR"), line("K", item="B", expedite_fee=Decimal(60))]
    header, *body = order_rows(odoo().tables.order_form, lines)
    cells = [dict(zip(header, row, strict=True)) for row in body]
    assert [(row["currency_id"], row["order_line/product_id"]) for row in cells] == [
        ("USD", "A"),
        ("", "B"),
        ("EUR", "A"),
    ]
    assert "USD 60" in cells[0]["Terms and Conditions"]
    assert cells[0]["order_line/price_unit"] == "0.00125"


def test_our_plain_order_file_reads_back_as_purchase_orders(tmp_path):
    text = "\n".join(",".join(row) for row in order_rows(None, [line("K", item="CTRL-01", currency="SGD")]))
    plant = load_plant(write_plant(tmp_path, **ORANGE | {"purchase_orders": text}), now=AS_OF).plant
    assert (plant.purchase_orders.quantity.tolist(), plant.purchase_orders.reference.tolist()) == ([20], ["K"])


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["erpnext", "odoo"]), st.randoms(use_true_random=True))
def test_damaged_exports_give_a_plant_or_faults_and_never_a_crash(tmp_path_factory, erp, random):
    folder = write_exports(tmp_path_factory.mktemp("damaged"), {})
    for file in (EXAMPLES / erp).iterdir():
        table = list(csv.reader(file.read_text().splitlines()))
        kept = random.sample(range(len(table[0])), len(table[0]) - (random.random() < 0.3))
        for _ in range(random.choice([0, 0, 3])):
            random.choice(table[1:])[random.choice(kept)] = random.choice(["", "0", "-1", "x", "[A] b", "1e30"])
        if random.random() < 0.85:
            with (folder / file.name).open("w", newline="") as copy:
                csv.writer(copy).writerows([row[n] for n in kept] for row in table[: random.choice([1, *[99] * 9])])
    try:
        outcome = load_plant(folder, now=AS_OF, skip_faulty=random.random() < 0.5).report.lines()
    except InputError as error:
        outcome = list(map(str, error.faults))
    assert outcome
