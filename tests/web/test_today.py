"""Today, in Chromium."""

from playwright.sync_api import expect

from andon.base.money import Money
from andon.ledger import execution
from andon.ledger.pages import Go, Work
from andon.ledger.records import Risk
from tests.ledger.workshop import SAY, times_out_after
from tests.web.serving import opened, settled

HOSTILE = '<img src=x onerror="console.error(1)">"\'{{7*7}}{x}'


def letters(shop, *names):
    return [shop.propose(name, [f"{name}@example.com"]) for name in names]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def test_what_may_have_gone_wrong_comes_first_then_risk_then_money(page, shop):
    shop.propose("a", ["cheap"])
    shop.propose("b", ["dear"], cost=Money(900_000, "EUR"))
    shop.propose("c", ["risky"], risk=Risk.HIGH)
    shop.approved("d", ["unsent"])
    shop.post.script = [times_out_after]
    execution.execute(shop.context, [shop.approved("e", ["unsure"])])
    page.goto("/")
    expect(page.locator(".rows a")).to_have_text(
        [f"Letter to {to}" for to in ("unsure", "unsent", "risky", "dear", "cheap")]
    )
    expect(page.locator(".decide button")).to_have_text(["Recover"])
    page.get_by_role("button", name="Recover").click()
    expect(page.locator(".toast")).to_have_text("Carried out 1 proposal.")
    assert [each["to"] for each in shop.post.sent()] == ["unsure"]


def test_nothing_simulated_comes_before_what_is_real(client, shop):
    shop.propose("a", ["pretend"], risk=Risk.HIGH, sandbox="trial")
    shop.propose("b", ["actual"])
    today = client.get("/").text
    assert today.index("Letter to actual") < today.index("Letter to pretend")


def test_work_that_ends_while_its_page_is_drawn_is_not_taken_for_a_file(client, site, monkeypatch):
    site.room.opening = site.room.works.start(Work("Setting up", lambda context: Go("/")), site.context)
    site.room.opening.ended.wait()
    monkeypatch.setattr(type(site.room), "is_opening", True)
    assert "data-refresh" in client.get("/").text


def test_one_button_approves_and_sends_as_two_audited_steps(page, shop, client):
    id = shop.propose(evidence=[SAY(text="Ann asked twice")])
    page.goto("/")
    card = page.get_by_role("article")
    expect(card).to_contain_text("EUR 1.50")
    assert id not in page.locator("main").inner_text()
    expect(card.get_by_text("Ann asked twice")).to_be_hidden()
    card.get_by_text("Why", exact=True).click()
    expect(card.get_by_text("Ann asked twice")).to_be_visible()
    card.get_by_role("button", name="Approve and send").click()
    expect(page.get_by_text("Nothing waits for approval")).to_be_visible()
    events = [each["event"] for each in client.get(f"/api/proposals/{id}").json()["audit"]]
    assert events.index("proposal.approved") < events.index("action.executing") < events.index("proposal.executed")


def test_the_keyboard_moves_and_decides(page, shop):
    ids = letters(shop, "ann", "bob", "cat", "dan")
    page.goto("/")
    press(page, "j", "j", "k", "Shift+A", "r")
    page.keyboard.type("Asked us to stop")
    press(page, "Enter", "s", "Enter", "a")
    assert [shop.get(id).status for id in ids] == ["approved", "executed", "rejected", "pending"]
    assert str(shop.get(ids[2]).note) == "Rejected: Asked us to stop"
    assert shop.get(ids[3]).snoozed_until
    assert len(shop.post.sent()) == 1


def test_several_are_decided_together_or_not_at_all(page, shop):
    ids = letters(shop, "ann", "bob", "cat", "dan")
    shop.kind.stale.add("bob")
    page.goto("/")
    press(page, "x", "j", "x", "a")
    expect(page.locator(".toast")).to_contain_text("The facts have changed")
    assert [shop.get(id).status for id in ids] == ["pending", "stale", "pending", "pending"]
    page.get_by_label("Select: Letter to cat").check()
    page.locator(".bulk").get_by_role("button", name="Approve and send").click()
    expect(page.locator(".toast")).to_have_text("Carried out 2 proposals.")
    assert [shop.get(id).status for id in ids] == ["executed", "stale", "executed", "pending"]


def test_a_person_settles_what_recovering_cannot(page, shop):
    shop.post.script, shop.post.lookups_lag = [times_out_after], True
    id = shop.approved()
    page.goto("/")
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Recover").click()
    expect(page.get_by_role("article")).to_contain_text("shows no trace of it yet")
    page.get_by_role("button", name="I have checked it myself").click()
    page.get_by_role("button", name="Record this").click()
    settled(page)
    assert (shop.get(id).status, len(shop.post.sent())) == ("executed", 1)


def test_a_long_card_says_how_long_it_is_and_shows_all_on_request(page, shop):
    shop.propose(to=[f"{n}@example.com" for n in range(30)], title=SAY(text="A circular"))
    page.goto("/")
    expect(page.locator(".effect")).to_have_count(12)
    page.get_by_role("link", name="Show all 30 steps").click()
    expect(page.locator(".effect")).to_have_count(30)


def test_a_page_that_outlived_its_server_works_at_the_second_try(page, site, shop):
    id = shop.propose()
    page.goto("/")
    site.room.csrf = "of the next process"
    press(page, "a")
    expect(page.locator(".toast")).to_contain_text("restarted")
    press(page, "a")
    assert shop.get(id).status == "approved"


def test_searching_keeps_the_caret_and_hostile_text_stays_text(page, shop):
    letters(shop, "ann", "bob")
    shop.propose("x", [HOSTILE], evidence=[SAY(text=HOSTILE)])
    page.goto("/")
    press(page, "/")
    page.keyboard.type("<im")
    expect(page.locator(".rows a")).to_have_text([f"Letter to {HOSTILE}"])
    page.keyboard.type("g")
    expect(page.get_by_role("searchbox")).to_have_value("<img")
    page.get_by_role("link", name="Audit").click()
    expect(page.get_by_role("table")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_on_a_phone_in_vietnamese_no_page_is_wider_than_the_screen(browser, site, shop):
    id = shop.propose(cost=Money(123_450, "EUR"))
    with opened(browser, site.url, viewport={"width": 360, "height": 740}, locale="vi-VN") as page:
        for path in ("/audit", "/policy", "/settings", "/settings/people", f"/proposals/{id}", "/"):
            page.goto(path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        expect(page.get_by_role("article")).to_be_hidden()
        page.get_by_role("link", name="Letter to ann").click()
        expect(page.get_by_role("article")).to_contain_text("1.234,50 EUR")
        page.get_by_role("button", name="Trình đơn").click()
        page.get_by_role("link", name="Cài đặt").click()
        page.get_by_label("Ngôn ngữ").select_option("en")
        expect(page).to_have_title("Settings · Andon")
