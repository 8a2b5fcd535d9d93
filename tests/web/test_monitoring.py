"""Readiness, metrics and the log."""

import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from andon.base import logs
from andon.faces.web.guards import Exposure
from andon.faces.web.room import Room
from andon.ledger import execution, people, tokens, worker
from andon.ledger.desk import Job
from tests.ledger.workshop import PASSWORD, Workshop, times_out_before
from tests.web.serving import client_of, served


def fails(context):
    raise ValueError("smtp://user:secret@mail")


@pytest.fixture
def shop(workspace, clock):
    workshop = Workshop(workspace, clock, jobs=lambda: [Job("scan", 60, fails)])
    with workshop.context:
        yield workshop


def samples(response):
    families = text_string_to_metric_families(response.text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_say_what_waits_and_what_fails(shop, clock):
    shop.propose("a"), shop.propose("b"), shop.propose("simulated", sandbox="trial")
    shop.post.script = [times_out_before]
    execution.execute(shop.context, [shop.approved("c")])
    worker.run_jobs(shop.context, only_due=False)
    clock.advance(minutes=2)
    with served(Room(shop.context, Exposure())) as site, client_of(site) as client:
        client.get("/api/proposals/p-nothing")
        found = samples(client.get("/api/metrics"))
    assert [found["andon_open_proposals", "workshop", each] for each in ("pending", "uncertain", "failed")] == [2, 1, 0]
    assert found["andon_oldest_proposal_seconds", "workshop", "pending"] == 120
    assert (found["andon_job_failing", "workshop.scan"], found["andon_job_failing", "ledger.expire"]) == (1, 0)
    assert found["andon_request_seconds_count", "GET", "/api/proposals/{id}", "404"] == 1


def test_beyond_this_machine_readiness_is_open_and_metrics_need_a_token(shop):
    people.add(shop.context, "ann", PASSWORD)
    secret = tokens.issue(shop.signed_in("ann"), "prometheus", read_only=True).token
    with served(Room(shop.context, Exposure(private=True))) as site, client_of(site) as client:
        assert client.get("/api/ready").json() == {"ready": True}
        assert client.get("/api/metrics").status_code == 401
        assert client.get("/api/metrics", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
        with shop.context.write() as tx:
            tx.db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        refused = client.get("/api/ready")
    assert (refused.status_code, refused.json()) == (503, {"ready": False, "code": "newer_format"})


def test_the_log_holds_no_secret_and_nothing_that_anyone_typed(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger("andon.events"), "handlers", [])
    logs.write_to(str(file := tmp_path / "andon.log"))
    id = shop.propose(to=["zoe@example.com"])
    with served(Room(shop.context, Exposure())) as site, client_of(site) as client:
        client.get("/?q=zoe"), client.get("/zoe"), client.get("/api/proposals/zoe")
        client.post("/api/proposals/reject", json={"ids": [id], "reason": "Zoe has left"})
    people.add(shop.context, "zoe", PASSWORD)
    worker.run_jobs(shop.context, only_due=False)
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    assert {"request", "proposal.rejected", "person.added", "job.done", "job.failed"} <= {
        each["event"] for each in lines
    }
    assert not [word for word in ("zoe", "secret", PASSWORD) if word in file.read_text().lower()]
