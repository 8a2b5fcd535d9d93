import re

import polars as pl
import pytest
from playwright.sync_api import expect

from andon.desks.sales.leads import rows
from andon.desks.sales.leads.importing import import_contacts
from andon.desks.sales.operations import workflows
from andon.desks.sales.records import SAMPLE_SALES
from andon.ledger.operations.deciding import inbox
from andon.simulators.company import CUSTOMERS
from andon.simulators.company.sales import set_up
from tests.supply.pages.browsing import download, press, row, tab
from tests.web.serving import opened, settled

LISTS = ("leads", "conversations", "signals", "workflows", "workflows/templates", "workflows/profile", "briefing")
HOSTILE = "<img src=x onerror=alert(1)>{name}" + "W" * 150


@pytest.fixture
def sample(site):
    set_up(site.context)


def stored(site):
    with site.context.read() as tx:
        return rows.where(tx)


def test_an_empty_workspace_says_how_to_begin(client):
    shown = {name: client.get(f"/sales/{name}").raise_for_status().text for name in LISTS}
    assert "There are no leads yet" in shown["leads"]
    assert "Fill in the business profile" in shown["workflows"]
    for path in ("leads/l-none", "leads/%00", "conversations/none", "briefing/%00", "leads/import/none"):
        assert client.get(f"/sales/{path}").status_code == 404


def test_a_file_is_tried_before_it_is_stored_and_comes_back_in_the_export(site, page, tmp_path):
    good = "".join(f"Lead {number},lead{number}@works.example,Hot\n" for number in range(60))
    (file := tmp_path / "crm.csv").write_text(
        f"Full Name,E-mail,Lead Status\n{good}Zoë Lạc,zoe@x.example,New\nBad,@@,\n", "utf-8"
    )
    page.goto("/sales/leads/import")
    page.set_input_files("input[type=file]", file)
    expect(row(page, "is not an email address")).to_contain_text("63")
    assert stored(site) == []
    press(page, "Import without the rejected rows")
    press(page, "Next")
    expect(page.locator("tbody tr")).to_have_count(11)
    page.keyboard.press("/")
    page.keyboard.type("zoe lac")
    expect(page.locator("tbody tr")).to_have_count(1)
    press(page, "Score the leads")
    expect(row(page, "Lead 0")).to_contain_text("50 points")
    press(page, "Export")
    name, path = download(page, "CSV file")
    assert (name, len(pl.read_csv(path))) == ("leads.csv", 61)


def test_a_file_that_holds_no_leads_is_refused_by_name(page, tmp_path):
    (file := tmp_path / "snaps.csv").write_text("place,year\nsea,2025\n")
    page.goto("/sales/leads/import")
    page.set_input_files("input[type=file]", file)
    expect(page.get_by_role("alert")).to_contain_text("snaps.csv: No header of leads")


def test_a_mail_is_read_edited_and_sent_from_today(page, sample):
    page.goto("/sales/leads/SAMPLE-1001")
    expect(page.locator(".chance")).to_contain_text(re.compile(r"Chance of winning\s+\d+%"))
    page.get_by_role("link", name="Follow up with").click()
    expect(page.locator(".letter")).to_contain_text("We supply industrial fans")
    expect(page.locator(".proposal")).not_to_contain_text("rival's quote")
    settled(page)
    page.keyboard.press("e")
    page.get_by_role("textbox", name="Text").fill("Hello,\n\nShall we talk on Monday?")
    press(page, "Save")
    assert page.locator(".letter").inner_text().startswith("Hello,\n\nShall we talk on Monday?\n\nIf you would rather")
    press(page, "Approve and send")
    page.goto("/sales/leads/SAMPLE-1001")
    expect(page.locator(".bubble.staff")).to_contain_text("Shall we talk on Monday?")
    expect(page.locator(".timeline")).to_contain_text("Resolved")


def test_reviewing_leads_from_one_conversation_to_the_next_and_closes_their_proposals(site, page, sample):
    page.goto("/sales/conversations")
    press(page, "Start reviewing")
    expect(page.locator(".why")).to_contain_text("asks for a person")
    page.keyboard.press("m")
    expect(page.locator("h1")).to_have_text("web-2042")
    press(page, "Mark as reviewed")
    expect(page.locator(".finding")).to_contain_text("No conversation needs a person")
    assert {each.kind for each in inbox(site.context).items} == {"send_email"}


def test_the_profile_and_a_template_shape_the_drafts_and_the_briefing_names_them(site, page):
    lead = {"name": "Ann Lee", "email": "ann@works.example", "priority": "high", "last_contact": "2020-01-02"}
    import_contacts(site.context, [lead])
    page.goto("/sales/workflows/profile")
    page.get_by_label("Company").fill("Acme Pumps")
    press(page, "Save")
    tab(page, "Templates")
    page.get_by_label("Subject").first.fill("{notes}")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("is not a placeholder")
    page.get_by_label("Subject").first.fill("News from {our_company}")
    press(page, "Save")
    expect(page.locator(".preview").first).to_contain_text("News from Acme Pumps")
    tab(page, "Runs")
    press(page, "Run: Inbound sales")
    expect(page.locator(".toast")).to_have_text("1 new proposal waits in Today.")
    press(page, "Run: Daily briefing")
    press(page, "Follow up with Ann Lee")
    expect(page.locator(".effect")).to_contain_text("News from Acme Pumps")
    expect(page.locator(".notice h2")).to_contain_text(["1 follow-up is overdue", "The briefing is ready"])
    press(page, "See who is waiting")
    row(page, "Ann Lee").get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Ann Lee")


def test_an_erased_lead_is_gone_from_every_page_and_the_demo_does_not_bring_it_back(site, page, client, sample):
    lead = stored(site)[0]
    page.goto(f"/sales/leads/{lead.id}")
    press(page, "Stop all mail")
    press(page, "Record the opt-out")
    expect(page.locator(".finding")).to_contain_text("Opted out")
    press(page, "Erase personal data")
    press(page, "Erase for good")
    expect(page.locator("h1")).to_have_text("Leads")
    set_up(site.context)
    for path in ("/", "/?view=done", *(f"/sales/{name}" for name in LISTS)):
        assert lead.company not in client.get(path).raise_for_status().text


def test_the_sample_has_a_contact_at_each_customer_and_stays_apart_from_real_leads(site, client):
    import_contacts(site.context, [{"name": "Ann Lee", "email": "ann@works.example"}])
    set_up(site.context)
    own, *invented = stored(site)
    assert (own.name, {each.sandbox for each in invented}) == ("Ann Lee", {SAMPLE_SALES})
    assert set(CUSTOMERS) <= {each.company for each in invented}
    assert all(each.email.endswith(".example") for each in invented)
    real, simulated = (client.get(f"/sales/leads{query}").text for query in ("", "?sample=1"))
    assert ("Ann Lee" in real, "Simulated" in real) == (True, False)
    assert ("Ann Lee" in simulated, "Simulated" in simulated) == (False, True)


def test_hostile_text_stays_text_and_fits_a_phone_in_vietnamese(site, browser):
    lead = dict.fromkeys(("name", "company", "source", "notes", HOSTILE), HOSTILE)
    import_contacts(site.context, [lead | {"id": "1", "email": "a@works.example", "status": "hot", "priority": "high"}])
    turn = {"conversation": HOSTILE, "role": "customer", "text": HOSTILE, "lead": "1", "status": "needs_review"}
    import_contacts(site.context, [turn])
    made = workflows.run(site.context, "inbound_sales").proposals
    for workflow in ("outbound_growth", "daily_ops_briefing"):
        workflows.run(site.context, workflow)
    paths = [*(f"/sales/{name}" for name in LISTS), "/sales/leads/1", *(f"/proposals/{id}" for id in made)]
    with opened(browser, site.url, viewport={"width": 360, "height": 740}, locale="vi") as page:

        def check():
            assert page.locator("main img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

        for path in paths:
            page.goto(path)
            check()
        press(page, "Đọc cuộc trò chuyện")
        expect(page.locator(".bubble")).to_have_text(HOSTILE)
        check()
