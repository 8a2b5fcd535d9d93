"""How long stops last, by the Kaplan-Meier estimate, so that one which an action cut short still counts."""

import numpy as np

from andon.base.columns import Floats
from andon.desks.fleet.evaluating.history import Stops
from andon.desks.fleet.forecasting.analogues import assumed_stop_seconds

ENOUGH_STOPS = 5


def left_to_itself(stops: Stops, age: float, levels: Floats) -> Floats:
    """Quantiles of the further seconds of a stop of this age. Past the longest seen, they are assumed."""
    seconds = np.fmin(stops.seconds, stops.acted)
    rows = np.flatnonzero(seconds > age)
    rows = rows[seconds[rows].argsort()]
    # Half a stop more is taken to be at risk than was seen, which leaves room for a longer one.
    hazard = (stops.ended & np.isnan(stops.acted))[rows] / (np.arange(len(rows), 0, -1) + 0.5)
    over, seen = np.append(0, 1 - np.cumprod(1 - hazard)), np.append(age, seconds[rows])
    beyond = (levels - over[-1]) / (1 - over[-1])
    within = seen[np.minimum(over.searchsorted(levels), len(seen) - 1)]
    return np.asarray(within + assumed_stop_seconds(seen[-1], beyond, any_seen=bool(hazard.any())) - age)


def like_the_last(own: Stops, pooled: Stops) -> Stops:
    """The stops that outlasted a machine's last: those with its reason if there are enough, else with its cause."""
    alike = (pooled.cause == own.cause[-1]) & (pooled.seconds > own.seconds[-1])
    same = alike & (pooled.reason == own.reason[-1])
    return pooled.take(same if np.count_nonzero(same & pooled.ended) >= ENOUGH_STOPS else alike)
