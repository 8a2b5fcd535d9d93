"""Nets the orders against stock and open orders, level by level, into jobs and needs for bought parts."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Flags, Floats, Ints, members, starts_run
from andon.base.errors import AndonError
from andon.desks.supply.planning.balance import UNIT, Balance, Demand, Lots, Origin, by_item_and_time
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.planning.sources import PATIENCE_SECONDS
from andon.desks.supply.plant.model import NONE

MAX_NEEDS = 30_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Goals(Columns):
    """What the plan is for: the order lines, then the safety stock of made items, then unissued work orders."""

    item: Ints
    quantity: Ints
    turn: Floats  # infinite where the goal is left out
    due: Floats
    line: Ints
    work_order: Ints
    impatient: Flags  # it has new jobs, rather than wait past its time for open orders of made items


@dataclass(frozen=True, eq=False, repr=False)
class Work(Columns):
    """Jobs. The first rows are the goals, which make nothing and take no time; the rest follow level by level."""

    item: Ints
    quantity: Ints
    goal: Ints  # the first that it serves
    work_order: Ints
    latest: Floats  # when it should end, by its goal's turn and with no queue
    seconds: Floats
    ahead_seconds: Floats  # how much sooner it should end to keep safety stock whole
    worth_seconds: Floats  # the longest run from here up to its goal: the most that cutting it into lots can gain


@dataclass(frozen=True, eq=False, repr=False)
class Needs(Columns):
    item: Ints
    quantity: Ints
    job: Ints


@dataclass(frozen=True, eq=False)
class Netting:
    work: Work
    levels: list[slice]  # of `work`, from the goals down
    bought: Needs
    made: Needs  # laid end to end on one axis with `lots`
    lots: Lots  # a job's `row` is in `work`; only its place in the queue is known, not its time
    lot_ends: Ints


def goals_of(shop: Shop, turn: dict[int, float]) -> Goals:
    plant = shop.plant
    orders, released = plant.orders, plant.work_orders
    turns = np.floor(orders.due)
    turns[list(turn)] = np.floor(list(turn.values()))
    lines = np.arange(len(orders))
    refill = np.flatnonzero(shop.routes.made[:-1] & (shop.safety_stock > 0))
    unissued = np.flatnonzero(~released.material_issued)
    last, finishes = np.full(len(refill), shop.last_turn), np.maximum(np.floor(released.finishes[unissued]), plant.now)
    released_quantity = shop.needed(released.item[unissued], released.quantity[unissued])
    return Goals(
        np.concatenate([orders.item, refill, released.item[unissued]]),
        np.concatenate([shop.needed(orders.item, orders.quantity), shop.safety_stock[refill], released_quantity]),
        np.concatenate([turns, last, finishes]),
        np.concatenate([np.floor(orders.due), last, finishes]),
        np.concatenate([lines, np.full(len(refill) + len(unissued), NONE)]),
        np.concatenate([np.full(len(lines) + len(refill), NONE), unissued]),
        np.zeros(len(lines) + len(refill) + len(unissued), dtype=bool),
    )


def net(shop: Shop, goals: Goals, existing: Lots, purchasable: Lots, batch_seconds: Floats) -> Netting:
    """Each level's jobs add needs for their components, which stay pending until their own level is reached."""
    made, level = shop.routes.made, shop.plant.items.level
    count = len(goals)
    zeros, none = np.zeros(count), np.full(count, NONE)
    work = Work(none, goals.quantity, np.arange(count), none, goals.turn, zeros, zeros, zeros)
    kept = np.isfinite(goals.turn)
    released = np.flatnonzero(kept & (goals.work_order != NONE))
    asking = np.flatnonzero(kept & (goals.work_order == NONE))
    pending = Needs(goals.item[asking], goals.quantity[asking], asking)
    on_hand = existing.take(made[existing.item])
    can_start = shop.surely_supplied(existing.join(purchasable)) if (on_hand.time > shop.plant.now).any() else None
    rules = _Rules(shop, goals, on_hand, can_start, batch_seconds)

    levels, bought, netted, queues, ends = [slice(0, count)], [], [], [], []
    axis = 0
    for depth in range(int(level[made[:-1]].max(initial=0)) + 1):
        is_made = made[pending.item]
        here = is_made & (level[pending.item] == depth)
        bought.append(pending.take(~is_made))
        jobs, needs, queue = rules.net_level(work, pending.take(here), released[level[goals.item[released]] == depth])
        netted.append(needs)
        queues.append(queue.lots)
        ends.append(queue.ends + axis)
        axis += int(queue.demand.base[-1])
        pending = pending.take(is_made & ~here).join(_components(shop, jobs, len(work), sum(map(len, bought + netted))))
        levels.append(slice(len(work), len(work) + len(jobs)))
        work = work.join(jobs)
    return Netting(work, levels, pending.join(*bought), Needs.join(*netted), Lots.join(*queues), np.concatenate(ends))


def _components(shop: Shop, jobs: Work, first_row: int, needs_so_far: int) -> Needs:
    bom, edges = shop.plant.bom, shop.bom_edges
    if needs_so_far + (edges[jobs.item + 1] - edges[jobs.item]).sum() > MAX_NEEDS:
        raise AndonError(
            f"The orders explode into more than {MAX_NEEDS:,} needs for components. "
            "Plan fewer orders at once, for example those due in the next months.",
            code="too_large",
        )
    job, row = members(edges, jobs.item)
    item = bom.component[row]
    return Needs(item, shop.needed(item, jobs.quantity[job] / UNIT * bom.per_unit[row]), job + first_row)


@dataclass(frozen=True, eq=False)
class _Rules:
    shop: Shop
    goals: Goals
    on_hand: Lots
    can_start: Floats | None  # for each item, when a new job is sure of its parts; None where no made item is on order
    batch_seconds: Floats

    def net_level(self, work: Work, needs: Needs, released: Ints) -> tuple[Work, Needs, Balance]:
        """The jobs for one level's needs, those needs in turn, and the queue of lots that serves them."""
        shop, goals = self.shop, self.goals
        time = (work.latest - work.seconds)[needs.job]
        order = np.argsort(by_item_and_time(needs.item, time), kind="stable")
        needs, time = needs.take(order), time[order]
        demand = Demand(needs.item, needs.quantity, len(shop.plant.items))
        on_hand = Balance(demand, self.on_hand)
        waits_until = self._waits_until(on_hand, time, work.goal[needs.job])
        short = demand.running_peak(on_hand.shortfall(waits_until))

        # Released work is made in any case, so it covers the first of the shortfall.
        released = released[np.argsort(by_item_and_time(goals.item[released], goals.turn[released]), kind="stable")]
        under_way = Demand(goals.item[released], goals.quantity[released], len(shop.plant.items))
        under_way_by = np.minimum(goals.turn[released], _first_wanted(under_way, demand, short, waits_until))
        short = np.maximum(short - under_way.total[needs.item], 0)

        short = np.where(shop.plant.items.whole[needs.item], -(-short // UNIT) * UNIT, short)
        first, quantity, spans = self._batches(needs.item, demand.rises(short), time, work.goal[needs.job])
        item, quantity = np.append(under_way.item, needs.item[first]), np.append(under_way.quantity, quantity)
        rows = len(work) + np.arange(len(item))
        made = Lots.of(Origin.JOB, item, quantity, np.append(under_way_by, waits_until[first]), rows)
        queue = Balance(demand, self.on_hand.join(made))
        return self._jobs(work, needs, time, queue, made, released, spans), needs, queue

    def _waits_until(self, on_hand: Balance, time: Floats, goal: Ints) -> Floats:
        """Until when each need waits for an open order, since a second job would not save it."""
        shop, goals, needs = self.shop, self.goals, on_hand.demand
        if self.can_start is None:
            return np.full(len(time), shop.plant.now)
        needed = time + np.maximum(goals.due - goals.turn, 0)[goal]
        anew = self.can_start[needs.item] + shop.routes.seconds(needs.item, needs.quantity / UNIT)
        firm = np.append(shop.scoring.firm, True)[goals.line[goal]]
        patience_ends = np.minimum(anew + PATIENCE_SECONDS * firm, np.maximum(on_hand.available(), needed))
        until = np.where((anew <= needed) | goals.impatient[goal], needed, patience_ends)
        until = np.clip(until, shop.plant.now, shop.last_turn)
        # A need cannot be served before the one ahead of it in the queue.
        keys = np.maximum.accumulate(by_item_and_time(needs.item, until))
        return (keys - by_item_and_time(needs.item, np.zeros(len(time)))).astype(float)

    def _batches(self, item: Ints, more: Ints, time: Floats, goal: Ints) -> tuple[Ints, Ints, Floats]:
        """Groups the shortfalls into jobs: each one's first need, its quantity, and the time that its needs span."""
        rows = np.flatnonzero(more)
        item, time = item[rows], time[rows]
        leader = np.arange(len(rows))
        window = self.batch_seconds[item]
        if window.any():
            leader = _batch_leaders(item, time, window)
        # Parts shared at many levels would double the jobs at each, so there one goal gets one job.
        crowded = np.flatnonzero((np.bincount(item)[item] > 2 * len(self.goals) + 16) & (window == 0))
        if len(crowded):
            pairs = item[crowded] * len(self.goals) + goal[rows[crowded]]
            _, firsts, pair = np.unique(pairs, return_index=True, return_inverse=True)
            leader[crowded] = crowded[firsts[pair]]
        quantity, last = np.zeros(len(rows), dtype=np.int64), time.copy()
        np.add.at(quantity, leader, more[rows])
        np.maximum.at(last, leader, time)
        leads = quantity > 0
        return rows[leads], quantity[leads], (last - time)[leads]

    def _jobs(
        self, work: Work, needs: Needs, time: Floats, queue: Balance, made: Lots, released: Ints, spans: Floats
    ) -> Work:
        """Each job takes its deadline and its goal from the first need that draws on it."""
        shop, count = self.shop, len(made)
        is_job = queue.lots.origin == Origin.JOB
        job = queue.lots.row[is_job] - len(work)
        need, position = np.full(count, NONE), np.zeros(count, dtype=np.int64)
        need[job], position[job] = queue.first_need()[is_job], queue.starts[is_job]
        user = np.append(needs.job, 0)[need]
        latest = np.append(time, shop.last_turn)[need]
        goal, work_order = work.goal[user], np.full(count, NONE)
        under_way = slice(len(released))
        goal[under_way], work_order[under_way] = released, self.goals.work_order[released]
        latest[under_way] = np.minimum(latest[under_way], self.goals.turn[released])

        ahead = np.where(need == NONE, 0, work.ahead_seconds[user])
        guarded = np.flatnonzero((shop.safety_stock[made.item] > 0) & (need != NONE))
        dips = self._dips_into_safety_stock(queue.demand, time, made.item[guarded], position[guarded])
        ahead[guarded] = np.maximum(ahead[guarded], latest[guarded] - dips)

        units = made.quantity / UNIT
        worth = np.maximum(work.worth_seconds[user], shop.routes.unit_seconds[made.item] * units)
        worth[len(released) :] = np.maximum(worth[len(released) :], spans)
        seconds = shop.routes.seconds(made.item, units)
        return Work(made.item, made.quantity, goal, work_order, latest, seconds, ahead, worth)

    def _dips_into_safety_stock(self, demand: Demand, time: Floats, item: Ints, position: Ints) -> Floats:
        """When stock would fall below its safety level without the jobs that start at those places on the axis."""
        dips_at = position - self.shop.safety_stock[item]
        dip_time = time[np.searchsorted(demand.high, dips_at, "right")]
        return np.where(dips_at < demand.base[item], self.shop.plant.now, dip_time)


def _first_wanted(under_way: Demand, demand: Demand, short: Ints, time: Floats) -> Floats:
    """For each released job: the time of the first need whose shortfall reaches it, or infinity."""
    covers_from = demand.base[under_way.item] + under_way.low - under_way.base[under_way.item]
    need = np.searchsorted(demand.base[demand.item] + short, covers_from, "right")
    first_needed: Floats = np.where(need < demand.edges[under_way.item + 1], np.append(time, 0)[need], np.inf)
    return first_needed


def _batch_leaders(item: Ints, time: Floats, window: Floats) -> Ints:
    """For needs sorted by item and time: the need that opens the batch which each one joins."""
    keys = by_item_and_time(item, time)
    following = np.searchsorted(keys, by_item_and_time(item, time + window), "right")
    opens: Flags = (window == 0) | starts_run(item)
    front = np.flatnonzero(opens & (window > 0))
    while len(front):
        front = following[front]
        front = front[front < len(item)]
        front = front[~opens[front]]
        opens[front] = True
    return np.maximum.accumulate(np.where(opens, np.arange(len(item)), 0))
