"""Shares out the bought parts, and finds how soon each job could end if machines were never busy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from andon.base.columns import Flags, Floats, Ints, greatest
from andon.desks.supply.planning.balance import Balance, Demand, Lots, Origin, by_item_and_time, overlaps
from andon.desks.supply.planning.netting import Goals, Needs, Netting, goals_of, net
from andon.desks.supply.planning.plan import Choices
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.planning.sources import PATIENCE_SECONDS
from andon.desks.supply.planning.triage import postponements
from andon.desks.supply.plant.model import NONE

_TRIES_OF_SECOND_JOBS = 4


@dataclass(frozen=True, eq=False)
class Allotment:
    goals: Goals
    netting: Netting
    latest: Floats  # for each job, after postponements
    earliest: Floats  # for each job; infinite where something that it needs never comes
    balance: Balance  # of the netting's needs for bought parts, which are put in its order
    kept_waiting: Ints  # goals with a job that an open order of a made item holds past its latest start

    @property
    def ready(self) -> Floats:
        """When each order line could ship."""
        return self.earliest[np.flatnonzero(self.goals.line != NONE)]


def allot(shop: Shop, choices: Choices, existing: Lots, purchasable: Lots) -> tuple[Allotment, list[Allotment]]:
    """An allotment in which every job can be done, and the attempts that show why goals were left out of it."""
    goals = goals_of(shop, dict(choices.turn))
    placed = np.zeros(len(goals), dtype=bool)
    placed[list(choices.turn)] = True
    batch_seconds = shop.batch_seconds
    if choices.batch_seconds is not None:
        batch_seconds = np.where(shop.routes.setup_seconds[:-1] > 0, choices.batch_seconds, 0.0)

    failed: list[Allotment] = []
    attempt = partial(_attempt, shop, placed=placed, existing=existing, purchasable=purchasable, batches=batch_seconds)
    while True:
        allotment = attempt(goals)
        if not (stuck := _stuck(shop, allotment)).any():
            return _with_second_jobs(shop, allotment, attempt), failed
        if not failed:
            # One may be stuck only through another, or a batch. Those that fail when served last do not ship.
            last = replace(goals, turn=np.where(stuck, shop.last_turn, goals.turn))
            allotment = attempt(last, placed=placed & ~stuck, batches=batch_seconds * 0)
            stuck = _stuck(shop, allotment)
        failed.append(allotment)
        goals = replace(goals, turn=np.where(stuck, np.inf, goals.turn))


def _stuck(shop: Shop, allotment: Allotment) -> Flags:
    stuck = np.isinf(allotment.earliest[: len(allotment.goals)])
    stuck[: len(shop.plant.orders)] = stuck[shop.scoring.held_by(stuck)]
    return stuck


def _with_second_jobs(shop: Shop, patient: Allotment, attempt: Callable[[Goals], Allotment]) -> Allotment:
    """Netting waits for an open order unless a new job is sure of its parts. Late lines try such a job all the same.

    Those that gain too little by it wait again, and those that now wait in their place try in the next round.
    """
    scoring, goals, lines = shop.scoring, patient.goals, len(shop.plant.orders)
    patience = np.where(scoring.cost_per_second > 0, 0, PATIENCE_SECONDS)
    best = last = patient
    tried = np.zeros(len(goals), dtype=bool)
    in_vain = tried.copy()
    for _ in range(_TRIES_OF_SECOND_JOBS):
        tried[last.kept_waiting] |= np.append(scoring.is_late(last.ready), False)[goals.line[last.kept_waiting]]
        impatient = tried & ~in_vain
        if not impatient.any() or (impatient == last.goals.impatient).all():
            break
        last = attempt(replace(goals, impatient=impatient))
        in_vain[:lines] |= impatient[:lines] & scoring.is_late(last.ready) & (last.ready + patience >= patient.ready)
        if not ((impatient & in_vain).any() or _stuck(shop, last).any()):
            best = min(best, last, key=lambda allotment: scoring.score(allotment.ready, 0, 0))
    return best


def _attempt(shop: Shop, goals: Goals, placed: Flags, existing: Lots, purchasable: Lots, batches: Floats) -> Allotment:
    netting = net(shop, goals, existing, purchasable, batches)
    work, links, lots = netting.work, Links(netting), existing.join(purchasable)
    latest = work.latest
    bought, balance = _in_turn(shop, netting.bought, latest - work.seconds, lots)
    goal = work.goal[bought.job]
    needed = (latest - work.seconds)[bought.job] + np.maximum(goals.due - goals.turn, 0)[goal]
    delays = postponements(shop, goals, placed, balance, goal, needed)
    if delays.any():
        latest = links.latest(goals.turn + np.minimum(delays, shop.last_turn + 1e9 - shop.plant.now))
        bought, balance = _in_turn(shop, bought, latest - work.seconds, lots)
    material = greatest(bought.job, balance.available(), len(work), shop.plant.now)
    kept_waiting = work.goal[links.kept_waiting(work.latest, shop.plant.now)]
    return Allotment(goals, replace(netting, bought=bought), latest, links.earliest(material), balance, kept_waiting)


def _in_turn(shop: Shop, needs: Needs, starts: Floats, lots: Lots) -> tuple[Needs, Balance]:
    needs = needs.take(np.argsort(by_item_and_time(needs.item, starts[needs.job]), kind="stable"))
    return needs, Balance(Demand(needs.item, needs.quantity, len(shop.plant.items)), lots)


class Links:
    """Which job feeds which."""

    def __init__(self, netting: Netting) -> None:
        self._netting = netting
        high = np.cumsum(netting.made.quantity)
        need, lot = overlaps(netting.lot_ends, high - netting.made.quantity, high)
        is_job = netting.lots.origin[lot] == Origin.JOB
        self._waiting, self._waits_until = netting.made.job[need[~is_job]], netting.lots.time[lot[~is_job]]
        child, user = netting.lots.row[lot[is_job]], netting.made.job[need[is_job]]
        bounds = np.searchsorted(np.maximum.accumulate(child), [level.start for level in netting.levels[2:]])
        # For each level below the goals: its rows, and the links from its jobs to their users.
        self.by_level: list[tuple[slice, Ints, Ints]] = list(
            zip(netting.levels[1:], np.split(child, bounds), np.split(user, bounds), strict=True)
        )

    def kept_waiting(self, latest: Floats, now: float) -> Ints:
        """The jobs that take an open order which comes after their latest start."""
        start = np.maximum(latest - self._netting.work.seconds, now)
        jobs: Ints = self._waiting[self._waits_until > start[self._waiting]]
        return jobs

    def latest(self, turns: Floats) -> Floats:
        work = self._netting.work
        latest = np.where(work.work_order == NONE, turns[np.isfinite(turns)].max(initial=0), turns[work.goal])
        latest[: len(turns)] = turns
        for _, child, user in self.by_level:
            np.minimum.at(latest, child, latest[user] - work.seconds[user])
        return latest

    def earliest(self, material: Floats) -> Floats:
        work = self._netting.work
        times = material.copy()
        np.maximum.at(times, self._waiting, self._waits_until)
        for rows, child, user in reversed(self.by_level):
            times[rows] += work.seconds[rows]
            np.maximum.at(times, user, times[child])
        released = np.flatnonzero(work.work_order != NONE)
        times[work.goal[released]] = times[released]
        return times
