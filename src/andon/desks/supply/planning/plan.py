"""What the planner is told to do, and what it returns. Units and row numbers are the plant's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from andon.base.columns import Columns, Floats, Ints
from andon.base.messages import Message


class Allowance(NamedTuple):
    """As in the plant's `Slips`."""

    late_seconds: float
    ahead_seconds: float


@dataclass(frozen=True)
class Choices:
    """Everything that a plan decides beyond the default rules. With none, it is the plan on usual offers alone."""

    # Offer: the most that may be bought from it, in one purchase. The planner takes the cheapest that will do.
    rush: Mapping[int, float] = field(default_factory=dict)
    # Purchase order lines that may be pulled in. The planner drops those that the schedule does not use.
    pull_ins: frozenset[int] = frozenset()
    # Order line: the time that stands for its due date when stock and machines are shared out.
    turn: Mapping[int, float] = field(default_factory=dict)
    # Order line: until when it may wait, if that saves extra spend.
    wait_until: Mapping[int, float] = field(default_factory=dict)
    # Order line: into how many lots its jobs may be cut, so that steps overlap and machines share them.
    lots: Mapping[int, int] = field(default_factory=dict)
    # How often the schedule is run backward and forward again, so that urgency reflects the queues further on.
    passes: int = 0
    # Jobs of one item that are needed this close together share a set-up. None: as the work centres' load demands.
    batch_seconds: float | None = None
    # Supplier: how late it is taken to be, in place of the plant's own estimate. `planner.draft_of` applies these.
    allowances: Mapping[int, Allowance] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Purchases(Columns):
    """Sorted by the time of ordering."""

    offer: Ints
    quantity: Floats
    ordered: Floats
    arrives: Floats  # as the supplier is asked. The plan may allow for it to slip
    value: Floats  # quantity times price, without the fee
    extra_spend: Floats  # the fee, and the price above the usual one


@dataclass(frozen=True, eq=False, repr=False)
class Jobs(Columns):
    """One row for each step of each lot."""

    item: Ints
    step: Ints  # row in the plant's steps; NONE where the item has no routing
    machine: Ints  # from 1; 0 where it takes none
    quantity: Floats
    start: Floats
    end: Floats
    line: Ints  # the first order line that it serves; NONE for safety stock and released work
    work_order: Ints  # the released work order that it carries out, or NONE


@dataclass(frozen=True, eq=False, repr=False)
class Uses(Columns):
    """What jobs and shipments take."""

    item: Ints
    quantity: Floats
    time: Floats
    line: Ints  # as in `Jobs`


class CauseKind(StrEnum):
    PURCHASE_ORDER = "purchase_order"
    WORK_ORDER = "work_order"
    LEAD_TIME = "lead_time"
    WORK_CENTER = "work_center"
    PRODUCTION_TIME = "production_time"
    PAST_DUE = "past_due"
    NO_SUPPLY = "no_supply"


@dataclass(frozen=True, slots=True)
class Cause:
    kind: CauseKind
    subject: str  # the id of the purchase order, work order, supplier, work centre or item to look at
    chain: tuple[str, ...]  # the items from the ordered one down to the one that is held up
    message: Message


@dataclass(frozen=True, slots=True)
class Unsupplied:
    """An item that is needed and that nothing in this plan can supply."""

    item: int
    quantity: float
    message: Message


@dataclass(frozen=True, order=True, slots=True)
class Score:
    """Compares as plans do: lower is better. Money is rounded to six decimals."""

    firm_late: tuple[int, ...]  # firm orders late at each priority in use, first to last; not those already past due
    unshipped: int  # orders that never ship
    cost: float  # extra spend plus late cost
    late_days: float
    purchase_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    recipe: Choices  # as given: building it again gives this plan
    choices: Choices  # with only the rush purchases and pull-ins that are used
    purchases: Purchases
    jobs: Jobs
    uses: Uses
    ships: Floats  # for each order line; infinite where it never does
    late: Ints  # order lines that ship late or never, by due date
    orders_late: int  # counts an order once
    extra_spend: float  # pull-in fees included
    late_cost: float
    score: Score
    causes: Mapping[int, Cause]  # for each line in `late`
    unsupplied: tuple[Unsupplied, ...]
    at_risk: Mapping[int, tuple[int, ...]]  # overdue purchase order line: the order lines that rely on it
