"""The list of cases, and the four tabs of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from sqlalchemy import or_, select

from andon.base.languages import Words, _
from andon.base.listing import Paged
from andon.base.money import Money
from andon.base.recent import Recent
from andon.desks.supply.cases import paperwork, records, sending
from andon.desks.supply.cases.records import Case
from andon.desks.supply.cases.results import WALKTHROUGH, CaseReport, State, Step
from andon.desks.supply.operations.cases import show_case
from andon.desks.supply.outlook.orders import Standing
from andon.desks.supply.pages.comparing import compare, order_changes
from andon.desks.supply.pages.option_names import option_name
from andon.desks.supply.pages.orders import lateness, order_table
from andon.desks.supply.pages.places import Place, plant_name
from andon.desks.supply.pages.routes import EVENTS
from andon.desks.supply.pages.scenes import Scene, plant_period, scene_of
from andon.desks.supply.pages.wording import STATES, describe
from andon.desks.supply.stored import schema, sites
from andon.ledger import audit, policy, proposals, signals
from andon.ledger.context import Context
from andon.ledger.pages import EffectDetails, Show, Visit
from andon.ledger.records import REAL, SAMPLE, Proposal, Status
from andon.ledger.results import Entry
from andon.store.database import count_rows

# Where each step is taken, and how far along the case it is.
TABS = {
    Step.PLAN: ("overview", 0),
    Step.SELECT: ("plan", 1),
    Step.EXECUTE: ("activity", 2),
    Step.RECONCILE: ("activity", 2),
    Step.OBSERVE: ("outcome", 3),
    Step.CORRECT: ("outcome", 4),
    Step.NONE: ("outcome", 5),
}
_DOCUMENTS_SHOWN, _EVENTS_SHOWN, _PURCHASES_SHOWN = 12, 30, 25


@dataclass(frozen=True, slots=True)
class CaseRow:
    case: Case
    title: Words
    plant: Words
    state: tuple[Words, str]


@dataclass(frozen=True, slots=True)
class _Due:
    """What approving an option sends now."""

    shown: Sequence[tuple[Words, EffectDetails]]
    count: int
    value: Money


_REPORTS: Recent[CaseReport] = Recent(4)
_DUE: Recent[_Due] = Recent(12)


def list_page(context: Context, visit: Visit) -> Show:
    listing, columns = visit.listing(["-opened", "state", "plant"]), schema.cases.c
    found = []
    if listing.search:
        named = REAL, SAMPLE, WALKTHROUGH
        states = [state.value for state, (label, _tone) in STATES.items() if listing.finds(visit.language.say(label))]
        plants = [each for each in named if listing.finds(visit.language.say(plant_name(each)))]
        like = (columns.sandbox.startswith(each) if each else columns.sandbox == REAL for each in plants)
        texts = (each.icontains(listing.search, autoescape=True) for each in (columns.id, columns.sandbox))
        found = [or_(*texts, columns.state.in_(states), *like)]
    key = {"opened": columns.seq, "state": columns.state, "plant": columns.sandbox}[listing.sort]
    with context.read() as tx:
        total = count_rows(tx.db, schema.cases, *found)
        listing = listing.within(total)
        query = select(columns.id).where(*found).order_by(key.desc() if listing.descending else key, columns.seq.desc())
        ids = list(tx.db.scalars(query.limit(listing.size).offset(listing.offset)))
        cases = sorted(records.find(tx, columns.id.in_(ids)), key=lambda case: ids.index(case.id))
        titles = [signals.get(tx, each.signal_id).title if each.signal_id else _untitled(each) for each in cases]
        has_sample = records.latest_sample(tx) is not None
    rows = [
        CaseRow(case, title, plant_name(case.sandbox), STATES[case.state])
        for case, title in zip(cases, titles, strict=True)
    ]
    return Show("supply/cases.html", cases=listing.of(rows, total), has_sample=has_sample)


def _untitled(case: Case) -> Words:
    return _("Planned purchases, with no order late") if case.recommended else _("Not planned yet")


def case_page(context: Context, visit: Visit) -> Show:
    case = report_of(context, visit.path["id"])
    place = Place(case.workspace_id or REAL)
    scene = scene_of(context, place.sandbox)
    home, progress = TABS[case.next_step]
    tabs = {"overview": _overview, "plan": _plan, "activity": _activity, "outcome": _outcome}
    tab = visit.query.get("tab", "")
    tab = tab if tab in tabs else home
    by_id = {each.id: each for each in case.options}
    chosen = by_id.get(case.selected or case.recommended or "")
    return Show(
        f"supply/case_{tab}.html",
        case=case,
        place=place,
        scene=scene,
        tab=tab,
        home=home,
        progress=progress,
        sample=place.sandbox.startswith(SAMPLE),
        guided=place.sandbox.startswith(WALKTHROUGH),
        learnt=_learnt(context, case, scene),
        plant=scene.plant.company or plant_name(place.sandbox),
        state=STATES[case.state],
        begun=_begun(context, case) if case.next_step is Step.SELECT else None,
        chosen=chosen,
        chosen_name=chosen and option_name(chosen, scene.supplier_names),
        **tabs[tab](context, visit, case, scene),
    )


def _learnt(context: Context, case: CaseReport, scene: Scene) -> bool:
    """Whether it was opened with a cutoff for one of its own suppliers. Other sandboxes correct the same policy."""
    with context.read() as tx:
        values = policy.version(tx, sites.DESK, case.policy_version, simulated=case.simulated).values
    return any(each["supplier"] in scene.supplier_names for each in values.get("cutoffs", ()))


def _begun(context: Context, case: CaseReport) -> Proposal | None:
    """A waiting plan that has an edit or the first of two approvals. Only its card on Today shows those."""
    with context.read() as tx:
        waiting = [each for each in proposals.about(tx, case.id) if each.status is Status.PENDING]
    plans = (each for each in waiting if each.kind == sending.PLAN)
    return next((each for each in plans if each.first_approved_by or "planned" in each.payload), None)


def report_of(context: Context, id: str) -> CaseReport:
    """Every change in the store has an audit entry, so the trail's head says whether a kept report still holds."""
    with context.read() as tx:
        site = sites.get(tx, records.get(tx, id).sandbox)
        key = id, audit.head(tx.db), plant_period(site, tx.now)
    return _REPORTS.get(key, lambda: show_case(context, id))


def _overview(context: Context, visit: Visit, case: CaseReport, scene: Scene) -> dict[str, object]:
    most = scene.plant.expedite_limit
    limit = Money.of(most, case.currency) if isfinite(most) else None
    values: dict[str, object] = {"investigating": "investigate" in visit.query, "limit": limit, "changes": None}
    if approved := next((each for each in case.options if each.id == case.selected), None):
        return values | {"changes": order_changes(visit, case.options[0], approved)}
    late = scene.standings.take(scene.standings.standing <= Standing.PAST_DUE)
    return values | {"late": order_table(visit, scene, late)}


def _plan(context: Context, visit: Visit, case: CaseReport, scene: Scene) -> dict[str, object]:
    if not case.options:
        return {"comparison": None}
    first, limit = case.selected or case.recommended, scene.plant.expedite_limit
    comparison = compare(visit, scene, case.options, case.recommended, limit=limit, first=first)
    option = comparison.shown.option.id

    def due_now() -> _Due:
        with context.read() as tx:
            plan = records.plan_of(tx, records.get(tx, case.id), option)
        shown = [(paperwork.title(each), describe(each)) for each in plan["documents"][:_DOCUMENTS_SHOWN]]
        return _Due(shown, len(plan["documents"]), Money(plan["due_value_minor"], case.currency))

    return {"comparison": comparison, "due": _DUE.get((case.id, case.opened_at, case.revision, option), due_now)}


def _activity(context: Context, visit: Visit, case: CaseReport, scene: Scene) -> dict[str, object]:
    with context.read() as tx:
        entries = [each for each in audit.entries(tx.db, about=[case.id], limit=_EVENTS_SHOWN) if each.event in EVENTS]
        waiting = [each for each in proposals.about(tx, case.id) if each.id in {own.id for own in case.proposals}]
    actions = visit.listing(["status"], 25).cut(
        case.actions,
        text=lambda each: visit.language.say((each.title, each.reference or "")),
        keys={"status": lambda each: each.status in ("executed", "cancelled")},
    )
    return {
        "actions": actions,
        "waiting": [each for each in waiting if "option" not in each.payload or case.selected],
        "history": [(each, _event(each)) for each in reversed(entries)],
    }


def _event(entry: Entry) -> Words:
    state = (entry.details or {}).get("state")
    if entry.event == "case.moved" and state:
        return _("The status changed to: {state}", state=STATES[State(state)][0])
    return EVENTS[entry.event]


def _outcome(context: Context, visit: Visit, case: CaseReport, scene: Scene) -> dict[str, object]:
    orders: Paged[Any] | None = None
    if case.evaluation:
        orders = visit.listing(["-error", "order", "due"], 25).cut(
            case.evaluation.orders,
            text=lambda each: each.order,
            keys={
                "error": lambda e: e.error_hours and abs(e.error_hours),
                "order": lambda e: e.order,
                "due": lambda e: e.due,
            },
        )
    purchases = sorted(
        case.evaluation.purchases if case.evaluation else (), key=lambda each: -abs(each.error_hours or 0)
    )
    return {"orders": orders, "purchases": purchases[:_PURCHASES_SHOWN], "lateness": lateness}
