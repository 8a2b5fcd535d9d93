"""How much of each work centre's open time the plan takes, day by day."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import numpy as np

from andon.base.columns import Floats, group_edges
from andon.base.working_time import HOUR
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.plant.model import NONE

WEEKS = 8


@dataclass(frozen=True, eq=False)
class Load:
    """Machine hours, with a row for each work centre. The days start on a Monday, and time gone by is left out."""

    days: list[date]
    busy: Floats
    open: Floats

    def by_week(self) -> "Load":
        shape = len(self.busy), WEEKS, 7
        return Load(self.days[::7], self.busy.reshape(shape).sum(axis=2), self.open.reshape(shape).sum(axis=2))


def load(outlook: Outlook) -> Load:
    plant, jobs = outlook.plant, outlook.plan.jobs
    first = plant.moment(min(jobs.start.min(initial=np.inf), _next_opening(outlook))).date()
    days = [first + timedelta(days=number - first.weekday()) for number in range(7 * WEEKS + 1)]
    midnights = np.maximum([datetime.combine(day, time(), plant.zone).timestamp() for day in days], plant.now)
    by_centre = np.argsort(outlook.job_centres, kind="stable")
    edges = group_edges(outlook.job_centres[by_centre] - NONE, len(plant.centres) + 1)
    busy, opened = np.zeros((2, len(plant.centres), len(days) - 1))
    for centre, calendar in enumerate(plant.centres.calendar.tolist()):
        own = by_centre[edges[centre + 1] : edges[centre + 2]]
        times = (midnights, jobs.start[own], jobs.end[own])
        at, starts, ends = times if calendar == NONE else map(outlook.clocks[calendar].clock, times)
        busy[centre] = np.diff(_time_since(starts - at[0], at - at[0]) - _time_since(ends - at[0], at - at[0]))
        opened[centre] = np.diff(at) * plant.centres.machines[centre]
        for stop in (each for each in plant.stops if each.centre == centre):
            out = midnights.clip(stop.start, stop.end)
            opened[centre] -= np.diff(out if calendar == NONE else outlook.clocks[calendar].clock(out))
    return Load(days[:-1], (busy / HOUR).round(4), (opened / HOUR).round(4))


def _next_opening(outlook: Outlook) -> float:
    """So that a look at the weekend starts with the week to come."""
    office, now = outlook.clocks.office, outlook.plant.now
    return float(office.next_open(np.array([now]))[0]) if office else now


def _time_since(events: Floats, instants: Floats) -> Floats:
    """At each instant, the sum of the times since each earlier event."""
    events = np.sort(events)
    passed = np.searchsorted(events, instants)
    since: Floats = passed * instants - np.append(0, np.cumsum(events))[passed]
    return since
