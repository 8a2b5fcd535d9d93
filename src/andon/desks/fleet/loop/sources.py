"""Where the records come from. A caller chooses among the sources of the settings, and never names a new one."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from andon.base.errors import Fault, ForbiddenError, InputError, NotFoundError
from andon.desks.fleet.feeds import live
from andon.desks.fleet.feeds.declared import DEMO, declared
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop.situation import Source
from andon.desks.fleet.stored import event_store
from andon.ledger.context import Context
from andon.ledger.records import SAMPLE

STORED = "stored"
_DEMO = Source(name=DEMO, kind="demo", simulated=True, sandbox=SAMPLE)
_YEARS = range(1971, 2101)
_NO_FLEET = (
    "There are no machine records yet. Give a folder of logs, run `andon fleet import LOGS`, or set IIOT_FLEET_URL. "
    f"For a simulated sample, choose the source {DEMO}, as with --source {DEMO}."
)


class Reading(NamedTuple):
    source: Source
    floor: Floor
    snapshot: Mapping[str, Any] = {}  # the fleet API's own


def offered(context: Context) -> list[Source]:
    """The first is the default, unless it is the demo."""
    feeds = sorted(declared(context).values(), key=lambda feed: feed.type != "api")
    found = [
        Source(name=feed.name, kind="live", simulated=None if feed.type == "api" else False, address=feed.url)
        for feed in feeds
    ]
    if event_store.has_events(context):
        found.append(Source(name=STORED, kind="stored"))
    if event_store.has_events(context, SAMPLE):
        found.append(_DEMO)
    return found


def choose(context: Context, wanted: str | None) -> Source:
    """By its name or its address."""
    known = list(dict.fromkeys([*offered(context), _DEMO]))
    if wanted is None:
        if known[0] != _DEMO:
            return known[0]
        raise NotFoundError(_NO_FLEET, code="no_fleet")
    for source in known:
        if wanted.strip().rstrip("/").casefold() in (source.name.casefold(), _address(source)):
            return source
    raise ForbiddenError(
        f"{wanted[:200]!r} is not one of this workspace's sources ({', '.join(each.name for each in known)}). "
        "Addresses come from IIOT_FLEET_URL, or from [feeds] in andon.toml.",
        code="unknown_source",
    )


def read(context: Context, wanted: str | None, at: datetime | None = None, logs: Path | None = None) -> Reading:
    """A live source is polled first. If it fails, so does this."""
    if logs and wanted:
        raise InputError([Fault("Give either tables or a source, not both")])
    if at and at.year not in _YEARS:
        raise InputError([Fault(f"The time must be in the years {_YEARS[0]} to {_YEARS[-1]}")])
    if logs:
        return _read_files(context, logs, at)
    source = choose(context, wanted)
    snapshot: Mapping[str, Any] = {}
    now = None
    if source.kind != "stored":
        polled = live.poll(context, source.name)
        source = replace(source, simulated=polled.simulated, sandbox=polled.sandbox)
        snapshot, now = polled.snapshot, polled.now
    floor = event_store.load(context, source.sandbox, now=now)
    if floor and at:
        instant = _instant(floor, at)
        floor, snapshot = event_store.load(context, source.sandbox, now=min(instant, now or instant)), {}
    if floor is None:
        raise NotFoundError(f"The source {source.name} has no records{' up to that time' * bool(at)}.", code="no_fleet")
    return Reading(source, floor, snapshot)


def probe(context: Context) -> None:
    """Refuses unless the default source can be read now."""
    if (source := choose(context, None)).kind == "live":
        with closing(live.open_reader(context, declared(context)[source.name])) as reader:
            reader.check()


def _read_files(context: Context, logs: Path, at: datetime | None) -> Reading:
    from andon.desks.fleet.tables.reading import read_logs

    floor = read_logs(logs, progress=context.caller.progress)
    instant = _instant(floor, at) if at else floor.last_heard or floor.now
    return Reading(Source(name=logs.resolve().name, kind="files"), floor.until(instant))


def _instant(floor: Floor, at: datetime) -> float:
    return (at if at.tzinfo else at.replace(tzinfo=floor.layout.zone)).timestamp()


def _address(source: Source) -> str | None:
    return source.address and source.address.rstrip("/").casefold()
