"""Seeded small plants that use every table and column, and every awkward shape that we know of."""

import csv
import random
from collections import defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from andon.desks.supply.plant.loading import load_plant

# Most are shortly before a change of the clocks.
PLACES = [
    ("UTC", "2026-03-02"),
    ("Europe/Berlin", "2026-03-23"),
    ("Europe/Berlin", "2026-10-19"),
    ("Australia/Sydney", "2026-03-30"),
    ("America/New_York", "2026-10-26"),
    ("Asia/Kolkata", "2026-12-21"),
]
CALENDARS = {
    "days": [("Mon-Fri", "08:00", "12:00"), ("Mon-Fri", "12:30", "16:30")],
    "nights": [("Tue-Sun", "22:00", "06:00")],
    "long": [("Mon-Sat", "06:00", "14:00"), ("Mon Wed Fri", "13:00", "22:00")],
    "gulf": [("Sun-Thu", "00:00", "00:00")],
}
RATES = {"USD": 0.9137, "JPY": 0.0061}


def random_plant(seed, folder, *, real=True):
    """Writes the tables to the folder and reads them. Without `real`, only the core tables and columns are used."""
    draw = _Draw(seed, real)
    for name, rows in draw.tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
            writer.writeheader()
            writer.writerows(rows)
    return load_plant(folder, now=draw.now.replace(tzinfo=ZoneInfo(draw.zone)).timestamp()).plant


class _Draw(random.Random):
    def __init__(self, seed, real):
        super().__init__(seed)
        self.real, self.tables = real, defaultdict(list)
        self.zone, monday = self.choice(PLACES)
        self.now = datetime.fromisoformat(monday) + timedelta(self.randrange(7), hours=self.choice([0, 9, 15.5, 23]))
        self.suppliers = [f"S{n}" for n in range(4)]
        self.centres = [f"W{n}" for n in range(self.randint(1, 3))]
        self.made = [f"M{n}" for n in range(self.randint(1, 6))]
        self.bought = [f"B{n}" for n in range(self.randint(1, 5))]
        self.measured = {item for item in self.made + self.bought if self.chance(0.25)}
        self.draw_settings()
        self.draw_resources()
        for position, item in enumerate(self.made):
            self.draw_made_item(item, self.made[position + 1 :] + self.bought)
        for item in self.bought:
            self.draw_bought_item(item)
        for number in range(self.randint(1, 7)):
            self.draw_order(f"SO{number}")

    def add(self, table, real=None, **core):
        self.tables[table].append(core | (real or {}) if self.real else core)

    def chance(self, probability):
        return self.random() < probability

    def maybe(self, probability, *values):
        return self.choice(values) if self.chance(probability) else ""

    def time(self, first_day, last_day):
        moment = self.now + timedelta(self.randint(first_day, last_day))
        return str(moment.date()) + self.maybe(0.6, "T06:00", "T12:15", "T17:00", "T23:30")

    def quantity(self, item, most):
        return round(self.uniform(0.1, most), 3) if item in self.measured else self.randint(1, most)

    def draw_settings(self):
        settings = {
            "company": "Random Works",
            "currency": "EUR",
            "timezone": self.zone,
            "as_of": self.now.isoformat(),
            "expedite_limit": self.maybe(0.5, 0, 40, 150, 1000),
            "overdue_days": self.maybe(0.3, 0, 2, 15),
            "safety_margin_days": self.maybe(0.5, 0, 0.5, 1, 5),
            "calendar": self.maybe(0.5 * self.real, *CALENDARS),
        }
        for setting, value in settings.items():
            if value != "":
                self.add("settings", setting=setting, value=value)
        for currency, rate in RATES.items() if self.real else ():
            self.add("rates", currency=currency, rate=rate)

    def draw_resources(self):
        for calendar, shifts in CALENDARS.items():
            for days, start, end in shifts:
                self.add("calendars", calendar=calendar, days=days, start=start, end=end)
        for day in self.sample(range(-2, 20), self.randint(0, 2)):
            start, end = self.time(day, day), self.time(day + 1, day + 4)
            self.add("closures", calendar=self.maybe(0.6, *CALENDARS), start=start, end=end)
        for centre in self.centres:
            machines, calendar = self.maybe(0.5, 1, 2, 3), self.maybe(0.6, *CALENDARS)
            self.add("work_centers", work_center=centre, machines=machines, calendar=calendar)
        for supplier in self.suppliers:
            self.add(
                "suppliers",
                supplier=supplier,
                name=f"Supplier {supplier}",
                email=f"{supplier}@example.com",
                approved=self.choice(["no", "yes"]) if supplier == "S3" else self.maybe(0.5, "yes"),
                cutoff=self.maybe(0.4, "07:00", "11:30", "15:00"),
                cutoff_delay_hours=self.maybe(0.3, 0, 6, 48),
                real={"calendar": self.maybe(0.3, *CALENDARS)},
            )

    def draw_item(self, item, source):
        self.add(
            "items",
            item=item,
            name=f"Part {item}",
            uom="kg" if item in self.measured else self.maybe(0.5, "each"),
            safety_stock=self.maybe(0.25, self.quantity(item, 15)),
            lead_days=self.maybe(0.6, 0, 0.25, 1, 3) if item in self.made else "",
            real={"source": source},
        )
        for location in range(self.choice([0, 0, 1, 2])):
            status = self.maybe(0.3, "available", "quarantine")
            quantity = self.quantity(item, 20) * self.choice([1] * 12 + [-1, 0, 50])
            self.add("stock", item=item, quantity=quantity, location=f"L{location}", status=status)

    def draw_made_item(self, item, below):
        source = self.maybe(0.35 * self.real, "make", "phantom", "phantom", "buy")
        self.draw_item(item, source)
        for component in self.choices(below, k=self.randint(1, 3)):
            quantity, scrap = self.choice([1, 1, 1, 1, 2, 2, 3, 0.5, 0.333, 0.0007]), self.maybe(0.2, 2.5, 10)
            self.add("bom", parent=item, component=component, quantity=quantity, scrap_percent=scrap)
        for step in range(10, 10 * self.choice([0, 1, 1, 2, 3]) + 1, 10):
            self.draw_step(item, step)
        if source and self.chance(0.6):
            self.draw_offers(item)
        if source in ("", "make") and self.chance(0.3):
            quantity = self.quantity(item, 12)
            progress = {
                "status": self.maybe(0.3, "released", "draft"),
                "completed": self.maybe(0.3, quantity // 2),
                "material_issued": self.maybe(0.8, "no", "no", "yes"),
            }
            finishes = self.time(-3, 20)
            self.add("work_orders", progress, work_order=f"WO-{item}", item=item, quantity=quantity, finishes=finishes)

    def draw_step(self, item, step):
        wait = {"wait_hours": self.maybe(0.25, 0.5, 6, 30)}
        if self.real and self.chance(0.15):
            terms = {"supplier": "S0", "lead_days": self.choice([0, 1, 2.5]), "unit_price": self.maybe(0.8, 1.25)}
            self.add("routings", wait | terms, item=item, step=step)
            return
        minutes = {"run_minutes": self.choice([0, 0.37, 5, 20, 60, 150]), "setup_minutes": self.maybe(0.5, 10, 120)}
        self.add("routings", wait, item=item, step=step, work_center=self.choice(self.centres), **minutes)

    def draw_bought_item(self, item):
        self.draw_item(item, self.maybe(0.25, "buy", "buy", "untracked"))
        if self.chance(0.92):
            self.draw_offers(item)
        for number in range(self.choice([0, 1, 1, 2])):
            packs, day, pull_in = self.quantity(item, 30), self.randint(-5, 30), self.chance(0.35)
            received = self.maybe(0.3, packs // 2)
            self.add(
                "purchase_orders",
                po=self.choice([f"PO-{item}-{number}"] * 3 + ["PO-SHARED"]),
                supplier=self.maybe(0.9, *self.suppliers[:3]),
                item=item,
                quantity=packs,
                received=received,
                units_per_pack=self.maybe(0.2, 5, 12),
                promised=self.time(day, day),
                expected=self.maybe(0.4, self.time(day + 1, day + 15)),
                pull_in_to=self.time(1, day - 1) if pull_in and day > 1 else "",
                pull_in_fee=self.maybe(0.8, 15, 90) if pull_in and day > 1 else "",
                reference=self.maybe(0.1, f"ref-{item}-{number}"),
                real={
                    "status": self.maybe(0.3, "open", "open", "cancelled", "draft"),
                    "returned": received and self.maybe(0.4, received // 2),
                    "currency": self.maybe(0.2, *RATES),
                },
            )

    def draw_offers(self, item):
        usual, *others = self.sample(self.suppliers, self.randint(1, 3))
        price = self.uniform(0.004, 30)
        self.draw_offer(item, usual, price, self.randint(0, 25), fee=self.maybe(0.05, 20))
        if self.chance(0.15):
            express = {"lead_hours": 20, "unit_price": round(price * 1.9, 2), "expedite_fee": 35}
            self.add("offers", offer=f"express-{item}", supplier=usual, item=item, **express)
        for supplier in others:
            dearer = price * self.uniform(1.01, 1.8)
            self.draw_offer(item, supplier, dearer, self.randint(0, 6), fee=self.maybe(0.6, 10, 60.5, 200))

    def draw_offer(self, item, supplier, price, days, fee):
        currency, pack = self.maybe(0.3 * self.real, *RATES), self.maybe(0.25 * self.real, 4, 10)
        leads = [{"lead_days": days}, {"lead_hours": days * 17}] + [{"lead_working_days": days}] * self.real
        row = self.choice(leads) | {
            "offer": self.maybe(0.7, f"{supplier}-{item}"),
            "supplier": supplier,
            "item": item,
            "unit_price": round(price * (pack or 1) / RATES.get(currency, 1), 5),
            "min_quantity": self.maybe(0.35, 1, 7, 25),
            "multiple": self.maybe(0.25, 2, 5, 12),
            "max_quantity": self.maybe(0.15, 30, 75),
            "expedite_fee": fee,
        }
        terms = {
            "currency": currency,
            "preferred": self.maybe(0.15, "yes"),
            "purchase_uom": pack and "box",
            "units_per_pack": pack,
        }
        self.add("offers", terms, **row)
        if self.real and not row["max_quantity"] and self.chance(0.25):
            cheaper = {"min_quantity": 40, "unit_price": round(row["unit_price"] * 0.8, 5)}
            self.add("offers", terms, **row | cheaper | {"offer": row["offer"] and row["offer"] + "-40"})

    def draw_order(self, order):
        lines = self.choice([[""], [""], [""], ["", ""], [1, 2], [1, 2, 3]])
        priority, cost = self.maybe(0.6, 1, 2, 3), self.maybe(0.4, 0.5, 25, 400)
        for line in lines:
            item = self.choice(self.made[:3] * 3 + self.made + self.bought)
            quantity = self.quantity(item, self.choice([15] * 9 + [900]))
            self.add(
                "orders",
                order=order,
                line=line,
                customer=f"Customer of {order}",
                item=item,
                quantity=quantity,
                due=self.time(-2, self.choice([8, 25, 60])),
                priority=priority,
                late_cost_per_day=cost,
                real={
                    "status": self.maybe(0.2, "open", "open", "quotation"),
                    "shipped": self.maybe(0.2, quantity // 2),
                },
            )
