"""A desk's pages, mounted in another application's page, under a prefix and behind its own fetch."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route, Router

from andon.faces.web.guards import Exposure
from andon.faces.web.room import Room
from andon.ledger import people
from andon.ledger.pages import Card, Download, Field, Go, Link, Pages, Show, Work, get, post
from tests.ledger.workshop import PASSWORD
from tests.web.serving import served

PREFIX = "/api/plugins/andon"
HOST_PAGE = f"""<!doctype html><link rel="icon" href="data:,"><p id="host">The host</p><div id="tab"></div>
<script src="{PREFIX}/static/andon.js"></script>
<script>
  const authed = (url, init = {{}}) => fetch(url, {{...init, headers: {{...init.headers, "X-Host-Token": "yes"}}}});
  Andon.mount(document.getElementById("tab"), {{fetch: authed, prefix: "{PREFIX}", theme: "dark"}});
</script>"""


def hosted(andon):
    async def behind_the_hosts_token(scope, receive, send):
        allowed = (b"x-host-token", b"yes") in scope["headers"] or scope["path"].endswith("andon.js")
        await (andon if allowed else Response(status_code=401))(scope, receive, send)

    return Router([Route("/operations", HTMLResponse(HOST_PAGE)), Mount(PREFIX, behind_the_hosts_token)])


@pytest.fixture
def sorted_out():
    return threading.Event()


@pytest.fixture
def site(shop, sorted_out):
    def copy(context, visit):
        (file,) = visit.uploads.iterdir()
        return Download(f"copy of {file.name}", file.read_bytes())

    def sort(context):
        context.caller.progress("Sorting", 1, 4)
        sorted_out.wait(30)
        return Go("/", "Sorted.")

    pages = Pages(
        title="Workshop",
        templates=Path(__file__).parent / "workshop",
        routes=[
            get("/workshop")(lambda context, visit: Show("workshop/files.html")),
            post("/workshop/copy", uploads=True)(copy),
            post("/workshop/sort")(lambda context, visit: Work("Sorting", sort)),
        ],
        links=[Link("/workshop", "Post room")],
        card=lambda context, proposal: Card(editable=[Field("to", "Recipient", proposal.effects[0].payload["to"])]),
    )
    shop.context.desks["workshop"] = replace(shop.desk, pages=lambda: pages)
    with served(Room(shop.context, Exposure()), hosted) as running:
        yield running


def test_signing_in_editing_and_sending_go_through_the_hosts_fetch(page, shop):
    original = shop.propose()
    people.add(shop.context, "Ann", PASSWORD)
    page.goto("/operations#/sign-in")
    page.get_by_label("Name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Recipient").fill("nobody")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'nobody' is not an address")
    page.get_by_label("Recipient").fill("bob@example.com")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("needs its own approval")
    page.keyboard.press("Shift+A")
    expect(page.locator(".toast")).to_have_text("Carried out 1 proposal.")
    assert (shop.get(original).status, [each["to"] for each in shop.post.sent()]) == ("superseded", ["bob@example.com"])
    page.get_by_role("link", name="Audit").click()
    page.wait_for_url("**/operations#/audit")
    page.go_back()
    expect(page.get_by_role("heading", name="Today")).to_be_visible()
    expect(page.locator(".andon")).to_have_css("color-scheme", "dark")
    expect(page.locator("#host")).to_have_css("margin-top", "16px")


def test_so_do_uploads_and_downloads(page):
    page.goto("/operations#/workshop")
    page.get_by_label("Letters").set_input_files({"name": "thư.csv", "mimeType": "text/csv", "buffer": b"a,b"})
    with page.expect_download() as started:
        page.get_by_role("button", name="Copy").click()
    assert started.value.path().read_bytes() == b"a,b"
    assert started.value.suggested_filename == "copy of thư.csv"


def test_long_work_shows_progress_and_holds_up_no_other_page(page, sorted_out):
    page.goto("/operations#/workshop")
    page.get_by_role("button", name="Sort the post").click()
    expect(page.get_by_role("progressbar")).to_have_attribute("max", "4")
    page.get_by_role("link", name="Policy").click()
    expect(page.get_by_role("heading", name="Policy")).to_be_visible()
    page.get_by_role("link", name="Sorting").click()
    sorted_out.set()
    expect(page.locator(".toast")).to_have_text("Sorted.")
