"""Picks the orders to put last when work centres have more work than time, so that the others are not all late."""

from heapq import heappop, heappush

import numpy as np

from andon.base.columns import Flags, Floats
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.plant.model import NONE


def shed(draft: Draft, rank: Floats, worth: Floats, gone: Flags, usable: float) -> Flags:
    """Moore and Hodgson's rule, on all work centres at once.

    Tasks are booked by urgency into the `usable` share of each centre's time. When one does not fit, the line with
    the lowest `rank`, and then the most work there for its `worth`, goes. Lines that are `gone` take no time.
    """
    plant, tasks = draft.shop.plant, draft.network.tasks
    line = draft.allotment.goals.line[draft.task_goal]
    rows = np.flatnonzero((tasks.centre != NONE) & ~np.append(gone, True)[line])
    rows = rows[np.argsort(tasks.urgency[rows], kind="stable")]
    clock = draft.dispatcher.clock
    open_seconds = (clock(tasks.urgency) - clock(np.full(len(tasks), plant.now)))[rows]
    line, centre, seconds = line[rows], tasks.centre[rows], tasks.seconds[rows]
    room = np.maximum(open_seconds, 0) * plant.centres.machines[centre] * usable

    booked = [0.0] * len(plant.centres)
    candidates: list[list[tuple[float, float, int]]] = [[] for _ in booked]
    bookings: dict[int, list[tuple[int, float]]] = {}
    dropped: set[int] = set()
    columns = (line, centre, seconds, room, rank[line], -seconds / worth[line])
    for owner, place, length, limit, standing, bulk in zip(*(column.tolist() for column in columns), strict=True):
        if owner in dropped:
            continue
        booked[place] += length
        bookings.setdefault(owner, []).append((place, length))
        heappush(candidates[place], (standing, bulk, owner))
        while booked[place] > limit and owner not in dropped:
            # A task that is too long by itself is not helped by dropping others.
            loser = owner if length > limit else heappop(candidates[place])[2]
            dropped.add(loser)
            for where, freed in bookings.pop(loser, ()):
                booked[where] -= freed
    chosen = np.zeros(len(gone), dtype=bool)
    chosen[list(dropped)] = True
    return chosen
