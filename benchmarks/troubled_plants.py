"""Seeded plants in which a few orders are in trouble, among any number that are not."""

import csv
import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

START = datetime(2026, 1, 5, tzinfo=UTC)


@dataclass(frozen=True)
class Kind:
    shortages: bool = True  # with fast offers, pull-ins and often a limit
    late_costs: float = 0.0  # the share of orders that are not firm
    assemblies: bool = True
    machines: bool = False
    workshop: bool = False  # set-ups, second steps, twin machines and shifts


KINDS = {
    "parts, firm orders": Kind(),
    "parts, late costs": Kind(late_costs=0.7),
    "one machine, late costs": Kind(shortages=False, late_costs=0.8, machines=True),
    "parts and one machine, firm orders": Kind(machines=True),
    "parts and one machine, late costs": Kind(late_costs=0.7, machines=True),
    "workshop, firm orders": Kind(machines=True, workshop=True),
    "workshop, late costs": Kind(late_costs=0.7, machines=True, workshop=True),
    "one level and one machine, late costs": Kind(late_costs=1, assemblies=False, machines=True),
}


def write_plant(folder: Path, kind: Kind, seed: int, troubled: int, others: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in _Draw(kind, seed, troubled, others).tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
            writer.writeheader()
            writer.writerows(rows)
    return folder


def _at(hours: float) -> str:
    return (START + timedelta(hours=round(hours))).isoformat()


class _Draw:
    def __init__(self, kind: Kind, seed: int, troubled: int, others: int) -> None:
        self.kind, self.draw = kind, random.Random(seed)
        self.tables: defaultdict[str, list[dict[str, object]]] = defaultdict(list)
        self.add("settings", setting="as_of", value=_at(0))
        self.add("settings", setting="currency", value="EUR")
        if kind.shortages and self.draw.random() < 0.5:
            self.add("settings", setting="expedite_limit", value=self.draw.choice([150, 400, 1000]))
        if kind.workshop:
            self.add("calendars", calendar="shifts", days="Mon-Fri", start="06:00", end="22:00")
        self.family("T", troubled, short=kind.shortages, load=0.7 if kind.shortages else 1.3)
        if others:
            self.family("U", others, short=False, load=0.25)

    def add(self, table: str, **row: object) -> None:
        self.tables[table].append(row)

    def family(self, name: str, count: int, *, short: bool, load: float) -> None:
        """The troubled family's orders fall due within 20 days, and the others' within 120."""
        draw, days = self.draw, 20 if name == "T" else 120
        products = [f"{name}-product-{n}" for n in range(draw.randint(2, 6) if name == "T" else 25)]
        assemblies = [f"{name}-assembly-{n}" for n in range(draw.randint(1, 3))]
        parts = [f"{name}-part-{n}" for n in range(draw.randint(3, 8))]
        first = 4 if name == "T" else 10 if self.kind.shortages else 35
        need: defaultdict[str, int] = defaultdict(int)
        for number in range(count):
            product, quantity = draw.choice(products), draw.randint(1, 12)
            need[product] += quantity
            self.add(
                "orders",
                order=f"{name}{number}",
                item=product,
                quantity=quantity,
                due=_at(24 * draw.uniform(first, days)),
                priority=draw.randint(1, 3),
                late_cost_per_day=draw.randint(5, 120) if draw.random() < self.kind.late_costs else "",
            )
        minutes = load * days * 1440 / sum(need.values()) * (0.5 if self.kind.workshop else 1)
        for item in products + assemblies:
            self.add("items", item=item, lead_days=draw.choice([0.5, 1, 2]))
            nested = self.kind.assemblies and item in products
            for component in draw.sample(parts, draw.randint(1, 2)) + draw.sample(assemblies, nested):
                quantity = draw.choice([1, 1, 2, 3])
                need[component] += quantity * need[item]
                self.add("bom", parent=item, component=component, quantity=quantity)
            if item in assemblies:
                self.add("stock", item=item, quantity=int(need[item] * draw.uniform(0.1, 0.5)))
        for part in parts:
            self.part(part, need[part], short and (part == parts[0] or draw.random() < 0.6))
        if self.kind.machines:
            self.routings(name, products, minutes)

    def part(self, item: str, need: int, short: bool) -> None:
        draw, price = self.draw, self.draw.randint(2, 40)
        self.add("items", item=item)
        self.add("stock", item=item, quantity=int(need * draw.uniform(0.1, 0.6)) if short else need)
        self.add("offers", supplier="usual", item=item, lead_days=draw.randint(18, 35), unit_price=price)
        if not short:
            return
        for supplier in draw.sample(["broker", "express", "local"], draw.randint(1, 2)):
            premium, fee = draw.choice([(0, 60), (0, 140), (0.1, 25), (0.25, 0), (0.2, 40)])
            self.add(
                "offers",
                supplier=supplier,
                item=item,
                lead_days=draw.randint(1, 8),
                unit_price=round(price * (1 + premium), 2),
                expedite_fee=fee,
                min_quantity=draw.choice(["", "", 10, 25]),
                multiple=draw.choice(["", "", 5]),
                max_quantity=draw.choice(["", "", "", max(25, need // 3)]),
            )
        terms = {"quantity": max(1, need // 2), "promised": _at(24 * draw.randint(12, 28))}
        if draw.random() < 0.5:
            terms |= {"pull_in_to": _at(24 * draw.randint(3, 9)), "pull_in_fee": draw.randint(20, 150)}
        self.add("purchase_orders", po=f"PO-{item}", item=item, **terms)

    def routings(self, family: str, products: list[str], minutes: float) -> None:
        """In half of the plants the two families share their machines."""
        draw, workshop = self.draw, self.kind.workshop
        owner = "T" if draw.random() < 0.5 else family
        centres = [f"{owner}-centre-{n}" for n in range(1 + workshop)]
        for number, centre in enumerate(centres if owner == family else []):
            self.add("work_centers", work_center=centre, machines=1 + number, calendar="shifts" if workshop else "")
        for product in products:
            for step, centre in enumerate(centres[: draw.randint(1, len(centres))], 1):
                run, setup = max(1, round(minutes * draw.uniform(0.5, 1.5))), draw.choice([0, 15, 60]) * workshop
                self.add("routings", item=product, step=step, work_center=centre, run_minutes=run, setup_minutes=setup)
