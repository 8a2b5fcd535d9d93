"""Runs the ledger's jobs and each desk's. Any number of workers may share a workspace."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import NoReturn

from sqlalchemy import delete, insert, select

from andon.base.errors import AndonError
from andon.ledger import execution, lifecycle
from andon.ledger.context import Context
from andon.ledger.desk import Job
from andon.ledger.results import JobRun
from andon.ledger.schema import jobs
from andon.ledger.transaction import Transaction

_POLL_SECONDS = 2


def expire(context: Context) -> None:
    with context.read() as tx:
        due = lifecycle.any_due_to_expire(tx)
    if due:
        with context.write() as tx:
            lifecycle.expire_due(tx)


def all_jobs(context: Context) -> dict[str, Job]:
    own = {"ledger": [Job("expire", 60, expire), Job("reconcile", 60, execution.reconcile)]}
    by_owner = own | {desk.name: list(desk.jobs()) for desk in context.desks.values()}
    return {f"{owner}.{job.name}": job for owner, owned in by_owner.items() for job in owned}


def run_jobs(context: Context, *, only_due: bool) -> list[JobRun]:
    """A job that fails is reported, and the others still run."""
    worker = context.for_caller(context.caller)
    worker.unattended = True
    runs = []
    for name, job in all_jobs(worker).items():
        try:
            if _take_turn(worker, name, job.interval_seconds if only_due else 0):
                job.run(worker)
                runs.append(JobRun(name, None))
        except Exception as error:
            told = str(error) if isinstance(error, AndonError) else repr(error)
            context.caller.warn(f"The job {name} failed: {told}")
            runs.append(JobRun(name, told))
    return runs


def keep_running(context: Context, sleep: Callable[[float], None] = time.sleep) -> NoReturn:
    while True:
        run_jobs(context, only_due=True)
        sleep(_POLL_SECONDS)


def _take_turn(context: Context, name: str, interval_seconds: float) -> bool:
    def is_due(tx: Transaction) -> bool:
        started = tx.db.scalar(select(jobs.c.started_at).where(jobs.c.name == name))
        # A start that lies in the future means that the clock was set back.
        return started is None or abs(tx.now - started) >= timedelta(seconds=interval_seconds)

    with context.read() as tx:
        if not is_due(tx):
            return False
    with context.write() as tx:
        if not is_due(tx):
            return False
        tx.db.execute(delete(jobs).where(jobs.c.name == name))
        tx.db.execute(insert(jobs), {"name": name, "started_at": tx.now})
        return True
