"""The buttons of a case. Each calls an operation, and goes to where the next step is taken."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.errors import ConflictError
from andon.base.languages import Words, _
from andon.desks.supply.cases import records, sending
from andon.desks.supply.cases.results import WALKTHROUGH, CaseReport, State
from andon.desks.supply.operations import cases, handing_over
from andon.desks.supply.pages.cases import TABS, report_of
from andon.desks.supply.pages.places import Place
from andon.desks.supply.pages.scenes import scene_of
from andon.desks.supply.stored.sites import DESK
from andon.ledger import lifecycle
from andon.ledger.context import Context
from andon.ledger.pages import Download, Go, Visit, Work
from andon.ledger.records import REAL, Status

_QUICK_ROWS = 3000  # so many are written before a progress page would be worth showing


def open_case(context: Context, visit: Visit, place: Place) -> Work:
    return _step(
        _("Comparing recovery plans"), lambda own: _proposed(own, cases.open_case(own, workspace_id=place.sandbox))
    )


def seed(context: Context, visit: Visit) -> Work:
    return _step(
        _("Setting up a simulated plant"), lambda own: cases.seed(own, workspace_id=f"{WALKTHROUGH}-{own.new_id()}")
    )


def renew_sample(context: Context, visit: Visit) -> Work:
    """Nothing is erased: its cases are cancelled, and it starts again in a new sandbox."""

    def run(own: Context) -> Go:
        with own.read() as tx:
            sample = records.latest_sample(tx)
            under_way = records.active(tx, sample.sandbox) if sample else []
        for case in under_way:
            cases.cancel(own, case.id, reason=visit.language.say(_("The sample company was started afresh.")))
        if set_up := own.desks[DESK].demo:
            set_up(own)
        return Go("/")

    return Work(_("Setting up the sample company"), run)


def renew_plan(context: Context) -> None:
    """After an import, so that Today does not offer a plan that approving would only show to be stale."""
    with context.write() as tx:
        undecided = [each for each in records.active(tx, REAL) if each.state is State.READY]
        offered = sending.with_status(tx, REAL, [sending.PLAN], [Status.PENDING])
        sound = {each.subject for each in offered if not lifecycle.why_void(tx, each)}
    for case in undecided:
        if case.id not in sound:
            _proposed(context, cases.plan(context, case.id))


def plan(context: Context, visit: Visit) -> Work:
    return _step(_("Comparing recovery plans"), lambda own: _proposed(own, visit.run(cases.plan, own, **visit.path)))


def select(context: Context, visit: Visit) -> Work:
    def approve(own: Context) -> CaseReport:
        try:
            return visit.run(cases.select, own, **visit.path)
        except ConflictError as refusal:
            if refusal.code not in ("stale", "stale_revision"):
                raise
            own.caller.warn(visit.language.say(_("The plans have changed since you looked, so nothing was approved.")))
            return cases.show_case(own, **visit.path)

    return _step(_("Approving the plan"), approve)


def execute(context: Context, visit: Visit) -> Work:
    return _step(_("Placing the orders"), lambda own: cases.execute(own, **visit.path), tab="activity")


def reconcile(context: Context, visit: Visit) -> Work:
    return _step(_("Looking the order up"), lambda own: cases.reconcile(own, **visit.path), tab="activity")


def observe(context: Context, visit: Visit) -> Work:
    """A sandbox's clock is moved on first. A real plant's outcomes come with its imports."""

    def run(own: Context) -> CaseReport:
        if "hours" in visit.form:
            visit.run(cases.advance, own, **visit.path)
        return cases.evaluate(own, **visit.path)

    return _step(_("Comparing the forecast with what happened"), run, tab="outcome")


def correct(context: Context, visit: Visit) -> Work:
    return _step(_("Correcting the estimate"), lambda own: visit.run(cases.correction, own, **visit.path))


def cancel(context: Context, visit: Visit) -> Work:
    return _step(_("Cancelling the case"), lambda own: visit.run(cases.cancel, own, **visit.path), tab="activity")


def download_plan(context: Context, visit: Visit) -> Work | Download:
    def run(own: Context) -> Download:
        with TemporaryDirectory(prefix="andon-") as folder:
            written = visit.run(handing_over.export, own, out=Path(folder, "plan.xlsx"), **visit.path)
            return Download("SIMULATED-" * written.simulated + "plan.xlsx", written.path.read_bytes())

    plan = scene_of(context, report_of(context, visit.path["id"]).workspace_id or REAL).plan
    return Work(_("Writing the plan"), run) if len(plan.jobs) + len(plan.purchases) > _QUICK_ROWS else run(context)


def download_order(context: Context, visit: Visit) -> Download:
    with TemporaryDirectory(prefix="andon-") as folder:
        written = handing_over.order_file.run(context, {**visit.path, "out": Path(folder)})
        return Download(written.path.name, written.path.read_bytes())


def _proposed(context: Context, case: CaseReport) -> CaseReport:
    """So that the recommended plan waits on Today as well."""
    if case.state is State.READY and case.recommended:
        return cases.propose(context, case.id, case.recommended, expected_revision=case.revision)
    return case


def _step(title: Words, take: Callable[[Context], CaseReport], tab: str | None = None) -> Work:
    def run(context: Context) -> Go:
        case = take(context)
        # Here, where progress shows, and not while the next page loads.
        scene_of(context, case.workspace_id or REAL)
        report_of(context, case.id)
        return Go(f"/supply/cases/{case.id}?tab={tab or TABS[case.next_step][0]}")

    return Work(title, run)
