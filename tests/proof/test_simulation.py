"""Seeded histories of the real ledger under faults. benchmarks/simulation.py runs long ones."""

import os
from contextlib import contextmanager
from datetime import timedelta
from itertools import count

import pytest

from andon.ledger import actions, claims, execution, lifecycle, requests, workspace
from andon.ledger.connector import Refused
from andon.ledger.context import Context
from andon.ledger.keeping import restoring
from andon.ledger.transaction import Transaction
from tests.ledger.workshop import SAY
from tests.proof.model import BrokenPromiseError, Letter
from tests.proof.scheduling import FAR_STEPS, STORE_STEPS
from tests.proof.simulation import simulation

pytestmark = pytest.mark.sqlite


@pytest.mark.parametrize("seed", range(2))
def test_no_effect_is_unapproved_repeated_or_unaudited_and_nothing_is_lost(workspace, seed):
    with simulation(workspace, seed, os.environ.get("ANDON_DATABASE_URL")) as run:
        run.run(actions=80, restores=1)
    assert all(run.counts[each] for each in ("restore", "clock back", "clock forward"))


def test_a_seed_replays_its_history(tmp_path):
    def history(name):
        with simulation(tmp_path / name, 5) as run:
            run.run(actions=20, restores=0)
            return run.model.query("SELECT at, event, about FROM audit_entries ORDER BY seq")

    assert history("first") == history("second")


@pytest.mark.parametrize("fault", ["kill", "fail"])
@pytest.mark.parametrize("seed", range(2))
def test_a_fault_at_each_step_of_a_proposals_life_breaks_no_promise(data_dir, fault, seed):
    struck = []
    with simulation(data_dir, seed) as run:
        run.pick = lambda *statuses: list(run.model.letters)[-1:]
        run.far_side.troubled = False
        for target in count():
            steps = count()

            def strike(process, step, steps=steps, target=target):
                return struck.append(step) or fault if next(steps) == target else None

            run.fault = strike
            run.propose(Letter(str(target), ("ann", "bob"), 0, run.now + timedelta(days=999)))
            run.approve()
            run.request()
            run.scheduler.drain()
            run.far_side.script = ["answer", "time out"]
            for step in (run.work, run.reconcile):
                step()
                run.scheduler.drain()
            run.fault, run.far_side.script = lambda process, step: None, []
            run.come_to_rest()
            if len(struck) == target:
                break
    assert set(struck) == {*STORE_STEPS, *FAR_STEPS}


def _silent_about(event):
    audit = Transaction.audit
    return lambda tx, name, *rest, **named: name == event or audit(tx, name, *rest, **named)


def _claims_whatever_it_finds(tx, proposal, seen, *, first_of_run, claim=claims.claim):
    return claim(tx, proposal, actions.refresh(tx, proposal, seen), first_of_run=first_of_run)


def _drops_requests_first(context):
    with context.write() as tx:
        ids = tx.db.exec_driver_sql("DELETE FROM execution_requests RETURNING proposal_id").scalars().all()
    execution.execute(context, ids)


@contextmanager
def _answers_without_committing(context, write=Context.write):
    with write(context) as tx:
        yield tx
        tx.seal()
        tx.db.connection.driver_connection.rollback()


BROKEN = {
    "ignores expiry and staleness": (lifecycle, "why_void", lambda *_, **__: None, "unapproved|wrong answer"),
    "resends what a backup approved": (workspace, "predates_restore", lambda *_: False, "unapproved|twice"),
    "resends what is uncertain": (actions, "UNSENT", actions.UNSENT | {"uncertain"}, "twice|untrue"),
    "lets two processes claim": (claims, "claim", _claims_whatever_it_finds, "twice"),
    "takes a timeout for a refusal": (execution, "_no_answer", lambda *_: Refused(SAY(text="No.")), "untrue"),
    "sends before it audits": (Transaction, "audit", _silent_about("action.executing"), "unaudited"),
    "trusts a backup": (restoring, "_doubt_actions", lambda *_: [], "unaudited"),
    "drops a request before its try": (requests, "carry_out", _drops_requests_first, "lost"),
    "answers without committing": (Context, "write", _answers_without_committing, "lost"),
}


@pytest.mark.parametrize("flaw", BROKEN)
def test_the_model_catches_a_ledger_that(flaw, tmp_path, monkeypatch):
    *patch, verdict = BROKEN[flaw]
    monkeypatch.setattr(*patch)

    def search():
        # With an odd seed the far side has unique keys, and only then does the ledger itself resend.
        for seed in range("backup" in flaw, 40, 2):
            with simulation(tmp_path / str(seed) / "data", seed) as run:
                run.run(actions=60, restores="backup" in flaw)

    with pytest.raises(BrokenPromiseError, match=f"^({verdict}):"):
        search()
