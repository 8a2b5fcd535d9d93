"""Seeded plants so small that every plan can be tried, and the search that tries them. Times are in hours."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import permutations, product
from math import inf

from tests.supply.plants import plant_of

PARTS = ["X", "Y"]


@dataclass(frozen=True)
class Offer:
    part: str
    lead: int
    premium: int
    fee: int
    minimum: int
    multiple: int
    maximum: int


@dataclass(frozen=True)
class OpenOrder:
    part: str
    quantity: int
    expected: int
    pull_in_to: int | None
    fee: int


@dataclass(frozen=True)
class Order:
    product: str
    quantity: int
    due: int
    priority: int
    late_cost: int | None


class TinyPlant:
    """Two products are made from two parts, on one machine or with no limit on capacity."""

    def __init__(self, seed):
        draw = random.Random(seed)
        self.one_machine = draw.random() < 0.6
        self.hours = {name: draw.randint(2, 12) for name in "AB"}
        self.bom = {
            name: {part: draw.randint(1, 2) for part in draw.sample(PARTS, draw.randint(1, 2))} for name in "AB"
        }
        self.stock = {part: draw.randint(0, 4) for part in PARTS}
        self.usual_lead = {part: draw.randint(50, 120) for part in PARTS}
        self.limit = draw.choice([inf, inf, 40, 100])
        self.offers = [self._offer(draw) for _ in range(draw.randint(1, 3))]
        self.open_orders = [
            OpenOrder(part, draw.randint(1, 5), draw.randint(30, 90), draw.choice([None, 6, 20]), draw.randint(5, 50))
            for part in draw.sample(PARTS, draw.randint(0, 2))
        ]
        costs = draw.choice([[None], [None, 24, 120], [12, 48, 240]])
        self.orders = [
            Order(draw.choice("AB"), quantity, draw.randint(10, 70), draw.randint(1, 2), draw.choice(costs))
            for quantity in draw.choice([(1, 1, 1, 1), (2, 1, 1), (2, 2, 1), (3, 2)])
        ]

    @staticmethod
    def _offer(draw):
        premium, fee = draw.choice([(0, 30), (0, 70), (6, 0), (15, 0), (4, 20)])
        terms = draw.choice([1, 1, 3]), draw.choice([1, 1, 2]), draw.choice([4, 10, 10])
        return Offer(draw.choice(PARTS), draw.randint(2, 30), premium, fee, *terms)

    def plant(self):
        def at(hours):
            return "" if hours is None else (datetime.fromisoformat("2026-01-05") + timedelta(hours=hours)).isoformat()

        def table(header, rows):
            return "\n".join([header, *(",".join("" if cell is None else str(cell) for cell in row) for row in rows)])

        making = {"items": table("item,lead_days", [(name, hours / 24) for name, hours in self.hours.items()])}
        if self.one_machine:
            routings = [(name, "M", 60 * hours) for name, hours in self.hours.items()]
            making = {"items": "item\nA\nB", "routings": table("item,work_center,run_minutes", routings)}
            making["work_centers"] = "work_center\nM"
        making["items"] += "".join(f"\n{part}{'' if self.one_machine else ','}" for part in PARTS)
        offers = [("usual", part, lead, 10, 0, None, None, None) for part, lead in self.usual_lead.items()]
        offers += [
            (f"fast{n}", o.part, o.lead, 10 + o.premium, o.fee, o.minimum, o.multiple, o.maximum)
            for n, o in enumerate(self.offers)
        ]
        return plant_of(
            **making,
            settings=table("setting,value", [("expedite_limit", self.limit)] * (self.limit < inf)),
            bom=table("parent,component,quantity", [(p, c, q) for p in self.bom for c, q in self.bom[p].items()]),
            stock=table("item,quantity", self.stock.items()),
            offers=table("supplier,item,lead_hours,unit_price,expedite_fee,min_quantity,multiple,max_quantity", offers),
            purchase_orders=table(
                "po,item,quantity,promised,pull_in_to,pull_in_fee",
                [
                    (f"PO{n}", o.part, o.quantity, at(o.expected), at(o.pull_in_to), o.pull_in_to and o.fee)
                    for n, o in enumerate(self.open_orders)
                ],
            ),
            orders=table(
                "order,item,quantity,due,priority,late_cost_per_day",
                [
                    (f"SO{n}", o.product, o.quantity, at(o.due), o.priority, o.late_cost)
                    for n, o in enumerate(self.orders)
                ],
            ),
        )

    def best_score(self):
        """Firm orders late by priority, and cost: over every purchase, pull-in and sequence of single units."""
        sequences = set(permutations(n for n, order in enumerate(self.orders) for _ in range(order.quantity)))
        cheapest = {}
        for spend, arrivals in self._ways_to_buy():
            cheapest[arrivals] = min(spend, cheapest.get(arrivals, inf))
        return min(
            self._score(self._ships(sequence, dict(zip(PARTS, arrivals, strict=True))), spend)
            for arrivals, spend in cheapest.items()
            for sequence in sequences
        )

    def _ways_to_buy(self):
        """Each with its extra spend and, for each part, the hour at which each unit that is needed is there."""
        needed = {part: sum(o.quantity * self.bom[o.product].get(part, 0) for o in self.orders) for part in PARTS}
        choices = [
            [(o.part, o.lead, 0, 0)]
            + [
                (o.part, o.lead, units, o.fee + units * o.premium)
                for units in range(o.minimum, o.maximum + 1)
                if units % o.multiple == 0
            ]
            for o in self.offers
        ]
        choices += [
            [(o.part, o.expected, o.quantity, 0)] + [(o.part, o.pull_in_to, o.quantity, o.fee)] * bool(o.pull_in_to)
            for o in self.open_orders
        ]
        for chosen in product(*choices):
            hours = {part: [0] * self.stock[part] + [self.usual_lead[part]] * needed[part] for part in PARTS}
            for part, hour, units, _ in chosen:
                hours[part] += [hour] * units
            if (spend := sum(cost for *_, cost in chosen)) <= self.limit:
                yield spend, tuple(tuple(sorted(hours[part])[: needed[part]]) for part in PARTS)

    def _ships(self, sequence, arrivals):
        used, free, ships = dict.fromkeys(PARTS, 0), 0, {}
        for order in sequence:
            name, start = self.orders[order].product, free
            for part, quantity in self.bom[name].items():
                used[part] += quantity
                start = max(start, arrivals[part][used[part] - 1])
            ships[order] = start + self.hours[name]
            free = ships[order] if self.one_machine else 0
        return ships

    def _score(self, ships, spend):
        late = [(order, ships[n] - order.due) for n, order in enumerate(self.orders) if ships[n] > order.due]
        priorities = sorted({order.priority for order in self.orders if order.late_cost is None})
        firm = tuple(sum(o.late_cost is None and o.priority == priority for o, _ in late) for priority in priorities)
        return firm, spend + sum((order.late_cost or 0) * hours / 24 for order, hours in late)
