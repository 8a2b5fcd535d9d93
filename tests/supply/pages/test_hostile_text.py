import csv
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from andon.desks.supply.plant.specs import TABLES
from tests.supply.pages.browsing import download, drop, press, tab
from tests.web.serving import settled

MARKUP = "\"'><img src=x onerror=alert(1) class=planted></svg></title>{{7*7}}{x}%s&amp;/../?#"


def hostile(name):
    return f"={name}{MARKUP}"


PUMP, CHIP, BENCH, SHIFT, ACME, RUSH, ORDER = map(hostile, ("pump", "chip", "bench", "shift", "acme", "rush", "order"))
ROWS = {
    "settings": [
        {"setting": "company", "value": hostile("company")},
        {"setting": "as_of", "value": "2026-01-05 08:00"},
        {"setting": hostile("setting"), "value": hostile("value")},
    ],
    "items": [{"item": each, "name": hostile("name"), "uom": hostile("uom")} for each in (PUMP, CHIP)],
    "stock": [{"item": CHIP, "quantity": 1, "location": hostile("shelf")}],
    "bom": [{"parent": PUMP, "component": CHIP, "quantity": 1}],
    "routings": [{"item": PUMP, "step": hostile("step"), "work_center": BENCH, "run_minutes": 60}],
    "work_centers": [{"work_center": BENCH, "calendar": SHIFT}],
    "calendars": [{"calendar": SHIFT, "days": "Mon-Sun", "start": "06:00", "end": "22:00"}],
    "suppliers": [{"supplier": each, "name": each + "!", "email": hostile("mail")} for each in (ACME, RUSH)],
    "offers": [
        {"offer": hostile("usual"), "supplier": ACME, "item": CHIP, "lead_days": 40, "expedite_fee": 0},
        {"offer": hostile("fast"), "supplier": RUSH, "item": CHIP, "lead_days": 1, "expedite_fee": 9},
    ],
    "purchase_orders": [
        {
            "po": hostile("po"),
            "supplier": ACME,
            "item": CHIP,
            "quantity": 9,
            "promised": "2026-01-02",
            "reference": MARKUP,
        }
    ],
    "work_orders": [{"work_order": hostile("wo"), "item": PUMP, "quantity": 1, "finishes": "2026-01-05"}],
    "orders": [
        {
            "order": ORDER + str(n),
            "line": hostile("line"),
            "customer": hostile("who"),
            "item": PUMP,
            "quantity": 4,
            "due": due,
        }
        for n, due in enumerate(("2026-01-07", "2026-01-20", MARKUP))
    ],
}


def write(folder):
    folder.mkdir()
    for name, rows in ROWS.items():
        assert rows[0].keys() <= TABLES[name].by_name.keys()
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([[*rows[0], hostile("header")], *([*each.values(), MARKUP] for each in rows)])
    (folder / "<img src=x class=planted>.csv").write_text(f"{MARKUP}\n{MARKUP}\n")
    return folder


def test_hostile_text_in_every_field_stays_text_on_every_page(site, page, tmp_path):
    page.on("dialog", lambda dialog: dialog.dismiss() or seen.append("A script ran"))
    seen = []

    def look(*expected):
        settled(page)
        assert page.locator(".planted, main img, main script").count() == 0, page.url
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        for text in expected:
            assert text in page.locator("main").text_content(), page.url

    def follow(link):
        link.first.click()
        settled(page)

    drop(page, write(tmp_path / "plant"))
    look(MARKUP)
    follow(page.locator("tbody tr", has_text="items.csv").get_by_role("link"))
    look(hostile("header"))
    press(page, "Save and read again")
    press(page, "Import without the faulty rows")
    look(hostile("company"), hostile("who"), hostile("po"))
    follow(page.locator(".row-link"))
    assert parse_qs(urlsplit(page.url).query)["order"] == [ORDER + "0"]
    look(BENCH, CHIP)
    follow(page.locator(".chain a").last)
    look(hostile("uom"), hostile("po"))
    for name, text in (("Parts", hostile("name")), ("Work centres", BENCH)):
        press(page, name)
        look(text)
    follow(page.locator(".row-link"))
    look(SHIFT)
    press(page, "Files")
    look(MARKUP)
    press(page, "What if")
    press(page, ACME + "!")
    look("would be late")
    press(page, "Compare recovery plans")
    look(RUSH)

    press(page, "Orders")
    press(page, "Find ways to save them")
    look(RUSH)
    case = page.url
    page.goto("/")
    look(RUSH)
    page.goto(case)
    for step in ("Approve the recommended plan", "Write the order files"):
        press(page, step)
        look(CHIP)
    _, file = download(page, "Download")
    assert not any(
        cell.startswith("=") for line in csv.reader(file.read_text("utf-8-sig").splitlines()) for cell in line
    )
    tab(page, "Outcome")
    press(page, "Compare with the stored tables")
    look(ORDER)
    for name in ("Overview", "Plan"):
        tab(page, name)
        look(ORDER)
    for name in ("Cases", "Audit"):
        press(page, name)
        look()
    expect(page.locator("h1")).to_have_text("Audit")
    assert seen == []
