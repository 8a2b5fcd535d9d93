"""Which rules a written plan breaks, and its figures."""

from dataclasses import dataclass
from math import inf, isnan

from andon.base.messages import Message
from andon.base.money import Money
from andon.base.working_time import DAY
from andon.desks.supply.checking import messages
from andon.desks.supply.checking.buying import Buying
from andon.desks.supply.checking.inspection import Inspection
from andon.desks.supply.checking.making import Making
from andon.desks.supply.checking.shipping import ship
from andon.desks.supply.checking.stocktaking import obtainable_items, take_stock
from andon.desks.supply.checking.written import SPARE_SECONDS, WrittenPlan
from andon.desks.supply.plant.model import Plant


@dataclass(frozen=True)
class Verdict:
    breaches: tuple[Message, ...]
    ships: tuple[float, ...]  # for each order line; infinite where it never does
    late_orders: frozenset[str]  # those that never ship included
    unshipped_orders: frozenset[str]
    late_days: float  # over the lines that ship, as is the late cost
    late_cost: float
    extra_spend: float
    purchase_value: float  # subcontracting included
    mean_order_day: float  # days from the plant's time until purchases are ordered, weighted by their value

    @property
    def valid(self) -> bool:
        return not self.breaches


def rule_of(breach: Message) -> str:
    return breach.id.rpartition(".")[2]


def verify(plant: Plant, plan: WrittenPlan) -> Verdict:
    inspection = Inspection(plant)
    buying, making = Buying(inspection), Making(inspection)
    obtainable = obtainable_items(inspection, buying.price_lists)

    buying.receive_open_orders(plan.pull_ins)
    for purchase in plan.purchases:
        buying.place(purchase)
    making.receive_released_work()
    for job in plan.jobs:
        making.run(job)
    making.close(obtainable)
    ships = ship(inspection, plan.shipments)
    take_stock(inspection, obtainable)
    if plant.expedite_limit < inf:
        spend, limit = (Money.of(amount, plant.currency) for amount in (buying.extra_spend, plant.expedite_limit))
        if spend.minor > limit.minor:
            inspection.breaches.append(messages.OVER_LIMIT(spend=spend, limit=limit))

    orders, rates = plant.orders, plant.orders.late_cost_per_day.tolist()
    overruns = [instant - due for instant, due in zip(ships, orders.due.tolist(), strict=True)]
    days_late = {line: seconds / DAY for line, seconds in enumerate(overruns) if SPARE_SECONDS < seconds < inf}
    unshipped = frozenset(orders.order[line] for line, instant in enumerate(ships) if instant == inf)
    return Verdict(
        breaches=tuple(inspection.breaches),
        ships=tuple(ships),
        late_orders=unshipped.union(orders.order[line] for line in days_late),
        unshipped_orders=unshipped,
        late_days=sum(days_late.values()),
        late_cost=sum(days * rates[line] for line, days in days_late.items() if not isnan(rates[line])),
        extra_spend=buying.extra_spend,
        purchase_value=buying.value + making.subcontracted_value,
        mean_order_day=buying.value_days / buying.value if buying.value else 0.0,
    )
