"""Following a shortage: from opening a case to correcting the estimates."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations import tools
from andon.desks.supply.operations.inputs import ID_LENGTH, CaseId, OptionId, SeenRevision, SkipFaulty, Sure, TimeLimit
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.cases import views
    from andon.desks.supply.cases.results import CaseList, CaseReport, Demo, Playbook
    from andon.desks.supply.review import results as reviews
    from andon.desks.supply.review.results import Review
else:
    views = Deferred("andon.desks.supply.cases.views")
    reviews = Deferred("andon.desks.supply.review.results")

_AS_CASE = views.case_view


def _report(context: Context, id: str) -> "CaseReport":
    from andon.desks.supply.cases.presenting import report

    return report(context, id)


@operation("supply open", Access.PROPOSE, view=_AS_CASE, route="POST /cases", tool=tools.OPEN)
def open_case(
    context: Context,
    plant: Annotated[Path | None, Input("Tables to import first. Without them, the stored plant.")] = None,
    *,
    workspace_id: Annotated[str | None, Input("Open it in this sandbox.", "W", max_length=ID_LENGTH)] = None,
    skip_faulty: SkipFaulty = False,
    time_limit: TimeLimit = 5,
) -> "CaseReport":
    """Open a case for the late orders, with its options.

    If a case already covers them, that case is shown.
    """
    from andon.base.errors import AndonError
    from andon.desks.supply.cases import observing, opening
    from andon.desks.supply.recovery.options import Budget

    if plant and workspace_id:
        raise AndonError("A sandbox takes no imports. `andon supply seed PLANT` makes a new one.", code="bad_input")
    if plant:
        observing.store_files(context, plant, skip_faulty=skip_faulty)
    return _report(context, opening.open_case(context, workspace_id or "", Budget(time_limit)).id)


@operation("supply seed", Access.PROPOSE, view=_AS_CASE, route="POST /demo/seed", tool=tools.SEED)
def seed(
    context: Context,
    plant: Annotated[Path | None, Input("Tables to simulate. Without them, the reference plant.")] = None,
    *,
    workspace_id: Annotated[str | None, Input("A name for the sandbox.", "W", max_length=ID_LENGTH)] = None,
) -> "CaseReport":
    """Make a simulated plant at hour 0, with an open case.

    A name that is in use gives that sandbox's case, and changes nothing.
    """
    from andon.desks.supply.cases import observing

    return _report(context, observing.seed(context, workspace_id, plant).id)


@operation("supply case", Access.READ, view=_AS_CASE, route="GET /cases/{id}", tool=tools.CASE)
def show_case(context: Context, id: CaseId) -> "CaseReport":
    """Show a case."""
    return _report(context, id)


@operation("supply list", Access.READ, view=views.list_view, route="GET /cases", tool=tools.LIST)
def list_cases(
    context: Context,
    *,
    limit: Annotated[int, Input("The most to show.", "N", minimum=1, maximum=1000)] = 50,
    offset: Annotated[int, Input("How many to skip.", "N", minimum=0, maximum=10**9)] = 0,
) -> "CaseList":
    """List the cases, newest first, with the sandboxes'."""
    from andon.desks.supply.cases.presenting import listing

    return listing(context, limit, offset)


@operation("supply plan", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/plan", tool=tools.PLAN)
def plan(
    context: Context,
    id: CaseId,
    *,
    expected_revision: Annotated[int | None, Input("Refuse if the case is at another revision.", "N")] = None,
    sure: Sure = None,
    time_limit: TimeLimit = 5,
) -> "CaseReport":
    """Work out a case's options afresh. Nothing is reserved.

    The case keeps `--sure` when it is planned again, until it is given as 0.
    """
    from andon.desks.supply.cases.opening import plan_case
    from andon.desks.supply.recovery.options import Budget

    return _report(context, plan_case(context, id, Budget(time_limit), expected_revision, sure).id)


@operation("supply propose", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/propose")
def propose(context: Context, id: CaseId, option: OptionId, *, expected_revision: SeenRevision) -> "CaseReport":
    """Put an option in the inbox, for a person to approve."""
    from andon.desks.supply.cases import deciding

    deciding.propose_option(context, id, option, expected_revision)
    return _report(context, id)


@operation("supply select", Access.DECIDE, view=_AS_CASE, route="POST /cases/{id}/select", tool=tools.SELECT)
def select(context: Context, id: CaseId, option: OptionId, *, expected_revision: SeenRevision) -> "CaseReport":
    """Approve an option, and reserve what it needs.

    Nothing is ordered until `supply execute`. A plan that has gone stale is refused and planned again.
    """
    from andon.desks.supply.cases import deciding

    deciding.select(context, id, option, expected_revision)
    return _report(context, id)


@operation("supply execute", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/execute", tool=tools.EXECUTE)
def execute(context: Context, id: CaseId) -> "CaseReport":
    """Place a case's approved orders, each once."""
    from andon.desks.supply.cases import deciding

    deciding.execute(context, id)
    return _report(context, id)


@operation("supply reconcile", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/reconcile", tool=tools.RECONCILE)
def reconcile(context: Context, id: CaseId) -> "CaseReport":
    """Find out what became of a case's uncertain orders."""
    from andon.desks.supply.cases import deciding

    deciding.reconcile(context, id)
    return _report(context, id)


@operation("supply advance", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/advance", tool=tools.ADVANCE)
def advance(
    context: Context, id: CaseId, *, hours: Annotated[float, Input("How far.", "H", minimum=0, maximum=8760)]
) -> "CaseReport":
    """Move the clock of a case's sandbox on."""
    from andon.desks.supply.cases import observing

    observing.advance(context, id, hours)
    return _report(context, id)


@operation("supply evaluate", Access.PROPOSE, view=_AS_CASE, route="POST /cases/{id}/evaluate", tool=tools.EVALUATE)
def evaluate(context: Context, id: CaseId) -> "CaseReport":
    """Compare a case's forecast with what happened.

    The case closes once each of its orders has shipped or left the tables.
    """
    from andon.desks.supply.cases import observing

    observing.evaluate(context, id)
    return _report(context, id)


@operation("supply correction", Access.DECIDE, view=_AS_CASE, route="POST /cases/{id}/correction", tool=tools.CORRECT)
def correction(
    context: Context,
    id: CaseId,
    *,
    expected_policy_version: Annotated[int, Input("The policy version that you looked at.", "V")],
) -> "CaseReport":
    """Correct the estimates for the suppliers that were late in a case.

    An estimate must win its backtest, so one late receipt is not enough. The new policy applies to new cases only.
    """
    from andon.desks.supply.cases.corrections import correct

    correct(context, id, expected_policy_version)
    return _report(context, id)


@operation("supply cancel", Access.DECIDE, view=_AS_CASE, route="POST /cases/{id}/cancel")
def cancel(
    context: Context,
    id: CaseId,
    *,
    reason: Annotated[str, Input("Why.", "TEXT", max_length=2000)] = "no reason was given",
) -> "CaseReport":
    """Give up a case, and free what it reserved.

    Orders that were already placed stay on order.
    """
    from andon.desks.supply.cases import deciding

    deciding.cancel(context, id, reason)
    return _report(context, id)


@operation("supply playbook", Access.READ, view=views.playbook_view, route="GET /playbook")
def playbook(
    context: Context,
    *,
    simulated: Annotated[bool, Input("Show the sandboxes' policy.")] = False,
) -> "Playbook":
    """Show the policy's estimates and their evidence.

    It is the real policy, unless the workspace has only sandboxes.
    """
    from andon.desks.supply.cases import presenting

    return presenting.playbook(context, simulated=simulated)


@operation("supply walkthrough", Access.READ, view=views.demo_view)
def demo(context: Context) -> "Demo":
    """Watch one shortage from start to finish, simulated.

    It runs in a workspace of its own, and changes nothing in yours.
    """
    from andon.desks.supply.cases.walkthrough import walk_through

    return walk_through(context)


@operation("supply investigate", Access.PROPOSE, view=reviews.review_view, faces=(), tool=tools.INVESTIGATE)
def investigate(context: Context, id: CaseId) -> "Review":
    """Have a model review a case's evidence, with no tools."""
    from andon.desks.supply.review import investigating

    return investigating.investigate(context, id)


OPERATIONS = (
    *(open_case, seed, list_cases, show_case, plan, propose, select, execute, reconcile),
    *(advance, evaluate, correction, investigate, cancel, playbook, demo),
)
