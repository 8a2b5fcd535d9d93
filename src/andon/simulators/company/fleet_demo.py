"""The sample company's fleet in the control room: its bad morning, and the buttons that move its clock."""

from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from andon.desks.fleet.pages.routes import PAGES, SETTING_UP
from andon.ledger.context import Context
from andon.ledger.pages import Go, Pages, Visit, Work, post
from andon.ledger.records import SAMPLE

if TYPE_CHECKING:
    from andon.desks.fleet.logs.floor import Floor

_SHIFTS_FORECAST = 5
# A shift's forecasts are scored a few minutes after its end.
_MINUTES_AFTER_SHIFT = 5


def set_up(context: Context) -> None:
    """Does only what is not done, so a visitor's decisions stay."""
    from andon.desks.fleet.feeds import live
    from andon.desks.fleet.feeds.declared import DEMO
    from andon.desks.fleet.loop import decisions, proposing, scanning, snapshots, track_record

    if any(each.status != "expired" for each in decisions.history(context, SAMPLE, 1).items):
        return
    floor, _polled = live.current(context, DEMO)
    if not track_record.of(context, SAMPLE).forecasts:
        _forecast_earlier_shifts(context, floor)
    scanning.look(context, SAMPLE, floor)
    proposing.propose(context, snapshots.take(context, DEMO))


def _forecast_earlier_shifts(context: Context, floor: "Floor") -> None:
    """Gives the track record a start. Each forecast is made at mid-shift, from the records up to then alone."""
    from andon.desks.fleet.loop import analysis, track_record

    shifts = floor.shifts(next(iter(floor.machines)))
    today = shifts.latest(floor.now)
    for number in range(today - _SHIFTS_FORECAST, today):
        moment = float(shifts.start[number] + shifts.end[number]) / 2
        lines = analysis.survey(floor.until(moment)).lines
        with context.write() as tx:
            track_record.keep(tx, SAMPLE, floor.local(moment), lines)


def pages() -> Pages:
    """The desk's own, and the buttons that only the sample company has."""
    routes = post("/fleet/demo/start")(_start), post("/fleet/demo/advance")(_advance)
    return replace(PAGES, routes=[*PAGES.routes, *routes])


def _start(context: Context, visit: Visit) -> Work:
    def run(context: Context) -> Go:
        set_up(context)
        return Go("/fleet/shift?source=demo")

    return Work(SETTING_UP, run)


def _advance(context: Context, visit: Visit) -> Go:
    """By an hour, or until a decision's outcome can be measured."""
    from andon.desks.fleet.feeds import live
    from andon.desks.fleet.feeds.declared import DEMO
    from andon.desks.fleet.loop import decisions, measuring, scanning
    from andon.desks.fleet.pages.deciding import page_of
    from andon.simulators.company import fleet

    decision = decisions.one(context, visit.form["decision"]) if "decision" in visit.form else None
    if decision is None:
        fleet.advance(context, 60)
    elif decision.outcome is None:
        fleet.advance(context, fleet.minutes_left(context) + _MINUTES_AFTER_SHIFT)
    scanning.look(context, SAMPLE, live.current(context, DEMO)[0])
    measuring.measure_outcomes(context)
    query = urlencode({"source": DEMO, "line": visit.form.get("line", "")})
    return Go(page_of(decision.id) if decision else f"/fleet/shift?{query}")
