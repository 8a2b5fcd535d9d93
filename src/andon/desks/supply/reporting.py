"""Turns plans into the reports that people and programs read."""

from dataclasses import replace
from datetime import datetime
from math import isnan
from pathlib import Path

import numpy as np

from andon.base.columns import Flags, Ints, best_in_group, greatest
from andon.base.money import Money
from andon.base.working_time import DAY
from andon.desks.supply import reports
from andon.desks.supply.planning.lead_times import ordering_horizon
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.plant.report import ReadingReport
from andon.desks.supply.recovery.options import Option, Recovery
from andon.desks.supply.reports import (
    AtRisk,
    BoundReport,
    CheckReport,
    LateOrder,
    Missing,
    OptionReport,
    PullIn,
    Purchase,
    RecoverReport,
    Shipment,
)

# Up to this many orders, every option lists them all.
_SMALL_PLANT_ORDERS = 100
_USELESS_GAP_PERCENT = 95


def check_report(
    plant: Plant,
    reading: ReadingReport,
    plan: Plan,
    *,
    without_delay: Plan | None = None,
    written_to: Path | None = None,
) -> CheckReport:
    late = late_orders(plant, plan)
    were_late = set(plant.orders.order[without_delay.late]) if without_delay else None
    today = np.flatnonzero(plan.purchases.ordered < ordering_horizon(plant))
    return CheckReport(
        reading=reading,
        currency=plant.currency,
        orders_total=_order_count(plant),
        orders_late=plan.orders_late,
        late=late,
        past_due=[order.order for order in late if order.past_due],
        newly_late=None if were_late is None else [order.order for order in late if order.order not in were_late],
        at_risk=orders_at_risk(plant, plan),
        unsupplied=missing_items(plant, plan),
        purchases=len(plan.purchases),
        jobs=len(plan.jobs),
        purchase_value_minor=Money.of(plan.score.purchase_value, plant.currency),
        late_cost_minor=Money.of(plan.late_cost, plant.currency),
        order_today=purchase_reports(plant, plan, today),
        written_to=written_to,
    )


def recover_report(
    plant: Plant, reading: ReadingReport, recovery: Recovery, written_to: Path | None = None
) -> RecoverReport:
    plan, limit = recovery.best.plan, plant.expedite_limit
    return RecoverReport(
        reading=reading,
        currency=plant.currency,
        orders_total=_order_count(plant),
        expedite_limit_minor=Money.of(limit, plant.currency) if limit < np.inf else None,
        recommended=recovery.recommended,
        options=option_reports(plant, recovery),
        bound=bound_report(plant, recovery),
        late=late_orders(plant, plan),
        at_risk=orders_at_risk(plant, plan),
        unsupplied=missing_items(plant, plan),
        written_to=written_to,
        sure=recovery.assurance.summary if recovery.assurance else None,
    )


def late_orders(plant: Plant, plan: Plan) -> list[LateOrder]:
    """Each late order once, by due date."""
    orders, lines = plant.orders, plan.late
    lateness = plan.ships[lines] - orders.due[lines]
    lines = lines[np.sort(best_in_group(orders.number[lines], orders.due[lines] < plant.now, -lateness))]
    columns = (
        orders.order,
        orders.line,
        orders.customer,
        plant.items.id[orders.item],
        orders.quantity,
        orders.due,
        plan.ships,
    )
    rows = zip(lines.tolist(), *(column[lines].tolist() for column in columns), strict=True)
    return [
        LateOrder(
            *(order, label, customer, item, quantity, plant.moment(due), _moment(plant, ships)),
            late_days=round((ships - due) / DAY, 2) if ships < np.inf else None,
            past_due=due < plant.now,
            cause=(cause := plan.causes[line]).message,
            cause_kind=cause.kind,
            cause_subject=cause.subject,
            chain=cause.chain,
        )
        for line, order, label, customer, item, quantity, due, ships in rows
    ]


def orders_at_risk(plant: Plant, plan: Plan) -> list[AtRisk]:
    """Orders that are on time only if an overdue purchase order arrives."""
    orders, late = plant.orders, set(plant.orders.order[plan.late])
    first_due: dict[str, float] = {}
    chase: dict[str, set[str]] = {}
    for row, lines in plan.at_risk.items():
        for order, due in zip(orders.order[list(lines)].tolist(), orders.due[list(lines)].tolist(), strict=True):
            if order not in late:
                first_due[order] = min(due, first_due.get(order, due))
                chase.setdefault(order, set()).add(plant.purchase_orders.po[row])
    return [
        AtRisk(order, plant.moment(due), sorted(chase[order]))
        for due, order in sorted((d, o) for o, d in first_due.items())
    ]


def missing_items(plant: Plant, plan: Plan) -> list[Missing]:
    return [Missing(plant.items.id[item.item], item.quantity, item.message) for item in plan.unsupplied]


def purchase_reports(plant: Plant, plan: Plan, rows: Ints) -> list[Purchase]:
    """By supplier, as a buyer would place them."""
    offers, bought = plant.offers, plan.purchases.take(rows)
    suppliers, items = plant.suppliers.id[offers.supplier[bought.offer]], plant.items.id[offers.item[bought.offer]]
    columns = (
        suppliers,
        bought.ordered,
        items,
        offers.id[bought.offer],
        bought.quantity,
        bought.arrives,
        bought.value,
        bought.extra_spend,
    )
    return [
        Purchase(
            *(offer, supplier, item, quantity, plant.moment(ordered), plant.moment(arrives)),
            value_minor=Money.of(value, plant.currency),
            extra_spend_minor=Money.of(extra, plant.currency),
        )
        for supplier, ordered, item, offer, quantity, arrives, value, extra in sorted(
            zip(*(column.tolist() for column in columns), strict=True)
        )
    ]


def option_reports(plant: Plant, recovery: Recovery) -> list[OptionReport]:
    late = [_late_flags(plant, option.plan) for option in recovery.options]
    shown = np.logical_or.reduce(late) | (_order_count(plant) <= _SMALL_PLANT_ORDERS)
    asked = recovery.assurance.percent if recovery.assurance else None
    for option in recovery.options:
        if option.chances:
            shown |= option.chances.by_order < max(asked or 0, reports.IN_DOUBT_PERCENT) / 100
    # For each order, the line that is due last stands for it.
    lines = best_in_group(plant.orders.number, -plant.orders.due)
    lines = lines[np.argsort(plant.orders.due[lines], kind="stable")]
    lines = lines[shown[plant.orders.number[lines]]]
    return [
        _with_chances(_option_report(plant, option, lines, own, late[0]), option, own, asked)
        for option, own in zip(recovery.options, late, strict=True)
    ]


def _with_chances(report: OptionReport, option: Option, late: Flags, asked: float | None) -> OptionReport:
    report = replace(report, sure_percent=asked, sure=bool(option.sure) if asked else None)
    if not (chances := option.chances):
        return report
    unknown = np.isnan(chances.by_order)
    return replace(
        report,
        expected_orders_late=round(float(np.where(unknown, late, 1 - chances.by_order).sum()), 1),
        chance_as_planned=chances.together and round(float(chances.together), 3),
        orders_without_chance=int(unknown.sum()),
        samples=chances.samples,
    )


def _option_report(plant: Plant, option: Option, lines: Ints, late: Flags, late_if_waiting: Flags) -> OptionReport:
    plan, orders, number = option.plan, plant.orders, plant.orders.number[lines]
    ships = greatest(orders.number, plan.ships, _order_count(plant), 0)[number]
    saved = orders.order[lines[(late_if_waiting & ~late)[number]]].tolist()
    chances = option.chances.by_order[number].round(3) if option.chances else np.full(len(lines), np.nan)
    columns = (orders.order[lines], orders.due[lines], ships, late[number], chances)
    return OptionReport(
        id=option.id,
        feasible=option.feasible,
        approvable=option.approvable,
        reasons=option.reasons,
        orders_late=plan.orders_late,
        orders_saved=saved,
        incremental_cost_minor=Money.of(plan.extra_spend, plant.currency),
        cost_per_order_saved_minor=Money.of(plan.extra_spend / len(saved), plant.currency) if saved else None,
        purchase_value_minor=Money.of(plan.score.purchase_value, plant.currency),
        late_cost_minor=Money.of(plan.late_cost, plant.currency),
        proven_best=option.proven_best,
        orders=[
            Shipment(order, plant.moment(due), _moment(plant, ready), is_late, None if isnan(chance) else chance)
            for order, due, ready, is_late, chance in zip(*(column.tolist() for column in columns), strict=True)
        ],
        rush_purchases=purchase_reports(
            plant, plan, np.flatnonzero(np.isin(plan.purchases.offer, list(plan.choices.rush)))
        ),
        pull_ins=[_pull_in(plant, line) for line in sorted(plan.choices.pull_ins)],
    )


def bound_report(plant: Plant, recovery: Recovery) -> BoundReport:
    best, bound = recovery.best, recovery.bound
    score, least_cost = best.plan.score, Money.of(bound.cost, plant.currency)
    late = sum(score.firm_late)
    if best.proven_best:
        return BoundReport(late, Money.of(score.cost, plant.currency), 0, 0.0, reports.PROVEN())
    if bound.firm_late < score.firm_late:
        # Past the first priority at which they differ, a better plan is free to have none late.
        level = next(level for level, count in enumerate(bound.firm_late) if count != score.firm_late[level])
        least_late = sum(bound.firm_late[: level + 1])
        return BoundReport(
            least_late, least_cost, late - least_late, None, reports.ORDERS_GAP(count=late, bound=least_late)
        )
    percent = round(100 * max(1 - bound.cost / score.cost, 0), 1) if score.cost else 0.0
    summary = (
        reports.COST_GAP(bound=least_cost, percent=percent) if percent < _USELESS_GAP_PERCENT else reports.NO_BOUND()
    )
    return BoundReport(late, least_cost, 0, percent, summary)


def _pull_in(plant: Plant, line: int) -> PullIn:
    orders = plant.purchase_orders
    fee = Money.of(orders.pull_in_fee[line], plant.currency)
    return PullIn(orders.po[line], plant.items.id[orders.item[line]], plant.moment(orders.pull_in_to[line]), fee)


def _late_flags(plant: Plant, plan: Plan) -> Flags:
    return np.bincount(plant.orders.number[plan.late], minlength=_order_count(plant)) > 0


def _order_count(plant: Plant) -> int:
    return int(plant.orders.number.max(initial=-1)) + 1


def _moment(plant: Plant, instant: float) -> datetime | None:
    return plant.moment(instant) if instant < np.inf else None
