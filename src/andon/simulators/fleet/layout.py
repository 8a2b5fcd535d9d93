"""What stands on a simulated floor and when it works."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from andon.simulators.fleet.chance import Chance

WEEK = "Mon Tue Wed Thu Fri Sat Sun"

_TYPES = ("Press", "CNC mill", "Washer", "Assembler", "Tester")
_PRODUCTS = ("Bracket", "Housing", "Flange", "Manifold")
# The share of the slowest machine's ideal output that is asked of a line. About half of all shifts reach it.
_TARGET_SHARE = 0.64


@dataclass(frozen=True, slots=True)
class Station:
    """A machine's place on a line. Those of one stage work side by side."""

    id: str
    type: str
    stage: int
    ideal_cycle_seconds: float


@dataclass(frozen=True, slots=True)
class LinePlan:
    id: str
    product: str
    target_per_hour: float
    stations: Sequence[Station]


@dataclass(frozen=True, slots=True)
class ShiftPlan:
    name: str
    days: str
    start: time
    end: time


@dataclass(frozen=True, slots=True)
class Shift:
    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Layout:
    plant: str
    timezone: str
    currency: str
    shifts: Sequence[ShiftPlan]
    lines: Sequence[LinePlan]

    def shifts_from(self, day: date, step: int = 1) -> Iterator[Shift]:
        """Every shift that starts on that day or later. With a step of -1, that day or earlier, the latest first."""
        zone = ZoneInfo(self.timezone)
        for each in (day + timedelta(days) for days in count(0, step)):
            for plan in self.shifts[::step]:
                if WEEK.split()[each.weekday()] in plan.days:
                    start = datetime.combine(each, plan.start, zone)
                    end = datetime.combine(each + timedelta(plan.end <= plan.start), plan.end, zone)
                    yield Shift(plan.name, int(start.timestamp()), int(end.timestamp()))

    def shift_after(self, moment: int) -> Shift:
        day = datetime.fromtimestamp(moment, ZoneInfo(self.timezone)).date()
        return next(shift for shift in self.shifts_from(day) if shift.start >= moment)


def flow_lines(seed: int, machines: int) -> Layout:
    """Lines of five machines in a row, worked around the clock."""
    chance, lines = Chance(seed, "layout"), []
    for number, first in enumerate(range(0, machines, len(_TYPES))):
        takt = chance.between("takt", 18, 40)
        stations = [
            Station(f"M-{first + stage + 1:02}", kind, stage, round(takt * chance.between("cycle", 0.82, 1), 1))
            for stage, kind in enumerate(_TYPES[: machines - first])
        ]
        target = _TARGET_SHARE * 3600 / max(each.ideal_cycle_seconds for each in stations)
        product = f"{_PRODUCTS[number % len(_PRODUCTS)]} {10 * (number + 1)}"
        lines.append(LinePlan(f"L{number + 1}", product, round(target), stations))
    shifts = [
        ShiftPlan(name, WEEK, time(hour), time((hour + 8) % 24))
        for name, hour in (("Early", 6), ("Late", 14), ("Night", 22))
    ]
    return Layout("Simulated plant", "UTC", "USD", shifts, lines)
