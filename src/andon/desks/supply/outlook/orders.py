"""How each customer order stands, and what holds the late ones up."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from andon.base.columns import Columns, Floats, Ints, best_in_group
from andon.base.working_time import DAY
from andon.desks.supply.outlook.outlook import Outlook
from andon.desks.supply.planning.plan import CauseKind


class Standing(IntEnum):
    """The most urgent first."""

    LATE = 0
    PAST_DUE = 1
    AT_RISK = 2  # on time only if an overdue purchase order comes
    ON_TIME = 3


@dataclass(frozen=True, eq=False, repr=False)
class Standings(Columns):
    """Each order once, by the line that stands worst. The most urgent come first."""

    line: Ints
    standing: Ints
    late_days: Floats  # below 0 where there is time to spare; infinite where it never ships


@dataclass(frozen=True, slots=True)
class HoldUp:
    """One purchase order, supplier or work centre, and the orders that it makes late."""

    kind: CauseKind
    subject: str
    lines: list[int]


def line_standings(outlook: Outlook) -> Ints:
    orders, plan = outlook.plant.orders, outlook.plan
    standing = np.full(len(orders), int(Standing.ON_TIME))
    for lines in plan.at_risk.values():
        standing[list(lines)] = Standing.AT_RISK
    standing[plan.late] = np.where(orders.due[plan.late] < outlook.plant.now, Standing.PAST_DUE, Standing.LATE)
    return standing


def standings(outlook: Outlook) -> Standings:
    orders, standing = outlook.plant.orders, line_standings(outlook)
    late_days = (outlook.plan.ships - orders.due) / DAY
    lines = best_in_group(orders.number, standing, -late_days)
    lines = lines[np.lexsort((orders.due[lines], standing[lines]))]
    return Standings(lines, standing[lines], late_days[lines])


def hold_ups(outlook: Outlook, found: Standings) -> list[HoldUp]:
    """Those that make most orders late come first. An order that is already past due is nobody's fault now."""
    lines = defaultdict(list)
    for line in found.line[found.standing == Standing.LATE].tolist():
        cause = outlook.plan.causes[line]
        lines[cause.kind, cause.subject].append(line)
    return sorted((HoldUp(*cause, theirs) for cause, theirs in lines.items()), key=lambda each: -len(each.lines))


def overdue_behind(outlook: Outlook) -> dict[int, list[str]]:
    """For each order line, the overdue purchase orders that it relies on."""
    behind: dict[int, dict[str, None]] = defaultdict(dict)
    for row, lines in outlook.plan.at_risk.items():
        po = outlook.plant.purchase_orders.po[row]
        for line in lines:
            behind[line][po] = None
    return {line: list(pos) for line, pos in behind.items()}


def newly_late(before: Outlook, after: Outlook) -> Standings:
    """The orders that are late in `after` alone. Both have the same order lines."""
    found, number = standings(after), after.plant.orders.number
    return found.take((found.standing <= Standing.PAST_DUE) & ~np.isin(number[found.line], number[before.plan.late]))
