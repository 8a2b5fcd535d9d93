"""The command that scores the forecasts on past shifts."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation

if TYPE_CHECKING:
    from andon.desks.fleet.forecasting import report
    from andon.desks.fleet.forecasting.report import Backtest
    from andon.ledger.context import Context
else:
    report = Deferred("andon.desks.fleet.forecasting.report")


@operation("fleet backtest", Access.READ, view=report.view)
def backtest(
    context: Context,
    logs: Annotated[Path, Input("A folder of tables, or one workbook, with shifts and counts.")],
    *,
    since: Annotated[
        date | None, Input("Score the shifts from this day on. Earlier ones are still learned from.")
    ] = None,
) -> Backtest:
    """Score the forecasts on past shifts.

    Each shift with output in its first quarter, and eight such shifts before it, is forecast at 25, 50 and 75% of its
    length from the records up to then.
    """
    from andon.desks.fleet.tables.reading import read_logs

    floor = read_logs(logs, progress=context.caller.progress)
    for note in floor.notes:
        context.caller.warn(note)
    return report.backtest_report(floor, since, context.caller.progress)


OPERATIONS = (backtest,)
