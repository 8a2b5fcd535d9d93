import re

from playwright.sync_api import expect

from andon.desks.fleet.loop import decisions
from tests.supply.pages.browsing import press, row, tab
from tests.web.serving import opened

PAGES = (
    *(f"/fleet/shift{each}" for each in ("", "/decisions", "/performance", "/history")),
    *(f"/fleet/monitor{each}" for each in ("", "/timeline", "/machine?machine=Welding+1", "/ask?question=OEE")),
    "/fleet/data",
)


def test_the_monitor_leads_from_a_stopped_machine_to_its_stops_and_proposes_nothing(site, page, floor):
    page.goto("/fleet/monitor")
    page.get_by_role("searchbox").fill("down bearing")
    expect(page.locator(".tile")).to_have_count(1)
    page.locator(".tile").click()
    expect(row(page, "bearing failure")).to_contain_text("09:00–09:20")  # noqa: RUF001
    tab(page, "Machine timeline")
    expect(page.get_by_role("img", name="States of")).to_have_count(5)
    tab(page, "Ask")
    page.get_by_label("Your question").fill("Which machine has the lowest health?")
    page.keyboard.press("Enter")
    worst = min(floor.machines, key=lambda name: floor.machines[name].health)
    expect(page.get_by_label("Answer", exact=True).locator(".lead")).to_contain_text(worst)
    expect(page.locator(".bars .bar")).to_have_count(5)
    assert decisions.history(site.context).total == 0


def test_the_monitor_keeps_up_to_date_when_asked_and_keeps_the_focus(page, floor):
    page.clock.install()
    page.goto("/fleet/monitor")
    press(page, "Keep up to date")
    floor.advance(15)
    page.clock.run_for(10_000)
    expect(page.locator(".finding")).to_contain_text("09:35")
    expect(page.get_by_role("link", name="Stop updating")).to_be_focused()


def test_every_page_fits_a_phone_in_vietnamese_and_the_dark(browser, site, sample):
    phone = {"viewport": {"width": 360, "height": 740}, "locale": "vi", "color_scheme": "dark"}
    with opened(browser, site.url, **phone) as page:
        for path in PAGES:
            assert page.goto(path).ok
            page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path
            expect(page.locator("[role=alert]")).to_have_count(0)
            expect(page.locator("h1")).not_to_have_text(re.compile("Shift|Monitor|Machine data"))
