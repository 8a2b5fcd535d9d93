"""The sample company's supply tables: an ordinary order book that is well covered, and then a week of bad news.

Dates count working days from today, so the same orders are late whichever day it is.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time
from math import ceil
from random import Random
from zoneinfo import ZoneInfo

import numpy as np

from andon.desks.supply.plant.tables import PlantTables
from andon.simulators.company import CURRENCY, CUSTOMERS, NAME, SEED, ZONE
from andon.simulators.company.products import (
    CALENDARS,
    CASTINGS,
    CENTRES,
    CONTROLS,
    LEAD_WORKING_DAYS,
    MOTORS,
    Catalogue,
)
from andon.simulators.company.supply_receipts import past_receipts

_Row = dict[str, object]

_EXPEDITE_LIMIT = 2500
_ORDERS, _FIRST_DAY, _LAST_DAY = 84, 4, 40
_DAYS_TO_BUILD = 9

_DISTRIBUTOR, _BROKER = "Amberlock Distribution", "Surplus Drives Exchange"
# The motor maker has moved these deliveries. For each motor: the day promised, and the fee to have it back.
_SLIPPED = {"MTR-EC-750": (1, 380), "MTR-EC-1500": (2, None), "MTR-EC-2200": (4, 640)}
_SLIP_DAYS = 19
# Item, supplier, working days, price against the usual one, and fee.
_RUSH = (
    ("MTR-EC-750", _DISTRIBUTOR, 4, 1.22, 90),
    ("MTR-EC-1500", _DISTRIBUTOR, 4, 1.18, 90),
    ("MTR-EC-2200", _DISTRIBUTOR, 6, 1.25, 90),
    ("MTR-EC-1500", _BROKER, 2, 1.04, 40),
    ("MTR-EC-2200", _BROKER, 2, 1.05, 40),
    ("HUB-710", CASTINGS, 6, 1.0, 450),
)
# Parts whose delivery should have come so many days ago, and the first day on which an order needs them.
_OVERDUE = {"PCB-SC-4": (3, 14), "HUB-355": (2, 13)}
# Each of these has no stock and no delivery on its way, and the orders below need it too soon.
_FORGOTTEN = ("HUB-710",)


@dataclass(frozen=True)
class _Order:
    customer: str
    item: str
    quantity: int
    day: int
    priority: int


_IN_TROUBLE = (
    _Order("Harrowmere Clinics", "HR-560-EC", 4, 11, 1),
    _Order("Corvane Data Halls", "PF-630-EC", 10, 13, 1),
    _Order("Fenwold Kitchens", "RF-450-EC", 6, 9, 2),
    _Order("Dunlin Cold Stores", "AX-450-EC", 12, 12, 2),
    _Order("Juniper Quay Hotels", "RF-560-EC", 6, 14, 2),
    _Order("Mossgarth Schools Trust", "HR-450-EC", 3, 16, 2),
    _Order("Greyhollow Tunnels", "AX-710-AC", 8, 14, 2),
    _Order("Northwick Vale HVAC", "PF-560-EC", 14, 17, 3),
    _Order("Elmsgate Greenhouses", "AX-630-EC", 6, 18, 3),
)
# Spare casings for two customers' shutdowns. They are on time only while both welders run.
_RUSH_ORDERS = (
    _Order("Kilnworth Ceramics", "CAS-PF-710", 34, 3, 1),
    _Order("Inchgarrow Breweries", "CAS-AX-710", 34, 3, 2),
)
# These are on the shop floor, and will be finished on the day given. The first should have shipped already.
_UNDER_WAY = {
    _Order("Otterbank Paint Shops", "AX-500-AC", 4, -2, 2): 0,
    _Order("Larkfell Dairies", "RF-400-AC", 8, 1, 2): 0,
    _Order("Brackwater Marine", "PF-500-AC", 6, 2, 1): 1,
    _Order("Pellmarsh Car Parks", "AX-630-AC", 12, 3, 2): 1,
}


def supply_tables(today: date, seed: int = SEED) -> PlantTables:
    tables = PlantTables()
    for name, rows in _Company(today, Random(seed)).tables().items():
        tables = tables.with_rows(name, rows)
    return tables


class _Company:
    def __init__(self, today: date, random: Random) -> None:
        self._today, self._random, self._catalogue = today, random, Catalogue()
        to_make = (*_IN_TROUBLE, *(self._usual_order() for _ in range(_ORDERS)))
        self._orders = sorted((*_UNDER_WAY, *to_make), key=lambda order: order.day)
        self._orders += _RUSH_ORDERS
        self._needs: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for order in (*to_make, *_RUSH_ORDERS):
            for part, quantity in self._catalogue.explode(order.item, order.quantity):
                self._needs[part].append((order.day, quantity))

    def tables(self) -> dict[str, list[_Row]]:
        made = self._catalogue.made
        stock, purchase_orders = self._cover()
        return {
            "settings": self._settings(),
            "items": self._items(),
            "stock": stock,
            "bom": [
                {"parent": item, "component": component, "quantity": quantity}
                for item, each in made.items()
                for component, quantity in each.components.items()
            ],
            "routings": [
                {"item": item, "step": f"{10 * n}", "work_center": centre, "setup_minutes": setup, "run_minutes": run}
                for item, each in made.items()
                for n, (centre, setup, run) in enumerate(each.steps, 1)
            ],
            "work_centers": [
                {"work_center": name, "machines": machines, "calendar": calendar}
                for name, (machines, calendar) in CENTRES.items()
            ],
            "calendars": [
                {"calendar": name, "days": "Mon Tue Wed Thu Fri", "start": _seconds(start), "end": _seconds(end)}
                for name, (start, end) in CALENDARS.items()
            ],
            "suppliers": [
                {"supplier": name, "email": f"orders@{name.split()[0].lower()}.example", "approved": name != _BROKER}
                for name in (*LEAD_WORKING_DAYS, _DISTRIBUTOR, _BROKER)
            ],
            "offers": self._offers(),
            "purchase_orders": purchase_orders,
            "work_orders": [
                {"work_order": f"WO-{n}", "item": order.item, "quantity": order.quantity, "finishes": self._at(day, 11)}
                for n, (order, day) in enumerate(_UNDER_WAY.items(), 2961)
            ],
            "orders": [self._order_row(number, order) for number, order in enumerate(self._orders, 4180)],
            "receipts": past_receipts(self._today, self._past_suppliers(), Random(SEED)),
        }

    def _past_suppliers(self) -> dict[str, tuple[int, list[str]]]:
        """Nothing has been bought from the broker."""
        items = defaultdict(list)
        for item, part in self._catalogue.bought.items():
            items[part.supplier].append(item)
        return {name: (LEAD_WORKING_DAYS[name], own) for name, own in items.items()} | {_DISTRIBUTOR: (4, [*_SLIPPED])}

    def _usual_order(self) -> _Order:
        """One that the bad news does not make late."""
        random = self._random
        while True:
            item, day = random.choice(self._catalogue.products), random.randint(_FIRST_DAY, _LAST_DAY)
            parts = [part for part, _ in self._catalogue.explode(item, 1)]
            if day >= max(map(_first_safe_day, parts)):
                quantity = random.choice((2, 3, 4) if item.startswith("HR") else (2, 4, 5, 6, 8, 10, 12, 16))
                return _Order(random.choice(CUSTOMERS), item, quantity, day, random.choice((1, 2, 2, 2, 3)))

    def _cover(self) -> tuple[list[_Row], list[_Row]]:
        """Stock for the next days, and purchase orders for what is needed before a new one could come."""
        stock: list[_Row] = []
        lines: dict[tuple[str, int, int], list[_Row]] = defaultdict(list)
        for item, part in self._catalogue.bought.items():
            reach = LEAD_WORKING_DAYS[part.supplier] + _DAYS_TO_BUILD
            promised = expected = self._random.choice((3, 6))
            in_stock_until = min(promised + _DAYS_TO_BUILD, reach)
            line: _Row = {}
            if item in _SLIPPED:
                promised, fee = _SLIPPED[item]
                expected, in_stock_until = promised + _SLIP_DAYS, -_LAST_DAY
                line = {"pull_in_to": self._at(promised + 6, 10), "pull_in_fee": f"{fee}"} if fee else {}
            elif item in _OVERDUE:
                promised = expected = -_OVERDUE[item][0]
                in_stock_until = 0
            elif item in _FORGOTTEN:
                continue
            on_hand, on_order = (
                self._needed(item, -_LAST_DAY, in_stock_until),
                self._needed(item, in_stock_until, reach),
            )
            if in_stock_until > 0:
                on_hand = ceil(on_hand * self._random.uniform(1, 1.3)) + self._safety_stock(item)
            stock += [{"item": item, "location": "Main stores", "quantity": on_hand}] * bool(on_hand)
            if on_order:
                line |= {"item": item, "quantity": ceil(on_order / part.pack) * part.pack}
                lines[part.supplier, promised, expected].append(line)
        return stock, [
            line
            | {"po": f"PO-{number}", "supplier": supplier, "promised": self._at(promised, 10)}
            | {"expected": self._at(expected, 10)}
            for number, (supplier, promised, expected) in enumerate(sorted(lines, key=lambda key: key[1]), 7712)
            for line in lines[supplier, promised, expected]
        ]

    def _needed(self, item: str, after: int, until: int) -> float:
        return sum(quantity for day, quantity in self._needs[item] if after < day <= until)

    def _safety_stock(self, item: str) -> int:
        part = self._catalogue.bought[item]
        return part.pack if part.supplier not in (MOTORS, CONTROLS, CASTINGS) else 0

    def _settings(self) -> list[_Row]:
        settings = {
            "company": NAME,
            "currency": CURRENCY,
            "timezone": ZONE,
            "as_of": datetime.combine(self._today, time(8), ZoneInfo(ZONE)).isoformat(),
            "calendar": "Day shift",
            "expedite_limit": f"{_EXPEDITE_LIMIT}",
            "safety_margin_days": "2",
        }
        return [{"setting": name, "value": value} for name, value in settings.items()]

    def _items(self) -> list[_Row]:
        made: list[_Row] = [
            {"item": item, "name": each.name, "source": "make" if each.steps else "phantom"}
            for item, each in self._catalogue.made.items()
        ]
        return made + [
            {"item": item, "name": each.name, "uom": each.uom, "safety_stock": self._safety_stock(item)}
            for item, each in self._catalogue.bought.items()
        ]

    def _offers(self) -> list[_Row]:
        bought = self._catalogue.bought
        usual = [(item, part.supplier, LEAD_WORKING_DAYS[part.supplier], 1.0, 0) for item, part in bought.items()]
        return [
            {
                "supplier": supplier,
                "item": item,
                "lead_working_days": days,
                "unit_price": f"{bought[item].price * markup:.2f}",
                "multiple": 1 if fee else bought[item].pack,
                "expedite_fee": f"{fee}",
            }
            for item, supplier, days, markup, fee in (*usual, *_RUSH)
        ]

    def _order_row(self, number: int, order: _Order) -> _Row:
        return {
            "order": f"SO-{number}",
            "customer": order.customer,
            "item": order.item,
            "quantity": order.quantity,
            "due": self._at(order.day, 16),
            "priority": order.priority,
        }

    def _at(self, working_days: int, hour: int) -> float:
        day = date.fromisoformat(str(np.busday_offset(self._today, working_days, roll="forward")))
        return datetime.combine(day, time(hour), ZoneInfo(ZONE)).timestamp()


def _first_safe_day(part: str) -> int:
    if part in _SLIPPED:
        return _SLIPPED[part][0] + _SLIP_DAYS + _DAYS_TO_BUILD
    if part in _FORGOTTEN:
        return LEAD_WORKING_DAYS[CASTINGS] + _DAYS_TO_BUILD
    return _OVERDUE[part][1] if part in _OVERDUE else 0


def _seconds(clock: str) -> int:
    hours, minutes = map(int, clock.split(":"))
    return 3600 * hours + 60 * minutes
