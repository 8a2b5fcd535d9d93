from pathlib import Path

from playwright.sync_api import expect

from andon.desks.supply.operations.planning import check
from andon.desks.supply.stored import sites
from tests.supply.pages.browsing import download, drop, press, row
from tests.supply.plants import ORANGE, write_plant
from tests.web.serving import settled

EXAMPLES = Path(__file__).parents[3] / "examples"
SUPPLY = {"offers": "supplier,item,lead_days,unit_price\nAcme,BOLT,3,2\nAcme,NUT,3,1"}


def nothing_is_stored(site):
    with site.context.read() as tx:
        return sites.find(tx, "") is None


def test_mistakes_are_shown_by_place_and_a_matched_column_is_remembered(site, page, tmp_path):
    orders = "order,item,quantity,Wanted on the dock\nA,BOLT,5,2026-01-06\nB,NUT,lots,2026-02-01\nC,NUT,2,2026-02-01"
    folder = write_plant(tmp_path / "plant", orders=orders, **SUPPLY)
    (folder / "holiday snaps.csv").write_text("place,year\nsea,2025\n")
    drop(page, folder)
    expect(row(page, "has no column due")).to_contain_text("orders.csv")
    expect(row(page, "holiday snaps.csv")).to_contain_text("Not used")

    press(page, "Match the columns")
    page.get_by_label("Wanted on the dock").select_option("orders.item")
    press(page, "Save and read again")
    expect(page.get_by_role("alert")).to_contain_text("Two columns are matched to item")
    page.get_by_label("Wanted on the dock").select_option("orders.due")
    press(page, "Save and read again")
    expect(row(page, "lots").locator("td")).to_contain_text(["orders.csv", "3", "quantity", "lots"])
    assert nothing_is_stored(site)

    press(page, "Import without the faulty rows")
    expect(page.locator(".headline")).to_contain_text("1 of 2 orders will be late")
    expect(page.locator(".content .note")).to_contain_text("1 order is left out")

    (folder / "orders.csv").write_text(orders.replace("lots", "7"))
    drop(page, folder)
    expect(page.locator(".headline")).to_contain_text("Ready to import")
    press(page, "Import")
    expect(page.locator(".headline")).to_contain_text("1 of 3 orders will be late")
    assert check(site.context, folder).orders_total == 3

    press(page, "Files")
    page.get_by_text("1 remembered header").click()
    press(page, "Forget")
    drop(page, folder)
    expect(row(page, "has no column due")).to_be_visible()


def test_the_template_imports_and_another_plant_replaces_it_and_orders_by_file(site, page, tmp_path):
    page.goto("/supply/orders")
    press(page, "Add files")
    name, file = download(page, "Download the template")
    drop(page, file.rename(tmp_path / name))
    press(page, "Import")
    expect(page.locator(".headline")).to_contain_text("will be late")

    drop(page, write_plant(tmp_path / "plant", **ORANGE))
    page.get_by_label("This is another plant").check()
    settled(page)
    for step in ("Import", "Find ways to save them", "Approve the recommended plan", "Write the order files"):
        press(page, step)
    expect(page.locator(".topbar")).not_to_contain_text("Simulated")
    name, copy = download(page, "Download")
    assert copy.read_bytes() == (site.context.data_dir / "outbox" / name).read_bytes()


def test_an_erp_s_exports_are_named_for_what_they_are(site, page):
    drop(page, EXAMPLES / "odoo")
    expect(row(page, "sale.order.csv")).to_contain_text("Odoo")
    row(page, "sale.order.csv").get_by_role("link").click()
    press(page, "Save and read again")
    expect(page.locator(".headline")).to_contain_text("Ready to import")
    assert not (site.context.data_dir / "layouts").exists()


def test_files_with_no_table_are_refused_without_naming_a_folder_of_the_server(site, page, tmp_path):
    (tmp_path / "notes.txt").write_text("Call the supplier\n")
    drop(page, tmp_path / "notes.txt")
    expect(row(page, "There is no supply table")).not_to_contain_text("andon-upload")
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
