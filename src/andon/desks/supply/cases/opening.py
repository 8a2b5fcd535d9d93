"""Opening a case and working out its options. Searches run with no transaction open."""

from dataclasses import replace

from andon.base.errors import ConflictError
from andon.desks.supply.cases import evaluation, follow_up, freshness, messages, options, paperwork, records, sending
from andon.desks.supply.cases.records import Case, StoredPlan
from andon.desks.supply.cases.results import State
from andon.desks.supply.planning.balance import Origin
from andon.desks.supply.planning.lead_times import ordering_horizon
from andon.desks.supply.planning.pegging import peg
from andon.desks.supply.planning.plan import Choices, Plan
from andon.desks.supply.plant.model import NONE, Plant
from andon.desks.supply.recovery.options import Budget, Recovery
from andon.desks.supply.reporting import option_reports
from andon.desks.supply.reports import OptionReport
from andon.desks.supply.stored import sites
from andon.desks.supply.stored.choices import name_choices
from andon.desks.supply.stored.current import StoredPlant
from andon.desks.supply.stored.schema import cases
from andon.desks.supply.stored.sites import DESK
from andon.ledger import policy, proposals, signals
from andon.ledger.context import Context
from andon.ledger.records import REAL, Json, Sighting
from andon.ledger.transaction import Transaction


def open_case(context: Context, sandbox: str, budget: Budget) -> Case:
    """The case that covers the site's late orders. While one is followed, only a newly late order opens another."""
    with context.read() as tx:
        sites.get(tx, sandbox)
        seen = records.latest(tx, sandbox)
        case = next((each for each in records.active(tx, sandbox) if not each.selected), None)
        waiting = sending.in_flight(tx, sandbox)
        if case is None and waiting:
            return records.get(tx, waiting[0].payload["case"])
        followed = records.followed(tx, sandbox)
        if case and case.state is State.READY and _still_fresh(tx, case):
            return case
        # A closed case has no plan for the orders that have come since.
        if followed and followed.state is State.CLOSED and len(freshness.plant_of(tx, followed).plant.orders):
            followed = None
    if case is None and followed and not follow_up.follow_up(context, sandbox).newly_late:
        return followed
    if case is None:
        with context.write() as tx:
            latest = records.latest(tx, sandbox)
            opened_meanwhile = latest if latest and (seen is None or latest.id != seen.id) else None
            case = opened_meanwhile or new_case(tx, sandbox)
        if opened_meanwhile:
            return case
    return plan_case(context, case.id, budget)


def new_case(tx: Transaction, sandbox: str) -> Case:
    version = policy.current(tx, DESK, simulated=sandbox != REAL).version
    case = Case(id=tx.new_id("c", cases.c.id), sandbox=sandbox, policy_version=version, opened_at=tx.now)
    records.save(tx, case)
    tx.audit("case.opened", case.id, {"policy_version": version}, subject=case.id, sandbox=sandbox)
    return case


def plan_case(
    context: Context, id: str, budget: Budget, expected_revision: int | None = None, sure: float | None = None
) -> Case:
    """Comparing options reserves nothing. A case stays as `sure` as it was last asked to be."""
    from andon.desks.supply.hindsight.weighing import weigh_options

    with context.read() as tx:
        case = records.get(tx, id)
        case.require_revision(expected_revision)
        case.require_undecided()
        stored = freshness.plant_of(tx, case)
        saved_before = _saved_by_others(tx, case)
        if sure is None:
            sure = next((each.get("sure_percent") for each in records.summaries(tx, case)), None)
    recovery = weigh_options(context, stored, stored.plant, budget, sure)
    with context.write() as tx:
        current = records.get(tx, id)
        if current.revision != case.revision:
            raise ConflictError(f"Case {case.id} changed while it was being planned. Look at it again.")
        sending.withdraw_pending(tx, case.sandbox, sending.PLAN, messages.REPLANNED())
        records.replace_options(tx, case, _stored_options(stored, recovery, saved_before))
        waiting = recovery.options[0].plan
        case.state, case.recommended = State.READY, recovery.recommended
        case.signal_id = _raise_signal(tx, case, waiting)
        records.revise(tx, case, "planned", {"recommended": case.recommended})
        follow_up.propose_chasing(tx, case, stored, waiting)
    return case


def replan_stale_cases(context: Context) -> None:
    """Those whose plan went stale in the inbox, where there was no time for a search."""
    with context.read() as tx:
        stale = records.find(tx, cases.c.state == State.OPEN.value, cases.c.note.is_not(None))
    for case in stale:
        plan_case(context, case.id, Budget())


def _still_fresh(tx: Transaction, case: Case) -> bool:
    site, basis = sites.get(tx, case.sandbox), records.plan_of(tx, case, case.recommended)["basis"]
    return freshness.untouched(site, site.time(tx.now), basis["revision"], basis["good_until"])


def _saved_by_others(tx: Transaction, case: Case) -> set[str]:
    saved: set[str] = set()
    for other in records.active(tx, case.sandbox):
        if other.proposal_id:
            proposal = proposals.get(tx, other.proposal_id)
            saved |= records.orders_of(proposal).difference(proposal.payload["basis"]["late"])
    return saved


def _stored_options(stored: StoredPlant, recovery: Recovery, saved: set[str]) -> list[tuple[str, Json, StoredPlan]]:
    plant = stored.plant
    horizon = ordering_horizon(plant)
    kept = []
    for option, shown in zip(recovery.options, option_reports(plant, recovery), strict=True):
        used = name_choices(plant, Choices(option.plan.choices.rush, option.plan.choices.pull_ins))
        documents = paperwork.due_documents(plant, option.plan, horizon, stored.site.order_form)
        plan = StoredPlan(
            basis=freshness.basis_of(stored, option.plan, horizon),
            choices=name_choices(plant, option.plan.recipe),
            used_offers=list(used["rush"]),
            used_pull_ins=used["pull_ins"],
            documents=documents,
            forecast=evaluation.forecast(stored, option.plan, _at_stake(plant, option.plan, shown, horizon)),
            due_value_minor=paperwork.value(plant, documents).minor,
        )
        undone = [order for order in plan["basis"]["late"] if order in saved]
        warnings = [messages.UNDOES(count=len(undone), order=undone[0])] if undone else []
        kept.append((option.id, options.to_record(replace(shown, reasons=[*shown.reasons, *warnings])), plan))
    return kept


def _at_stake(plant: Plant, plan: Plan, shown: OptionReport, horizon: float) -> set[str]:
    """The orders that the options differ on. Where there are none, those that today's purchases are for."""
    if shown.orders:
        return {each.order for each in shown.orders}
    pegs = peg(plant, plan)
    bought = pegs.take((pegs.origin == Origin.PURCHASE) & (pegs.line != NONE))
    return set(plant.orders.order[bought.line[plan.purchases.ordered[bought.row] <= horizon]])


def _raise_signal(tx: Transaction, case: Case, waiting: Plan) -> str | None:
    if not waiting.orders_late:
        signals.resolve(tx, [case.signal_id] if case.signal_id else [])
        return None
    title = messages.SHORTAGE(count=waiting.orders_late)
    sighting = Sighting(desk=DESK, kind="shortage", key=case.id, title=title, subject=case.id, sandbox=case.sandbox)
    return signals.raise_signals(tx, [sighting])[0].signal.id
