"""Executions that were asked for, and left to a worker."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import delete, select

from andon.base.errors import AndonError
from andon.ledger import execution, proposal_rows
from andon.ledger.context import Context
from andon.ledger.messages import NOT_SENT
from andon.ledger.records import Proposal, Status
from andon.ledger.schema import execution_requests
from andon.store.database import StoreError, upsert

_OLDEST = select(execution_requests).order_by(execution_requests.c.requested_at).limit(200)


def leave(context: Context, ids: Sequence[str]) -> list[Proposal]:
    with context.write() as tx:
        chosen = execution.executable(tx, ids)
        for proposal in chosen:
            if proposal.status is not Status.EXECUTED:
                upsert(tx.db, execution_requests, {"proposal_id": proposal.id, "requested_at": tx.now}, "proposal_id")
                tx.audit("proposal.execution_requested", proposal.id, sandbox=proposal.sandbox)
        return chosen


def carry_out(context: Context) -> None:
    """A request is dropped after its try, so a worker that dies leaves it for the next. The claim guards each send."""
    with context.read() as tx:
        waiting = [row._asdict() for row in tx.db.execute(_OLDEST)]
    for request in waiting:
        with context.read() as tx:
            if tx.db.execute(select(execution_requests).filter_by(**request)).first() is None:
                continue
        try:
            execution.execute(context, [request["proposal_id"]])
        except StoreError:
            raise
        except AndonError as refusal:
            _drop(context, request, str(refusal))
        except Exception as error:
            # It would otherwise fail at the head of the queue for ever.
            _drop(context, request, type(error).__name__)
            raise
        else:
            _drop(context, request)


def _drop(context: Context, request: Mapping[str, Any], refusal: str | None = None) -> None:
    with context.write() as tx:
        dropped = tx.db.execute(delete(execution_requests).filter_by(**request)).rowcount
        if dropped and refusal and proposal_rows.get(tx, request["proposal_id"]).status is Status.APPROVED:
            proposal_rows.change(tx, request["proposal_id"], note=NOT_SENT(reason=refusal).to_record())
