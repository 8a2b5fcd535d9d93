"""The workspace's mail, for any desk: `post_office(context)` sends it, and `read` takes in what has come."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, cast

from sqlalchemy import select

from andon.base.mail import Mailbox, Outgoing, Received
from andon.ledger import actions, claims, proposal_rows, schema
from andon.ledger.connector import Answer, Connector, Done
from andon.ledger.context import Context
from andon.ledger.transaction import Transaction
from andon.store.database import batches, upsert

POST_OFFICE = "mail"

_positions = schema.mailbox_positions


class PostOffice(Connector, Protocol):
    """As a connector it sends a payload of `to`, `subject` and `body`. With no server, `destination` is empty."""

    def deliver(self, mail: Outgoing) -> Answer:
        """One try, with no transaction open."""

    def mailboxes(self) -> Sequence[Mailbox]:
        """Those in the settings."""

    def file(self, path: Path) -> Mailbox:
        """An mbox file, or one saved message."""


def post_office(context: Context) -> PostOffice:
    return cast(PostOffice, context.connector(POST_OFFICE))


def read(
    context: Context,
    reader: str,
    mailbox: Mailbox,
    take: Callable[[Transaction, list[Received]], object],
    *,
    again: bool = False,
) -> None:
    """Gives `take` what is new to this reader, in the transaction that moves its place. A message may come twice."""
    own = _positions.c.reader == reader, _positions.c.mailbox == mailbox.name
    with context.read() as tx:
        position = None if again else tx.db.scalar(select(_positions.c.position).where(*own))
    done = 0
    for batch in mailbox.read(position):
        context.caller.progress("Reading mail", done := done + len(batch.messages), None)
        with context.write() as tx:
            _settle(tx, sorted({key for message in batch.messages for key in message.keys}))
            take(tx, batch.messages)
            if batch.position is not None:
                place = {"reader": reader, "mailbox": mailbox.name, "position": batch.position}
                upsert(tx.db, _positions, place, "reader", "mailbox")


def _settle(tx: Transaction, keys: Sequence[str]) -> None:
    """A copy of a mail, or an answer to it, proves that it went out."""
    rows = schema.actions.c
    for batch in batches(keys):
        in_doubt = select(rows.proposal_id).where(rows.id.in_(batch), rows.status.in_(list(map(str, actions.IN_DOUBT))))
        for proposal in proposal_rows.where(tx, schema.proposals.c.id.in_(in_doubt)):
            for action in actions.of(tx, proposal):
                if action.id in batch and action.status in actions.IN_DOUBT:
                    claims.record(tx, proposal, action, Done())
