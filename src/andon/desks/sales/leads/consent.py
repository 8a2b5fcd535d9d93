"""A lead's two rights: to get no mail, and to be forgotten."""

from sqlalchemy import delete, select

from andon.base.mail import is_address
from andon.desks.sales.leads import opt_outs, rows
from andon.desks.sales.results import OptedOut
from andon.desks.sales.schema import conversations, leads, scores, turns
from andon.desks.sales.workflows.detecting import settle
from andon.ledger import erasure
from andon.ledger.context import Context
from andon.ledger.transaction import Transaction


def opt_out(context: Context, who: str) -> OptedOut:
    """`who` is a lead, or an address that may one day be imported."""
    with context.write() as tx:
        if is_address(who.strip()) and not rows.named(tx, who):
            opt_outs.add(tx, [who])
            tx.audit("sales.opted_out", "")
            return OptedOut(None)
        lead = rows.get(tx, who)
        rows.change(tx, lead.id, opted_out=True)
        opt_outs.add(tx, filter(None, [lead.email]), lead.sandbox)
        tx.audit("sales.opted_out", lead.id, sandbox=lead.sandbox)
        settle(tx, lead.sandbox, [lead.id])
        return OptedOut(lead.id)


def erase(tx: Transaction, subject: str) -> bool:
    """Deletes a lead or a conversation. The ledger blanks its own rows about the subject."""
    # Until a conversation is joined to its lead, it is a subject of its own.
    for id in tx.db.scalars(select(conversations.c.id).where(conversations.c.lead_id == subject)).all():
        erasure.erase(tx.context, id)
    tx.db.execute(delete(turns).where(turns.c.conversation_id == subject))
    tx.db.execute(delete(scores).where(scores.c.lead.in_(select(leads.c.seq).where(leads.c.id == subject))))
    deleted = [tx.db.execute(delete(table).where(table.c.id == subject)).rowcount for table in (conversations, leads)]
    return any(deleted)
