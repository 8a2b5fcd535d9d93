"""Cuts jobs into lots where waiting for the whole would cost time that their order doesn't have."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, spread, starts_run
from andon.base.working_time import DAY
from andon.desks.supply.planning.allotment import Allotment
from andon.desks.supply.planning.balance import UNIT, Origin
from andon.desks.supply.planning.netting import Needs, Netting
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.shop import Shop

# A lot is cut off only if it gains this share of the time until the job could end.
_LEAST_GAIN = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class Cuts(Columns):
    job: Ints
    at: Ints  # the quantity before the cut


def cut_jobs(shop: Shop, choices: Choices, allotment: Allotment) -> Cuts:
    """Sorted by job and quantity. A job is cut where its material comes in lots, and those cuts carry upwards."""
    netting, balance = allotment.netting, allotment.balance
    work = netting.work
    lots = np.ones(len(allotment.goals), dtype=np.int64)
    lots[list(choices.lots)] = list(choices.lots.values())
    lots = lots[work.goal]
    tight, least_share = _short_of_time(shop, allotment, asked=lots > 1)
    sizes = _Sizes(work.quantity, np.append(shop.plant.items.whole, True)[work.item], least_share)

    arrivals = balance.ends[:-1][balance.lots.time[:-1] != balance.lots.time[1:]]
    even = _even_cuts(work.quantity, np.where(tight, np.minimum(lots, sizes.most_lots), 1))
    own = even.join(_crossings(netting.bought, balance.demand.high, tight, arrivals, work.quantity))
    return _carried_upwards(netting, own, tight, sizes)


def _short_of_time(shop: Shop, allotment: Allotment, asked: Flags) -> tuple[Flags, Floats]:
    """The jobs that are worth cutting, and the least share of each whose lot gains more than it costs."""
    work = allotment.netting.work
    slack = allotment.latest - allotment.earliest
    tight = (slack < np.maximum(shop.plant.safety_margin_days * DAY, work.seconds)) | asked
    gain = np.where(asked, 0, _LEAST_GAIN * (allotment.earliest - shop.plant.now))
    share = np.maximum(gain, shop.routes.setup_seconds[work.item]) / np.maximum(work.worth_seconds, 1e-9)
    return tight & (work.worth_seconds > 0) & (share < 1), np.minimum(share, 1)


def _even_cuts(quantity: Ints, lots: Ints) -> Cuts:
    job, lot = spread(np.ones(len(lots), dtype=np.int64), lots - 1)
    return Cuts(job, np.ceil(quantity[job] * (lot / lots[job])).astype(np.int64))


def _carried_upwards(netting: Netting, own: Cuts, tight: Flags, sizes: "_Sizes") -> Cuts:
    """From the deepest level up: a cut in one job is a new lot boundary for the jobs that use it."""
    work, is_job = netting.work, netting.lots.origin == Origin.JOB
    # For each job: where its output starts on the axis of made needs, and how much of it they draw.
    place, drawn = np.zeros((2, len(work)), dtype=np.int64)
    place[netting.lots.row[is_job]] = np.concatenate([[0], netting.lot_ends])[:-1][is_job]
    drawn[netting.lots.row[is_job]] = np.diff(netting.lot_ends, prepend=0)[is_job]
    edges, high, found = netting.lot_ends, np.cumsum(netting.made.quantity), []
    for rows in reversed(netting.levels[1:]):
        here = np.zeros(len(work), dtype=bool)
        here[rows] = tight[rows]
        cuts = sizes.keep(own.take(here[own.job]).join(_crossings(netting.made, high, here, edges, work.quantity)))
        cuts = cuts.take(cuts.at < drawn[cuts.job])
        edges = np.sort(np.concatenate([edges, place[cuts.job] + cuts.at]), kind="stable")
        found.append(cuts)
    return Cuts.join(*reversed(found))


def _crossings(needs: Needs, high: Ints, wanted: Flags, edges: Ints, job_quantity: Ints) -> Cuts:
    """Where one lot ends and the next begins inside a need, as quantities of the job that has the need."""
    rows = np.flatnonzero(wanted[needs.job])
    low = high[rows] - needs.quantity[rows]
    first = np.searchsorted(edges, low, "right")
    need, edge = spread(first, np.maximum(np.searchsorted(edges, high[rows]) - first, 0))
    job = needs.job[rows[need]]
    at = (edges[edge] - low[need]) / needs.quantity[rows[need]] * job_quantity[job]
    return Cuts(job, np.floor(at + 1e-3).astype(np.int64))


class _Sizes:
    """The least that a lot of each job may hold."""

    def __init__(self, quantity: Ints, whole: Flags, share: Floats) -> None:
        self._quantity = quantity
        self._step = np.where(whole, UNIT, 1)
        self._crumb = np.where(whole, UNIT, quantity // 50 + 1)
        self._least = np.maximum((quantity * share).astype(np.int64), self._crumb)
        self.most_lots: Ints = np.maximum(quantity // self._least, 1)

    def keep(self, cuts: Cuts) -> Cuts:
        step = self._step[cuts.job]
        cuts = Cuts(cuts.job, cuts.at // step * step)
        cuts = cuts.take(
            (cuts.at >= self._least[cuts.job]) & (cuts.at + self._crumb[cuts.job] <= self._quantity[cuts.job])
        )
        cuts = cuts.take(np.lexsort((cuts.at, cuts.job)))
        return cuts.take(starts_run(cuts.job, cuts.at // self._least[cuts.job]))
