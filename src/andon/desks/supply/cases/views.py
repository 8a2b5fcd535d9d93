"""How cases, imports and the policy read for people."""

from collections.abc import Sequence
from datetime import timedelta
from shlex import quote

from andon.base.views import Facts, Heading, Table, View
from andon.desks.supply.cases import messages
from andon.desks.supply.cases.results import (
    CaseList,
    CaseReport,
    Demo,
    Evaluation,
    Imported,
    Playbook,
    State,
    Step,
    Waiting,
)
from andon.desks.supply.learning.wording import slip_sentences
from andon.desks.supply.reports import chances_view, options_view
from andon.desks.supply.review.results import review_view
from andon.desks.supply.stored.results import PlacedLine, PlacedList

_ALL = "Add --json to see them all."
_SIDE_BY_SIDE = 10


def case_view(case: CaseReport) -> View:
    yield from case.reading.view()
    yield Heading(f"Case {case.id}" + " (SIMULATED)" * case.simulated)
    yield Facts(
        [
            ("State", case.state),
            ("Revision", case.revision),
            ("Policy", case.policy_version),
            ("Sandbox", case.workspace_id),
            ("Hour", case.hour),
            ("Recommended", case.recommended),
            ("Approved", case.selected),
            ("Note", case.note),
        ]
    )
    if case.review:
        yield from review_view(case.review)
    if case.options and not case.selected:
        yield from _choice_view(case)
    yield from _actions_view(case)
    yield from _later_view(case)
    yield from _waiting_view(case.proposals)
    if case.evaluation:
        yield from _evaluation_view(case.evaluation)
    yield from _correction_view(case)
    if case.hour and case.stock:
        yield Heading("Simulated stock")
        yield Table(["Item", "On hand"], list(case.stock.items()), limit=10, rest=_ALL)
    if command := _next_command(case):
        yield f"Next: `andon supply {command}`"


def list_view(found: CaseList) -> View:
    if not found.total:
        yield "There are no cases. `andon supply open PLANT` opens one, and `andon supply seed` a simulated one."
    rows = [
        (case.id, case.state, case.revision, case.selected or case.recommended, _plant_name(case.workspace_id))
        for case in found.cases
    ]
    yield Table(["Case", "State", "Revision", "Option", "Plant"], rows)
    if found.total > len(rows):
        yield f"{len(rows)} of {found.total} are shown. Use --limit and --offset for the others."


def imported_view(result: Imported) -> View:
    yield from result.reading.view()
    yield Heading("What would change (nothing was stored)" if result.dry_run else "What changed")
    if not result.changed:
        yield "Nothing: these tables are already stored."
    else:
        rows = [(each.table, each.rows, each.added, each.changed, each.removed) for each in result.tables]
        yield Table(["Table", "Rows", "Added", "Changed", "Removed"], rows)
    if result.moved:
        yield Heading("Purchase orders that have moved")
        moved = [(each.po, each.item, each.first_promised, each.was_expected, each.expected) for each in result.moved]
        yield Table(["Purchase order", "Item", "First promised", "Was expected", "Expected"], moved, 20, _ALL)
    if result.placed:
        yield Heading("What Andon placed")
        yield from _placed_table(result.placed, limit=20)
    yield Facts([("Cases closed", tuple(result.cases_closed) or None)])
    yield from _waiting_view(result.proposals)
    if result.newly_late:
        yield messages.NEWLY_LATE(count=len(result.newly_late), order=result.newly_late[0])


def placed_view(result: PlacedList) -> View:
    yield from result.reading.view()
    yield Heading("What Andon placed")
    if not result.placed:
        yield "Nothing is on its way."
    yield from _placed_table(result.placed, limit=None)


def playbook_view(playbook: Playbook) -> View:
    scope = "SIMULATED: the sandboxes' policy" if playbook.simulated else "The real policy"
    yield Heading(f"{scope}, version {playbook.policy_version}")
    if not playbook.cutoffs and not playbook.lead_times and not playbook.slips:
        yield "Nothing has been corrected: lead times and cutoffs are as the tables state them."
    cutoffs = [(each["supplier"], each["cutoff"], each["delay_hours"]) for each in playbook.cutoffs]
    yield Table(["Supplier", "Cutoff", "Hours of delay"], cutoffs)
    lead_times = [
        (
            each["supplier"],
            each["item"],
            messages.lead_time(float(each["stated_hours"]), float(each["stated_working_days"])),
            messages.lead_time(float(each["lead_hours"]), float(each["lead_working_days"])),
        )
        for each in playbook.lead_times
    ]
    yield Table(["Supplier", "Item", "Stated lead time", "Estimate"], lead_times)
    for slip in playbook.slips:
        yield from slip_sentences(slip)
    if playbook.evidence:
        yield Heading("Evidence")
        yield from playbook.evidence


def demo_view(demo: Demo) -> View:
    yield "SIMULATED: a pump maker whose controllers are late. Nothing here is real, and your own data is untouched."
    first, second = demo.evaluated, demo.next_case
    steps = {
        f"Andon compares ways to save the orders, and recommends {first.recommended}": _choice_view(demo.planned),
        "A person approves it, and it is ordered once": _actions_view(first),
        f"{first.hour:g} hours pass": _evaluation_view(first.evaluation),
        "The evidence corrects the estimate, once a person agrees": _correction_view(demo.corrected),
        f"The same shortage again: Andon now recommends {second.recommended}": _choice_view(second),
        f"{second.hour:g} hours pass again": _evaluation_view(second.evaluation),
    }
    for number, (title, view) in enumerate(steps.items(), 1):
        yield Heading(f"{number}. {title}")
        yield from (block for block in view if not isinstance(block, Heading))
    yield "`andon supply seed` lets you take these steps. For your own plant, start with `andon supply template`."


def _plant_name(sandbox: str | None) -> str:
    return f"SIMULATED {sandbox}" if sandbox else "real"


def _choice_view(case: CaseReport) -> View:
    yield from options_view(case.options, case.recommended)
    if len(case.options[0].orders) <= _SIDE_BY_SIDE:
        rows = [
            (ships[0].order, ships[0].due, *(each.ships or "never" for each in ships))
            for ships in zip(*(option.orders for option in case.options), strict=True)
        ]
        yield Table(["Order ships", "Due", *(option.id for option in case.options)], rows)
    yield from chances_view(case.options)


def _actions_view(case: CaseReport) -> View:
    if case.actions:
        yield Heading("Actions")
        rows = [(each.id, each.status, each.title, each.note or each.reference) for each in case.actions]
        yield Table(["Action", "Status", "What", "Result"], rows, limit=20, rest=_ALL)


def _later_view(case: CaseReport) -> View:
    if case.state is not State.OBSERVING:
        return
    if not case.actions:
        yield "Nothing has been ordered yet, because nothing in this plan is due to be ordered today."
    rush = [line for option in case.options if option.id == case.selected for line in option.rush_purchases]
    if later := [line for line in rush if line.ordered > case.now + timedelta(days=1)]:
        yield Heading("Rush purchases to come: each is proposed in `andon inbox` on its day")
        rows = [(line.supplier, line.item, line.quantity, line.ordered) for line in later]
        yield Table(["Supplier", "Item", "Quantity", "Order by"], sorted(rows, key=lambda row: row[-1]), 10, _ALL)


def _waiting_view(proposals: Sequence[Waiting]) -> View:
    if proposals:
        yield Heading("Waiting for a decision: `andon show ID`, `andon approve ID`, `andon execute ID`")
        rows = [(each.id, each.title) for each in proposals]
        yield Table(["Proposal", "What"], rows, limit=10, rest="`andon inbox` has them all.")


def _evaluation_view(found: Evaluation | None) -> View:
    if found is None:
        return
    yield Heading("Forecast and fact" + ("" if found.complete else ", so far"))
    orders = [
        (each.order, each.forecast or "never", each.observed or each.status, each.error_hours, each.late_hours)
        for each in sorted(found.orders, key=lambda each: -abs(each.error_hours or 0))
    ]
    yield Table(["Order", "Forecast", "Shipped", "Error, hours", "Late, hours"], orders, limit=20, rest=_ALL)
    purchases = [
        (each.supplier, each.item, each.forecast, each.received or "not yet", each.error_hours)
        for each in sorted(found.purchases, key=lambda each: -abs(each.error_hours or 0))
    ]
    yield Table(["Supplier", "Item", "Forecast", "Received", "Error, hours"], purchases, limit=20, rest=_ALL)


def _correction_view(case: CaseReport) -> View:
    if case.correction:
        yield Heading(f"Corrected: new cases use policy {case.current_policy_version}")
        yield from case.correction


def _placed_table(lines: Sequence[PlacedLine], limit: int | None) -> View:
    rows = [
        (each.id, each.supplier, each.item, each.quantity, each.arrives, each.standing.replace("_", " "), each.po)
        for each in lines
    ]
    yield Table(["Line", "Supplier", "Item", "Quantity", "Arrives", "Standing", "Purchase order"], rows, limit, _ALL)
    if doubts := [(each.id, each.doubt) for each in lines if each.doubt]:
        yield Heading("In doubt: `andon supply settle LINE` with --po PO, --separate or --gone")
        yield Table(["Line", "Why"], doubts, limit, _ALL)


def _next_command(case: CaseReport) -> str | None:
    return {
        Step.PLAN: f"plan {case.id}",
        Step.SELECT: f"select {case.id} {quote(str(case.recommended))} --expected-revision {case.revision}",
        Step.EXECUTE: f"execute {case.id}",
        Step.RECONCILE: f"reconcile {case.id}",
        Step.OBSERVE: f"advance {case.id} --hours 24`, then `andon supply evaluate {case.id}"
        if case.simulated
        else "sync`, then `andon inbox"
        if not all(each.is_file for each in case.actions)
        else "import PLANT`, each day, with receipts and shipments, then `andon inbox",
        Step.CORRECT: f"correction {case.id} --expected-policy-version {case.current_policy_version}",
    }.get(case.next_step)
