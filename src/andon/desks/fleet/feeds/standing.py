"""How each feed is doing, for a listing and for `andon doctor`."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from threading import Event

from andon.desks.fleet.feeds.declared import Feed, declared
from andon.desks.fleet.feeds.reader import SourceError
from andon.ledger.context import Context
from andon.ledger.health import Finding, Health, is_unused


@dataclass(frozen=True, slots=True)
class FeedStanding:
    name: str
    type: str
    url: str
    followed: bool = False  # by a running process
    heard_at: datetime | None = None
    machines: int = 0
    simulated: bool = False
    failure: str | None = None
    skipped: int = 0
    last_skipped: str | None = None


@dataclass(frozen=True, slots=True)
class Feeds:
    feeds: list[FeedStanding]


def standing_of(context: Context, feed: Feed) -> FeedStanding:
    from andon.desks.fleet.feeds import progress

    if not is_unused(context):
        with context.read() as tx:
            if row := progress.standing(tx, feed):
                followed = row.holder is not None and row.held_until > tx.now
                heard = (row.heard_at, len(row.machines), bool(row.sandbox), row.failure, row.skipped, row.last_skipped)
                return FeedStanding(feed.name, feed.type, feed.url, followed, *heard)
    return FeedStanding(feed.name, feed.type, feed.url)


def check(context: Context) -> Iterator[Finding]:
    if not (feeds := declared(context)):
        yield Health.SKIPPED, "None is set up under [feeds]."
        return
    from andon.desks.fleet.feeds.live import open_reader

    for feed in feeds.values():
        try:
            with closing(open_reader(context, feed)) as reader:
                yield Health.OK, f"{feed.name}: {reader.check()}"
        except SourceError as error:
            yield Health.FAILED, str(error)
        if (known := standing_of(context, feed)).skipped:
            yield Health.WARNING, f"{feed.name} has skipped {known.skipped:,} values. The last: {known.last_skipped}."


def listen(context: Context, stop: Event) -> None:
    if feeds := declared(context):
        from andon.desks.fleet.feeds.live import follow

        follow(context, feeds.values(), stop)
