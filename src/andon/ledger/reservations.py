"""Stock and machine time that approved proposals hold. Only what is HELD counts against others."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from sqlalchemy import ColumnElement, insert, select, update

from andon.base.errors import ConflictError
from andon.base.messages import spell
from andon.ledger.records import Proposal, Quantity, Reservation, ReservationState, Span
from andon.ledger.schema import reservations
from andon.ledger.transaction import Transaction
from andon.store.database import batches

_TOLERANCE = 1e-6  # quantities are written with six decimals
_IS_HELD = reservations.c.state == ReservationState.HELD.value


def hold(tx: Transaction, proposal: Proposal, needs: Sequence[Quantity | Span]) -> None:
    """Holds all of them, or none."""
    if not needs:
        return
    wanted: dict[str, list[Quantity | Span]] = defaultdict(list)
    for need in needs:
        wanted[need.resource].append(need)
    taken: dict[str, list[Reservation]] = defaultdict(list)
    for names in batches(list(wanted)):
        for each in _where(
            tx, _IS_HELD, reservations.c.sandbox == proposal.sandbox, reservations.c.resource.in_(names)
        ):
            taken[each.resource].append(each)
    clashes = [
        clash
        for resource, mine in wanted.items()
        for clash in (
            _shortfall([need for need in mine if isinstance(need, Quantity)], taken[resource]),
            _overlap([need for need in mine if isinstance(need, Span)], taken[resource]),
        )
        if clash
    ]
    if clashes:
        raise ConflictError(f"{proposal.id} cannot reserve what it needs. {' '.join(clashes)}", code="already_reserved")
    _add(tx, proposal, needs)


def hold_again(tx: Transaction, proposal: Proposal, earlier: Sequence[Reservation]) -> None:
    """What it reserved in another store. It may have been sent, so it is held even if too little is free."""
    needs = [
        Span(each.resource, each.start, each.end)
        if each.start and each.end
        else Quantity(each.resource, each.quantity or 0, math.inf)
        for each in earlier
        if each.state is not ReservationState.RELEASED
    ]
    if needs:
        _add(tx, proposal, needs)


def _add(tx: Transaction, proposal: Proposal, needs: Sequence[Quantity | Span]) -> None:
    shared = {"proposal_id": proposal.id, "sandbox": proposal.sandbox, "state": ReservationState.HELD.value}
    tx.db.execute(insert(reservations), [shared | _columns(need) for need in needs])
    tx.audit("reservations.held", proposal.id, {"count": len(needs)}, sandbox=proposal.sandbox)


def consume(tx: Transaction, proposal: Proposal, resources: Sequence[str] | None = None) -> None:
    """What it held has been used, and no longer counts in the capacity that the desk states."""
    _end(tx, proposal, ReservationState.CONSUMED, resources)


def release(tx: Transaction, proposal: Proposal, resources: Sequence[str] | None = None) -> None:
    _end(tx, proposal, ReservationState.RELEASED, resources)


def held(tx: Transaction, sandbox: str) -> list[Reservation]:
    return _where(tx, _IS_HELD, reservations.c.sandbox == sandbox)


def of(tx: Transaction, proposal_id: str) -> list[Reservation]:
    return _where(tx, reservations.c.proposal_id == proposal_id)


def _shortfall(needs: Sequence[Quantity], taken: Sequence[Reservation]) -> str | None:
    if not needs:
        return None
    if not all(need.quantity >= 0 for need in needs):
        raise ValueError("A reserved quantity cannot be negative")
    wanted = sum(need.quantity for need in needs)
    free = min(need.capacity for need in needs) - sum(each.quantity or 0 for each in taken)
    if wanted <= max(free, 0) + _TOLERANCE:
        return None
    holders = ", ".join(dict.fromkeys(each.proposal_id for each in taken))
    shortfall = f"It needs {spell(wanted)} of {needs[0].resource}, with {spell(max(free, 0))} free"
    return f"{shortfall}; the rest is held by {holders}." if holders else f"{shortfall}."


def _overlap(needs: Sequence[Span], taken: Sequence[Reservation]) -> str | None:
    spans = sorted((each.start, each.end, each.proposal_id) for each in taken if each.start and each.end)
    spans = [span for span in spans if span[0] < span[1]]
    starts = [start for start, _, _ in spans]
    latest_ends = list(accumulate(((end, holder) for _, end, holder in spans), max))
    for need in needs:
        earlier = bisect_left(starts, need.end)
        if earlier and need.start < need.end and latest_ends[earlier - 1][0] > need.start:
            since = need.start.isoformat(" ", "minutes")
            return f"Its time on {need.resource} from {since} is held by {latest_ends[earlier - 1][1]}."
    return None


def _columns(need: Quantity | Span) -> dict[str, object]:
    if isinstance(need, Quantity):
        return {"resource": need.resource, "quantity": need.quantity, "starts_at": None, "ends_at": None}
    return {"resource": need.resource, "quantity": None, "starts_at": need.start, "ends_at": need.end}


def _end(tx: Transaction, proposal: Proposal, state: ReservationState, resources: Sequence[str] | None) -> None:
    query = update(reservations).where(reservations.c.proposal_id == proposal.id, _IS_HELD).values(state=state.value)
    queries = (
        [query] if resources is None else [query.where(reservations.c.resource.in_(b)) for b in batches(resources)]
    )
    if count := sum(tx.db.execute(each).rowcount for each in queries):
        tx.audit(f"reservations.{state.lower()}", proposal.id, {"count": count}, sandbox=proposal.sandbox)


def _where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Reservation]:
    return [
        Reservation(
            proposal_id=row.proposal_id,
            resource=row.resource,
            state=ReservationState(row.state),
            quantity=row.quantity,
            start=row.starts_at,
            end=row.ends_at,
        )
        for row in tx.db.execute(select(reservations).where(*conditions).order_by(reservations.c.seq))
    ]
