"""What approved plans forecast, beside what happened."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from andon.desks.supply.cases import evaluation, options, records
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import State
from andon.desks.supply.hindsight.backtesting import backtested
from andon.desks.supply.hindsight.results import Band, OrderCall, TrackRecord
from andon.desks.supply.hindsight.stored_history import evidence_of
from andon.desks.supply.stored.schema import cases
from andon.desks.supply.stored.sites import Site
from andon.ledger import proposals
from andon.ledger.transaction import Transaction

_CASES, _QUARTERS = 200, 8
_BAND_EDGES = 0.0, 0.2, 0.5, 0.8, 0.95, 1.0


def track_record(tx: Transaction, site: Site) -> TrackRecord:
    approved = cases.c.proposal_id.is_not(None), cases.c.state != State.CANCELLED.value
    followed = records.find(tx, cases.c.sandbox == site.sandbox, *approved, limit=_CASES)
    found = [call for case in followed for call in _calls(tx, case)]
    calls = [call for call in found if call]
    stated = [(each.chance_on_time, each.was_on_time) for each in calls if each.chance_on_time is not None]
    return TrackRecord(
        simulated=site.simulated,
        cases=len(followed),
        orders_shipped=len(calls),
        orders_unsettled=len(found) - len(calls),
        called_right=_mean([each.called_on_time == each.was_on_time for each in calls]),
        mean_error_hours=_mean([abs(each.error_hours) for each in calls if each.error_hours is not None]),
        brier=_mean([(chance - on_time) ** 2 for chance, on_time in stated]),
        bands=list(_bands(stated)),
        deliveries=backtested(evidence_of(tx, site)[0], (3, 1), _QUARTERS),
        orders=calls,
    )


def _calls(tx: Transaction, case: Case) -> Iterator[OrderCall | None]:
    """None for an order with no outcome yet. The chances were for the plan as it was before any edit."""
    proposal = proposals.get(tx, str(case.proposal_id))
    chosen = [each for each in options.of_case(tx, case) if each.id == case.selected]
    chances = {each.order: each.chance_on_time for option in chosen for each in option.orders}
    late, edited = set(proposal.payload["basis"]["late"]), "planned" in proposal.payload
    for each in evaluation.compare(tx, case).orders:
        if each.observed is None:
            yield None
            continue
        yield OrderCall(
            case=case.id,
            order=each.order,
            due=each.due,
            forecast=each.forecast,
            chance_on_time=None if edited else chances.get(each.order),
            observed=each.observed,
            error_hours=each.error_hours,
            called_on_time=bool(each.forecast and each.forecast <= each.due) if edited else each.order not in late,
            was_on_time=not each.late_hours,
        )


def _bands(stated: Sequence[tuple[float, bool]]) -> Iterator[Band]:
    for low, high in pairwise(_BAND_EDGES):
        if inside := [pair for pair in stated if low <= pair[0] < high or pair[0] == high == 1]:
            chance, on_time = (round(fmean(column), 3) for column in zip(*inside, strict=True))
            yield Band(low, high, len(inside), chance, on_time)


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 3) if values else None
