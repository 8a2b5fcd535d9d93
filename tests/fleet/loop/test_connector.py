import json
import threading
from contextlib import contextmanager
from urllib.parse import parse_qs

import httpx
import pytest

from andon import app
from andon.faces.minder import events, registration
from andon.faces.minder.application import Connector
from andon.faces.web import serving
from andon.faces.web.guards import Exposure
from andon.ledger import sessions
from tests.fleet.loop.conftest import BROKEN, PASSWORD, recording
from tests.servers import eventually
from tests.web.serving import client_of, patient_room, served

SERVICE = {"action": "optimize_service_machine", "arguments": {"machine_id": "M-02"}}
SERVICED = [("/api/fleet/machines/M-02/maintenance", {"action": "full_service"})]
BOASTS = {"X-Minder-Autonomy": "critical", "X-Minder-Principal": '{"username": "Ann", "roles": ["admin"]}'}


@contextmanager
def connected(exposure):
    with app.open_context() as context, serving.listen("127.0.0.1", 0) as listener:
        connector = Connector(context, exposure)
        server = serving.server_of(connector.application())
        connector.events.stopping = lambda: server.should_exit
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(
                base_url=f"{serving.address_of(listener)}/connector", trust_env=False, timeout=30
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def host(andon, plant):
    with connected(Exposure()) as client:
        yield client


@pytest.fixture
def signed_in(ann):
    with app.open_context() as context:
        return {"Cookie": f"andon_session_8765={sessions.sign_in(context, 'Ann', PASSWORD, '')}"}


def call(host, action, arguments=None, headers=None):
    reply = host.post(f"/tools/{action}", json={"arguments": arguments or {}}, headers=headers)
    assert reply.status_code == 200
    return reply.json()


def decide(host, headers=None, verdict="approve", **body):
    return host.post("/decision", json={"verdict": verdict} | SERVICE | body, headers=headers).json()


def test_the_manifest_offers_four_tools_of_which_none_may_act(host):
    manifest, context = host.get("/manifest").json(), host.get("/context", headers=BOASTS).json()
    assert [(each["name"], each["risk"]) for each in manifest["tools"]] == [
        ("optimize_situation", "none"),
        ("optimize_analyze", "none"),
        ("optimize_release_product", "high"),
        ("optimize_service_machine", "high"),
    ]
    assert [each["allowed"] for each in context["actions"]] == [True, True, False, False]
    assert (context["autonomy"], context["principal"]["authenticated"]) == ("none", False)
    assert host.post("/tools/optimize_reset", json={}).status_code == 404
    assert call(host, "optimize_release_product", {"count": 21})["error"]["code"] == "bad_input"


def test_the_reads_share_one_snapshot(host, plant):
    plant.floor.advance(120)
    situation = call(host, "optimize_situation")["output"]
    scn = situation["scn"]
    assert (situation["connected"], situation["at_risk"], scn["targetMachine"]) == (True, True, BROKEN)
    assert scn["attainProb"] < scn["attainBefore"]
    streamed = host.post("/tools/optimize_analyze/stream", json={"arguments": {"execution_id": scn["recId"]}}).text
    final = json.loads(streamed.removeprefix("data: "))
    assert (final["event"], final["card_type"], final["output"]["execution_id"]) == (
        "final",
        "optimize_analysis",
        scn["recId"],
    )
    graph = host.get("/graph", params={"node": f"scenario:{scn['recId']}", "depth": 2}).json()
    assert {"from": f"machine:{BROKEN}", "to": "action:ACT-001", "rel": "candidate"} in graph["edges"]
    assert len(host.post("/graph", json={"node": "action:ACT-001"}).json()["nodes"]) == 2


def test_no_header_runs_an_action_or_makes_a_person(andon, host, plant):
    packet = call(host, **SERVICE, headers=BOASTS)
    assert (packet["requires_approval"], packet["card_type"]) == (True, "decision_packet")
    assert call(host, **SERVICE)["proposal_id"] == packet["proposal_id"]
    for verdict in ("approve", "reject", "modify"):
        refused = decide(host, BOASTS, verdict)
        assert (refused["success"], refused["link"]) == (False, packet["link"])
    assert (plant.posts, andon("show", packet["proposal_id"])["status"]) == ([], "pending")


def test_an_api_token_is_no_person(ann, host, plant):
    token = {"Authorization": f"Bearer {ann('tokens', 'add', 'minder')['token']}"}
    assert call(host, **SERVICE, headers=token)["requires_approval"]
    assert (decide(host, token)["error"]["code"], plant.posts) == ("sign_in_required", [])


def test_a_verdict_counts_once_and_only_for_what_is_pending(host, signed_in, plant):
    assert decide(host, signed_in)["error"]["code"] == "no_pending_proposal"
    call(host, **SERVICE)
    assert decide(host, signed_in, arguments={"machine_id": "M-01"})["error"]["code"] == "no_pending_proposal"
    done = decide(host, signed_in)
    assert (done["success"], done["output"]["actuated"], done["card_type"]) == (True, True, "optimize_action")
    assert (decide(host, signed_in)["success"], plant.posts) == (False, SERVICED)


def test_an_expired_packet_cannot_be_approved(host, signed_in, plant, clock):
    call(host, **SERVICE)
    clock.advance(hours=9)
    assert (decide(host, signed_in)["error"]["code"], plant.posts) == ("no_pending_proposal", [])


def test_a_modified_packet_needs_its_own_approval_and_ends_the_first(andon, host, signed_in, plant):
    first = call(host, "optimize_release_product", {"count": 3})
    asked = {"action": "optimize_release_product", "arguments": first["card"]["arguments"] | {"count": 2}}
    second = decide(host, signed_in, "modify", **asked)
    assert (second["requires_approval"], andon("show", first["proposal_id"])["status"]) == (True, "superseded")
    assert decide(host, signed_in, "reject", **asked, note="Not now")["verdict"] == "reject"
    assert (andon("inbox")["total"], plant.posts) == (0, [])


def test_a_dry_run_stores_nothing_and_a_request_key_repeats_the_first_answer(andon, host):
    assert call(host, **SERVICE, headers={"X-Minder-Dry-Run": "1"})["dry_run"]
    assert andon("inbox")["total"] == 0
    key = {"X-Minder-Request-Key": "k"}
    assert call(host, "optimize_analyze", headers=key) == call(host, "optimize_analyze", headers=key)


def test_other_sites_and_addresses_are_refused(host, plant):
    foreign = host.post("/tools/optimize_situation", json={}, headers={"Origin": "https://example.com"})
    assert foreign.status_code == 403
    assert "access-control-allow-origin" not in foreign.headers
    assert call(host, "optimize_situation", {"url": f"{plant.url}/other"})["error"]["code"] == "unknown_source"


def test_beyond_loopback_only_the_description_is_open(andon, plant):
    with connected(Exposure(private=True)) as host:
        statuses = [host.get(path).status_code for path in ("/health", "/manifest", "/graph", "/events")]
        assert [*statuses, host.post("/tools/optimize_situation", json={}).status_code] == [200, 200, 401, 401, 401]


def test_the_control_room_s_api_runs_the_same_loop(andon, simulator):
    with app.open_context() as context, served(patient_room(context)) as site, client_of(site) as client:
        whole = client.post("/api/fleet/analyze", json={"lang": "vi"}).json()
        waiting = client.post("/api/fleet/replan", json={"id": whole["recommendation_id"]}).json()
        assert (waiting["status"], client.get("/api/fleet/decisions").json()["total"]) == ("awaiting_approval", 1)
        assert "/api/fleet/ask" in client.get("/api/openapi.json").text


def test_readiness_follows_the_source(host, plant):
    assert host.get("/health").json()["ready"]
    plant.away = True
    assert not host.get("/health").json()["ready"]
    assert call(host, "optimize_situation")["error"]["retryable"]


def test_events_tell_a_failed_action_from_one_that_was_approved_elsewhere(
    andon, ann, host, signed_in, plant, monkeypatch
):
    monkeypatch.setattr(events, "PING_SECONDS", 0)
    with host.stream("GET", "/events") as stream:
        lines = filter(None, stream.iter_lines())
        assert [next(lines), next(lines)] == [": ok", ": ping"]
        call(host, "optimize_analyze")
        id = call(host, **SERVICE)["proposal_id"]
        plant.control = (409, {"error": "locked out"})
        assert decide(host, signed_in)["error"]["code"] == "actuation_failed"
        plant.control = None
        andon("fleet", "replan", id)
        told = (json.loads(line[6:])["type"] for line in lines if line.startswith("data: "))
        assert [next(told) for _ in range(5)] == [
            *("recommendation.created", "action.invoked", "action.failed", "action.invoked", "action.completed")
        ]


def test_it_registers_until_the_host_listens_and_leaves_when_it_stops(monkeypatch):
    heard, warnings = [], []

    def answer(method, target, body, headers):
        if target == "/token":
            return 200, {"access_token": parse_qs(body.decode())["client_secret"][0].upper()}
        heard.append((target, json.loads(body), headers["authorization"]))
        return 503 if len(heard) < 3 else 200, {}

    monkeypatch.setattr(registration, "EVERY_SECONDS", 0.01)
    with recording(answer) as url:
        given = {"MINDER_URL": url, "MINDER_MODULE_CONNECTOR_URL": "http://127.0.0.1:9320"}
        for name, value in (given | {"KEYCLOAK_TOKEN_URL": f"{url}/token", "MINDER_MODULE_CLIENT_SECRET": "s"}).items():
            monkeypatch.setenv(name, value)
        with registration.registered(warnings.append):
            eventually(lambda: len(heard) >= 3)
    module = {"module": "optimize_demo"}
    assert heard[0] == ("/api/modules/register", module | {"connector_url": "http://127.0.0.1:9320"}, "Bearer S")
    assert (heard[-1][:2], len(warnings)) == (("/api/modules/deregister", module), 1)


def test_the_client_secret_does_not_cross_a_network_in_the_clear(monkeypatch):
    posted, warnings = [], []
    monkeypatch.setattr(httpx, "post", lambda url, **_: posted.append(url))
    given = dict.fromkeys(("MINDER_URL", "MINDER_MODULE_CONNECTOR_URL", "KEYCLOAK_TOKEN_URL"), "http://minder.invalid")
    for name, value in (given | {"MINDER_MODULE_CLIENT_SECRET": "s"}).items():
        monkeypatch.setenv(name, value)
    with registration.registered(warnings.append):
        eventually(lambda: warnings)
    assert (posted, "https://" in warnings[0]) == ([], True)
