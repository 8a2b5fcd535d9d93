"""Whether a stored plan, placed now, would still buy the same, cost the same and save the same orders."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.supply.cases import messages, paperwork, records, sending
from andon.desks.supply.cases.records import Basis, Case
from andon.desks.supply.cases.results import State
from andon.desks.supply.planning.lead_times import LeadTimes
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.planning.planner import build_plan
from andon.desks.supply.plant.model import Plant
from andon.desks.supply.recovery.usual import plan_as_usual
from andon.desks.supply.stored import placed_rows
from andon.desks.supply.stored.choices import find_choices
from andon.desks.supply.stored.current import StoredPlant, stored_plant
from andon.desks.supply.stored.documents import Document
from andon.desks.supply.stored.sites import Site
from andon.ledger import proposals
from andon.ledger.records import Status
from andon.ledger.transaction import Transaction

# Long enough to read the options and decide. A plan that starts this much later is the same plan.
GRACE_SECONDS = 30 * 60
_MINUTE = 60


def plant_of(tx: Transaction, case: Case) -> StoredPlant:
    """A case keeps the policy that it was opened under, until it ends."""
    return stored_plant(tx.context, case.sandbox, None if case.state in records.ENDED else case.policy_version)


def basis_of(stored: StoredPlant, plan: Plan, horizon: float) -> Basis:
    plant = stored.plant
    return Basis(
        revision=stored.site.revision,
        at=plant.now,
        good_until=good_until(plant, plan, horizon),
        horizon=horizon,
        extra_spend_minor=Money.of(plan.extra_spend, plant.currency).minor,
        late=late_orders(plant, plan),
    )


def late_orders(plant: Plant, plan: Plan, by_over_seconds: float = 0) -> list[str]:
    lines = plan.late[plan.ships[plan.late] - plant.orders.due[plan.late] > by_over_seconds]
    return list(dict.fromkeys(plant.orders.order[lines].tolist()))


def good_until(plant: Plant, plan: Plan, horizon: float) -> float:
    """The end of the grace, or the last minute before a due purchase would miss a cutoff or closing time."""
    due = plan.purchases.take(plan.purchases.ordered <= horizon)
    lead_times = LeadTimes(plant)
    for wait in range(_MINUTE, GRACE_SECONDS + 1, _MINUTE):
        if (lead_times.arrival(due.offer, np.full(len(due), plant.now + wait)) > due.arrives + wait).any():
            return plant.now + wait - _MINUTE
    return plant.now + GRACE_SECONDS


def untouched(site: Site, now: float, revision: int, until: float) -> bool:
    return site.revision == revision and now <= until


def choices_left(
    tx: Transaction, case: Case, plant: Plant, option: str | None = None, decided: Collection[paperwork.Source] = ()
) -> Choices | None:
    """An option's choices, by default the approved one's, less those carried out or dropped. A closed case has none."""
    if case.state is State.CLOSED:
        return None
    approved = records.plan_of(tx, case, option or case.selected)
    done = {each.offer if each.is_purchase else (each.po, each.item) for each in placed_rows.of_case(tx, case.id)}
    done.update(decided)
    for each in proposals.about(tx, case.id):
        if each.status is Status.EXECUTED and "planned" in each.payload:
            done |= paperwork.sources(each.payload["planned"]) - paperwork.sources(sending.documents_of(each))
    left = set(approved["used_offers"]) - done
    pull_ins = [(po, item) for po, item in approved["used_pull_ins"] if (po, item) not in done]
    rush = {offer: most for offer, most in approved["choices"]["rush"].items() if offer in left}
    return find_choices(plant, approved["choices"] | {"rush": rush, "pull_ins": pull_ins})


def plan_again(plant: Plant, choices: Choices | None) -> Plan:
    """With no search. A supplier may have lost its approval since, or a price may have gone over the limit."""
    if choices is None:
        return plan_as_usual(plant)
    approved = plant.suppliers.approved[plant.offers.supplier]
    plan = build_plan(plant, replace(choices, rush={row: most for row, most in choices.rush.items() if approved[row]}))
    if round(plan.extra_spend, 6) <= plant.expedite_limit:
        return plan
    return build_plan(plant, replace(choices, rush={}, pull_ins=frozenset()))


def why_stale(plant: Plant, plan: Plan, basis: Basis, documents: Sequence[Document]) -> Message | None:
    """Compares what was shown with `plan`, which is the same choices on the plant as it is now."""
    late, was_late = late_orders(plant, plan), set(basis["late"])
    if slipped := [order for order in late if order not in was_late]:
        return messages.NOW_LATE(count=len(slipped), order=slipped[0])
    now_due = paperwork.due_documents(plant, plan, max(basis["horizon"], plant.now), None)
    if paperwork.substance(now_due) != paperwork.substance(documents):
        return messages.BUYS_OTHERWISE()
    spend = Money.of(plan.extra_spend, plant.currency)
    if spend.minor != basis["extra_spend_minor"]:
        return messages.COSTS_OTHERWISE(now=spend, then=replace(spend, minor=basis["extra_spend_minor"]))
    if saved := sorted(was_late.difference(late).intersection(plant.orders.order.tolist())):
        return messages.NOW_ON_TIME(count=len(saved), order=saved[0])
    return None
