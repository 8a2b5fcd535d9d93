"""Reads feeds into the event store: once when asked, or for as long as a server or worker runs."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from andon.base.errors import AndonError
from andon.base.settings import SETTINGS_FILE
from andon.desks.fleet.feeds import progress
from andon.desks.fleet.feeds.declared import READER, URL_VARIABLE, Feed, declared, named
from andon.desks.fleet.feeds.reader import Batch, Json, Reader, SourceError
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout
from andon.desks.fleet.stored import event_store, layouts
from andon.ledger.context import Context
from andon.ledger.records import REAL

_MOST_BATCHES = 1_000
_LONGEST_RETRY_SECONDS = 30


class Polled(NamedTuple):
    sandbox: str
    now: float  # on the source's clock
    simulated: bool
    snapshot: Json  # the fleet API's own, and empty for other feeds


def open_reader(context: Context, feed: Feed) -> Reader:
    reader: Reader = context.readers[READER](context, feed)
    return reader


def poll(context: Context, name: str) -> Polled:
    """Stores what is new. A broker has one listener, so where another process follows it, its word is taken."""
    feed = named(context, name)
    with closing(progress.Hold(context, feed)) as hold:
        if feed.type == "mqtt" and not hold.take():
            with context.read() as tx:
                row = progress.standing(tx, feed)
            if row and row.failure:
                raise AndonError(row.failure, code=SourceError.code)
            return Polled(REAL, context.clock().timestamp(), False, {})
        with closing(open_reader(context, feed)) as reader:
            for _ in range(_MOST_BATCHES):
                if not (batch := _step(context, feed, reader)).more:
                    break
    return Polled(batch.sandbox, batch.now, batch.sandbox != REAL, batch.snapshot)


def current(context: Context, name: str, *, days: float = 28) -> tuple[Floor, Polled]:
    polled = poll(context, name)
    floor = event_store.load(context, polled.sandbox, now=polled.now, days=days)
    if floor is None:
        raise SourceError(named(context, name), "answers, but has sent no record yet.")
    return floor, polled


def stored_or_live(context: Context, name: str | None, *, days: float) -> Floor:
    """With no name, the stored fleet to the end of its last shift, or to now if that is still going on."""
    if name:
        return current(context, name, days=days)[0]
    if (floor := event_store.load(context, days=days)) is None:
        advice = "Give a folder of tables, store one with `andon fleet import`, or name a feed with --feed."
        raise AndonError(f"No machine record is stored. {advice}", code="no_fleet")
    ended = floor.until(max(floor.now, min(floor.end_of_shifts, context.clock().timestamp())))
    with context.read() as tx:
        return event_store.with_stopped_feeds(tx, REAL, ended)


def run(context: Context, names: Sequence[str], *, once: bool) -> None:
    feeds = [named(context, name) for name in names or declared(context)]
    if not feeds:
        advice = f"Add one under [feeds.NAME] in {SETTINGS_FILE}, or set {URL_VARIABLE}."
        raise AndonError(f"No feed is declared. {advice}", code="no_feed")
    if not once:
        context.caller.warn(f"Following {', '.join(feed.name for feed in feeds)}. Press Ctrl+C to stop.")
        with suppress(KeyboardInterrupt):
            follow(context, feeds, threading.Event())
        return
    failures = []
    for feed in feeds:
        try:
            poll(context, feed.name)
        except AndonError as error:
            failures.append(str(error))
    if failures:
        raise AndonError("\n".join(failures), code=SourceError.code)


def follow(context: Context, feeds: Iterable[Feed], stop: threading.Event) -> None:
    """Until `stop` is set. Each feed has a thread, so that one which hangs delays no other."""
    from andon.ledger.worker import in_threads

    if targets := [partial(_follow, context.for_caller(context.caller), feed, stop) for feed in feeds]:
        with in_threads(stop, *targets):
            stop.wait()


def _follow(context: Context, feed: Feed, stop: threading.Event) -> None:
    failures = 0
    while not stop.is_set():
        try:
            with closing(progress.Hold(context, feed)) as hold, closing(open_reader(context, feed)) as reader:
                while not stop.is_set() and hold.take():
                    more, failures = _step(context, feed, reader).more, 0
                    stop.wait(0 if more or feed.type == "mqtt" else feed.poll_seconds)
        except Exception as error:
            if not failures:
                context.caller.warn(f"{error if isinstance(error, AndonError) else repr(error)} Trying again.")
            failures += 1
        stop.wait(min(failures, _LONGEST_RETRY_SECONDS) if failures else feed.poll_seconds)


def _step(context: Context, feed: Feed, reader: Reader) -> Batch:
    with context.read() as tx:
        cursor, tables = progress.cursor_of(tx, feed), layouts.of_source(tx, REAL, layouts.TABLES) or Layout()
    try:
        batch = reader.read(cursor, tables)
    except SourceError as error:
        with context.write() as tx:
            progress.fail(tx, feed, str(error))
        raise
    with context.write() as tx:
        stored = progress.store(tx, feed, cursor, batch)
    if not stored:
        if feed.type == "mqtt":
            raise SourceError(feed, "was taken over by another process.")
        return batch._replace(more=True)
    reader.acknowledge()
    return batch
