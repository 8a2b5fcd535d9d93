"""Learning from outcomes: the suppliers' record, Andon's own, and the estimates that follow."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations import tools
from andon.desks.supply.operations.inputs import ID_LENGTH
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.hindsight import results
    from andon.desks.supply.hindsight.results import Backtest, Learnt, Scorecard, TrackRecord
else:
    results = Deferred("andon.desks.supply.hindsight.results")

_Sandbox = Annotated[str | None, Input("This sandbox, in place of the real plant.", "W", max_length=ID_LENGTH)]
_SkipFaulty = Annotated[bool, Input("Leave faulty rows out.")]
_YEARS = 5


@operation("supply scorecard", Access.READ, view=results.scorecard_view, route="GET /scorecard", tool=tools.SCORECARD)
def scorecard(
    context: Context,
    receipts: Annotated[Path | None, Input("A table of receipts, or a plant. Without it, the stored plant.")] = None,
    *,
    workspace_id: _Sandbox = None,
    skip_faulty: _SkipFaulty = False,
) -> "Scorecard":
    """Show how each supplier has kept its first promises.

    In a workspace with no real plant, it shows the sample company or the latest sandbox.
    """
    from andon.desks.supply.hindsight import scorecard as scoring
    from andon.desks.supply.hindsight.gathering import read_history

    if receipts:
        return scoring.scorecard(*read_history(context, receipts, skip_faulty=skip_faulty), {}, simulated=False)
    from andon.desks.supply.hindsight import stored_history

    with context.read() as tx:
        site = stored_history.site_to_show(tx, workspace_id)
        history, tables, base = stored_history.evidence_of(tx, site)
    return scoring.scorecard(history, tables, base.values, simulated=site.simulated)


@operation(
    "supply track-record",
    Access.READ,
    view=results.track_record_view,
    route="GET /track-record",
    tool=tools.TRACK_RECORD,
)
def track_record(context: Context, *, workspace_id: _Sandbox = None) -> "TrackRecord":
    """Show how past forecasts turned out.

    In a workspace with no real plant, it shows the sample company or the latest sandbox.
    """
    from andon.desks.supply.hindsight import stored_history
    from andon.desks.supply.hindsight import track_record as tracking

    with context.read() as tx:
        return tracking.track_record(tx, stored_history.site_to_show(tx, workspace_id))


@operation("supply learn", Access.PROPOSE, view=results.learnt_view, route="POST /learn")
def learn(context: Context, *, workspace_id: _Sandbox = None) -> "Learnt":
    """Propose the estimates of slips that win their backtest.

    A person approves them in the inbox. A sandbox corrects only the sandboxes' policy.
    """
    from andon.desks.supply.hindsight import proposing

    return proposing.learn(context, workspace_id or "")


@operation("supply backtest", Access.READ, view=results.backtest_view, route="POST /backtest")
def backtest(
    context: Context,
    receipts: Annotated[Path, Input("A table of receipts, or a plant that has one.")],
    *,
    skip_faulty: _SkipFaulty = False,
) -> "Backtest":
    """Test the estimates of slips against trusting the promise.

    Each of the last five years is predicted from earlier ones. A history within one year is tested by month.
    """
    from andon.desks.supply.hindsight.backtesting import backtested
    from andon.desks.supply.hindsight.gathering import read_history

    found = backtested(read_history(context, receipts, skip_faulty=skip_faulty)[0], (12, 1), _YEARS)
    if found is None:
        problem = f"The promises in {receipts.name} all fall in one month, so there is no earlier one to learn from."
        raise AndonError(problem, code="no_evidence")
    return found


OPERATIONS = (scorecard, track_record, learn, backtest)
