"""The machine time that jobs under way still need. The tables have no place for it, so the simulator keeps it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from andon.base.columns import total
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.plan import Jobs
from andon.desks.supply.plant.model import NONE, Items, Plant, Source, Steps, WorkOrders

Booking = tuple[str, float]  # a work centre, and the working seconds that one of its machines owes


def with_bookings(plant: Plant, bookings: Sequence[Booking]) -> Plant:
    """Each becomes a released job that is due at once, for an item of its own after the plant's."""
    count, rows = len(bookings), {id: row for row, id in enumerate(plant.centres.id.tolist())}
    item, centre = len(plant.items) + np.arange(count), np.array([rows[id] for id, _ in bookings], dtype=np.int64)
    blank, zero, no = np.full(count, "", dtype=object), np.zeros(count), np.zeros(count, dtype=bool)
    items = Items(blank, blank, blank, ~no, np.full(count, Source.MAKE), no, zero, zero, zero, np.zeros_like(item))
    seconds = np.array([seconds for _, seconds in bookings], dtype=float)
    steps = Steps(item, blank, centre, seconds, zero, zero, np.full(count, NONE), zero, zero)
    work = WorkOrders(blank, item, np.ones(count), np.full(count, plant.now), no)
    return replace(
        plant, items=plant.items.join(items), steps=plant.steps.join(steps), work_orders=plant.work_orders.join(work)
    )


def still_booked(plant: Plant, jobs: Jobs, until: float, real_items: int) -> list[Booking]:
    """What is left at `until` of the lots that have started, and of the earlier bookings."""
    jobs = jobs.take(jobs.step != NONE)
    first_step = np.searchsorted(plant.steps.item, jobs.item)
    started = jobs.take((jobs.step == first_step) & ((jobs.start <= until) | (jobs.item >= real_items)))
    # At each step, the earliest lots are the ones that have started.
    left = total(started.item, started.quantity, len(plant.items))[plant.steps.item]
    clocks = Clocks(plant)
    owed: dict[tuple[str, int], float] = {}
    for row in np.argsort(jobs.start, kind="stable").tolist():
        step, times = jobs.step[row], np.maximum([jobs.start[row], jobs.end[row]], until)
        if left[step] > 1e-6 and jobs.machine[row] and times[0] < times[1] < np.inf:
            centre = plant.steps.centre[step]
            calendar, machine = plant.centres.calendar[centre], (plant.centres.id[centre], jobs.machine[row])
            start, end = times if calendar == NONE else clocks[calendar].clock(times)
            owed[machine] = owed.get(machine, 0) + float(end - start)
        left[step] -= jobs.quantity[row]
    return [(centre, seconds) for (centre, _), seconds in owed.items() if seconds > 0]
