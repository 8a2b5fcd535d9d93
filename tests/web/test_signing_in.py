"""People, in Chromium."""

from playwright.sync_api import expect

from andon.base.money import Money
from andon.ledger import limits, people
from andon.ledger.roles import Role
from tests.ledger.workshop import PASSWORD
from tests.web.serving import settled


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    settled(page)


def enrol(form, name, button):
    form.get_by_label("Name").fill(name)
    form.locator("[name=new_password]").fill(PASSWORD)
    form.get_by_label("The same again").fill(PASSWORD)
    form.get_by_role("button", name=button, exact=True).click()


def test_deciding_leads_to_signing_in_and_back(page, shop):
    id = shop.propose()
    people.add(shop.context, "Ann", PASSWORD)
    page.goto(f"/proposals/{id}")
    page.get_by_role("article").get_by_role("button", name="Approve only").click()
    expect(page).to_have_title("Sign in · Andon")
    sign_in(page, "ann", "not the password")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    sign_in(page, "ann")
    assert (page.url.endswith(id), shop.get(id).status) == (True, "pending")
    page.get_by_role("article").get_by_role("button", name="Approve only").click()
    expect(page.get_by_role("article")).to_contain_text("Approved byAnn")


def test_the_first_person_sets_up_the_others_their_limits_and_a_token(page, shop, client):
    page.goto("/settings/people")
    enrol(page, "Ann", "Become the admin")
    code = page.locator(".secret").inner_text()
    page.get_by_role("link", name="I have saved it").click()
    page.get_by_role("button", name="Add a person").click()
    enrol(page.get_by_role("dialog"), "Bob", "Add")
    page.get_by_role("button", name="Edit Bob").click()
    page.get_by_role("dialog").get_by_label("Spending limit").fill("2500.5")
    page.get_by_role("dialog").get_by_label("Currency").fill("eur")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Bob")).to_contain_text("EUR 2,500.50")
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("What will use it").fill("Reports")
    page.get_by_role("button", name="Issue the token").click()
    token = page.locator(".secret").inner_text()
    assert client.get("/api/inbox", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    assert people.recover(shop.context, "ann", code, "a new password").name == "Ann"


def test_the_card_asks_for_a_second_person(page, shop):
    id = shop.propose()
    people.add(shop.context, "Ann", PASSWORD)
    people.add(shop.signed_in("Ann"), "Bob", PASSWORD)
    limits.set_threshold(shop.signed_in("Ann"), Money(100, "EUR"))
    card = page.get_by_role("article")
    for name, button, status in (("ann", "Approve", "pending"), ("bob", "Approve and send", "executed")):
        page.goto("/sign-in")
        sign_in(page, name)
        card.get_by_role("button", name=button).click()
        settled(page)
        assert shop.get(id).status == status
        expect(card.get_by_role("button", name="Approve")).to_have_count(0)
        page.goto("/settings")
        page.get_by_role("button", name="Sign out").click()
        settled(page)


def test_a_viewer_changes_nothing_but_their_own_password(client, shop):
    approved, pending = shop.approved("a"), shop.propose("b")
    people.add(shop.context, "Ann", PASSWORD)
    people.add(shop.signed_in("Ann"), "Vic", PASSWORD, Role.VIEWER)
    client.post("/sign-in", data={"name": "vic", "password": PASSWORD})
    assert "/proposals/approve" not in client.get("/").text
    for path, id in (("/proposals/approve", pending), ("/proposals/execute", approved), ("/settings/tokens", "")):
        assert client.post(path, data={"ids": id}).json()["refused"]["code"] == "role_required"
    change = {"password": "not the password", "new_password": "a new password"}
    assert client.post("/settings/password", data=change).status_code == 403
    assert client.post("/settings/password", data=change | {"password": PASSWORD}).status_code == 200
    assert "Sign out" in client.get("/settings").text


def test_guessing_is_429_and_signing_in_never_leads_off_the_site(client, shop):
    people.add(shop.context, "Ann", PASSWORD)
    for then in ("//evil.example", "https://evil.example", "/\\evil.example", "/\t/evil.example"):
        assert client.post("/sign-in", data={"name": "ann", "password": PASSWORD, "then": then}).json()["go"] == "/"
    statuses = [client.post("/sign-in", data={"name": "ann", "password": "guess"}).status_code for _ in range(6)]
    assert statuses == [403] * 5 + [429]


def test_signing_out_ends_the_session_on_the_server(client, shop):
    people.add(shop.context, "Ann", PASSWORD)
    cookie = client.post("/sign-in", data={"name": "ann", "password": PASSWORD}).headers["set-cookie"].partition(";")[0]
    client.post("/sign-out")
    assert (
        client.post("/proposals/approve", data={"ids": shop.propose()}, headers={"Cookie": cookie}).status_code == 401
    )
