"""The sample company's last two years of deliveries. Each supplier has habits of its own, for Andon to find."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from andon.simulators.company import ZONE
from andon.simulators.company.products import CASTINGS, COATINGS, CONTROLS, MOTORS, STEEL

_DAYS, _DELIVERIES = 700, 70


class _Habit(NamedTuple):
    late_share: float = 0.03
    late_days: tuple[int, int] = (1, 2)
    cutoff_hour: int = 24  # an order after it takes a day longer
    friday_days: int = 0  # for an order on a Friday


_HABITS = {
    MOTORS: _Habit(0.25, (1, 6)),
    CONTROLS: _Habit(0.2, (1, 8)),
    CASTINGS: _Habit(0.7, (1, 2)),
    STEEL: _Habit(cutoff_hour=13),
    COATINGS: _Habit(friday_days=3),
}


def past_receipts(
    today: date, suppliers: Mapping[str, tuple[int, Sequence[str]]], random: Random
) -> list[dict[str, object]]:
    """`suppliers` gives each one's lead time in working days, and its items."""
    rows: list[dict[str, object]] = []
    for supplier, (lead, items) in suppliers.items():
        habit = _HABITS.get(supplier, _Habit())
        for _ in range(_DELIVERIES):
            ordered, hour = _working(today - timedelta(random.randrange(_DAYS)), 0), random.randrange(8, 17)
            promised = _working(ordered, lead)
            slip = random.randint(*habit.late_days) * (random.random() < habit.late_share)
            slip += (hour >= habit.cutoff_hour) + habit.friday_days * (ordered.weekday() == 4)
            if (received := _working(promised + timedelta(slip), 0)) < today:
                times = {
                    "ordered": _at(ordered, hour, 20),
                    "promised": _at(promised, 10),
                    "received": _at(received, 10),
                }
                rows.append({"supplier": supplier, "item": random.choice(items), **times})
    rows.sort(key=lambda row: str(row["ordered"]))
    return [row | {"po": f"PO-{number}"} for number, row in enumerate(rows, 6500)]


def _working(day: date, days: int) -> date:
    return date.fromisoformat(str(np.busday_offset(day, days, roll="forward")))


def _at(day: date, hour: int, minute: int = 0) -> float:
    return datetime.combine(day, time(hour, minute), ZoneInfo(ZONE)).timestamp()
