"""Cuts jobs into lots where waiting for the whole would cost time that their order doesn't have."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, spread, starts_run
from andon.base.working_time import DAY
from andon.desks.supply.planning.allotment import Allotment
from andon.desks.supply.planning.balance import UNIT, Origin
from andon.desks.supply.planning.netting import Needs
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
    slack = allotment.latest - allotment.earliest
    tight = (slack < np.maximum(shop.plant.safety_margin_days * DAY, work.seconds)) | (lots > 1)
    tight &= work.worth_seconds > 0
    gain = np.where(lots > 1, 0, _LEAST_GAIN * (allotment.earliest - shop.plant.now))
    share = np.maximum(gain, shop.routes.setup_seconds[work.item]) / np.maximum(work.worth_seconds, 1e-9)
    tight &= share < 1
    sizes = _Sizes(work.quantity, np.append(shop.plant.items.whole, True)[work.item], np.minimum(share, 1))

    arrivals = balance.ends[:-1][balance.lots.time[:-1] != balance.lots.time[1:]]
    job, lot = spread(np.ones(len(work), dtype=np.int64), np.where(tight, np.minimum(lots, sizes.most_lots) - 1, 0))
    even = np.ceil(work.quantity[job] * (lot / np.minimum(lots, sizes.most_lots)[job])).astype(np.int64)
    own = Cuts(job, even).join(_crossings(netting.bought, balance.demand.high, tight, arrivals, work.quantity))

    is_job = netting.lots.origin == Origin.JOB
    place = np.zeros(len(work), dtype=np.int64)
    place[netting.lots.row[is_job]] = np.concatenate([[0], netting.lot_ends])[:-1][is_job]
    drawn = np.zeros(len(work), dtype=np.int64)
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
