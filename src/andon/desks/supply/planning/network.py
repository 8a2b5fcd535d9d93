"""Turns jobs into tasks, one for each stage of each lot, and links every task to those that wait for it."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Floats, Ints, greatest, group_edges, members, starts_run
from andon.desks.supply.planning.allotment import Allotment
from andon.desks.supply.planning.balance import UNIT, Lots, Origin, overlaps
from andon.desks.supply.planning.lead_times import whole_seconds
from andon.desks.supply.planning.netting import Needs
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.planning.splitting import Cuts
from andon.desks.supply.plant.model import NONE


@dataclass(frozen=True, eq=False, repr=False)
class Tasks(Columns):
    """A task comes after all that it waits for. The last rows are the goals, in their order."""

    job: Ints
    stage: Ints
    quantity: Ints
    centre: Ints  # NONE where it takes no machine time
    seconds: Floats  # of open time, on a machine
    urgency: Floats  # when it should end


@dataclass(frozen=True, eq=False, repr=False)
class Takes(Columns):
    item: Ints
    quantity: Ints
    task: Ints


@dataclass(frozen=True, eq=False)
class Network:
    tasks: Tasks
    before: Ints  # each link joins a task in `before` to one in `after`
    after: Ints
    bought: Takes  # in the order of the allotment's balance
    made: Takes
    waiting: Ints  # tasks that take stock or an open order of a made item
    waited_for: Lots

    def made_ready(self, now: float) -> Floats:
        return greatest(self.waiting, self.waited_for.time, len(self.tasks), now)


def lay_out(shop: Shop, allotment: Allotment, cuts: Cuts) -> Network:
    netting, routes = allotment.netting, shop.routes
    work = netting.work
    pieces = _Pieces(work.quantity, cuts)

    # Deeper levels first and goals last, with the lots of one job in their order.
    jobs = np.concatenate([np.arange(level.start, level.stop) for level in reversed(netting.levels)])
    _, sequence = members(pieces.edges, jobs)
    position, stage = members(routes.edges, work.item[pieces.job[sequence]] % len(routes.made))
    piece = sequence[position]
    opens = starts_run(position)
    first_task, last_task = np.empty((2, len(sequence)), dtype=np.int64)
    first_task[sequence] = np.flatnonzero(opens)
    last_task[sequence] = np.append(first_task[sequence][1:], len(stage))[: len(sequence)] - 1

    stages, job, quantity = routes.stages, pieces.job[piece], (pieces.high - pieces.low)[piece]
    fixed, per_unit = stages.fixed_seconds[stage], stages.unit_seconds[stage]
    seconds = whole_seconds(fixed + per_unit * (quantity / UNIT))
    # The lots of a job share its urgency, so that they keep their order and follow each other.
    elapsed = np.cumsum(np.floor((fixed + per_unit * (work.quantity[job] / UNIT)) * routes.stretch[stage]))
    still_to_come = np.minimum(elapsed[last_task[piece]] - elapsed, work.seconds[job])
    urgency = allotment.latest[job] - still_to_come
    tasks = Tasks(job, stage, quantity, np.where(seconds > 0, stages.centre[stage], NONE), seconds, urgency)

    made, bought = pieces.takes(netting.made, first_task), pieces.takes(netting.bought, first_task)
    lot, lot_piece, ends = pieces.lots(netting.lots, netting.lot_ends)
    high = np.cumsum(made.quantity)
    take, drawn = overlaps(ends, high - made.quantity, high)
    is_job = netting.lots.origin[lot[drawn]] == Origin.JOB
    following = np.flatnonzero(~opens)
    before = np.concatenate([last_task[lot_piece[drawn[is_job]]], following - 1])
    after = np.concatenate([made.task[take[is_job]], following])
    waited_for = netting.lots.take(lot[drawn[~is_job]])
    return Network(tasks, before, after, bought, made, made.task[take[~is_job]], waited_for)


class _Pieces:
    """The lots of each job, as spans of its quantity."""

    def __init__(self, quantity: Ints, cuts: Cuts) -> None:
        self._quantity = quantity
        self.job = np.repeat(np.arange(len(quantity)), np.bincount(cuts.job, minlength=len(quantity)) + 1)
        self.edges = group_edges(self.job, len(quantity))
        later = np.flatnonzero(~starts_run(self.job))
        self.low, self.high = np.zeros(len(self.job), dtype=np.int64), quantity[self.job]
        self.low[later] = self.high[later - 1] = cuts.at

    def takes(self, needs: Needs, first_task: Ints) -> Takes:
        """Each need, shared among the lots of its job."""
        if len(self.job) == len(self._quantity):
            return Takes(needs.item, needs.quantity, first_task[needs.job])
        need, piece = members(self.edges, needs.job)
        quantity = needs.quantity[need]
        cut = np.flatnonzero((np.diff(self.edges) > 1)[needs.job[need]])
        whole, job_quantity = quantity[cut], self._quantity[self.job[piece[cut]]]
        low, high = self.low[piece[cut]], self.high[piece[cut]]
        until = np.where(high == job_quantity, whole, np.rint(whole * (high / job_quantity)).astype(np.int64))
        quantity[cut] = until - np.rint(whole * (low / job_quantity)).astype(np.int64)
        takes = Takes(needs.item[need], quantity, first_task[piece])
        return takes if quantity.all() else takes.take(quantity > 0)

    def lots(self, lots: Lots, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """A queue with its jobs cut up: for each entry its old row, its piece, and its end on the axis."""
        is_job = lots.origin == Origin.JOB
        lot, piece = members(self.edges, np.where(is_job, lots.row, 0))
        starts = np.concatenate([[0], ends])[lot]
        return lot, piece, np.where(is_job[lot], np.minimum(starts + self.high[piece], ends[lot]), ends[lot])
