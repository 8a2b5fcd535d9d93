"""The one planner: nets, schedules as early as it can, then moves everything as late as is safe, and buys."""

from dataclasses import replace

import numpy as np

from andon.base.columns import Floats, greatest
from andon.desks.supply.planning.allowances import allowing
from andon.desks.supply.planning.balance import UNIT, Balance
from andon.desks.supply.planning.buying import TimedNeeds, buy
from andon.desks.supply.planning.causes import explain_late
from andon.desks.supply.planning.dispatch import Schedule
from andon.desks.supply.planning.draft import Draft
from andon.desks.supply.planning.findings import find_at_risk, find_unsupplied
from andon.desks.supply.planning.plan import Choices, Jobs, Plan, Uses
from andon.desks.supply.planning.shop import Shop
from andon.desks.supply.plant.model import NONE, Plant

_NO_CHOICES = Choices()


def build_plan(plant: Plant, choices: Choices = _NO_CHOICES) -> Plan:
    return finish(draft_of(plant, choices))


def draft_of(plant: Plant, choices: Choices) -> Draft:
    return Draft(Shop(allowing(plant, choices.allowances)), choices)


def finish(draft: Draft) -> Plan:
    shop, network = draft.shop, draft.network
    plant, scoring = shop.plant, shop.scoring
    rush, pull_ins = draft.used
    schedule, latest_start = draft.final_timing()
    needs = TimedNeeds.of(shop, network.bought, schedule.start)
    purchases, lots = buy(shop, needs, draft.least_lots, shop.clocks.less_margin(latest_start))
    balance = Balance(needs.demand, lots)

    ready = _ready(draft, schedule, needs, balance)
    held_by = scoring.held_by(ready)
    ships = ready[held_by]
    late = np.flatnonzero(scoring.is_late(ships))
    late = late[np.argsort(plant.orders.due[late], kind="stable")]
    jobs = _jobs(draft, schedule)
    subcontracted = (
        np.append(plant.steps.unit_price * (plant.steps.centre == NONE), 0)[jobs.step] * jobs.quantity
    ).sum()
    unsupplied, never = find_unsupplied(draft, balance)
    causes = explain_late(draft, late[np.isfinite(ships[late]) & (held_by[late] == late)]) | never
    at_risk = find_at_risk(draft, needs, balance)
    del needs, balance  # among the largest arrays, and `uses` needs as much again
    return Plan(
        recipe=draft.choices,
        choices=replace(
            draft.choices,
            rush=dict(zip(rush.row.tolist(), (rush.quantity / UNIT).tolist(), strict=True)),
            pull_ins=pull_ins,
        ),
        purchases=purchases,
        jobs=jobs,
        uses=_uses(draft, schedule, ships),
        ships=ships,
        late=late,
        orders_late=len(scoring.orders_among(scoring.is_late(ships))),
        extra_spend=draft.extra_spend,
        late_cost=scoring.late_cost(ships),
        score=scoring.score(ships, draft.extra_spend, float(purchases.value.sum() + subcontracted)),
        causes={line: causes[holder] for line, holder in zip(late.tolist(), held_by[late].tolist(), strict=True)},
        unsupplied=unsupplied,
        at_risk=at_risk,
    )


def _ready(draft: Draft, schedule: Schedule, needs: TimedNeeds, balance: Balance) -> Floats:
    """When the last unit of each order line is ready."""
    network, lines = draft.network, len(draft.shop.plant.orders)
    ready = greatest(needs.task, balance.available(), len(network.tasks) + 1, draft.shop.plant.now)
    np.maximum.at(ready, network.waiting, network.waited_for.time)
    np.maximum.at(ready, network.after, schedule.end[network.before])
    return np.where(np.isinf(draft.soonest), np.inf, ready[draft.goal_tasks[:lines]])


def _jobs(draft: Draft, schedule: Schedule) -> Jobs:
    stages, tasks, work = draft.shop.routes.stages, draft.network.tasks, draft.allotment.netting.work
    rows = np.flatnonzero(stages.listed[tasks.stage])
    rows = rows[np.argsort(schedule.start[rows], kind="stable")]
    stage = tasks.stage[rows]
    return Jobs(
        item=stages.item[stage],
        step=stages.step[stage],
        machine=np.maximum(schedule.machine[rows], stages.centre[stage] != NONE),
        quantity=tasks.quantity[rows] / UNIT,
        start=schedule.start[rows],
        end=schedule.end[rows],
        line=draft.allotment.goals.line[draft.task_goal[rows]],
        work_order=work.work_order[tasks.job[rows]],
    )


def _uses(draft: Draft, schedule: Schedule, ships: Floats) -> Uses:
    bought, made, goals = draft.network.bought, draft.network.made, draft.allotment.goals
    time, line = schedule.start.copy(), goals.line[draft.task_goal]
    time[draft.goal_tasks] = np.append(ships, np.inf)[goals.line]
    task, quantity = np.concatenate([bought.task, made.task]), np.concatenate([bought.quantity, made.quantity]) / UNIT
    uses = Uses(np.concatenate([bought.item, made.item]), quantity, time[task], line[task])
    kept = np.isfinite(uses.time)
    return uses if kept.all() else uses.take(kept)
