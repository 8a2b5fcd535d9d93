"""The record of each run."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import Row, insert, select

from andon.base.listing import Listing, Paged
from andon.base.messages import Message
from andon.desks.sales.results import Batch, PastRun
from andon.desks.sales.schema import runs
from andon.ledger import browsing
from andon.ledger.records import REAL, Json
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows

INBOUND, OUTBOUND, BRIEFING = "inbound_sales", "outbound_growth", "daily_ops_briefing"
AGENTS = {INBOUND: "sales-ops", OUTBOUND: "growth", BRIEFING: "ops-lead"}


def record(
    tx: Transaction,
    workflow: str,
    sandbox: str,
    counts: dict[str, int],
    notes: Sequence[Message],
    batches: Sequence[Batch],
    briefing: Json | None,
) -> PastRun:
    id = tx.new_id("r", runs.c.id)
    content = {
        "counts": counts,
        "notes": [note.to_record() for note in notes],
        "batches": list(map(asdict, batches)),
        "briefing": briefing,
    }
    row = {"id": id, "sandbox": sandbox, "workflow": workflow, "at": tx.now, "actor": tx.actor, "content": content}
    tx.db.execute(insert(runs), row)
    tx.audit("sales.workflow_run", id, {"workflow": workflow, **counts}, sandbox=sandbox)
    return _past(tx, tx.db.execute(select(runs).where(runs.c.id == id)).one())


def page(tx: Transaction, listing: Listing, *, workflow: str | None = None, sandbox: str = REAL) -> Paged[PastRun]:
    """Newest first."""
    chosen = [runs.c.sandbox == sandbox, *[runs.c.workflow == workflow] * bool(workflow)]
    total = count_rows(tx.db, runs, *chosen)
    listing = listing.within(total)
    query = select(runs).where(*chosen).order_by(runs.c.seq.desc()).limit(listing.size).offset(listing.offset)
    return listing.of([_past(tx, row) for row in tx.db.execute(query).all()], total)


def _past(tx: Transaction, row: Row[Any]) -> PastRun:
    return PastRun(
        id=row.id,
        workflow=row.workflow,
        agent=AGENTS[row.workflow],
        at=row.at,
        actor=str(browsing.names(tx, [row.actor]).get(row.actor) or row.actor),
        simulated=row.sandbox != REAL,
        notes=list(map(Message.from_record, row.content["notes"])),
        batches=[Batch(**each) for each in row.content["batches"]],
        **row.content["counts"],
    )
