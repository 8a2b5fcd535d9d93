"""Real processes on one store."""

import multiprocessing
import os
import signal

import pytest

from andon.base.errors import ConflictError
from andon.ledger import decisions, execution, reservations
from andon.ledger.operations.deciding import inbox
from andon.ledger.operations.records import audit
from tests.ledger.workshop import Workshop

# Each child is forked from a clean server that has done the slow imports once.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload([__name__, "psycopg", "sqlalchemy.dialects.postgresql", "alembic.command"])


def _child(work, workspace, environment, start, argument):
    os.environ.clear()
    os.environ.update(environment)
    shop = Workshop(workspace)
    start.wait(timeout=60)
    with shop.context:
        work(shop, argument)


def at_once(work, workspace, arguments):
    start = PROCESSES.Barrier(len(arguments))
    children = [
        PROCESSES.Process(target=_child, args=(work, workspace, dict(os.environ), start, each), daemon=True)
        for each in arguments
    ]
    for child in children:
        child.start()
    for child in children:
        child.join(timeout=120)
    return [child.exitcode for child in children]


def _propose(shop, key):
    shop.propose(key)


def test_several_processes_may_open_a_new_workspace_and_propose_the_same(workspace):
    assert at_once(_propose, workspace, "aaaabb") == [0] * 6
    with Workshop(workspace).context as context:
        assert (inbox(context, status="all").total, audit(context, verify=True).intact) == (2, True)


def _execute(shop, ids):
    execution.execute(shop.context, ids)


def test_eight_processes_executing_the_same_twenty_actions_send_twenty(shop, workspace):
    ids = [shop.approved(str(n), ["ann@example.com", "bob@example.com"]) for n in range(10)]
    assert at_once(_execute, workspace, [ids, ids[::-1]] * 4) == [0] * 8
    assert sorted(shop.post.sent_keys()) == sorted(f"{id}-{n}" for id in ids for n in (1, 2))
    assert (inbox(shop.context, status="executed").total, audit(shop.context, verify=True).intact) == (10, True)


def _approve(shop, id):
    try:
        decisions.approve(shop.context, [id])
    except ConflictError:
        raise SystemExit(3) from None


def test_competing_approvals_never_reserve_more_than_there_is(shop, workspace):
    ids = [shop.propose(str(n), stamps=3) for n in range(6)]
    assert sorted(at_once(_approve, workspace, ids)) == [0, 0, 0, 3, 3, 3]
    with shop.context.read() as tx:
        assert sum(each.quantity for each in reservations.held(tx, "")) == 9


def _die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def _killed_after_sending(shop, id):
    shop.post.script = [lambda post, action: _die(post.deliver(action))]
    execution.execute(shop.context, [id])


def _killed_while_recording(shop, id):
    shop.kind.action_changed = _die
    execution.execute(shop.context, [id])


@pytest.mark.parametrize("work", [_killed_after_sending, _killed_while_recording])
def test_a_kill_after_the_far_side_commits_leaves_exactly_one_effect(shop, workspace, work):
    id = shop.approved()
    assert at_once(work, workspace, [id]) == [-signal.SIGKILL]
    execution.execute(shop.context, [id])
    assert [each.status for each in execution.reconcile(shop.context)] == ["executed"]
    assert (shop.post.sent_keys(), audit(shop.context, verify=True).intact) == ([f"{id}-1"], True)
