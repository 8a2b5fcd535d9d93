from dataclasses import replace
from datetime import timedelta

import pytest

from andon.base.errors import AndonError, ConflictError
from andon.base.operations import Caller
from andon.ledger import decisions, lifecycle, worker
from andon.ledger.desk import Job
from andon.ledger.execution import execute, reconcile, resolve
from andon.ledger.operations.deciding import show
from andon.ledger.operations.records import audit
from tests.ledger.workshop import SAY, dies_after, dies_before, refuses, times_out_after, times_out_before

THREE = ["ann@example.com", "bob@example.com", "cy@example.com"]


def run(step, shop, id):
    return step(shop.context, [id])[0].status


def interrupted(shop, id, *script):
    shop.post.script = list(script)
    with pytest.raises(SystemExit):
        execute(shop.context, [id])


def test_each_action_is_sent_once_under_its_key(shop):
    id = shop.approved(to=THREE)
    assert run(execute, shop, id) == run(execute, shop, id) == run(reconcile, shop, id) == "executed"
    assert shop.post.sent_keys() == [f"{id}-1", f"{id}-2", f"{id}-3"]
    assert shop.kind.heard == ["approved", "executing", "executed"]


def test_nothing_is_sent_while_one_of_those_named_is_not_approved(shop):
    with pytest.raises(ConflictError, match="andon approve"):
        execute(shop.context, [shop.approved("a"), shop.propose("b")])
    assert shop.post.sent() == []


def test_the_claim_is_committed_and_the_store_is_free_during_the_call(shop):
    def looks(post, action):
        with shop.context.for_caller(Caller()).write() as tx:
            assert show(tx.context, action.id).actions[0].status == "executing"
        return post.deliver(action)

    shop.post.script = [looks]
    assert run(execute, shop, shop.approved()) == "executed"


@pytest.mark.parametrize("to", [THREE, []])
def test_a_plan_that_went_stale_after_approval_is_not_carried_out(shop, to):
    stale, fine = shop.approved("a", to, stamps=10), shop.approved("b")
    shop.kind.stale.add("a")
    with pytest.raises(ConflictError, match="is stale"):
        execute(shop.context, [stale, fine])
    assert (shop.get(stale).status, shop.post.sent_keys()) == ("stale", [f"{fine}-1"])
    shop.approved("c", stamps=10)


def test_an_approval_is_void_once_it_expires_or_its_destination_changes(shop, clock):
    expiring, moved = shop.approved("a", expires_at=clock() + timedelta(hours=1)), shop.approved("b")
    clock.advance(hours=1)
    shop.post.destination = "elsewhere"
    with pytest.raises(ConflictError, match=r"(?s)is expired.*now sends to elsewhere"):
        execute(shop.context, [expiring, moved])
    assert shop.post.sent() == []


def test_an_address_that_changes_after_approval_is_not_used(shop):
    id = shop.approved()
    execute(shop.context, [shop.propose(to=["moved@example.com"])])
    assert shop.post.sent() == [{"key": f"{id}-1", "to": "ann@example.com"}]


def test_an_opt_out_stops_that_action_alone(shop):
    id = shop.approved(to=THREE)
    shop.kind.opted_out.add("bob@example.com")
    assert run(execute, shop, id) == "executed"
    assert shop.steps(id) == ["executed", "cancelled", "executed"]


def test_a_desk_may_refuse_to_send_and_leave_it_approved(shop):
    def capped(tx, proposal, action):
        raise AndonError("Enough for today.")

    id = shop.approved()
    shop.kind.why_stop = capped
    with pytest.raises(AndonError, match="Enough"):
        execute(shop.context, [id])
    assert shop.get(id).status == "approved"


def test_a_refusal_is_not_recorded_as_executed_and_only_a_request_retries_it(shop):
    id = shop.approved(to=THREE)
    shop.post.script = [refuses]
    assert run(execute, shop, id) == run(reconcile, shop, id) == "failed"
    assert shop.steps(id) == ["failed", "executed", "executed"]
    assert run(execute, shop, id) == "executed"
    assert len(shop.post.sent_keys()) == 3


def test_rejecting_what_is_left_does_not_hide_what_went_out(shop):
    id = shop.approved(to=THREE)
    shop.post.script = [refuses]
    execute(shop.context, [id])
    assert decisions.reject(shop.context, [id], "Leave it")[0].status == "executed"
    assert shop.steps(id) == ["cancelled", "executed", "executed"]


def test_a_desk_may_withdraw_a_proposal_when_its_action_fails(shop):
    id = shop.approved(to=THREE)
    shop.post.script = [refuses]
    shop.kind.action_changed = lambda tx, proposal, action: lifecycle.withdraw(tx, proposal, SAY(text="Give up"))
    with pytest.raises(ConflictError, match="withdrawn"):
        execute(shop.context, [id])
    assert (shop.steps(id), shop.post.sent()) == (["cancelled"] * 3, [])


def test_a_send_that_times_out_is_never_repeated_by_itself(shop, clock):
    id = shop.approved()
    shop.post.script, shop.post.lookups_lag = [times_out_after], True
    assert run(execute, shop, id) == run(execute, shop, id) == run(reconcile, shop, id) == "uncertain"
    clock.advance(days=9)
    entries = audit(shop.context).total
    worker.run_jobs(shop.context, only_due=False)
    assert audit(shop.context).total == entries
    shop.post.lookups_lag = False
    assert [each.status for each in reconcile(shop.context)] == ["executed"]
    assert len(shop.post.sent()) == 1


def test_a_librarys_error_text_is_not_stored(shop):
    id = shop.approved()
    shop.post.script = [times_out_before]
    execute(shop.context, [id])
    assert "secret" not in repr(show(shop.context, id))


def test_a_run_that_died_after_the_far_side_committed_is_recovered_and_finished(shop):
    id = shop.approved(to=THREE)
    interrupted(shop, id, dies_after)
    shop.kind.stale.add("a")
    assert run(reconcile, shop, id) == "executed"
    assert shop.post.sent_keys() == [f"{id}-1", f"{id}-2", f"{id}-3"]


def test_it_is_resent_only_after_the_lease_and_only_under_a_unique_key(shop, clock):
    id = shop.approved()
    interrupted(shop, id, dies_before)
    shop.post.unique_keys = True
    assert run(reconcile, shop, id) == "executing"
    clock.advance(seconds=60)
    shop.post.unique_keys = False
    assert (run(reconcile, shop, id), shop.post.sent()) == ("uncertain", [])
    shop.post.unique_keys = True
    assert (run(reconcile, shop, id), len(shop.post.sent())) == ("executed", 1)


def test_a_resend_that_is_refused_or_stopped_leaves_the_first_attempt_in_doubt(shop):
    id = shop.approved()
    shop.post.script, shop.post.unique_keys = [times_out_before, refuses], True
    assert run(execute, shop, id) == run(reconcile, shop, id) == "uncertain"
    shop.kind.stale.add("a")
    assert (run(reconcile, shop, id), shop.post.sent()) == ("uncertain", [])


def test_resending_does_not_go_on_for_ever(shop):
    id = shop.approved()
    shop.post.script, shop.post.unique_keys = [times_out_before] * 9, True
    for step in [execute] + [reconcile] * 8:
        step(shop.context, [id])
    assert show(shop.context, id).actions[0].attempts == 5


def test_a_lookup_is_not_made_at_another_destination(shop):
    id = shop.approved()
    shop.post.script = [times_out_after]
    execute(shop.context, [id])
    shop.post.destination = "elsewhere"
    assert run(reconcile, shop, id) == "uncertain"


@pytest.mark.parametrize(("happened", "status", "sends"), [(True, "executed", 0), (False, "failed", 1)])
def test_a_person_settles_an_uncertain_action(shop, clock, happened, status, sends):
    id = shop.approved()
    interrupted(shop, id, dies_before)
    with pytest.raises(ConflictError, match="nothing uncertain"):
        resolve(shop.context, id, happened=happened)
    clock.advance(seconds=60)
    assert resolve(shop.context, f"{id}-1", happened=happened).status == status
    assert (run(execute, shop, id), len(shop.post.sent())) == ("executed", sends)


def test_a_late_refusal_is_fenced_out(shop, clock):
    def overtaken(post, action):
        clock.advance(seconds=60)
        resolve(shop.context, id, happened=False)
        execute(shop.context, [id])
        return refuses(post, action)

    id = shop.approved()
    shop.post.script = [overtaken, times_out_after]
    assert run(execute, shop, id) == "uncertain"
    assert audit(shop.context).items[-1].event == "action.answered_late"


def test_late_proof_that_it_happened_outweighs_a_persons_guess(shop, clock):
    def slow(post, action):
        clock.advance(seconds=60)
        resolve(shop.context, id, happened=False)
        decisions.reject(shop.context, [id], "Gave up")
        return post.deliver(action)

    id = shop.approved()
    shop.post.script = [slow]
    assert run(execute, shop, id) == "executed"


def test_workers_share_each_jobs_interval_and_outlive_a_failing_job(shop, clock):
    ran, warnings = [], []
    jobs = [Job("broken", 60, lambda context: 1 / 0), Job("scan", 600, lambda context: ran.append(clock()))]
    shop.context.desks["workshop"] = replace(shop.desk, jobs=lambda: jobs)
    id, start = shop.approved(expires_at=clock() + timedelta(minutes=8)), clock()
    for _ in range(3):
        for _worker in range(2):
            worker.run_jobs(shop.context.for_caller(Caller(warn=warnings.append)), only_due=True)
        clock.advance(minutes=5)
    assert (ran, len(warnings)) == ([start, start + timedelta(minutes=10)], 3)
    assert (shop.get(id).status, shop.post.sent(), audit(shop.context).items[-1].actor) == ("expired", [], "worker")
