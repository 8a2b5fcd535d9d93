import json
import re

import pytest

from andon.base.errors import AndonError
from andon.faces.cli import run
from andon.faces.web import bodies
from andon.faces.web.guards import Exposure
from andon.faces.web.pages import ROUTES
from andon.faces.web.room import Room
from andon.ledger import people, tokens
from tests.ledger.workshop import PASSWORD
from tests.web.serving import client_of, served

JSON = {"Content-Type": "application/json"}


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize("path", ["/", "/api/health", "/static/andon.js"])
def test_a_foreign_host_is_refused(client, path):
    for host in ["evil.example", "localhost.evil.example", "evil.example@localhost", "localhost/x", "localhost:x", "["]:
        assert refusal(client.get(path, headers={"Host": host})) == (403, "foreign_host")
    for host in ["localhost:8765", "LOCALHOST", "[::1]:8765"]:
        assert client.get(path, headers={"Host": host}).status_code == 200


def test_a_foreign_origin_is_refused_even_with_the_token(client, site):
    for origin in ["https://evil.example", "null", "http://127.0.0.1:1"]:
        assert refusal(client.post("/api/proposals/reconcile", headers={"Origin": origin})) == (403, "foreign_origin")
        assert refusal(client.get("/", headers={"Origin": origin})) == (403, "foreign_origin")
    assert client.post("/api/proposals/reconcile", headers={"Origin": site.url}).status_code == 200


@pytest.mark.parametrize("from_site", ["cross-site", "same-site"])
def test_another_site_may_link_to_a_page_and_do_nothing_else(client, from_site):
    def sent(mode, destination):
        return {"Sec-Fetch-Site": from_site, "Sec-Fetch-Mode": mode, "Sec-Fetch-Dest": destination}

    assert client.get("/", headers=sent("navigate", "document")).status_code == 200
    assert refusal(client.get("/", headers=sent("no-cors", "script"))) == (403, "cross_site")
    assert refusal(client.get("/", headers=sent("navigate", "iframe"))) == (403, "cross_site")
    assert refusal(client.get("/api/inbox", headers=sent("navigate", "document"))) == (403, "cross_site")
    assert refusal(client.post("/sign-in", headers=sent("navigate", "document"))) == (403, "cross_site")


def test_every_change_needs_the_token_that_is_in_the_page(site, shop):
    id = shop.propose()
    forms = [route.path for route in (*ROUTES, *site.room.desks["supply"].routes) if route.method == "POST"]
    with client_of(site, Accept="*/*") as client:
        described = client.get("/api/openapi.json").json()["paths"]
        for path in [*forms, *(path for path, methods in described.items() if "post" in methods)]:
            for headers in ({}, {"X-Ops-CSRF": "wrong"}, {"X-Ops-CSRF": "é".encode()}):
                response = client.post(re.sub("{.*?}", id, path), headers=headers)
                assert (response.status_code, '"csrf"' in response.text) == (403, True), path
        token = re.search('name="csrf-token" content="(.*?)"', client.get("/").text)[1]
        assert client.post("/api/proposals/approve", json={"ids": [id]}, headers={"X-Ops-CSRF": token}).is_success
    assert Room(shop.context, Exposure()).csrf != token


def test_opening_a_link_decides_nothing(client, shop):
    id = shop.propose()
    for path in (f"/proposals/{id}", f"/proposals/approve?ids={id}", f"/api/proposals/approve?ids={id}"):
        client.get(path)
    assert shop.get(id).status == "pending"


def test_a_body_holds_64_kib(client):
    assert client.post("/api/proposals/reconcile", content="{}".ljust(65536), headers=JSON).status_code == 200
    assert refusal(client.post("/api/proposals/reconcile", content="{}".ljust(65537), headers=JSON)) == (
        413,
        "too_large",
    )
    assert client.post("/sign-in", data={"name": "a" * 65536}).status_code == 413


def test_an_upload_has_its_own_limit(client, monkeypatch):
    files = {"plant": ("items.csv", "item\n" + "".join(f"part {n}\n" for n in range(10_000)))}
    assert client.post("/api/plant/check", files=files).status_code != 413
    monkeypatch.setattr(bodies, "UPLOAD_BYTES", 70_000)
    assert refusal(client.post("/api/plant/check", files=files)) == (413, "too_large")


def test_a_transfer_encoding_is_refused(client):
    assert refusal(client.post("/api/demo/seed", content=iter([b"{}"]), headers=JSON)) == (400, "transfer_encoding")


def test_no_reply_allows_another_origin_and_each_has_the_content_policy(client):
    preflight = {"Origin": "https://evil.example", "Access-Control-Request-Method": "POST"}
    replies = [client.options("/api/demo/seed", headers=preflight), *map(client.get, ("/", "/api/health", "/nowhere"))]
    assert [each.status_code for each in replies] == [403, 200, 200, 404]
    for each in replies:
        assert not [name for name in each.headers if name.startswith("access-control")]
        assert each.headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in each.headers["content-security-policy"]


def test_no_file_is_served_but_the_three_assets(client):
    for path in ("/static/", "/static/tokens.css", "/static/..%2Fguards.py", "/andon.db", "/templates/layout.html"):
        assert client.get(path).status_code == 404


def test_a_fault_shows_nothing_of_itself(client, shop, monkeypatch):
    def broken(tx, proposal):
        raise KeyError("a private detail")

    monkeypatch.setattr(shop.kind, "why_stale", broken)
    id = shop.propose()
    for response in (
        client.post("/api/proposals/approve", json={"ids": [id]}),
        client.post("/proposals/approve", data={"ids": id}),
    ):
        assert response.status_code == 500
        assert not re.search(r"private|KeyError|Traceback|\.py", response.text)


def test_no_reply_holds_a_workers_lease(client, shop):
    id = shop.approved()
    replies = client.post("/api/proposals/execute", json={"ids": [id]}), client.get(f"/api/proposals/{id}")
    assert replies[0].json()["items"][0]["status"] == "executed"
    assert not any(re.search('"(lease|fence)', each.text) for each in replies)


def test_only_loopback_is_open_without_signing_in():
    assert not any(Exposure.of(host).private for host in ("127.0.0.1", "localhost", "::1"))
    assert all(Exposure.of(host).private for host in ("0.0.0.0", "::", "", "192.0.2.7", "plant-pc"))
    assert Exposure.of("127.0.0.1", "https://andon.example.com").private
    with pytest.raises(AndonError, match="public_url"):
        Exposure.of("127.0.0.1", "andon.example.com")


def test_it_will_not_serve_beyond_this_machine_with_nobody_enrolled(data_dir, capsys):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "andon.toml").write_text('[web]\npublic_url = "https://andon.example.com"')
    assert run(["serve", "--port", "0", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "enrolment_required"


def test_beyond_this_machine_everything_needs_a_sign_in_or_a_token(shop):
    id = shop.propose()
    people.add(shop.context, "Ann", PASSWORD)
    token = tokens.issue(shop.signed_in("Ann"), "reports", read_only=True).token
    room = Room(shop.context, Exposure.of("127.0.0.1", "https://andon.example.com"))
    with served(room) as site, client_of(site) as client:
        for path in ("/", f"/proposals/{id}", "/audit", "/settings/people", "/supply", "/nowhere"):
            assert client.get(path).headers["location"].startswith("/sign-in")
        for path in ("/api/health", "/api/inbox", "/api/openapi.json"):
            assert refusal(client.get(path)) == (401, "sign_in_required")
        assert refusal(client.post("/api/demo/seed")) == (401, "sign_in_required")
        assert "Audit" not in client.get("/sign-in").text
        assert client.get("/api/inbox", headers={"Authorization": f"Bearer {token}"}).json()["total"] == 1
        public = {"Host": "andon.example.com", "Origin": "https://andon.example.com"}
        cookie = client.post("/sign-in", data={"name": "ann", "password": PASSWORD}, headers=public).headers[
            "set-cookie"
        ]
        assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
        assert "ann@example.com" in client.get("/", headers=public | {"Cookie": cookie.partition(";")[0]}).text


def test_a_request_that_came_through_a_proxy_is_not_local(client):
    assert refusal(client.get("/api/inbox", headers={"X-Forwarded-For": "192.0.2.7"})) == (401, "sign_in_required")
