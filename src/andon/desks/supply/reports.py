"""What `check`, `recover` and a case say about a plan, and how it reads for people. `reporting` fills these in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, sqrt
from pathlib import Path

from andon.base.messages import Message, Phrase
from andon.base.money import Money
from andon.base.views import Cell, Facts, Heading, Table, View
from andon.desks.supply.plant.report import ReadingReport

ALL_ON_TIME = Phrase("supply.report.on_time", "All {count} orders ship on time.", one="The one order ships on time.")
SOME_LATE = Phrase(
    "supply.report.late", "{count} of {total} orders will be late.", one="1 of {total} orders will be late."
)
NEWLY_LATE = Phrase(
    "supply.report.newly_late", "The delay makes {count} more orders late.", one="The delay makes one more order late."
)
NONE_NEWLY_LATE = Phrase("supply.report.none_newly_late", "No order becomes late because of the delay.")
RECOMMENDED = Phrase("supply.report.recommended", "Recommended: {option}. {quality}")
PROVEN = Phrase("supply.report.proven", "It is proven to be the best plan.")
ORDERS_GAP = Phrase(
    "supply.report.orders_gap",
    "It is the best plan found, with {count} firm orders late. No better plan has fewer than {bound}.",
    one="It is the best plan found, with one firm order late. No better plan has fewer than {bound}.",
)
COST_GAP = Phrase(
    "supply.report.cost_gap",
    "It is the best plan found. None that saves as many firm orders costs under {bound} ({percent}% less).",
)
NO_BOUND = Phrase(
    "supply.report.no_bound",
    "It is the best plan found. The time did not allow a useful bound on what a plan could cost.",
)
SAMPLED = Phrase(
    "supply.report.sampled",
    "Chances come from {count} samples of your suppliers' past slips, and may be off by about {points} points, "
    "or more where the history is short. An order has none if it needs "
    "a delivery that the receipts say too little about.",
)
# An order is at stake if some option gives it less of a chance than this, or than was asked for.
IN_DOUBT_PERCENT = 90
_ALL = "Add --json to see them all."


@dataclass(frozen=True, slots=True)
class LateOrder:
    """An order, by the line that is latest."""

    order: str
    line: str
    customer: str
    item: str
    quantity: float
    due: datetime
    ships: datetime | None  # None: never
    late_days: float | None
    past_due: bool
    cause: Message
    cause_kind: str
    cause_subject: str
    chain: Sequence[str]


@dataclass(frozen=True, slots=True)
class AtRisk:
    order: str
    due: datetime
    purchase_orders: Sequence[str]  # overdue


@dataclass(frozen=True, slots=True)
class Missing:
    item: str
    quantity: float
    message: Message


@dataclass(frozen=True, slots=True)
class Purchase:
    offer: str
    supplier: str
    item: str
    quantity: float
    ordered: datetime
    arrives: datetime
    value_minor: Money
    extra_spend_minor: Money


@dataclass(frozen=True, slots=True)
class PullIn:
    po: str
    item: str
    arrives: datetime
    fee_minor: Money


@dataclass(frozen=True, slots=True)
class Shipment:
    order: str
    due: datetime
    ships: datetime | None  # of its last line; None: never
    late: bool
    chance_on_time: float | None = None  # None: there is no evidence for a delivery that it needs


@dataclass(frozen=True, slots=True)
class Delivery:
    po: str
    supplier: str
    item: str
    quantity: float  # still to come
    promised: datetime
    expected: datetime


@dataclass(frozen=True, slots=True)
class About:
    name: str
    orders_late: int  # with it as their cause
    purchase_orders: Sequence[Delivery]


@dataclass(frozen=True, slots=True)
class CheckReport:
    reading: ReadingReport
    currency: str
    orders_total: int
    orders_late: int
    late: Sequence[LateOrder]
    past_due: Sequence[str]  # those of `late` that were already past due
    newly_late: Sequence[str] | None  # those of `late` that are on time without the delay; None with no delay
    at_risk: Sequence[AtRisk]
    unsupplied: Sequence[Missing]
    purchases: int
    jobs: int
    purchase_value_minor: Money
    late_cost_minor: Money
    order_today: Sequence[Purchase]
    written_to: Path | None
    about: About | None = None  # what the lists are narrowed to


@dataclass(frozen=True, slots=True)
class OptionReport:
    id: str
    feasible: bool
    approvable: bool
    reasons: Sequence[Message]
    orders_late: int
    orders_saved: Sequence[str]  # late if we wait, and on time here
    incremental_cost_minor: Money
    cost_per_order_saved_minor: Money | None
    purchase_value_minor: Money
    late_cost_minor: Money
    proven_best: bool
    orders: Sequence[Shipment]
    rush_purchases: Sequence[Purchase]
    pull_ins: Sequence[PullIn]
    # These are None where the plant has no history of receipts.
    expected_orders_late: float | None = None  # an order with no chance counts as planned
    chance_as_planned: float | None = None  # that every order which it has on time is
    orders_without_chance: int | None = None
    samples: int | None = None
    # These are None unless a sure plan was asked for.
    sure_percent: float | None = None
    sure: bool | None = None

    @property
    def sampling(self) -> Message:
        """With the standard error of an even chance."""
        samples = self.samples or 1
        return SAMPLED(count=samples, points=round(50 / sqrt(samples)))

    @property
    def finest_percent(self) -> int:
        """What one sample stands for. Twenty that all end well do not make an order 99% sure."""
        return ceil(100 / (self.samples or 1))


@dataclass(frozen=True, slots=True)
class BoundReport:
    firm_orders_late: int  # the fewest that a plan which is best by priority could have
    cost_minor: Money
    orders_gap: int
    cost_gap_percent: float | None  # None while there is a gap in orders
    summary: Message


@dataclass(frozen=True, slots=True)
class RecoverReport:
    reading: ReadingReport
    currency: str
    orders_total: int
    expedite_limit_minor: Money | None
    recommended: str
    options: Sequence[OptionReport]
    bound: BoundReport
    late: Sequence[LateOrder]  # in the recommended plan, as are the next two
    at_risk: Sequence[AtRisk]
    unsupplied: Sequence[Missing]
    written_to: Path | None
    sure: Message | None = None  # whether the recommended plan is as sure as was asked


def check_view(report: CheckReport) -> View:
    yield from report.reading.view()
    yield Heading("The plan on usual offers")
    late, total = report.orders_late, report.orders_total
    yield SOME_LATE(count=late, total=total) if late else ALL_ON_TIME(count=total)
    if report.about:
        yield from _about_view(report.about)
    if report.newly_late is not None:
        yield NEWLY_LATE(count=len(report.newly_late)) if report.newly_late else NONE_NEWLY_LATE()
    late_cost = report.late_cost_minor if report.late_cost_minor.minor else None
    sizes = [("Purchases", report.purchases), ("Jobs", report.jobs)]
    yield Facts([*sizes, ("Purchase value", report.purchase_value_minor), ("Late cost", late_cost)])
    newly = set(report.newly_late or ())
    yield from _late_view("Late because of the delay", [order for order in report.late if order.order in newly])
    rest = [order for order in report.late if order.order not in newly]
    yield from findings_view(rest, report.at_risk, report.unsupplied)
    yield from _purchases_view("To order today", report.order_today)
    yield from _written_view(report.written_to)
    if late:
        yield "Next: `andon supply recover` compares ways to save these orders."


def _about_view(about: About) -> View:
    yield Facts([(f"Late because of {about.name}", about.orders_late)])
    rows = [
        (each.po, each.supplier, each.item, each.quantity, each.promised, each.expected)
        for each in about.purchase_orders
    ]
    yield Table(["Purchase order", "Supplier", "Item", "To come", "Promised", "Expected"], rows, limit=20, rest=_ALL)


def recover_view(report: RecoverReport) -> View:
    yield from report.reading.view()
    yield from options_view(report.options, report.recommended)
    yield RECOMMENDED(option=report.recommended, quality=report.sure or report.bound.summary)
    best = next(option for option in report.options if option.id == report.recommended)
    yield Facts(
        [
            ("Limit on extra spend", report.expedite_limit_minor or "none"),
            ("Cost for each order saved", best.cost_per_order_saved_minor),
        ]
    )
    yield from chances_view(report.options)
    yield from _purchases_view("Rush purchases", best.rush_purchases)
    if best.pull_ins:
        yield Heading("Purchase orders to pull in")
        pull_ins = [(line.po, line.item, line.arrives, line.fee_minor) for line in best.pull_ins]
        yield Table(["Purchase order", "Item", "Arrives", "Fee"], pull_ins, limit=20, rest=_ALL)
    yield from findings_view(report.late, report.at_risk, report.unsupplied, title="Orders that it cannot save")
    yield from _written_view(report.written_to)


def options_view(options: Sequence[OptionReport], recommended: str | None) -> View:
    yield Heading("Options")
    costed = any(option.late_cost_minor.minor for option in options)
    sampled = any(option.samples for option in options)
    titles = ["Option", "Feasible", "Late", *["Likely late"] * sampled, "Saved", "Extra spend"]
    titles += [*["Late cost"] * costed, "Purchase value"]
    rows: list[tuple[Cell, ...]] = [
        (
            f"{option.id} *" if option.id == recommended else option.id,
            option.feasible,
            option.orders_late,
            *[option.expected_orders_late] * sampled,
            len(option.orders_saved),
            option.incremental_cost_minor,
            *[option.late_cost_minor] * costed,
            option.purchase_value_minor,
        )
        for option in options
    ]
    yield Table(titles, rows)
    yield Facts([(option.id, _briefly(option.reasons)) for option in options if option.reasons])


def chances_view(options: Sequence[OptionReport]) -> View:
    """The orders in most doubt come first."""
    if not options[0].samples:
        return
    yield Heading("Chance of shipping on time")
    by_order = list(zip(*(option.orders for option in options), strict=True))
    by_order.sort(key=lambda ships: -max((1 - each.chance_on_time for each in ships if each.chance_on_time), default=0))
    finest = options[0].finest_percent
    rows = [(ships[0].order, *(_chance_text(each.chance_on_time, finest) for each in ships)) for ships in by_order]
    yield Table(["Order", *(option.id for option in options)], rows, limit=15, rest=_ALL)
    yield options[0].sampling


def _chance_text(chance: float | None, finest: int) -> str:
    """Samples prove nothing certain. It rounds down, so that a chance never looks enough when it is not."""
    if chance is None:
        return "unknown"
    percent = int(100 * chance + 1e-6)
    return f">{100 - finest}%" if chance > 0.99 else f"<{finest}%" if chance < 0.01 else f"{percent}%"


def findings_view(
    late: Sequence[LateOrder], at_risk: Sequence[AtRisk], unsupplied: Sequence[Missing], title: str = "Late orders"
) -> View:
    yield from _late_view(title, [order for order in late if not order.past_due])
    yield from _late_view("Already past due", [order for order in late if order.past_due])
    if at_risk:
        yield Heading("At risk: on time only if overdue purchase orders arrive")
        rows = [(order.order, order.due, _some(order.purchase_orders)) for order in at_risk]
        yield Table(["Order", "Due", "Chase"], rows, limit=10, rest=_ALL)
    if unsupplied:
        yield Heading("Items that cannot be supplied")
        yield Table(["Item", "Why"], [(item.item, item.message) for item in unsupplied], limit=20, rest=_ALL)


def _late_view(title: str, orders: Sequence[LateOrder]) -> View:
    if orders:
        yield Heading(title)
        rows = [(order.order, order.due, order.ships or "never", order.cause) for order in orders]
        yield Table(["Order", "Due", "Ships", "Cause"], rows, limit=20, rest=_ALL)


def _purchases_view(title: str, purchases: Sequence[Purchase]) -> View:
    if purchases:
        yield Heading(title)
        rush = any(line.extra_spend_minor.minor for line in purchases)
        rows: list[tuple[Cell, ...]] = [
            (
                line.supplier,
                line.item,
                line.quantity,
                line.ordered,
                line.arrives,
                line.value_minor,
                *[line.extra_spend_minor] * rush,
            )
            for line in purchases
        ]
        titles = ["Supplier", "Item", "Quantity", "Order by", "Arrives", "Value", *["Extra spend"] * rush]
        yield Table(titles, rows, limit=15, rest="Add --out DIR to write them all.")


def _written_view(path: Path | None) -> View:
    yield Facts([("Plan written to", path)])


def _briefly(reasons: Sequence[Message]) -> str:
    return " ".join(map(str, reasons if len(reasons) <= 2 else reasons[:1])) + " ..." * (len(reasons) > 2)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
