"""What the worker does for the desk. In a workspace with nothing to tell, it writes nothing."""

from sqlalchemy import Table, select

from andon.desks.sales.schema import conversations, leads
from andon.desks.sales.settings import sales_settings
from andon.desks.sales.workflows import detecting, running
from andon.desks.sales.workflows.runs import BRIEFING, INBOUND
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.schema import proposals, signals


def watch(context: Context) -> None:
    if not _holds_any(context, leads, conversations):
        return
    if sales_settings(context.settings).draft_unasked:
        running.run(context, INBOUND)
    else:
        detecting.detect(context)


def brief(context: Context) -> None:
    if _holds_any(context, signals, proposals):
        running.run(context, BRIEFING)


def _holds_any(context: Context, *tables: Table) -> bool:
    with context.read() as tx:
        return any(tx.db.scalar(select(select(each).where(each.c.sandbox == REAL).exists())) for each in tables)
