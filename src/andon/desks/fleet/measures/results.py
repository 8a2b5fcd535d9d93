"""OEE as it is reported."""

from dataclasses import dataclass
from datetime import date, datetime

from andon.base.messages import Message


@dataclass(frozen=True, slots=True)
class Oee:
    """A ratio is None where the records cannot give it."""

    availability: float | None
    performance: float | None
    quality: float | None
    oee: float | None
    good: float
    scrap: float
    planned_minutes: float
    running_minutes: float
    down_minutes: float
    unknown_minutes: float
    micro_stop_minutes: float
    micro_stops: int


@dataclass(frozen=True, slots=True)
class MachineOee(Oee):
    machine: str
    line: str
    flags: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ShiftOee(MachineOee):
    shift: str
    shift_start: datetime
    day: date  # on which it started


@dataclass(frozen=True, slots=True)
class OeeReport:
    total: Oee
    machines: list[MachineOee]
    rows: list[ShiftOee]
    warnings: list[Message]
    simulated: bool
