"""The sample company's chain, followed by a person."""

from playwright.sync_api import expect

from andon.ledger import worker
from tests.web.serving import settled


def poll(site):
    """What `andon serve` does every two seconds."""
    assert not any(each.error for each in worker.run_jobs(site.context, only_due=True))


def test_from_the_stop_to_the_customers_notice_and_from_a_pasted_delay_to_a_second_story(site, page, short_search):
    for name in ("supply", "fleet", "sales"):
        site.context.desks[name].demo(site.context)
    poll(site)
    page.goto("/sales/briefing")
    expect(page.locator(".story")).to_contain_text("Tell Inchgarrow Breweries the new date of SO-4278")

    page.goto("/")
    page.get_by_role("heading", name="Welding 1 on Welding has been down").get_by_role("link").click()
    steps = page.locator(".story > li")
    expect(steps).to_contain_text(
        [
            "Welding 1 on Welding has been down",
            "Welding is planned without Welding 1",
            "SO-4278",
            "Save 8 of 11 late orders",
            "SO-4278 for Inchgarrow Breweries cannot be saved",
            "Tell Inchgarrow Breweries",
        ]
    )
    steps.get_by_role("link", name="Save 8 of 11").click()
    page.wait_for_url("**/proposals/*")
    page.get_by_role("button", name="Approve and send").first.click()
    settled(page)

    poll(site)
    page.goto("/")
    notice = page.locator(".notice .story").get_by_role("link", name="Tell Inchgarrow").get_attribute("href")
    page.goto(notice)
    card = page.locator(".proposal")
    expect(card.locator(".letter")).to_contain_text("your order SO-4278")
    expect(card.locator(".letter")).not_to_contain_text("Welding")
    expect(card.locator(".story [aria-current]")).to_contain_text("Tell Inchgarrow Breweries")
    card.get_by_role("button", name="Approve and send").click()
    settled(page)
    page.goto(notice)
    expect(card.locator(".story > li").last).to_contain_text("Done")

    page.get_by_role("link", name="Delays and stops").click()
    page.locator("textarea").fill("PO-7716 is delayed by a few days.")
    page.get_by_role("button", name="Read the notice").click()
    expect(page.locator(".card .note")).to_contain_text("is not one definite day")
    page.locator("textarea").fill("PO-7716 is <b>now</b> delayed by six weeks.")
    page.get_by_role("button", name="Read the notice").click()
    expect(card).to_contain_text("PO-7716 is <b>now</b> delayed by six weeks.")
    card.get_by_role("button", name="Approve").click()
    settled(page)
    poll(site)
    page.goto("/")
    expect(page.locator(".notice").first).to_contain_text("A notice moves PO-7716")
    expect(page.locator(".notice .story").first).to_contain_text("slip")
