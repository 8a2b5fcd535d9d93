"""How far each feed has been read, whether it is failing, and which process follows it."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, insert, select, update

from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.feeds.reader import Batch, Json
from andon.desks.fleet.logs.events import STATE
from andon.desks.fleet.stored import event_store, layouts
from andon.desks.fleet.stored.schema import feeds
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

# Longer than the slowest poll, so that a holder renews it in time.
_HOLD = timedelta(seconds=90)
_RENEW = timedelta(seconds=20)


def standing(tx: Transaction, feed: Feed) -> Row[Any] | None:
    """What was read from another address does not count."""
    return tx.db.execute(select(feeds).where(feeds.c.name == feed.name, feeds.c.url == feed.url)).first()


def cursor_of(tx: Transaction, feed: Feed) -> Json:
    return row.cursor if (row := standing(tx, feed)) else {}


class Hold:
    """One process follows a feed at a time. If it is killed, another takes over when its hold runs out."""

    def __init__(self, context: Context, feed: Feed) -> None:
        self._context, self._feed, self._name = context, feed, context.new_id()
        self._renewed: datetime | None = None

    def take(self) -> bool:
        if self._renewed and abs(self._context.clock() - self._renewed) < _RENEW:
            return True
        with self._context.write() as tx:
            row = standing(tx, self._feed)
            if row and row.holder not in (None, self._name) and tx.now < row.held_until <= tx.now + 2 * _HOLD:
                return False
            _set(tx, self._feed, holder=self._name, held_until=tx.now + _HOLD)
            self._renewed = tx.now
        return True

    def close(self) -> None:
        if self._renewed:
            with self._context.write() as tx:
                own = feeds.c.name == self._feed.name, feeds.c.holder == self._name
                tx.db.execute(update(feeds).where(*own).values(holder=None))


def fail(tx: Transaction, feed: Feed, failure: str) -> None:
    _set(tx, feed, failure=failure)


def store(tx: Transaction, feed: Feed, cursor: Json, batch: Batch) -> bool:
    """False where another reader has gone on from `cursor` meanwhile, and nothing is stored."""
    row = standing(tx, feed)
    if (row.cursor if row else {}) != cursor:
        return False
    event_store.append(tx, batch.sandbox, batch.events)
    if batch.layout:
        layouts.save(tx, batch.sandbox, feed.name, batch.layout)
    machines = {*(row.machines if row and row.sandbox == batch.sandbox else ())}
    machines.update(batch.events[STATE].machines if STATE in batch.events else ())
    values = {"sandbox": batch.sandbox, "cursor": batch.cursor, "machines": sorted(machines), "known_until": batch.now}
    if batch.skipped:
        values |= {"skipped": (row.skipped if row else 0) + len(batch.skipped), "last_skipped": batch.skipped[-1]}
    _set(tx, feed, heard_at=tx.now, failure=None, **values)
    return True


def _set(tx: Transaction, feed: Feed, **values: Any) -> None:
    own = feeds.c.name == feed.name
    if tx.db.execute(update(feeds).where(own, feeds.c.url == feed.url).values(values)).rowcount:
        return
    tx.db.execute(feeds.delete().where(own))
    fresh = {"name": feed.name, "url": feed.url, "sandbox": REAL, "cursor": {}, "machines": [], "skipped": 0}
    tx.db.execute(insert(feeds), fresh | values)
