"""Executions that are left to a worker, and what listens beside the jobs."""

import threading
from contextlib import suppress
from dataclasses import replace

import pytest

from andon.base.errors import ConflictError
from andon.ledger import decisions, requests, worker
from andon.ledger.connector import Reach
from tests.ledger.workshop import dies_after, refuses


def test_only_what_was_asked_for_is_sent(shop):
    asked, unasked, rejected = map(shop.approved, "abc")
    with pytest.raises(ConflictError, match="must first"):
        requests.leave(shop.context, [shop.propose("d")])
    for _ in range(2):
        requests.leave(shop.context, [asked, rejected])
    assert shop.post.sent() == []
    decisions.reject(shop.context, [rejected], "No")
    worker.run_jobs(shop.context, only_due=True)
    assert (shop.post.sent_keys(), shop.get(unasked).status) == ([f"{asked}-1"], "approved")


def test_a_request_is_tried_once(shop):
    id = shop.approved()
    shop.post.script = [refuses]
    requests.leave(shop.context, [id])
    for _ in range(2):
        requests.carry_out(shop.context)
    assert (shop.get(id).status, shop.post.sent()) == ("failed", [])


def test_a_worker_that_dies_leaves_the_rest_to_the_next(shop):
    ids = list(map(shop.approved, "abc"))
    shop.post.script = [dies_after]
    requests.leave(shop.context, ids)
    with pytest.raises(SystemExit):
        requests.carry_out(shop.context)
    worker.run_jobs(shop.context, only_due=False)
    assert sorted(shop.post.sent_keys()) == sorted(f"{id}-1" for id in ids)
    assert {shop.get(id).status for id in ids} == {"executed"}


def test_a_fault_in_one_request_does_not_hold_up_the_rest(shop):
    faulty, sound = map(shop.approved, "ab")
    shop.kind.why_stale = lambda tx, proposal: 1 / 0 if proposal.id == faulty else None
    requests.leave(shop.context, [faulty, sound])
    with suppress(ZeroDivisionError):
        requests.carry_out(shop.context)
    requests.carry_out(shop.context)
    assert (shop.get(sound).status, "ZeroDivisionError" in str(shop.get(faulty).note)) == ("executed", True)


def test_a_refusal_is_left_on_the_proposal(shop):
    id = shop.approved()
    shop.post.reach = Reach.OUTSIDE
    requests.leave(shop.context, [id])
    requests.carry_out(shop.context)
    assert (shop.get(id).status, "nobody enrolled" in str(shop.get(id).note)) == ("approved", True)


def test_a_listener_that_fails_is_started_again_and_stops_with_the_worker(shop, monkeypatch):
    monkeypatch.setattr(worker, "_LISTEN_AGAIN_SECONDS", 0)
    calls, hearing = [], threading.Event()

    def listen(context, stop):
        calls.append("began")
        if len(calls) == 1:
            raise ConnectionError
        hearing.set()
        stop.wait()
        calls.append("ended")

    shop.context.desks["workshop"] = replace(shop.desk, listen=listen)
    with worker.listening(shop.context):
        assert hearing.wait(30)
    assert calls == ["began", "began", "ended"]
