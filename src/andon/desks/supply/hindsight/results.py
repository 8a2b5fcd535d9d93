"""What the commands that learn return, and how it reads for people."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from andon.base.messages import Message
from andon.base.views import Facts, Heading, Table, View

_ALL = "Add --json to see them all."


@dataclass(frozen=True, slots=True)
class Period:
    start: date
    lines: int
    p90_pinball_days: float
    p90_coverage: float
    promise_p90_pinball_days: float
    promise_coverage: float


@dataclass(frozen=True, slots=True)
class Backtest:
    lines: int
    p90_pinball_days: float
    p90_coverage: float
    promise_p90_pinball_days: float
    promise_coverage: float
    period_months: int
    periods: Sequence[Period]
    receipts_without_promise: int


class Verdict(StrEnum):
    TOO_FEW = "too few deliveries"
    IN_USE = "plans use it"
    WINS = "wins its backtest"
    NO_BETTER = "no clear gain"


@dataclass(frozen=True, slots=True)
class SupplierScore:
    supplier: str
    name: str
    deliveries: int
    on_time: float | None  # the share of lines that came by the day first promised; an overdue one did not
    on_time_lately: float | None  # of those promised in the last 90 days
    overdue_lines: int
    typical_slip_days: float | None
    p90_slip_days: float | None
    patterns: Sequence[Message]
    verdict: Verdict
    loss_days: float | None  # of the estimate in its backtest
    current_loss_days: float | None  # of what plans use now, on the same deliveries


@dataclass(frozen=True, slots=True)
class Scorecard:
    simulated: bool
    suppliers: Sequence[SupplierScore]  # the least punctual first
    receipts_without_promise: int


@dataclass(frozen=True, slots=True)
class OrderCall:
    case: str
    order: str
    due: datetime
    forecast: datetime | None  # None: never
    chance_on_time: float | None
    observed: datetime
    error_hours: float | None
    called_on_time: bool
    was_on_time: bool


@dataclass(frozen=True, slots=True)
class Band:
    """The orders whose stated chance was from `low` to `high`."""

    low: float
    high: float
    orders: int
    mean_chance: float
    on_time: float


@dataclass(frozen=True, slots=True)
class TrackRecord:
    simulated: bool
    cases: int
    orders_shipped: int
    orders_unsettled: int  # still open, or closed with no date
    called_right: float | None  # on time, or late
    mean_error_hours: float | None  # whether early or late
    brier: float | None
    bands: Sequence[Band]
    deliveries: Backtest | None
    orders: Sequence[OrderCall]  # the newest case first


@dataclass(frozen=True, slots=True)
class Learnt:
    simulated: bool
    suppliers: Sequence[str]  # whose new estimate wins
    proposal: str | None
    evidence: Sequence[Message]


def backtest_view(result: Backtest) -> View:
    period = {12: "year", 3: "quarter", 1: "month"}[result.period_months]
    yield Heading(f"The day by which 9 in 10 deliveries come: each {period} predicted from earlier ones")
    rows: list[tuple[str, Period | Backtest]] = [(f"{each.start:%Y-%m}", each) for each in result.periods]
    yield Table(
        ["From", "Lines", "Estimate held", "Promise held", "Estimate's loss, days", "Promise's loss, days"],
        [
            (
                *(label, each.lines, _percent(each.p90_coverage), _percent(each.promise_coverage)),
                *(round(each.p90_pinball_days, 2), round(each.promise_p90_pinball_days, 2)),
            )
            for label, each in (*rows, ("All", result))
        ],
    )
    yield "Loss is the pinball loss: 0.9 for each day later than predicted, and 0.1 for each day sooner."
    yield from _unpromised_view(result.receipts_without_promise)


def scorecard_view(result: Scorecard) -> View:
    yield Heading("Suppliers against their first promises" + " (SIMULATED)" * result.simulated)
    if not result.suppliers:
        yield "There is no history yet. Import a receipts table with supplier, promised and received."
    rows = [
        (
            *(each.supplier, each.deliveries, _percent(each.on_time), _percent(each.on_time_lately)),
            *(each.overdue_lines, each.typical_slip_days, each.p90_slip_days, each.verdict),
        )
        for each in result.suppliers
    ]
    titles = ["Supplier", "Deliveries", "On time", "Lately", "Overdue", "Typical slip", "P90 slip", "Estimate"]
    yield Table(titles, rows, limit=30, rest=_ALL)
    yield Table(["Patterns"], [(each,) for score in result.suppliers for each in score.patterns], limit=20, rest=_ALL)
    yield from _unpromised_view(result.receipts_without_promise)
    if any(each.verdict is Verdict.WINS for each in result.suppliers):
        yield "Slips are in days. On a stored plant, `andon supply learn` proposes the estimates that win."


def track_record_view(result: TrackRecord) -> View:
    yield Heading("Orders in approved plans" + " (SIMULATED)" * result.simulated)
    if not result.orders:
        yield "No order of an approved plan has shipped yet."
    else:
        yield Facts(
            [
                ("Cases", result.cases),
                ("Shipped", result.orders_shipped),
                ("Open, or date unknown", result.orders_unsettled),
                ("Rightly called on time or late", _percent(result.called_right)),
                ("Mean error, hours", result.mean_error_hours),
                ("Brier score of the chances", result.brier),
            ]
        )
    bands = [(_percent(each.mean_chance), _percent(each.on_time), each.orders) for each in result.bands]
    yield Table(["Stated chance", "Were on time", "Orders"], bands)
    calls = [
        (each.order, each.forecast or "never", _percent(each.chance_on_time), each.observed, each.was_on_time)
        for each in result.orders
    ]
    yield Table(["Order", "Forecast", "Chance", "Shipped", "On time"], calls, limit=15, rest=_ALL)
    if result.deliveries:
        yield from backtest_view(result.deliveries)


def learnt_view(result: Learnt) -> View:
    if result.proposal:
        yield Heading(f"Proposed: {result.proposal}" + " (SIMULATED)" * result.simulated)
        yield from result.evidence
        yield f"Next: `andon approve {result.proposal}` makes it the policy for new cases."
    elif result.suppliers:
        yield "Nothing is proposed: a person rejected the estimates that win."
    else:
        yield "Nothing is proposed: no new estimate wins its backtest. `andon supply scorecard` shows them."


def _unpromised_view(count: int) -> View:
    yield Facts([("Receipts left out, with no promised date", count or None)])


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"
