"""What the loop answers. The field names are the JSON's, and every text is in the language that was asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from andon.base.messages import Message
from andon.base.money import Money

Item = Mapping[str, Any]  # its `kind` says how it is known


@dataclass(frozen=True, kw_only=True)
class Envelope:
    ok: bool
    skill: str
    status: Literal["completed", "degraded", "awaiting_approval", "failed"]
    summary: str
    source: Literal["llm", "fallback"]
    simulated: bool
    lang: str
    execution_id: str
    scope: Mapping[str, Any]
    observations: Sequence[Item]
    calculations: Sequence[Item]
    findings: Sequence[Item]
    assumptions: Sequence[str]
    constraints: Sequence[Item]
    recommended_next_skill: str | None
    data_quality: Mapping[str, Any]
    confidence: Mapping[str, Any]
    sources: Sequence[str]
    audit: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Recommended(Envelope):
    """Where doing nothing is best, nothing is proposed and these are None."""

    recommendation_id: str | None = None
    execution_mode: Literal["approval_required"] | None = None
    decision: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Replanned(Envelope):
    recommendation_id: str
    decision_status: str
    actuation: Mapping[str, Any] | None
    outcome: Mapping[str, Any] | None


@dataclass(frozen=True, kw_only=True)
class Analysis:
    ok: bool
    status: str
    execution_id: str
    recommendation_id: str | None
    source: Literal["llm", "fallback"]
    simulated: bool
    lang: str
    measure: str
    explain: str
    predict: str
    evaluate: str
    recommend: str
    stages: Mapping[str, Envelope]


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    type: Literal["bar", "pareto", "line", "fan"]
    title: str
    unit: str
    labels: Sequence[str | datetime]  # times, for a line or a fan
    series: Mapping[str, Sequence[float | None]]  # by name; a fan has low, middle and high, in that order
    mark: float | None = None  # a target or limit to draw across it


@dataclass(frozen=True, slots=True)
class AnswerTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float | datetime | None]]
    total: int  # of rows, of which only the first are given


@dataclass(frozen=True, kw_only=True)
class Answer(Envelope):
    answer: str
    intent: str | None  # None where the question was not understood
    table: AnswerTable
    charts: Sequence[Chart]  # the one that fits best, or none
    follow_ups: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class MeasuredOutcome:
    """The line's good output after an action, against what was forecast for the same window with no action."""

    status: Literal["measured", "cannot_be_measured"]
    summary: Message
    verdict: Literal["helped", "unclear", "harmed"] | None = None
    window_start: datetime | None = None
    window_end: datetime | None = None
    actual_units: float | None = None
    no_action_units: float | None = None
    recovered_units: float | None = None
    recovered_low: float | None = None
    recovered_high: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    id: str  # the proposal's
    title: Message
    # awaiting_approval, approved, dispatched, completed, failed, uncertain, rejected, superseded or expired
    status: str
    ledger_status: str
    note: Message | None
    kind: str
    line: str
    machine: str | None
    by_hand: bool  # a work instruction
    awaits_confirmation: bool
    simulated: bool
    execution_id: str
    at: datetime  # the snapshot's time
    created_at: datetime
    approved_by: str | None
    approved_at: datetime | None
    expected_units: float | None  # None where it was asked for, not recommended
    cost_minor: Money | None
    currency: str | None
    risk: str
    outcome: MeasuredOutcome | None


@dataclass(frozen=True)
class Decisions:
    total: int
    items: Sequence[Decision]  # newest first


@dataclass(frozen=True, slots=True, kw_only=True)
class KeptForecast:
    line: str
    shift_start: datetime
    at: datetime
    target: float | None
    chance: float | None
    low: float
    middle: float
    high: float
    actual: float


@dataclass(frozen=True, slots=True)
class Calibration:
    """Of the forecasts that gave a chance in this range, how many came true."""

    chance_from: float
    chance_to: float
    forecasts: int
    mean_chance: float
    reached: float


@dataclass(frozen=True, kw_only=True)
class TrackRecord:
    """Forecasts that were kept as they were made, and whose shifts have ended."""

    simulated: bool
    forecasts: int
    waiting: int
    coverage: float | None = None  # of the 80% interval
    brier: float | None = None
    mean_error_units: float | None = None  # absolute
    calibration: Sequence[Calibration] = field(default_factory=tuple)
    items: Sequence[KeptForecast] = field(default_factory=tuple)  # newest first
