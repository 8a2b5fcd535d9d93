"""The forecast beside what the source system reported. The forecast is never rewritten."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import isfinite
from typing import NamedTuple, cast

import polars as pl
from sqlalchemy import select

from andon.base.errors import ConflictError
from andon.base.working_time import HOUR
from andon.desks.supply.cases import holds, records
from andon.desks.supply.cases.records import Case, Forecast, ForecastLine
from andon.desks.supply.cases.results import Evaluation, OrderOutcome, OrderStatus, PurchaseOutcome, State
from andon.desks.supply.planning.plan import Plan
from andon.desks.supply.plant.tables import PlantTables
from andon.desks.supply.stored import placed_rows, sites
from andon.desks.supply.stored.current import StoredPlant
from andon.desks.supply.stored.documents import instant, iso
from andon.desks.supply.stored.placed import NOISE, Placed, Standing
from andon.desks.supply.stored.schema import cases, watched
from andon.desks.supply.stored.sites import Site
from andon.ledger import outcomes, proposals, reservations, signals
from andon.ledger.records import Outcome, Proposal
from andon.ledger.transaction import Transaction
from andon.store.database import upsert


class Shipment(NamedTuple):
    order: str
    line: str
    item: str
    quantity: float | None  # None: all of the lines that it names
    shipped: float


class _Line(NamedTuple):
    due: float
    ships: float | None
    shipped: float | None


class Seen(NamedTuple):
    """What the imports so far have shown of a case's orders."""

    shipments: list[Shipment]
    gone: list[str]  # no longer open, with no shipments to account for them


def forecast(stored: StoredPlant, plan: Plan, orders: Collection[str]) -> Forecast:
    plant, lines = stored.plant, stored.plant.orders
    return Forecast(
        lines=[
            ForecastLine(
                order=order,
                line=lines.line[row],
                item=plant.items.id[lines.item[row]],
                quantity=float(lines.quantity[row]),
                due=iso(plant, lines.due[row]),
                ships=iso(plant, plan.ships[row]) if isfinite(plan.ships[row]) else None,
            )
            for row, order in enumerate(lines.order.tolist())
            if order in orders
        ],
        since=iso(plant, stored.table_times.get("orders", plant.now)),
        history=[list(each) for each in _shipments(stored.tables, orders)],
    )


def watch(tx: Transaction, sandbox: str, tables: PlantTables) -> list[Case]:
    """Keeps what these tables show of each case's orders, since the next import may no longer show it."""
    approved = records.find(tx, cases.c.sandbox == sandbox, cases.c.selected.is_not(None))
    watching = [
        case
        for case in approved
        if case.state not in records.ENDED or (case.state is State.CLOSED and _seen(tx, case).gone)
    ]
    still_open = _open_orders(tables) if watching else set()
    for case in watching:
        expected = cast(Forecast, _proposal(tx, case).forecast)
        orders, since = {line["order"] for line in expected["lines"]}, instant(expected["since"])
        # A bare date of the day before ends at the very instant at which an export begins.
        reported = Counter(
            each for each in _shipments(tables, orders) if each.shipped >= since + (each.order in still_open)
        )
        reported -= Counter(Shipment(*each) for each in expected["history"])
        # An export may repeat the shipments of earlier ones, or hold only the latest.
        shipments = list((Counter(_seen(tx, case).shipments) | reported).elements())
        unshipped = {line["order"] for line, time in _shipped(expected, shipments) if time is None}
        row = {"case_id": case.id, "shipments": shipments, "gone": sorted(unshipped - still_open)}
        upsert(tx.db, watched, row, "case_id")
    return watching


def evaluate(tx: Transaction, case: Case) -> Case:
    """Records the outcomes so far, and closes the case once they are all in."""
    proposal, found = _proposal(tx, case), compare(tx, case)
    source = "simulated ERP" if case.sandbox else "import"
    facts = {
        f"order:{each.order}": {"status": each.status.value, "shipped": each.observed and each.observed.isoformat()}
        for each in found.orders
        if each.status is not OrderStatus.OPEN
    } | {f"purchase:{each.id}": {"received": each.received.isoformat()} for each in found.purchases if each.received}
    new = [Outcome(key=key, source=source, observed_at=tx.now, facts=each) for key, each in facts.items()]
    changed = outcomes.record(tx, proposal, new) or not case.evaluated
    case.evaluated = True
    if found.complete and case.state is State.OBSERVING:
        case.state, changed = State.CLOSED, True
        reservations.consume(tx, proposal)
        signals.resolve(tx, [case.signal_id] if case.signal_id else [])
    # An order that one export left out has come back.
    resumed = case.state is State.CLOSED and not found.complete
    if resumed:
        case.state = State.OBSERVING
    if changed or resumed:
        records.revise(tx, case, "evaluated", {"complete": found.complete})
    if resumed:
        holds.give_back(tx, case.sandbox)
    return case


def compare(tx: Transaction, case: Case) -> Evaluation:
    site, seen = sites.get(tx, case.sandbox), _seen(tx, case)
    expected = cast(Forecast, _proposal(tx, case).forecast)
    by_order: dict[str, list[_Line]] = defaultdict(list)
    for line, shipped in _shipped(expected, seen.shipments):
        ships = instant(line["ships"]) if line["ships"] else None
        by_order[line["order"]].append(_Line(instant(line["due"]), ships, shipped))
    gone = set(seen.gone)
    orders = [_order_outcome(site, order, lines, gone=order in gone) for order, lines in by_order.items()]
    placed = [each for each in placed_rows.of_case(tx, case.id) if each.is_purchase]
    # With no order at stake, the case is about the purchases that were approved with it.
    first = [each for each in placed if each.key.startswith(f"{case.proposal_id}-")]
    arrived = all(each.received_at or each.standing is Standing.GONE for each in first)
    complete = all(each.status is not OrderStatus.OPEN for each in orders) if orders else arrived
    return Evaluation(complete, orders, [_purchase_outcome(site, each) for each in placed])


def _proposal(tx: Transaction, case: Case) -> Proposal:
    if case.proposal_id is None:
        raise ConflictError(f"Case {case.id} has no approved option, so there is no forecast to compare.")
    return proposals.get(tx, case.proposal_id)


def _seen(tx: Transaction, case: Case) -> Seen:
    row = tx.db.execute(select(watched).where(watched.c.case_id == case.id)).first()
    return Seen([Shipment(*each) for each in row.shipments], row.gone) if row else Seen([], [])


def _shipments(tables: PlantTables, orders: Collection[str]) -> list[Shipment]:
    rows = tables.used("shipments").filter(pl.col("order").is_in(list(orders)))
    columns = rows.select("order", pl.col("line", "item").fill_null(""), "quantity", "shipped")
    return [Shipment(*row) for row in columns.iter_rows()]


def _open_orders(tables: PlantTables) -> set[str]:
    """An order that is on hold, or whose row is faulty, has not gone."""
    done = pl.col("status").is_in(["cancelled", "closed"]) | (pl.col("shipped") >= pl.col("quantity") - NOISE)
    return set(tables["orders"].filter(~done.fill_null(False))["order"].to_list())


def _shipped(expected: Forecast, shipments: Sequence[Shipment]) -> list[tuple[ForecastLine, float | None]]:
    """When each line's last unit left. A shipment serves the lines that it can be for, earliest due first."""
    lines = sorted(expected["lines"], key=lambda line: instant(line["due"]))
    left = [line["quantity"] for line in lines]
    times: list[float | None] = [None] * len(lines)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, each in enumerate(lines):
        rows_of[each["order"]].append(row)
    for shipment in sorted(shipments, key=lambda each: each.shipped):
        quantity = float("inf") if shipment.quantity is None else shipment.quantity
        rows = [row for row in rows_of[shipment.order] if _can_be_for(shipment, lines[row])]
        # If its lines are already full, some earlier shipment was not theirs, and this one is their last.
        for row in [row for row in rows if times[row] is None] or rows[-1:]:
            taken = min(quantity, left[row])
            quantity, left[row] = quantity - taken, left[row] - taken
            times[row] = shipment.shipped if left[row] <= NOISE else None
    return list(zip(lines, times, strict=True))


def _can_be_for(shipment: Shipment, line: ForecastLine) -> bool:
    same_line = not (shipment.line and line["line"]) or shipment.line == line["line"]
    return same_line and shipment.item.lower() in (line["item"].lower(), "")


def _order_outcome(site: Site, order: str, lines: Sequence[_Line], *, gone: bool) -> OrderOutcome:
    forecast, observed = _last([line.ships for line in lines]), _last([line.shipped for line in lines])
    late = max(max((shipped or due) - due, 0) for due, _, shipped in lines)
    return OrderOutcome(
        order=order,
        status=OrderStatus.SHIPPED if observed else OrderStatus.CLOSED if gone else OrderStatus.OPEN,
        due=site.moment(max(line.due for line in lines)),
        forecast=site.moment(forecast) if forecast else None,
        observed=site.moment(observed) if observed else None,
        error_hours=_hours(observed - forecast) if observed and forecast else None,
        late_hours=_hours(late) if observed else None,
    )


def _purchase_outcome(site: Site, placed: Placed) -> PurchaseOutcome:
    return PurchaseOutcome(
        id=placed.id,
        supplier=placed.supplier,
        item=placed.item,
        quantity=placed.quantity,
        forecast=site.moment(placed.forecast),
        acknowledged=site.moment(placed.acknowledged) if placed.acknowledged else None,
        received=site.moment(placed.received_at) if placed.received_at else None,
        error_hours=_hours(placed.received_at - placed.forecast) if placed.received_at else None,
    )


def _last(times: Sequence[float | None]) -> float | None:
    return None if None in times else max(time for time in times if time is not None)


def _hours(seconds: float) -> float:
    return round(seconds / HOUR, 2) + 0.0
