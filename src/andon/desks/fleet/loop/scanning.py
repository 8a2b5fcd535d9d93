"""The recurring look at every source: signals, and forecasts for the track record."""

from datetime import timedelta

from sqlalchemy import select

from andon.base.errors import AndonError
from andon.desks.fleet.feeds import live
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import analysis, routes, signalling, sources, track_record
from andon.desks.fleet.loop.situation import Rates
from andon.desks.fleet.stored import event_store
from andon.ledger import schema, signals
from andon.ledger.context import Context
from andon.ledger.records import REAL, SAMPLE

_HISTORY = timedelta(days=1)  # imported records that end before this describe no present trouble


def scan(context: Context) -> None:
    """A source that does not answer changes nothing. The job that reads the feeds reports it."""
    clocks: dict[str, float | None] = {}
    all_heard = True
    for source in sources.offered(context):
        try:
            if source.kind != "stored":
                polled = live.poll(context, source.name)
                clocks[polled.sandbox] = max(polled.now, clocks.get(polled.sandbox) or 0)
            elif all_heard:
                clocks.setdefault(REAL, None)
        except AndonError:
            all_heard = False
    for sandbox, now in clocks.items():
        if (floor := event_store.load(context, sandbox, now=now)) and floor.last_heard is not None:
            old = now is None and context.clock() - floor.local(floor.now) > _HISTORY
            look(context, sandbox, floor, current=not old)
    if all_heard:
        _close_ended_runs(context, {REAL, SAMPLE, *clocks})


def look(context: Context, sandbox: str, floor: Floor, *, current: bool = True) -> None:
    found = analysis.survey(floor) if current else analysis.Survey(floor, [], [], {}, Rates())
    down = [each for each in found.machines if each.state == "down"]
    unknown = floor.machines.keys() - {each.machine for each in found.machines if each.state}
    with context.write() as tx:
        signalling.update(tx, sandbox, found.lines, down, unknown)
        track_record.settle(tx, sandbox, found.floor)
        track_record.keep(tx, sandbox, floor.local(floor.now), found.lines)


def _close_ended_runs(context: Context, current: set[str]) -> None:
    """A simulator that was started again has left its earlier run for good."""
    rows = schema.signals.c
    left = select(rows.id).where(rows.desk == routes.FLEET, rows.resolved_at.is_(None), rows.sandbox.not_in(current))
    with context.read() as tx:
        ids = list(tx.db.scalars(left))
    if ids:
        with context.write() as tx:
            signals.resolve(tx, ids)
