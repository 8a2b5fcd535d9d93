"""All that is known of a fleet at one moment. Every stage of one execution reads the same value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from andon.base.messages import Message
from andon.base.money import Money

SourceKind = Literal["files", "stored", "live", "demo"]

DO_NOTHING = "nothing"


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    name: str
    kind: SourceKind
    simulated: bool | None = False  # None until a live source has been read
    sandbox: str = ""
    address: str | None = None  # of the fleet API, without secrets


@dataclass(frozen=True, slots=True, kw_only=True)
class Rates:
    """Ratios, for the shift so far. None is unknown."""

    availability: float | None = None
    performance: float | None = None
    quality: float | None = None
    oee: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Machine:
    machine: str
    line: str
    work_center: str | None = None
    state: str | None
    reason: str | None
    since: datetime | None
    good: float | None
    scrap: float | None
    rates: Rates
    downtime_minutes: float | None
    health: float | None = None
    temperature_c: float | None = None
    vibration_mms: float | None = None
    expected_return: datetime | None = None  # where it is down, and earlier stops give an estimate


@dataclass(frozen=True, slots=True, kw_only=True)
class Band:
    """Good output by `time`: the median, and the ends of the 80% interval."""

    time: datetime
    low: float
    middle: float
    high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    line: str
    shift_start: datetime
    shift_end: datetime
    heard: bool = True  # it has a record in this shift; else its output is not known to be zero
    good: float
    good_inferred: bool = False  # from rates, where the source counts nothing
    target: float | None
    target_assumed: bool = False  # none is set, so its usual output stands in
    planned: float | None  # the part of the target that is due by now
    rates: Rates
    downtime_minutes: float | None
    minutes_remaining: float  # of its shift's scheduled time
    final: Band | None  # None where nothing can be forecast
    chance: float | None  # of reaching the target

    @property
    def forecast(self) -> float | None:
        return self.final.middle if self.final else None

    @property
    def gap(self) -> float | None:
        """Forecast less target."""
        return None if self.final is None or self.target is None else self.final.middle - self.target

    @property
    def ratio(self) -> float | None:
        """Forecast over target. It is no probability."""
        return self.final.middle / self.target if self.final and self.target else None

    @property
    def shortfall(self) -> float | None:
        return None if self.gap is None else max(-self.gap, 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """Negative units were gained."""

    cause: str
    reason: str | None = None
    machine: str | None = None
    units: float
    minutes: float | None
    recorded: bool = True  # else it is inferred from counts, or from a lack of records
    event_ids: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Check:
    constraint: Message
    result: Literal["pass", "fail", "unknown"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Alternative:
    action_id: str = ""
    key: str  # of its proposal
    kind: str  # resolve, service, release, speed, resequence, operator or nothing
    title: Message
    machine: str | None
    parameters: Mapping[str, str | int]
    feasible: bool = True
    rejection: Message | None = None
    recovered: float = 0
    recovered_low: float = 0
    recovered_high: float = 0
    forecast_after: float | None = None
    chance_after: float | None = None
    cost: Money | None
    risk: Literal["low", "medium", "high"]
    score: float = 0
    controllable: bool = False  # else it is a work instruction
    checks: Sequence[Check] = ()
    assumptions: Sequence[Message] = ()
    grounds: Sequence[Message] = ()  # what was learned from the records


@dataclass(frozen=True, slots=True, kw_only=True)
class DataQuality:
    completeness: float
    latest_timestamp: datetime | None
    latency_seconds: float | None
    warnings: Sequence[Message]


@dataclass(frozen=True, slots=True, kw_only=True)
class Confidence:
    score: float
    explanation: Message

    @property
    def level(self) -> str:
        return "high" if self.score >= 0.8 else "medium" if self.score >= 0.6 else "low"


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    """Times are on the source's clock, in the plant's zone. The fields from `line` on concern that one line."""

    execution_id: str
    source: Source
    plant: str | None
    at: datetime
    taken_at: datetime  # on our own clock
    shift: str
    rates: Rates  # the whole fleet's, from summed times and counts
    machines: Sequence[Machine]
    lines: Sequence[Line]  # most at risk first
    line: Line
    machine: Machine  # the one that holds it back
    bottleneck: str | None
    output: Sequence[tuple[datetime, float]]  # cumulative, up to `at`
    fan: Sequence[Band]  # from `at` to the shift's end
    losses: Sequence[Loss]  # largest first; they add up to `line.planned - line.good`
    deadline_minutes: float | None  # until the target is out of reach; None where the line is on course
    alternatives: Sequence[Alternative]  # best first, and doing nothing last
    recommended: Alternative
    event_ids: Sequence[str]  # the records behind the largest losses
    assumptions: Sequence[Message]  # in reading the records
    model_assumptions: Sequence[Message]  # in simulating the alternatives
    data_quality: DataQuality
    confidence: Confidence

    @property
    def minutes_remaining(self) -> float:
        return self.line.minutes_remaining

    @property
    def shift_start(self) -> datetime:
        return self.line.shift_start

    @property
    def shift_end(self) -> datetime:
        return self.line.shift_end
