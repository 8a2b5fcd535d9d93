"""From a late receipt to a better estimate. The rules make cutoffs and lead times, and can make nothing else."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np

from andon.base.errors import ConflictError
from andon.base.messages import Message
from andon.base.working_time import HOUR
from andon.desks.supply.cases import messages, records
from andon.desks.supply.stored import placed_rows, sites
from andon.desks.supply.stored.estimates import Cutoff, LeadTime
from andon.desks.supply.stored.placed import Placed
from andon.desks.supply.stored.sites import DESK, Site
from andon.ledger import decisions, people, policy, proposals
from andon.ledger.context import Context
from andon.ledger.records import Proposal
from andon.ledger.transaction import Transaction

# A delivery that is this little behind its forecast teaches nothing.
_TOLERANCE_SECONDS = HOUR


def propose_correction(context: Context, id: str, expected_version: int) -> Proposal:
    """The half of `correction` that needs no person."""
    with context.write() as tx:
        case = records.get(tx, id)
        site = sites.get(tx, case.sandbox)
        base = policy.current(tx, DESK, simulated=site.simulated)
        if base.version != expected_version:
            raise ConflictError(
                f"The policy is at version {base.version}, not {expected_version}. See `andon supply playbook`.",
                code="stale_policy",
            )
        late = _late_purchases(tx, site, case.id)
        if not late:
            raise ConflictError(
                f"Case {case.id} has no evidence for a correction: none of its purchases has a receipt that is "
                "later than its forecast.",
                code="no_evidence",
            )
        values, evidence = _learn(site, late, dict(base.values))
        if not evidence:
            raise ConflictError(f"Policy {base.version} already has what case {case.id} shows.", code="no_evidence")
        title = messages.CORRECTION(suppliers=tuple(dict.fromkeys(each.values["supplier"] for each in evidence)))
        draft = policy.correction(base, values, title=title, evidence=evidence, sandbox=case.sandbox, subject=case.id)
        return proposals.propose(tx, [draft])[0].proposal


def correct(context: Context, id: str, expected_version: int) -> None:
    people.authorise(context)
    decisions.approve(context, [propose_correction(context, id, expected_version).id])


def lessons(tx: Transaction, id: str) -> list[Message]:
    """What a correction from this case would change, with its evidence."""
    site = sites.get(tx, records.get(tx, id).sandbox)
    base = policy.current(tx, DESK, simulated=site.simulated)
    return _learn(site, _late_purchases(tx, site, id), dict(base.values))[1]


def _late_purchases(tx: Transaction, site: Site, id: str) -> list[Placed]:
    placed = placed_rows.of_case(tx, id)
    return [each for each in placed if each.is_purchase and _slip_seconds(site, each) > _TOLERANCE_SECONDS]


def _slip_seconds(site: Site, placed: Placed) -> float:
    if placed.received_at is None:
        return 0
    received, forecast = site.moment(placed.received_at), site.moment(placed.forecast)
    if received.time() == time() != forecast.time():
        # A bare date says nothing of the hour, so only whole days count.
        forecast = datetime.combine(forecast.date() + timedelta(days=1), time(), forecast.tzinfo)
    return (received - forecast).total_seconds()


def _learn(site: Site, late: Sequence[Placed], values: dict[str, Any]) -> tuple[dict[str, Any], list[Message]]:
    cutoffs: list[Cutoff] = list(values.get("cutoffs", ()))
    lead_times: list[LeadTime] = list(values.get("lead_times", ()))
    learnt = [
        _learn_cutoff(site, each, cutoffs) if each.missed_cutoff else _learn_lead_time(site, each, lead_times)
        for each in sorted(late, key=lambda each: -_slip_seconds(site, each))
    ]
    return values | {"cutoffs": cutoffs, "lead_times": lead_times}, [each for each in learnt if each]


def _learn_cutoff(site: Site, placed: Placed, cutoffs: list[Cutoff]) -> Message | None:
    """The supplier said that the order missed a cutoff, and the receipt bears it out."""
    assert placed.missed_cutoff
    cutoff = Cutoff(supplier=placed.supplier, **placed.missed_cutoff)
    if cutoff in cutoffs:
        return None
    cutoffs[:] = [*(each for each in cutoffs if each["supplier"] != placed.supplier), cutoff]
    ordered = site.moment(placed.ordered)
    return messages.CUTOFF_EVIDENCE(
        **_facts(site, placed), ordered=ordered, cutoff=cutoff["cutoff"], hours=cutoff["delay_hours"]
    )


def _learn_lead_time(site: Site, placed: Placed, lead_times: list[LeadTime]) -> Message | None:
    """Nothing explains the delay, so the lead time is taken to be that much longer."""
    slip, hours, days = _slip_seconds(site, placed), placed.lead_hours, placed.lead_working_days
    if days:
        first, last = site.moment(placed.forecast - 1).date(), site.moment(placed.forecast + slip - 1).date()
        days += max(int(np.busday_count(first, last)), 1)
    else:
        hours += round(slip / HOUR)
    new = LeadTime(
        supplier=placed.supplier,
        item=placed.item,
        stated_hours=placed.lead_hours,
        stated_working_days=placed.lead_working_days,
        lead_hours=hours,
        lead_working_days=days,
    )
    earlier = [each for each in lead_times if _stated(each) == _stated(new)]
    if any((each["lead_working_days"], each["lead_hours"]) >= (days, hours) for each in earlier):
        return None
    lead_times[:] = [*(each for each in lead_times if each not in earlier), new]
    stated = messages.lead_time(placed.lead_hours, placed.lead_working_days)
    return messages.LEAD_TIME_EVIDENCE(
        **_facts(site, placed), item=placed.item, lead=messages.lead_time(hours, days), stated=stated
    )


def _stated(each: LeadTime) -> tuple[str, str, float, float]:
    return each["supplier"], each["item"], each["stated_hours"], each["stated_working_days"]


def _facts(site: Site, placed: Placed) -> dict[str, str | datetime]:
    return {
        "supplier": placed.supplier,
        "po": placed.po or placed.key,
        "forecast": site.moment(placed.forecast),
        "received": site.moment(placed.received_at or 0),
    }
