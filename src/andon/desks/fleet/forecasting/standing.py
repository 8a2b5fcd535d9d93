"""How a shift stood at its cut, in terms that do not depend on the machine's speed or the product."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Floats
from andon.desks.fleet.forecasting.courses import BINS, Courses

TINY = 1e-12
_WINDOW = 4  # bins
T = dict(
    carry=0.3,
    ph=5,
    cut=0.85,
    own=0.3,
    a1=1.4,
    age=0.5,
    e2=1.5,
    e8=3,
    e60=2,
    st=2,
    ro=1,
    pc=0.5,
    o=2,
    none=3,
    stop=0.5,
    held=0.3,
    l8=0.25,
    l60=0.45,
)


@dataclass(frozen=True, eq=False, repr=False)
class Standing(Columns):
    pace: Floats  # pieces a second while running, which is the unit in which shifts are compared
    place: Floats  # coordinates: shifts that lie close together stood alike
    steadiness: Floats  # from 0 for a machine that mostly stands to 1 for one that never does
    outlook: Floats  # a plain guess at the share of the pace that is still to come


def standing_of(courses: Courses) -> Standing:
    past = courses.past
    within = np.clip(courses.elapsed[:, None] * BINS - np.arange(BINS)[::-1], 0, 1)
    known = np.maximum(within, T["carry"] * courses.follows_on[:, None])
    past = past * (known > 0)
    windows, window_known = (each.reshape(len(past), -1, _WINDOW).mean(axis=2) for each in (past, known))
    recent_pace = _recent_pace(windows, window_known)

    def mean_rate(half_life_bins: float) -> Floats:
        fading = 0.5 ** (np.arange(BINS)[::-1] / half_life_bins)
        return np.asarray((past * known) @ fading / (known @ fading + TINY))

    so_far, own = mean_rate(60), T["own"] * (recent_pace > 0)
    usual, brisk = (
        (courses.remembered * earlier + own * present) / (courses.remembered + own + TINY)
        for earlier, present in ((courses.usual, so_far), (courses.brisk, recent_pace))
    )
    recent_pace = np.where(recent_pace > 0, recent_pace, brisk)
    steadiness = np.minimum(usual / (brisk + TINY), 1)
    # A steady machine's latest pace tells its product. An erratic one's is mostly chance.
    trust = np.minimum(T["a1"] * np.maximum(steadiness, so_far / (recent_pace + TINY)), 1)
    pace = recent_pace**trust * brisk ** (1 - trust)
    unit = pace + TINY
    making = past[:, ::-1] > 0
    quiet_bins = np.where(making.any(axis=1), making.argmax(axis=1), (known > 0).sum(axis=1))
    pairs = window_known[:, :-1]
    roughness = (np.abs(np.diff(windows)) * pairs).sum(axis=1) / (pairs.sum(axis=1) + TINY) / unit
    lately = mean_rate(8) / unit
    place = [
        T["age"] * np.log1p(quiet_bins),
        T["e2"] * np.minimum(mean_rate(2) / unit, 1),
        T["e8"] * lately,
        T["e60"] * so_far / unit,
        T["st"] * steadiness,
        T["ro"] * np.sqrt(roughness),
        T["pc"] * np.log((recent_pace + TINY) / (brisk + TINY)),
        T["o"] * courses.elapsed,
        T["none"] * np.minimum(courses.elapsed * 4, 1) * ~(past * within).any(axis=1),
        T["stop"] * (np.log1p(courses.stopped) + (courses.stopped > 0)),
        T["held"] * (np.log1p(courses.held) + (courses.held > 0)),
    ]
    seen = np.minimum(known.sum(axis=1) / 12, 1)
    outlook = steadiness + seen * (T["l8"] * (lately - steadiness) + T["l60"] * (so_far / unit - steadiness))
    return Standing(pace, np.column_stack(place), steadiness, outlook)


def _recent_pace(windows: Floats, known: Floats) -> Floats:
    """The mean of the latest windows that ran at or near full pace."""
    making = windows > 0
    lag = np.maximum(np.arange(windows.shape[1])[::-1] - making[:, ::-1].argmax(axis=1)[:, None], 0)
    weight = 0.5 ** (lag / T["ph"]) * known
    pace: Floats = (weight * windows**2).sum(axis=1) / ((weight * windows).sum(axis=1) + TINY)
    for _ in range(2):
        full = weight * (windows >= T["cut"] * pace[:, None])
        pace = (full * windows).sum(axis=1) / (full.sum(axis=1) + TINY)
    return pace
