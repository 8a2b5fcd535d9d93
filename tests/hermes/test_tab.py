"""The Operations tab of Hermes's real dashboard."""

import asyncio
from types import SimpleNamespace

import httpx
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from andon.faces.hermes.dashboard import routes
from tests.hermes.host import DASHBOARD_TOKEN, PASSWORD
from tests.hermes.proposals import approver, real_proposal, status
from tests.supply.pages.browsing import download, press, row
from tests.web.serving import browser, settled  # noqa: F401

API = "/api/plugins/andon"


def test_the_api_needs_the_hosts_token_and_that_token_is_no_person(host, andon):
    id = real_proposal(andon)
    andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])
    with host.dashboard() as url, httpx.Client(base_url=url + API, trust_env=False, timeout=120) as client:
        for headers in ({}, {"X-Hermes-Session-Token": "wrong"}):
            for path in ("/", "/api/cases", "/api/health", "/static/andon.js", "/static/hermes.css"):
                assert client.get(path, headers=headers).status_code == 401
            assert client.post("/api/demo/seed", json={}, headers=headers).status_code == 401

        client.headers["Authorization"] = f"Bearer {DASHBOARD_TOKEN}"
        assert client.get("/api/inbox").json()["items"][0]["id"] == id
        client.headers["X-Ops-CSRF"] = client.get("/").text.split('data-csrf="')[1].split('"')[0]
        refused = client.post("/api/proposals/approve", json={"ids": [id]})
        assert (refused.json()["error"]["code"], status(andon, id)) == ("sign_in_required", "pending")
        foreign = client.post("/api/demo/seed", json={}, headers={"Origin": "http://localhost:1"})
        assert foreign.json()["error"]["code"] == "foreign_origin"

        proxied = {"X-Forwarded-Prefix": "/hermes"}
        signed_in = client.post("/sign-in", data={"name": "Ann", "password": PASSWORD}, headers=proxied)
        assert f"Path=/hermes{API};" in signed_in.headers["set-cookie"]


def test_behind_a_dashboard_with_a_login_nothing_is_shown_without_our_sign_in():
    async def status_of_inbox(**state):
        dashboard = Starlette(routes=[Mount(API, routes=routes())])
        dashboard.state = SimpleNamespace(**state)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(dashboard)) as client:
            return (await client.get(f"http://hermes.example.com{API}/api/inbox")).status_code

    assert (asyncio.run(status_of_inbox()), asyncio.run(status_of_inbox(auth_required=True))) == (200, 401)


def test_the_tab_completes_the_walkthrough_in_the_hosts_theme(host, andon, browser):  # noqa: F811
    errors = []
    with host.dashboard() as url, browser.new_context(viewport={"width": 1440, "height": 900}) as window:
        window.route(lambda address: not address.startswith((f"{url}/", "blob:")), lambda route: route.abort())
        page = window.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("response", lambda reply: API in reply.url and not reply.ok and errors.append(reply.url))
        page.goto(url)
        page.locator("a[href='/operations']").click()
        settled(page)
        expect(page.locator(".andon")).to_have_css("background-color", "rgb(4, 28, 28)")
        expect(page.locator(".andon")).to_have_css("color-scheme", "dark")

        for step in ("Cases", "Seed demo case", "Compare recovery plans"):
            press(page, step)
        expect(row(page, "Economy supplier")).to_contain_text("Recommended")
        for step in ("Approve the recommended plan", "Place simulated order"):
            press(page, step)
        assert "SUP-ECO" in download(page, "Download")[1].read_text("utf-8-sig")
        press(page, "Observe simulated outcome")
        expect(row(page, "SO-208")).to_contain_text("+24 h")
        expect(row(page, "SO-208")).to_contain_text("12 hours late")
        for step in ("Activate corrected estimate", "Start next case", "Compare recovery plans"):
            press(page, step)
        expect(row(page, "Priority supplier")).to_contain_text("Recommended")

        andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])
        page.request.put(
            f"{url}/api/dashboard/theme",
            data={"name": "nous-blue"},
            headers={"Authorization": f"Bearer {DASHBOARD_TOKEN}"},
        )
        page.reload()
        settled(page)
        expect(page.locator(".andon")).to_have_css("color-scheme", "light", timeout=60_000)
        press(page, "Approve the recommended plan")
        page.get_by_label("Name").fill("Ann")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        for step in ("Approve the recommended plan", "Place simulated order", "Observe simulated outcome"):
            press(page, step)
        expect(page.locator(".headline")).to_contain_text("Every order shipped on time")

        kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])") + str(window.cookies())
        assert DASHBOARD_TOKEN not in kept + page.locator(".andon").inner_html()
    assert errors == []
    assert "Ann" in [approver(andon, each["id"]) for each in andon("inbox", "--status", "all")["items"]]
