from playwright.sync_api import expect

from andon.base.tables.sheets import read_sheets
from andon.simulators.company.supply import set_up
from andon.simulators.erp import SimulatedErp
from tests.supply.pages.browsing import download, press, row, tab


def test_the_reference_case_runs_from_today_to_a_corrected_second_case(site, page, tmp_path):
    set_up(site.context)
    page.goto("/")
    press(page, "Start the walkthrough")
    expect(row(page, "SO-208")).to_contain_text("PO-ORIGINAL")
    press(page, "Investigate")
    expect(page.locator(".content .note")).to_contain_text("No model is running")
    expect(page.locator(".content .note code")).to_contain_text("ops_investigate")

    press(page, "Compare recovery plans")
    expect(row(page, "Economy supplier")).to_contain_text("Recommended")
    expect(row(page, "Economy supplier")).to_contain_text("60.00")
    expect(row(page, "Wait for the deliveries")).to_contain_text("Misses deadlines")
    _, plan = download(page, "Download the plan")
    sheets = read_sheets(plan.rename(tmp_path / "plan.xlsx")).sheets
    assert next(each for each in sheets if each.name == "purchases").top[1][:4] == (
        "economy",
        "SUP-ECO",
        "CTRL-01",
        "6",
    )
    page.get_by_role("link", name="Unvetted broker").click()
    expect(page.get_by_role("button", name="Approve option 2")).to_be_disabled()
    page.get_by_role("link", name="Economy supplier").click()
    press(page, "Approve the recommended plan")
    expect(row(page, "CTRL-01")).to_contain_text("Ready to send")

    press(page, "Place simulated order")
    name, order = download(page, "Download")
    assert name.startswith("SIMULATED-purchase-order")
    assert "SUP-ECO" in order.read_text("utf-8-sig")
    press(page, "Observe simulated outcome")
    expect(row(page, "SO-208")).to_contain_text("+24 h")
    expect(row(page, "SO-208")).to_contain_text("12 hours late")
    expect(page.locator(".content .note")).to_contain_text("15:00 cutoff")
    press(page, "Activate corrected estimate")
    press(page, "Advance the clock")
    first_case = page.url
    press(page, "See the stock")
    expect(row(page, "CTRL-01").locator("td").nth(2)).to_have_text("8")

    page.goto(first_case)
    for step in ("Start next case", "Compare recovery plans"):
        press(page, step)
    expect(row(page, "Priority supplier")).to_contain_text("Recommended")
    expect(row(page, "Economy supplier")).to_contain_text("Misses deadlines")
    for step in ("Approve the recommended plan", "Place simulated order", "Observe simulated outcome"):
        press(page, step)
    expect(page.locator(".headline")).to_contain_text("Every order shipped on time")
    expect(row(page, "SO-208")).to_contain_text("18 Nov 2026, 22:00")
    expect(page.locator(".topbar")).to_contain_text("Simulated")


def test_an_order_whose_answer_was_lost_is_recovered_and_placed_once(site, page, monkeypatch):
    send = SimulatedErp.send

    def lose_the_answer(erp, action):
        send(erp, action)
        raise TimeoutError

    page.goto("/supply/cases")
    for step in ("Seed demo case", "Compare recovery plans", "Approve the recommended plan"):
        press(page, step)
    with monkeypatch.context() as patch:
        patch.setattr(SimulatedErp, "send", lose_the_answer)
        press(page, "Place simulated order")
    expect(row(page, "CTRL-01")).to_contain_text("Uncertain")
    expect(page.get_by_role("button", name="Place simulated order")).to_have_count(0)
    press(page, "Recover purchase order")
    expect(row(page, "CTRL-01")).to_contain_text("SIM-PO-0001")

    press(page, "Cancel the case")
    page.get_by_label("Reason").fill("The customer moved the date")
    press(page, "Cancel it")
    tab(page, "Overview")
    expect(page.locator(".content .note")).to_contain_text("The customer moved the date")


def test_the_sample_company_is_explored_and_its_plan_approved(site, page):
    set_up(site.context)
    page.goto("/supply/orders")
    expect(page.locator(".headline")).to_contain_text("11 of 99 orders will be late")
    page.locator(".hold-ups a", has_text="HUB-710").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.locator(".row-link").click()
    expect(row(page, "HUB-710").locator("rect.critical")).to_be_visible()
    page.locator(".chain").get_by_role("link", name="HUB-710").click()
    expect(page.get_by_role("img", name="Stock projection")).to_be_visible()

    press(page, "What if")
    page.get_by_label("Supplier or purchase order").fill("Voltmere Motor")
    press(page, "See the effect")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'Voltmere Motors'?")
    page.get_by_label("Supplier or purchase order").fill("Voltmere Motors")
    page.get_by_label("Days late").fill("21")
    press(page, "See the effect")
    expect(page.locator(".headline")).to_contain_text("more orders would be late")
    page.locator(".row-link").first.click()
    expect(page.locator(".headline")).to_contain_text("Voltmere Motors is 21 days late.")
    expect(page.locator("rect.critical").first).to_be_visible()

    press(page, "Orders")
    for step in ("Choose a recovery plan", "Approve the recommended plan", "Place simulated order", "Orders"):
        press(page, step)
    expect(page.locator(".headline")).to_contain_text("3 of 99 orders will be late")
