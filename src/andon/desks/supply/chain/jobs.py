"""What the worker does for the chain. With nothing to follow, it loads no planner."""

from sqlalchemy import select

from andon.desks.supply.stored import schema
from andon.ledger import signals, worker
from andon.ledger.context import Context
from andon.ledger.records import REAL, Signal
from andon.ledger.transaction import Transaction

MACHINE_DOWN, UNMAPPED = "machine_down", "machine_unmapped"


def review_setbacks(tx: Transaction, signal: Signal | None = None) -> None:
    """Something has changed that may bear on them."""
    worker.hasten(tx, "supply.chain")


def follow_setbacks(context: Context) -> None:
    with context.read() as tx:
        hurt = set(tx.db.scalars(select(schema.setbacks.c.sandbox).distinct()))
        hurt |= {each.sandbox for each in signals.open_of_kind(tx, UNMAPPED)}
        if not (hurt or signals.open_of_kind(tx, MACHINE_DOWN)):
            return
    from andon.desks.supply.chain import following, stops
    from andon.desks.supply.recovery.options import Budget

    with context.read() as tx:
        hurt.update(stops.machines_down(tx))
    for sandbox in sorted(hurt):
        following.follow(context, sandbox, Budget())


def read_mail(context: Context) -> None:
    from andon.ledger import post

    with context.read() as tx:
        has_plant = tx.db.scalar(select(select(schema.sites).where(schema.sites.c.sandbox == REAL).exists()))
    if has_plant and (mailboxes := post.post_office(context).mailboxes()):
        from andon.desks.supply.delays import intake

        intake.read_mailboxes(context, mailboxes)
