"""When a stopped machine is likely to run again."""

import numpy as np

from andon.desks.fleet.evaluating.durations import left_to_itself, like_the_last
from andon.desks.fleet.evaluating.history import history_of
from andon.desks.fleet.logs.floor import Floor

_ENOUGH_STOPS = 3


def expected_return(floor: Floor, machine: str) -> float | None:
    """The median, by its own earlier stops that lasted as long. None if it is not stopped, or there were too few."""
    history = history_of(floor, machine)
    if history.stopped_by is None:
        return None
    alike, shifts = like_the_last(history.stops, history.stops), floor.shifts(machine)
    if np.count_nonzero(alike.ended) < _ENOUGH_STOPS:
        return None
    seconds = left_to_itself(alike, history.stops.seconds[-1], np.array([0.5]))[0]
    return float(shifts.instant(shifts.clock(floor.now) + seconds))
