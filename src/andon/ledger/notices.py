"""Tells people that something new waits for them. A notice holds counts and a link, and nothing about anyone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import func, select

from andon.base.errors import AndonError, ForbiddenError
from andon.ledger import audit, people, schema
from andon.ledger.address import room_url
from andon.ledger.context import Context
from andon.ledger.records import REAL, Status
from andon.ledger.refusals import combined
from andon.ledger.schema import audit_entries, proposals
from andon.ledger.transaction import Transaction
from andon.store.database import upsert

_BEGINS_WAITING = ("proposal.created", "proposal.first_approved", "proposal.uncertain", "proposal.failed")
_NEEDS = {Status.UNCERTAIN: "may or may not have been sent", Status.FAILED: "not sent", Status.PENDING: "to decide"}


@dataclass(frozen=True, slots=True)
class Waiting:
    desk: str
    status: Status
    count: int


@dataclass(frozen=True, slots=True)
class Notice:
    key: str  # the same if it is sent twice
    link: str
    waiting: Sequence[Waiting]

    @property
    def subject(self) -> str:
        count = sum(each.count for each in self.waiting)
        return f"Andon: {count:,} new {'proposal needs' if count == 1 else 'proposals need'} a person"

    @property
    def text(self) -> str:
        lines = (f"{each.desk.capitalize()}: {each.count:,} {_NEEDS[each.status]}" for each in self.waiting)
        return "\n".join([self.subject, *lines, self.link])


# Raises an `AndonError` unless it was delivered.
Channel = Callable[[Notice], object]


def send_due(context: Context) -> None:
    """One that fails is sent at the next run, since a repeated notice does less harm than a lost one."""
    refusals = []
    for name, channel in context.open_channels(context).items():
        try:
            _send(context, name, channel)
        except AndonError as refusal:
            refusals.append(refusal)
    if refusals:
        raise combined(refusals, None)


def _send(context: Context, name: str, channel: Channel) -> None:
    with context.read() as tx:
        if not people.anyone_enrolled(tx):
            raise ForbiddenError("Notices need an enrolled person: andon people add NAME", code="enrolment_required")
        told = tx.db.scalar(select(schema.notices.c.audit_seq).filter_by(channel=name)) or 0
        last, link = audit.head(tx.db) or (0, "")
        waiting = _waiting_since(tx, told)
    if waiting:
        channel(Notice(f"notice-{link[:16]}", room_url(context.settings), waiting))
    if last != told:
        with context.write() as tx:
            upsert(tx.db, schema.notices, {"channel": name, "audit_seq": last}, "channel")


def _waiting_since(tx: Transaction, told: int) -> list[Waiting]:
    new = select(audit_entries.c.about).where(audit_entries.c.seq > told, audit_entries.c.event.in_(_BEGINS_WAITING))
    same = proposals.c.status, proposals.c.desk
    query = select(*same, func.count()).group_by(*same).order_by(proposals.c.status.desc(), proposals.c.desk)
    waits = proposals.c.status.in_(list(map(str, _NEEDS))), proposals.c.sandbox == REAL, proposals.c.id.in_(new)
    return [Waiting(desk, Status(status), count) for status, desk, count in tx.db.execute(query.where(*waits))]
