"""Runs the ledger's jobs and each desk's. Any number of workers may share a workspace."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from sqlalchemy import delete, select, update

from andon.base.errors import AndonError, system_error
from andon.base.logs import code_of, log
from andon.ledger import execution, lifecycle, notices, requests
from andon.ledger.context import Context
from andon.ledger.desk import Job
from andon.ledger.results import JobRun
from andon.ledger.schema import jobs
from andon.ledger.transaction import Transaction
from andon.store.database import upsert

POLL_SECONDS = 2
_LISTEN_AGAIN_SECONDS = 30
_STOP_SECONDS = 5
_ROUNDS = 3  # of jobs that hasten one another


def expire(context: Context) -> None:
    with context.read() as tx:
        due = lifecycle.any_due_to_expire(tx)
    if due:
        with context.write() as tx:
            lifecycle.expire_due(tx)


def all_jobs(context: Context) -> dict[str, Job]:
    own = [
        Job("expire", 60, expire),
        Job("execute", POLL_SECONDS, requests.carry_out),
        Job("reconcile", 60, execution.reconcile),
        Job("notify", 300, notices.send_due),
    ]
    by_owner = {"ledger": own} | {desk.name: list(desk.jobs()) for desk in context.desks.values()}
    return {f"{owner}.{job.name}": job for owner, owned in by_owner.items() for job in owned}


def run_jobs(context: Context, *, only_due: bool) -> list[JobRun]:
    """A job that fails is reported, and the others still run."""
    runs, waiting = {}, all_jobs(context)
    for _ in range(_ROUNDS):
        for name, job in waiting.items():
            try:
                if run_job(context, name, job, only_due=only_due):
                    runs[name] = JobRun(name, None)
            except Exception as error:
                runs[name] = JobRun(name, report(context, name, error))
        # A worker that keeps running gets to the hastened ones at its next poll.
        waiting = {} if only_due else _hastened(context, [name for name, run in runs.items() if not run.error])
    return list(runs.values())


def hasten(tx: Transaction, name: str) -> None:
    """Makes a job, named DESK.JOB, due as soon as this transaction commits. It is all that a reaction need do."""
    tx.db.execute(delete(jobs).where(jobs.c.name == name))


def _hastened(context: Context, among: Sequence[str]) -> dict[str, Job]:
    recurring = {name: job for name, job in all_jobs(context).items() if job.interval_seconds > POLL_SECONDS}
    if not (wanted := recurring.keys() & among):
        return {}
    with context.read() as tx:
        wanted -= set(tx.db.scalars(select(jobs.c.name)))
    return {name: job for name, job in recurring.items() if name in wanted}


def run_job(context: Context, name: str, job: Job, *, only_due: bool) -> bool:
    """Whether it ran. One that is due at every poll is not worth a commit or a line of the log each time."""
    worker = _unattended(context)
    if job.interval_seconds <= POLL_SECONDS:
        job.run(worker)
        return True
    if not _take_turn(worker, name, job.interval_seconds if only_due else 0):
        return False
    started = time.monotonic()
    try:
        job.run(worker)
    except Exception as error:
        with suppress(AndonError):  # the failure may be the store's
            _record_end(worker, name, code_of(error))
        raise
    _record_end(worker, name, None)
    log("job.done", job=name, seconds=round(time.monotonic() - started, 3))
    return True


def report(context: Context, name: str, error: Exception) -> str:
    log("job.failed", job=name, code=code_of(error))
    if isinstance(error, OSError):
        error = system_error(error)
    told = str(error) if isinstance(error, AndonError) else repr(error)
    context.caller.warn(f"The job {name} failed: {told}")
    return told


def keep_running(context: Context, stop: threading.Event, ready: Callable[[], bool] = lambda: True) -> None:
    with listening(context):
        while not stop.wait(POLL_SECONDS):
            if ready():
                run_jobs(context, only_due=True)


@contextmanager
def listening(context: Context) -> Iterator[None]:
    stop = threading.Event()

    def keep_listening(name: str, listen: Callable[[Context, threading.Event], object]) -> None:
        while not stop.is_set():
            try:
                listen(_unattended(context), stop)
            except Exception as error:
                report(context, f"{name}.listen", error)
            stop.wait(_LISTEN_AGAIN_SECONDS)

    targets = [partial(keep_listening, desk.name, desk.listen) for desk in context.desks.values() if desk.listen]
    with in_threads(stop, *targets):
        yield


@contextmanager
def in_threads(stop: threading.Event, *targets: Callable[[], object]) -> Iterator[None]:
    threads = [threading.Thread(target=each, name="andon-jobs", daemon=True) for each in targets]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(_STOP_SECONDS)


def _unattended(context: Context) -> Context:
    worker = context.for_caller(context.caller)
    worker.unattended = True
    return worker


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
        upsert(tx.db, jobs, {"name": name, "started_at": tx.now}, "name")
        return True


def _record_end(context: Context, name: str, failure: str | None) -> None:
    with context.write() as tx:
        changed = jobs.c.name == name, jobs.c.failure.is_distinct_from(failure)
        tx.db.execute(update(jobs).where(*changed).values(failure=failure))
