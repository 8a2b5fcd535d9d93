"""What a briefing says, from the ledger alone, so that it covers every desk without knowing any.

A point names a signal or proposal by id, and `briefing.read` fills in its title. So erasure reaches old briefings.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Table, exists, func, or_, select

from andon.base.messages import Message
from andon.desks.sales import messages
from andon.desks.sales.records import DESK
from andon.desks.sales.schema import leads, runs
from andon.desks.sales.workflows.runs import BRIEFING, INBOUND
from andon.ledger import proposal_rows, stories
from andon.ledger.inbox import MOST_AT_STAKE
from andon.ledger.records import REAL, Json, Risk, Status
from andon.ledger.schema import audit_entries, proposals, signals
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows

# A desk may put a `rank` in a signal's details: the higher, the sooner.
_RANK = signals.c.details["rank"].as_float()
MOST_PRESSING = (_RANK.desc().nulls_last(), signals.c.seq)
_DAY = timedelta(days=1)
_BACKLOG_DAYS = 3
_PRIORITIES, _NAMED = 8, 3
_OPEN = signals.c.resolved_at.is_(None)
_UNTOLD = _OPEN & signals.c.caused_by.is_(None)  # what follows from another signal is told in its story
_EVENTS = {
    "proposal.created": messages.PROPOSED,
    "proposal.approved": messages.APPROVED,
    "proposal.rejected": messages.REJECTED,
    "proposal.executed": messages.EXECUTED,
    "proposal.expired": messages.EXPIRED,
}
_TO_DO = {
    Status.UNCERTAIN: messages.DO_RECONCILE,
    Status.FAILED: messages.DO_RETRY,
    Status.APPROVED: messages.DO_EXECUTE,
    Status.PENDING: messages.DO_DECIDE,
}
_Condition = ColumnElement[bool]


def survey(tx: Transaction, sandbox: str) -> Json:
    """The real briefing also names what waits in sandboxes, labelled, and counts it apart."""
    tx.seal()
    last = tx.db.scalar(select(func.max(runs.c.at)).where(runs.c.workflow == BRIEFING, runs.c.sandbox == sandbox))
    since = min(last or tx.now, tx.now - _DAY)
    own = _Survey(tx, since, simulated=sandbox != REAL)
    both = [own] if own.simulated else [own, _Survey(tx, since, simulated=True)]
    (open_signals, pending), *others = (each.totals() for each in both)
    besides = sum(map(sum, others))
    summary = messages.SUMMARY_WITH_SIMULATED if besides else messages.SUMMARY
    return {
        "since": since.isoformat(),
        "summary": summary(signals=open_signals, pending=pending, simulated=besides).to_record(),
        "open_signals": open_signals,
        "pending_approvals": pending,
        "stories": [each.id for each in stories.unfinished(tx) if each.simulated or not own.simulated][:_PRIORITIES],
        "priorities": [point for each in both for point in each.priorities()],
        "risks": list(own.risks()),
        "pending": [point for each in both for point in each.pending()],
        "changes": list(own.changes()),
        "next_actions": list(own.next_actions()),
    }


class _Survey:
    """Of what is real, or of all sandboxes."""

    def __init__(self, tx: Transaction, since: datetime, *, simulated: bool) -> None:
        self._tx, self._since, self.simulated = tx, since, simulated
        awake = or_(proposals.c.snoozed_until.is_(None), proposals.c.snoozed_until <= tx.now)
        self._pending = (proposals.c.status == Status.PENDING.value) & awake

    def totals(self) -> tuple[int, int]:
        return self._count(signals, _OPEN), self._count(proposals, self._pending)

    def priorities(self) -> Iterator[Json]:
        """Each desk and kind of signal takes its turn, so that a long list of one hides no other."""
        kind = signals.c.desk, signals.c.kind
        kinds = select(*kind).where(_UNTOLD, self._within(signals)).group_by(*kind)
        found = self._tx.db.execute(kinds.order_by(func.max(_RANK).desc().nulls_first(), *kind)).all()
        queues = [
            self._first(signals, _PRIORITIES, _UNTOLD, signals.c.desk == each.desk, signals.c.kind == each.kind)
            for each in found
        ]
        named = [each for turn in zip_longest(*queues) for each in turn if each][: max(_PRIORITIES, len(queues))]
        yield from (self._point(messages.NAMED(), desk, id) for id, desk in named)
        for desk, count in self._by_desk(signals, _UNTOLD, signals.c.id.not_in([id for id, _ in named])):
            yield self._point(messages.MORE_SIGNALS(desk=desk, count=count), desk)

    def risks(self) -> Iterator[Json]:
        status, now = proposals.c.status, self._tx.now
        unsent = status.in_((Status.PENDING.value, Status.APPROVED.value))
        for phrase, condition in (
            (messages.IN_DOUBT, status == Status.UNCERTAIN.value),
            (messages.FAILED, status == Status.FAILED.value),
            (messages.HIGH_RISK, self._pending & (proposals.c.risk == proposal_rows.RISKS.index(Risk.HIGH))),
            (messages.EXPIRING, unsent & (proposals.c.expires_at <= now + _DAY)),
        ):
            yield from (self._point(phrase(), desk, id) for id, desk in self._first(proposals, _NAMED, condition))
            if (more := self._count(proposals, condition) - _NAMED) > 0:
                yield self._point(messages.MORE_LIKE_IT(count=more))
        for desk, count in self._by_desk(signals, _OPEN, signals.c.raised_at < now - _BACKLOG_DAYS * _DAY):
            yield self._point(messages.BACKLOG(desk=desk, days=_BACKLOG_DAYS, count=count), desk)

    def pending(self) -> Iterator[Json]:
        for desk, count in self._by_desk(proposals, self._pending):
            named = self._first(proposals, _NAMED, self._pending, proposals.c.desk == desk)
            yield from (self._point(messages.NAMED(), desk, id) for id, _ in named)
            if count > _NAMED:
                yield self._point(messages.MORE_PENDING(desk=desk, count=count - _NAMED), desk)

    def changes(self) -> Iterator[Json]:
        since, new = self._since, signals.c.raised_at > self._since
        yield from (
            self._point(messages.NEW_SIGNAL(), desk, id) for id, desk in self._first(signals, _NAMED, _UNTOLD, new)
        )
        for phrase, condition in ((messages.RAISED, new), (messages.RESOLVED, signals.c.resolved_at > since)):
            for desk, count in self._by_desk(signals, condition):
                yield self._point(phrase(desk=desk, count=count), desk)
        for event, phrase in _EVENTS.items():
            if count := self._count(audit_entries, audit_entries.c.event == event, audit_entries.c.at > since):
                yield self._point(phrase(count=count))
        for phrase, column in ((messages.LEADS_ADDED, leads.c.added_at), (messages.LEADS_WROTE, leads.c.last_reply)):
            if count := self._count(leads, column > since):
                yield self._point(phrase(count=count), DESK)

    def next_actions(self) -> Iterator[Json]:
        for status, phrase in _TO_DO.items():
            condition = self._pending if status is Status.PENDING else proposals.c.status == status.value
            for id, desk in self._first(proposals, 1, condition):
                yield self._point(phrase(count=self._count(proposals, condition)), desk, id)
        bare = _UNTOLD & ~exists().where(proposals.c.signal_id == signals.c.id)
        ran = select(func.max(runs.c.at)).where(runs.c.workflow == INBOUND, self._within(runs))
        undrafted = signals.c.raised_at > func.coalesce(ran.scalar_subquery(), 0)
        for desk, count in self._by_desk(signals, bare):
            if desk == DESK and self._count(signals, bare, signals.c.desk == desk, undrafted):
                yield self._point(messages.DO_INBOUND(), desk)
            else:
                ((id, _),) = self._first(signals, 1, bare, signals.c.desk == desk)
                yield self._point(messages.DO_LOOK(desk=desk, count=count), desk, id)

    def _within(self, table: Table) -> _Condition:
        return table.c.sandbox != REAL if self.simulated else table.c.sandbox == REAL

    def _count(self, table: Table, *conditions: _Condition) -> int:
        return count_rows(self._tx.db, table, self._within(table), *conditions)

    def _by_desk(self, table: Table, *conditions: _Condition) -> list[Any]:
        query = select(table.c.desk, func.count()).where(self._within(table), *conditions)
        return list(self._tx.db.execute(query.group_by(table.c.desk).order_by(table.c.desk)))

    def _first(self, table: Table, most: int, *conditions: _Condition) -> list[Any]:
        query = select(table.c.id, table.c.desk).where(self._within(table), *conditions)
        return list(
            self._tx.db.execute(query.order_by(*MOST_PRESSING if table is signals else MOST_AT_STAKE).limit(most))
        )

    def _point(self, text: Message, desk: str | None = None, id: str | None = None) -> Json:
        return {"text": text.to_record(), "desk": desk, "id": id, "simulated": self.simulated}
