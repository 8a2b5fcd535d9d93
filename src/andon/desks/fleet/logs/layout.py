"""What is known of a fleet apart from its records: machines, lines, calendar and the rules of cleaning."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class Machine:
    id: str
    line: str = ""
    ideal_cycle_seconds: float | None = None
    target_per_shift: float | None = None
    stage: int | None = None  # its place along the line; machines of one stage work side by side
    calendar: str = ""
    work_center: str = ""
    type: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """A machine with no line is a line by itself, under its own id."""

    id: str
    machines: tuple[str, ...]  # in the order of flow, where that is known
    outputs: tuple[str, ...]  # those whose good pieces are the line's: its last stage, or with no stages all
    target_per_shift: float | None


@dataclass(frozen=True, slots=True)
class Weekly:
    """A shift or a break. `calendar` names a calendar, line or machine, and blank is all."""

    name: str
    weekdays: tuple[int, ...]  # Monday is 0
    start_seconds: float  # after local midnight
    end_seconds: float  # at or before the start, it is on the next day
    calendar: str = ""


@dataclass(frozen=True, slots=True)
class Period:
    """A closure or overtime. A closure's `calendar` may also name a shift."""

    start: float
    end: float
    calendar: str = ""


@dataclass(frozen=True, slots=True)
class Rules:
    micro_stop_seconds: float = 120
    silence_seconds: float | None = None  # None: judged by how often each machine reports
    stops_only: bool | None = None  # the states list stops alone, and the rest is running. None: none were read


@dataclass(frozen=True, slots=True)
class Layout:
    timezone: str = "UTC"
    company: str = ""
    currency: str = ""
    machines: tuple[Machine, ...] = ()
    shifts: tuple[Weekly, ...] = ()  # with none, each whole day is a shift
    breaks: tuple[Weekly, ...] = ()
    closures: tuple[Period, ...] = ()
    overtime: tuple[Period, ...] = ()
    rules: Rules = Rules()
    line_targets: Mapping[str, float] = field(default_factory=dict)  # else the sum of its outputs' targets
    state_words: Mapping[str, str] = field(default_factory=dict)  # the user's word, and the state's
    settings: Mapping[str, str] = field(default_factory=dict)  # as the settings table states them
    output_inferred: bool = False  # worked out from a reported rate, not counted

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


def lines_of(machines: Mapping[str, Machine], targets: Mapping[str, float]) -> dict[str, Line]:
    members: dict[str, list[Machine]] = {}
    for machine in machines.values():
        members.setdefault(machine.line or machine.id, []).append(machine)
    return {name: _line(name, each, targets.get(name)) for name, each in members.items()}


def _line(name: str, members: list[Machine], target: float | None) -> Line:
    members = sorted(members, key=lambda machine: machine.stage or 0)
    outputs = [machine for machine in members if (machine.stage or 0) == (members[-1].stage or 0)]
    targets = [machine.target_per_shift for machine in outputs if machine.target_per_shift is not None]
    if target is None and len(targets) == len(outputs):
        target = sum(targets)
    return Line(name, tuple(each.id for each in members), tuple(each.id for each in outputs), target)


def id_key(machine: str) -> str:
    """Ids that differ only in letter case or width, or by a closing full stop, name one machine."""
    return unicodedata.normalize("NFKC", machine).casefold().rstrip(".")
