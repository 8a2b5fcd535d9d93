"""Which stock, open order, purchase or job serves which order line."""

from dataclasses import dataclass

import numpy as np

from andon.base.columns import Columns, Floats, Ints
from andon.desks.supply.planning.balance import UNIT, Balance, Demand, Lots, Origin, by_item_and_time, overlaps
from andon.desks.supply.planning.clocks import Clocks
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.planning.sources import Sources
from andon.desks.supply.plant.model import NONE, Plant, Source


@dataclass(frozen=True, eq=False, repr=False)
class Pegs(Columns):
    line: Ints  # NONE for safety stock and released work
    item: Ints
    quantity: Floats
    origin: Ints  # an `Origin`; rush purchases are PURCHASE too
    row: Ints  # in the plant's purchase or work orders, or in the plan's purchases or jobs; NONE for stock
    available: Floats
    used: Floats


def peg(plant: Plant, plan: Plan) -> Pegs:
    """First in, first out. Phantoms and untracked items show only where they come from stock."""
    uses = plan.uses.take(plant.items.source[plan.uses.item] != Source.UNTRACKED)
    uses = uses.take(np.argsort(by_item_and_time(uses.item, uses.time), kind="stable"))
    demand = Demand(uses.item, _counted(uses.quantity), len(plant.items))
    balance = Balance(demand, planned_lots(plant, plan, Clocks(plant)))

    use, lot = overlaps(balance.ends, demand.low, demand.high)
    quantity = np.minimum(demand.high[use], balance.ends[lot]) - np.maximum(demand.low[use], balance.starts[lot])
    lots = balance.lots.take(lot)
    pegs = Pegs(uses.line[use], lots.item, quantity / UNIT, lots.origin, lots.row, lots.time, uses.time[use])
    return pegs.take(lots.origin != Origin.NOTHING)


def planned_lots(plant: Plant, plan: Plan, clocks: Clocks) -> Lots:
    """Stock, and all that the plan counts on coming in. Rows are as in `Pegs`."""
    purchases, jobs = plan.purchases, plan.jobs
    is_last_step = np.append(np.diff(plant.steps.item, append=NONE) != 0, True)
    done = np.flatnonzero(is_last_step[jobs.step])
    ready = jobs.end[done] + np.append(plant.steps.wait_seconds, 0)[jobs.step[done]]
    bought_item, rows = plant.offers.item[purchases.offer], np.arange(len(purchases))
    bought = Lots.of(Origin.PURCHASE, bought_item, _counted(purchases.quantity), purchases.arrives, rows)
    made = Lots.of(Origin.JOB, jobs.item[done], _counted(jobs.quantity[done]), ready, done)
    return Sources(plant, clocks).existing(plan.choices.pull_ins).join(bought, made)


def _counted(units: Floats) -> Ints:
    return np.rint(units * UNIT).astype(np.int64)
