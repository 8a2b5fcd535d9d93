"""The monitor: every machine, its timeline, and questions about them. It proposes and stores no snapshot."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np

from andon.base.errors import NotFoundError
from andon.base.languages import Words, _
from andon.base.listing import Paged
from andon.desks.fleet.evaluating.options import LEAST_HEALTH_FOR_SPEED
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import snapshots, sources
from andon.desks.fleet.loop.situation import Machine, Situation
from andon.desks.fleet.pages import drawing, wording
from andon.desks.fleet.pages.places import Place, of_source, show
from andon.desks.fleet.questions import asking
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_MACHINES_A_PAGE = 40
_LONGEST_QUESTION = 500


class Trend(NamedTuple):
    title: Words
    times: list[datetime]
    values: list[float]
    mark: float | None


@of_source("monitor")
def fleet_page(context: Context, visit: Visit, place: Place) -> Show:
    seen, _reading = _look(context, place)
    values = {"machines": _listed(visit, seen), "worn_below": LEAST_HEALTH_FOR_SPEED}
    return show("fleet", visit, place.reading(seen.source), seen=seen, **values)


@of_source("monitor/timeline")
def timeline_page(context: Context, visit: Visit, place: Place) -> Show:
    seen, reading = _look(context, place)
    machines = _listed(visit, seen)
    tracks = _tracks(seen, reading.floor, machines.rows)
    return show("timeline", visit, place.reading(seen.source), seen=seen, machines=machines, **tracks)


@of_source("monitor/timeline")
def machine_page(context: Context, visit: Visit, place: Place) -> Show:
    name = visit.query.get("machine", "")
    seen, reading = _look(context, place, name or None)
    machine = next((each for each in seen.machines if each.machine == name), None)
    if machine is None:
        raise NotFoundError(f"There is no machine {name!r}.")
    trends, tracks = list(_trends(seen, reading.floor, name)), _tracks(seen, reading.floor, [machine])
    return show("machine", visit, place.reading(seen.source), seen=seen, machine=machine, trends=trends, **tracks)


@of_source("monitor/ask")
def ask_page(context: Context, visit: Visit, place: Place) -> Show:
    question = visit.query.get("question", "").strip()[:_LONGEST_QUESTION]
    seen, reading = _look(context, place)
    lang, latest = visit.language.code, place.at is None
    answer = asking.answer(context, reading, question, lang, latest=latest, keep=False) if question else None
    follow_ups = answer.follow_ups if answer else asking.starters(seen, lang)
    values = {"question": question, "answer": answer, "follow_ups": follow_ups}
    return show("ask", visit, place.reading(seen.source), seen=seen, **values)


def _look(context: Context, place: Place, about: str | None = None) -> tuple[Situation, sources.Reading]:
    reading = sources.read(context, place.name, place.at)
    return snapshots.situation_of(context, reading, about, latest=place.at is None), reading


def _listed(visit: Visit, seen: Situation) -> Paged[Machine]:
    def text(each: Machine) -> str:
        return visit.language.say([each.machine, each.line, wording.STATES[each.state or "unknown"], each.reason])

    return visit.listing(["layout"], _MACHINES_A_PAGE).cut(seen.machines, text=text, keys={})


def _tracks(seen: Situation, floor: Floor, machines: Iterable[Machine]) -> dict[str, object]:
    x, until = drawing.time_axis(seen.shift_start, seen.shift_end), min(seen.at, seen.shift_end)
    spells = {each.machine: floor.log(each.machine).spells for each in machines}
    tracks = {name: drawing.stretches(each, x, seen.shift_start, until) for name, each in spells.items()}
    return {"x": x, "tracks": tracks}


def _trends(seen: Situation, floor: Floor, machine: str) -> Iterator[Trend]:
    start, end = seen.shift_start.timestamp(), seen.shift_end.timestamp()
    counts, health = floor.log(machine).counts.between(start, end), floor.series(machine, "health")
    times, made = [seen.shift_start, *map(floor.local, counts.time)], [0, *np.cumsum(counts.good).tolist()]
    yield Trend(_("Good units in this shift"), times, made, None)
    health = health.take((start <= health.time) & (health.time <= end))
    times = list(map(floor.local, health.time))
    yield Trend(_("Health, in percent"), times, (100 * health.value).tolist(), round(100 * LEAST_HEALTH_FOR_SPEED))
