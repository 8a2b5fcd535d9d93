"""What the case commands return."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Any

from andon.base.messages import Message
from andon.desks.supply.plant.report import ReadingReport
from andon.desks.supply.reports import OptionReport
from andon.desks.supply.review.results import Review
from andon.desks.supply.stored.results import Moved, PlacedLine, TableChange

WALKTHROUGH = "walkthrough"  # how the names of the guided sandboxes begin


class State(StrEnum):
    OPEN = "OPEN"  # it has no options yet
    READY = "READY"
    EXECUTING = "EXECUTING"  # approved, and not all sent
    NEEDS_ATTENTION = "NEEDS_ATTENTION"  # an action failed or is uncertain
    OBSERVING = "OBSERVING"
    CLOSED = "CLOSED"
    CANCELLED = "CANCELLED"


class Step(Enum):
    """What a case asks for next."""

    PLAN = auto()
    SELECT = auto()
    EXECUTE = auto()
    RECONCILE = auto()
    OBSERVE = auto()
    CORRECT = auto()
    NONE = auto()


class OrderStatus(StrEnum):
    OPEN = "open"
    SHIPPED = "shipped"
    CLOSED = "closed, date unknown"


@dataclass(frozen=True, slots=True)
class OrderOutcome:
    order: str
    status: OrderStatus
    due: datetime
    forecast: datetime | None  # None: never
    observed: datetime | None
    error_hours: float | None
    late_hours: float | None


@dataclass(frozen=True, slots=True)
class PurchaseOutcome:
    id: str
    supplier: str
    item: str
    quantity: float
    forecast: datetime
    acknowledged: datetime | None
    received: datetime | None
    error_hours: float | None


@dataclass(frozen=True, slots=True)
class Evaluation:
    complete: bool
    orders: Sequence[OrderOutcome]
    purchases: Sequence[PurchaseOutcome]


@dataclass(frozen=True, slots=True)
class CaseAction:
    id: str
    status: str
    kind: str
    title: Message
    reference: str | None  # the ERP's number for it, or its file
    note: Message | None
    is_file: bool


@dataclass(frozen=True, slots=True)
class Waiting:
    """A proposal that needs a decision."""

    id: str
    kind: str
    title: Message


@dataclass(frozen=True, slots=True)
class Hold:
    resource: str
    state: str
    quantity: float | None
    start: datetime | None
    end: datetime | None


@dataclass(frozen=True)
class CaseSummary:
    id: str
    revision: int
    state: State
    simulated: bool
    workspace_id: str | None  # the sandbox
    opened_at: datetime
    policy_version: int
    note: Message | None
    recommended: str | None
    selected: str | None
    options: Sequence[OptionReport]
    actions: Sequence[CaseAction]
    proposals: Sequence[Waiting]
    evaluation: Evaluation | None


@dataclass(frozen=True)
class _Opening:
    reading: ReadingReport


@dataclass(frozen=True)
class CaseReport(CaseSummary, _Opening):
    currency: str
    now: datetime
    hour: float | None  # of a sandbox, as is its stock
    stock: dict[str, float] | None
    reservations: Sequence[Hold]
    correction: Sequence[Message]  # the evidence of the corrections that came from it
    lessons: Sequence[Message]  # the evidence for a correction that has not been made
    current_policy_version: int
    review: Review | None

    @property
    def next_step(self) -> Step:
        uncertain = any(each.status in ("uncertain", "executing") for each in self.actions)
        match self.state:
            case State.OPEN:
                return Step.PLAN
            case State.READY:
                return Step.SELECT
            case State.EXECUTING | State.NEEDS_ATTENTION:
                return Step.RECONCILE if uncertain else Step.EXECUTE
            case State.OBSERVING:
                return Step.OBSERVE
            case State.CLOSED if self.lessons:
                return Step.CORRECT
            case _:
                return Step.NONE


@dataclass(frozen=True, slots=True)
class CaseList:
    total: int
    cases: Sequence[CaseSummary]


@dataclass(frozen=True, slots=True)
class Imported:
    reading: ReadingReport
    changed: bool
    dry_run: bool  # nothing was stored
    tables: Sequence[TableChange]
    moved: Sequence[Moved]
    placed: Sequence[PlacedLine]  # ours, where this import found or doubts them
    cases_closed: Sequence[str]
    proposals: Sequence[Waiting]
    newly_late: Sequence[str]


@dataclass(frozen=True, slots=True)
class Playbook:
    policy_version: int
    simulated: bool
    cutoffs: Sequence[dict[str, str | float]]
    lead_times: Sequence[dict[str, str | float]]
    slips: Sequence[dict[str, Any]]
    evidence: Sequence[Message]
    real_policy_version: int
    simulated_policy_version: int


@dataclass(frozen=True, slots=True)
class Demo:
    simulated: bool
    planned: CaseReport
    evaluated: CaseReport
    corrected: CaseReport
    next_case: CaseReport
