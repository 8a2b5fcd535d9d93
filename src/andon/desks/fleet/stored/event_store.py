"""Adds records, and loads a window of them as a floor. Adding the same records again changes nothing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import Row, delete, func, insert, select

from andon.base.working_time import DAY
from andon.desks.fleet.logs import messages
from andon.desks.fleet.logs.events import PRODUCTION, Channel, Events, Recorder, State, merged, reach
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.stored import layouts
from andon.desks.fleet.stored.blocks import packed, unpacked
from andon.desks.fleet.stored.schema import blocks, feeds
from andon.ledger.context import Context
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction

# Read before a window, for the state and the counter reading that it opens with. It spans a long weekend.
_LEAD_DAYS = 4
_STALE_SECONDS = 300
# The other telemetry is most of the rows, and only its latest days are looked at.
_WITH_HISTORY = (*PRODUCTION, "health")
_TELEMETRY_DAYS = 2


def append(tx: Transaction, sandbox: str, events: Events) -> None:
    """For small, frequent additions. A block joins those before it that are not much larger, so a day has few."""
    for name, day, channel in _by_day(events):
        earlier, rows = _blocks_of(tx, sandbox, name, day), len(channel)
        joining: list[Row[Any]] = []
        while earlier and earlier[-1].rows <= 2 * rows:
            joining.insert(0, earlier.pop())
            rows += joining[0].rows
        _replace(tx, sandbox, name, day, joining, merged(*_read(tx, name, joining), {name: channel})[name])


def add(tx: Transaction, sandbox: str, events: Events) -> tuple[int, bool]:
    """For imports. Says how many records are new, and whether anything changed."""
    new, changed = 0, False
    for name, day, channel in _by_day(events):
        earlier = _blocks_of(tx, sandbox, name, day)
        before = merged(*_read(tx, name, earlier))
        after = merged(before, {name: channel})[name]
        if not before or packed(after) != packed(before[name]):
            _replace(tx, sandbox, name, day, earlier, after)
            new, changed = new + max(len(after) - len(before.get(name, ())), 0), True
    return new, changed


def has_events(context: Context, sandbox: str = REAL) -> bool:
    with context.read() as tx:
        return _newest(tx, sandbox) is not None


def load(context: Context, sandbox: str = REAL, *, now: float | None = None, days: float = 28) -> Floor | None:
    """The shifts of the days before `now`, which is otherwise the time of the newest record."""
    with context.read() as tx:
        if (newest := _newest(tx, sandbox)) is None:
            return None
        now = newest if now is None else now
        since = now - days * DAY
        wanted = blocks.c.sandbox == sandbox, blocks.c.reach >= since - _LEAD_DAYS * DAY, blocks.c.day <= now // DAY
        recent = blocks.c.channel.in_(_WITH_HISTORY) | (blocks.c.reach >= min(now, newest) - _TELEMETRY_DAYS * DAY)
        query = select(blocks.c.channel, blocks.c.data).where(*wanted, recent).order_by(blocks.c.seq)
        rows = tx.db.execute(query).all()
        layout = layouts.combined(tx, sandbox)
    stored: dict[str, list[bytes]] = defaultdict(list)
    for name, data in rows:
        stored[name].append(data)
    events: dict[str, Channel] = {}
    for name, each in stored.items():
        events |= merged(*({name: unpacked(data)} for data in each))
    said = {
        messages.OUTPUT_INFERRED: layout.output_inferred,
        messages.WHOLE_DAYS: not layout.shifts,
        messages.STOPS_ONLY: layout.rules.stops_only,
    }
    floor = Floor(layout, events, now, tuple(phrase() for phrase in said if said[phrase]), sandbox != REAL, since)
    with context.read() as tx:
        return with_stopped_feeds(tx, sandbox, floor)


def _newest(tx: Transaction, sandbox: str) -> float | None:
    newest: float | None = tx.db.scalar(select(func.max(blocks.c.reach)).where(blocks.c.sandbox == sandbox))
    return newest


def with_stopped_feeds(tx: Transaction, sandbox: str, floor: Floor) -> Floor:
    """A feed that has stopped leaves its machines unknown. That is not stored, since it may yet catch up."""
    recorder, stale = Recorder(), feeds.c.known_until < floor.now - _STALE_SECONDS
    for machines, until in tx.db.execute(
        select(feeds.c.machines, feeds.c.known_until).where(feeds.c.sandbox == sandbox, stale)
    ):
        for machine in machines:
            recorder.state(machine, math.nextafter(until, math.inf), State.UNKNOWN)
    return replace(floor, events=merged(floor.events, recorder.events()))


def _by_day(events: Events) -> Iterator[tuple[str, int, Channel]]:
    for name, channel in events.items():
        days = (channel.time // DAY).astype(np.uint16)
        order = np.argsort(days, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(days[order])) + 1):
            yield name, int(days[rows[0]]), channel.take(rows)


def _blocks_of(tx: Transaction, sandbox: str, name: str, day: int) -> list[Row[Any]]:
    wanted = blocks.c.sandbox == sandbox, blocks.c.day == day, blocks.c.channel == name
    return list(tx.db.execute(select(blocks.c.seq, blocks.c.rows).where(*wanted).order_by(blocks.c.seq)))


def _read(tx: Transaction, name: str, chosen: Sequence[Row[Any]]) -> list[Events]:
    query = select(blocks.c.data).where(blocks.c.seq.in_([row.seq for row in chosen])).order_by(blocks.c.seq)
    return [{name: unpacked(data)} for data in tx.db.scalars(query)] if chosen else []


def _replace(tx: Transaction, sandbox: str, name: str, day: int, old: Sequence[Row[Any]], channel: Channel) -> None:
    if old:
        tx.db.execute(delete(blocks).where(blocks.c.seq.in_([row.seq for row in old])))
    row = {"sandbox": sandbox, "channel": name, "day": day, "reach": reach(name, channel), "rows": len(channel)}
    tx.db.execute(insert(blocks), row | {"data": packed(channel)})
