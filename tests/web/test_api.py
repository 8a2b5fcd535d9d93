import pytest
from jsonschema import Draft202012Validator

from andon.base.operations import Access
from andon.faces.web.api import endpoints
from andon.ledger import people, tokens
from tests.ledger.workshop import PASSWORD


@pytest.fixture
def orange(pytestconfig):
    return pytestconfig.rootpath / "src" / "andon" / "simulators" / "orange"


def test_the_reference_case_runs_on_its_routes_as_openapi_describes_them(client):
    described = client.get("/api/openapi.json").json()

    def call(method, route, id="", **body):
        response = client.request(method, route.format(id=id), json=body if method == "post" else None)
        assert response.status_code == 200, response.text
        schema = described["paths"][route][method]["responses"]["200"]["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": described["components"]}).validate(response.json())
        return response.json()

    assert call("get", "/api/health")["ok"]
    id = call("post", "/api/demo/seed", workspace_id="north")["id"]
    case = call("post", "/api/cases/{id}/plan", id)
    assert case["recommended"] == "economy"
    stale = client.post(f"/api/cases/{id}/select", json={"plan_id": "economy", "expected_revision": 0})
    assert stale.status_code == 409
    call("post", "/api/cases/{id}/select", id, plan_id="economy", expected_revision=case["revision"])
    assert call("post", "/api/cases/{id}/execute", id)["actions"][0]["status"] == "executed"
    call("post", "/api/cases/{id}/reconcile", id)
    call("post", "/api/cases/{id}/advance", id, hours=72)
    assert (
        max(each["late_hours"] for each in call("post", "/api/cases/{id}/evaluate", id)["evaluation"]["orders"]) == 12
    )
    call("post", "/api/cases/{id}/correction", id, expected_policy_version=1)
    assert call("get", "/api/playbook")["policy_version"] == 2
    assert [each["id"] for each in call("get", "/api/cases")["cases"]] == [call("get", "/api/cases/{id}", id)["id"]]
    assert call("get", "/api/audit")["total"] > 10
    (corrected,) = (each for each in call("get", "/api/policies")["items"] if each["version"] == 2)
    assert call("get", "/api/proposals/{id}", corrected["proposal_id"])["evidence"]


def test_an_unknown_id_or_route_is_404(client):
    for response in (client.get("/api/cases/c-none"), client.post("/api/cases/x/plan"), client.get("/api/nowhere")):
        assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


def test_bad_input_is_422(client):
    bodies = ['{"hours": "1"}', '{"hours": true}', '{"hours": -1}', '{"hours": 8761}', '{"hours": NaN}', "{}", "[]"]
    bodies += ['{"hours": 1, "extra": 1}', '{"hours": 1, "hours": 2}', '{"hours": 1e999}', "{", "[" * 60_000, b"\xff"]
    bodies += ['{"hours": 1%s}' % ("0" * 400), '{"hours": [1]}', '{"hours": 1, "\\ud800": 1}']
    for body in bodies:
        response = client.post("/api/cases/c-1/advance", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["error"]["code"]) == (422, "bad_input"), body[:50]
    for path in ("/api/cases/" + "x" * 129, "/api/cases/%00", "/api/inbox?limit=x", "/api/inbox?colour=red"):
        assert client.get(path).status_code == 422
    assert client.get("/api/audit?limit=1001").status_code == 422
    assert client.post("/api/demo/seed", json={"workspace_id": ""}).status_code == 422


def test_tables_are_uploaded_and_a_path_is_never_taken(client, orange, tmp_path):
    files = [("plant", (f"../../{each.name}", each.read_bytes())) for each in orange.glob("*.csv")]
    checked = client.post("/api/plant/check", files=files)
    assert checked.json()["orders_late"] == 1
    assert "andon-upload-" not in checked.text
    assert client.post("/api/plant/check", files=files, data={"out": str(tmp_path / "plan")}).status_code == 422
    assert client.post("/api/plant/check", files=files + files[:1]).status_code == 422
    for route in ("/api/plant", "/api/plant/check", "/api/demo/seed"):
        assert client.post(route, json={"plant": str(orange)}).status_code == 422
    assert client.post("/api/plant").status_code == 422
    assert client.post("/api/plant", files=files).status_code == 200
    assert client.post("/api/plant/recover").json()["recommended"] == "economy"


def test_a_refused_upload_names_the_file_and_not_the_servers_folder(client):
    for name, content in (
        ("orders.csv", "order,item,quantity,due\nA,B,many,soon"),
        ("plant.xlsx", "x"),
        ("a.pdf", "x"),
    ):
        response = client.post("/api/plant/check", files={"plant": (name, content)})
        assert response.status_code in (404, 422)
        assert "andon-upload-" not in response.text


def test_a_token_proposes_and_executes_and_never_decides(client, shop):
    approved, pending = shop.approved("a"), shop.propose("b")
    people.add(shop.context, "Ann", PASSWORD)
    ann = shop.signed_in("Ann")
    full, reader = (tokens.issue(ann, name, read_only=name == "reader").token for name in ("bot", "reader"))
    client.post("/sign-in", data={"name": "Ann", "password": PASSWORD})

    def post(path, token, id):
        return client.post(path, json={"ids": [id]}, headers={"Authorization": f"Bearer {token}", "X-Ops-CSRF": ""})

    for each in endpoints(shop.context):
        if each.operation.access is Access.DECIDE:
            assert post(each.path.format(id=pending), full, pending).json()["error"]["code"] == "person_required"
    assert post("/api/proposals/execute", reader, approved).status_code == 403
    assert post("/api/proposals/execute", full, approved).json()["items"][0]["status"] == "executed"
    assert client.get("/api/audit?limit=1").json()["items"][0]["actor"] == "bot (token)"
    tokens.revoke(ann, "bot")
    assert post("/api/proposals/execute", full, approved).status_code == 401
    assert shop.get(pending).status == "pending"


def test_once_anyone_is_enrolled_no_header_is_a_person(client, shop):
    id = shop.propose()
    people.add(shop.context, "Ann", PASSWORD)
    claims = {"Authorization": "Bearer a-hosts-token", "X-Forwarded-User": "Ann", "Remote-User": "Ann"}
    assert client.post("/api/proposals/approve", json={"ids": [id]}, headers=claims).status_code == 401
    client.post("/sign-in", data={"name": "Ann", "password": PASSWORD})
    assert client.post("/api/proposals/approve", json={"ids": [id]}).status_code == 200
    assert client.get(f"/api/proposals/{id}").json()["approved_by"] == "Ann"
