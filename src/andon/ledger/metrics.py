"""The workspace's state as Prometheus gauges. They are read from the store, so every process gives the same."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily as Gauge
from sqlalchemy import func, select

from andon.ledger import audit, lifecycle
from andon.ledger.records import REAL
from andon.ledger.schema import execution_requests, jobs, proposals, signals
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows


def gauges(tx: Transaction) -> Iterator[Gauge]:
    yield from _proposals(tx)
    open_signals = Gauge("andon_open_signals", "Real signals that are not resolved.", labels=["desk"])
    for desk in tx.context.desks:
        unresolved = signals.c.desk == desk, signals.c.resolved_at.is_(None), signals.c.sandbox == REAL
        open_signals.add_metric([desk], tx.db.scalar(select(func.count()).where(*unresolved)) or 0)
    yield open_signals
    requested = count_rows(tx.db, execution_requests)
    yield Gauge("andon_execution_requests", "Executions that wait for a worker.", requested)
    yield Gauge("andon_audit_entries", "The length of the audit trail.", (audit.head(tx.db) or (0,))[0])
    started = Gauge("andon_job_started_timestamp_seconds", "When each job last began.", labels=["name"])
    failing = Gauge("andon_job_failing", "1 if the job's last run failed.", labels=["name"])
    for job in tx.db.execute(select(jobs)):
        started.add_metric([job.name], job.started_at.timestamp())
        failing.add_metric([job.name], job.failure is not None)
    yield from (started, failing)


def _proposals(tx: Transaction) -> Iterator[Gauge]:
    statuses, same = sorted(map(str, lifecycle.OPEN)), (proposals.c.desk, proposals.c.status)
    query = select(*same, func.count(), func.min(proposals.c.created_at)).group_by(*same)
    rows = tx.db.execute(query.where(proposals.c.status.in_(statuses), proposals.c.sandbox == REAL))
    found = {(desk, status): (count, (tx.now - first).total_seconds()) for desk, status, count, first in rows}
    counts = Gauge("andon_open_proposals", "Real proposals that have not ended.", labels=["desk", "status"])
    ages = Gauge("andon_oldest_proposal_seconds", "The age of the oldest of them.", labels=["desk", "status"])
    for labels in ((desk, status) for desk in tx.context.desks for status in statuses):
        count, age = found.get(labels, (0, 0))
        counts.add_metric(labels, count)
        ages.add_metric(labels, age)
    yield from (counts, ages)
