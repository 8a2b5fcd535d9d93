"""Replan: what was approved, on that machine, once."""

from typing import NamedTuple

from andon.base.errors import AndonError
from andon.base.messages import Message
from andon.desks.fleet.loop import decisions, messages, routes
from andon.ledger import execution, lifecycle, proposal_rows, worker
from andon.ledger.context import Context
from andon.ledger.records import Proposal, Status

_UNSENT = (Status.APPROVED, Status.FAILED)


class Dispatch(NamedTuple):
    proposal: Proposal
    attempted: bool  # by this call
    obstacle: Message | None = None  # why nothing was tried


def dispatch(context: Context, id: str) -> Dispatch:
    """One that is pending stays so. One that was rejected, or no longer holds, is refused."""
    worker.expire(context)
    with context.read() as tx:
        proposal = decisions.find(tx, id)
    if proposal.status is Status.PENDING:
        return Dispatch(proposal, False)
    unsent = proposal.status in _UNSENT
    if unsent and (obstacle := _refresh_source(context, proposal)):
        return Dispatch(proposal, False, obstacle)
    return Dispatch(execution.execute(context, [proposal.id])[0], unsent)


def _refresh_source(context: Context, proposal: Proposal) -> Message | None:
    """So that the last check before sending sees the machine as it is now."""
    name = proposal.payload["source"]
    if proposal.payload["source_kind"] not in ("live", "demo"):
        return None
    from andon.desks.fleet.feeds import live

    try:
        polled = live.poll(context, name)
    except AndonError as error:
        silent = error.code == "source_unavailable" and proposal.kind == routes.ACTION
        return messages.SOURCE_SILENT(source=name) if silent else None
    if polled.sandbox != proposal.sandbox:
        with context.write() as tx:
            if (current := proposal_rows.refresh(tx, proposal)).status in _UNSENT:
                lifecycle.close(tx, current, Status.STALE, messages.SOURCE_CHANGED(source=name))
    return None
