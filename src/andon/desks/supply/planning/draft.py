"""A plan as far as it decides who is late and what extra is spent. A search compares drafts and finishes few."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from andon.base.columns import Flags, Floats, Ints, greatest
from andon.desks.supply.planning.allotment import allot
from andon.desks.supply.planning.balance import UNIT, Balance, Lots, Origin
from andon.desks.supply.planning.buying import TimedNeeds
from andon.desks.supply.planning.cover import Shortages
from andon.desks.supply.planning.dispatch import Dispatcher, Schedule
from andon.desks.supply.planning.network import lay_out
from andon.desks.supply.planning.plan import Choices, Score
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.planning.sources import PATIENCE_SECONDS
from andon.desks.supply.planning.splitting import cut_jobs
from andon.desks.supply.plant.model import NONE


class Draft:
    def __init__(self, shop: Shop, choices: Choices) -> None:
        self.shop, self.choices = shop, choices
        plant, sources = shop.plant, shop.sources
        self.existing, self.rush = sources.existing(choices.pull_ins), sources.rush(choices.rush)
        self.allotment, self.failed = allot(shop, choices, self.existing, self.rush.join(sources.usual))
        self.network = network = lay_out(shop, self.allotment, cut_jobs(shop, choices, self.allotment))
        self.dispatcher = Dispatcher(plant, shop.clocks, network)

        goals, balance = self.allotment.goals, self.allotment.balance
        self.goal_tasks = np.arange(len(network.tasks) - len(goals), len(network.tasks))
        self.task_goal = self.allotment.netting.work.goal[network.tasks.job]
        self.early_release = network.made_ready(plant.now)
        arrives = balance.lots.time[np.searchsorted(balance.ends, np.cumsum(network.bought.quantity))]
        np.maximum.at(self.early_release, network.bought.task, arrives)
        # Everything as early as machines and material allow, the most urgent first.
        self.early = self.dispatcher.forward(network.tasks.urgency, self.early_release)
        for _ in range(choices.passes):
            latest = self._backward(self.early, self.allotment.latest[: len(goals)])
            self.early = self.dispatcher.forward(latest, self.early_release)

    def waiting(self, wait_until: Mapping[int, float]) -> "Draft":
        """The draft for the same choices with these lines allowed to wait. Its earliest schedule is the same."""
        draft = copy(self)
        for name, attribute in vars(Draft).items():
            if isinstance(attribute, cached_property):
                vars(draft).pop(name, None)
        draft.choices = replace(self.choices, wait_until=wait_until)
        return draft

    @cached_property
    def soonest(self) -> Floats:
        """When each order line could ship; infinite where it never can."""
        lines = len(self.shop.plant.orders)
        ready = np.where(np.isinf(self.allotment.goals.turn), np.inf, self.early.end[self.goal_tasks])
        return self.shop.scoring.in_order(ready[:lines])

    @cached_property
    def deadline(self) -> Floats:
        """For each goal: its due date, or as little later as it can be without buying twice or spending for nothing."""
        shop, deadline = self.shop, self.allotment.goals.due.copy()
        ships = np.where(np.isinf(self.soonest), 0, self.soonest)
        ships += self._wait_for_open_orders(shop.scoring.is_late(ships) & shop.scoring.firm)
        if len(deadline) > len(ships) and (len(self.rush) or self.choices.pull_ins):
            deadline[len(ships) :] = np.maximum(deadline, self._ends_unrushed())[len(ships) :]
        waiting = list(self.choices.wait_until)
        ships[waiting] = np.maximum(ships[waiting], np.floor(list(self.choices.wait_until.values())))
        deadline[: len(ships)] = np.maximum(deadline[: len(ships)], ships)
        return deadline

    def _wait_for_open_orders(self, late: Flags) -> Floats:
        """How much later each of these lines ships if it waits, within reason, for parts that are on order."""
        if not late.any():
            return np.zeros(len(late))
        goal, wait = self._waits(np.append(late, False)[self.allotment.goals.line], self.existing.join(self.rush))
        worth_it = wait <= PATIENCE_SECONDS
        return greatest(goal[worth_it], wait[worth_it], len(late), 0)

    def _ends_unrushed(self) -> Floats:
        """For safety stock and released work, which are worth no extra spend: when they could end without any."""
        sources, goals = self.shop.sources, self.allotment.goals
        goal, wait = self._waits(goals.line == NONE, sources.existing(()).join(sources.usual))
        wait = greatest(goal, np.where(np.isinf(wait), 0, wait), len(goals), 0)
        return np.where(wait > 0, greatest(self.task_goal, self.early.end, len(goals), 0) + wait, 0)

    def _waits(self, goals: Flags, lots: Lots) -> tuple[Ints, Floats]:
        """For each bought part that these goals take: the goal, and how much later it starts with only these lots."""
        bought, balance = self.network.bought, Balance(self.allotment.balance.demand, lots)
        rows = np.flatnonzero(goals[self.task_goal[bought.task]])
        arrives = balance.lots.time[np.searchsorted(balance.ends, np.cumsum(bought.quantity)[rows])]
        return self.task_goal[bought.task[rows]], arrives - self.early.start[bought.task[rows]]

    @cached_property
    def latest_start(self) -> Floats:
        """Each task as late as it can go with every goal by its deadline."""
        return self._backward(self.early, self.deadline, self.early.end)

    def _backward(self, early: Schedule, goal_times: Floats, no_sooner: Floats | float = 0) -> Floats:
        """Only shipments and released work have deadlines of their own. The rest are bound by what waits for them."""
        tasks, work = self.network.tasks, self.allotment.netting.work
        has_deadline = (work.work_order[tasks.job] != NONE) | (tasks.job < len(self.goal_tasks))
        last_goal = goal_times.max(initial=0, where=goal_times < self.shop.horizon)
        last = max(self.shop.last_turn, last_goal, early.end.max(initial=0))
        deadline = np.where(has_deadline, np.clip(goal_times[self.task_goal], no_sooner, last), last)
        return self.dispatcher.backward(early, deadline)

    @cached_property
    def latest_needs(self) -> TimedNeeds:
        return TimedNeeds.of(self.shop, self.network.bought, self.latest_start)

    @cached_property
    def short_items(self) -> frozenset[int]:
        """Bought items that open orders and usual offers cannot bring by every due date, with any that never come."""
        sources = self.shop.sources
        lots, short = sources.existing(()).join(sources.usual), set[int]()
        for allotment in (self.allotment, *self.failed):
            work, bought = allotment.netting.work, allotment.netting.bought
            comes = Balance(allotment.balance.demand, lots).available()
            short.update(
                bought.item[comes > np.maximum(work.latest - work.seconds, self.shop.plant.now)[bought.job]].tolist()
            )
        return frozenset(short.union(self.used[0].item.tolist()))

    def shortages(self) -> Shortages:
        return Shortages(self.shop, self.latest_needs, self.rush, self.choices.pull_ins)

    @cached_property
    def used(self) -> tuple[Lots, frozenset[int]]:
        """The cheapest rush purchases and pull-ins that keep every deadline."""
        plant, sources = self.shop.plant, self.shop.sources
        if not (len(self.rush) or self.choices.pull_ins):
            return self.rush, frozenset()
        # Netting has already counted on those of made items.
        pull_ins = {line for line in self.choices.pull_ins if self.shop.routes.made[plant.purchase_orders.item[line]]}
        quantity = np.zeros(len(plant.offers), dtype=np.int64)
        for shortage in self.shortages().by_item.values():
            cover = shortage.cheapest()
            pull_ins.update(cover.pull_ins)
            for offer, bought in cover.rush.items():
                quantity[offer] = bought
        rush = replace(self.rush, quantity=quantity[self.rush.row])
        return rush.take(rush.quantity > 0), frozenset(sources.pulled_lines(pull_ins).tolist())

    @cached_property
    def idle_pull_ins(self) -> frozenset[int]:
        """Those of made items that no deadline needs. They are paid for, so a draft without them may be better."""
        sources, network, item = self.shop.sources, self.network, self.shop.plant.purchase_orders.item
        if not (pulled := {line for line in self.used[1] if self.shop.routes.made[item[line]]}):
            return frozenset()
        on_order = network.waited_for.origin == Origin.PURCHASE_ORDER
        lines, start = network.waited_for.row[on_order], self.latest_start[network.waiting[on_order]]
        needed = lines[start < sources.receipts[lines]]
        return frozenset(pulled.difference(sources.pulled_lines(needed.tolist()).tolist()))

    @cached_property
    def extra_spend(self) -> float:
        rush, pull_ins = self.used
        fees = self.shop.plant.purchase_orders.pull_in_fee[sorted(pull_ins)].sum()
        return float(self.shop.sources.pricing.extra_spend(rush.row, rush.quantity / UNIT).sum() + fees)

    @cached_property
    def least_lots(self) -> Lots:
        """No more from the usual offers than the deadlines force, so that open orders are not bought twice."""
        rush, pull_ins = self.used
        lots, usual = self.shop.sources.existing(pull_ins).join(rush), self.shop.sources.usual
        missing = self.latest_needs.missing(lots)[usual.item]
        return lots.join(replace(usual, quantity=np.minimum(usual.quantity, missing)))

    @cached_property
    def least_balance(self) -> Balance:
        return Balance(self.latest_needs.demand, self.least_lots)

    @cached_property
    def material(self) -> Floats:
        """For each task: when the least lots bring what it takes."""
        needs, ready = self.latest_needs, np.append(self.network.made_ready(self.shop.plant.now), 0)
        np.maximum.at(ready, needs.task, self.least_balance.available())
        return ready[:-1]

    @cached_property
    def _put_off(self) -> Flags:
        """The goals that the choices have put later than they are due. They may yet find gaps well before that."""
        goals = self.allotment.goals
        put_off = goals.turn > goals.due
        put_off[list(self.choices.wait_until)] = True
        return put_off & (self.deadline > goals.due)

    def _release(self, latest: Floats, sooner: Floats | float) -> Floats:
        ahead = self.allotment.netting.work.ahead_seconds[self.network.tasks.job]
        return np.maximum(self.material, np.minimum(self.shop.clocks.less_margin(latest - sooner - ahead), latest))

    @cached_property
    def schedule(self) -> Schedule:
        """Each task the safety margin ahead of when its goal is due or can first ship, as material allows."""
        aim, lines = self.allotment.goals.due.copy(), np.flatnonzero(np.isfinite(self.soonest))
        aim[lines] = np.maximum(aim[lines], self.soonest[lines] * ~self._put_off[lines])
        release = self._release(self.latest_start, (self.deadline - aim)[self.task_goal])
        return self.dispatcher.forward(self.latest_start, release)

    def trying_to_be_on_time(self, lines: Ints) -> tuple[Schedule, Floats]:
        """A schedule as far as these late lines, and its releases, in which they wait only for what holds them up."""
        release = self._release(self.latest_start, (self.deadline - self.allotment.goals.due)[self.task_goal])
        up_to = self.latest_start[self.goal_tasks[lines]].max()
        return self.dispatcher.forward(self.latest_start, release, up_to), release

    def final_timing(self) -> tuple[Schedule, Floats]:
        """The schedule and the latest starts, timed again for when the lines that were put off really ship."""
        if not self._put_off.any():
            return self.schedule, self.latest_start
        latest = self._backward(self.schedule, self.allotment.goals.due, self.schedule.end)
        return self.dispatcher.forward(latest, self._release(latest, 0)), latest

    @cached_property
    def ships(self) -> Floats:
        """Exact for late lines. The others are only known to be on time."""
        lines = len(self.soonest)
        if not self.shop.scoring.is_late(np.where(np.isinf(self.soonest), 0, self.deadline[:lines])).any():
            return self.soonest
        ready = np.where(np.isinf(self.soonest), np.inf, self.schedule.end[self.goal_tasks[:lines]])
        return self.shop.scoring.in_order(ready)

    @cached_property
    def score(self) -> Score:
        """Without the purchase value, which only the finished plan knows."""
        return self.shop.scoring.score(self.ships, self.extra_spend, 0.0)
