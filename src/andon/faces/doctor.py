"""`andon doctor`: every part's checks, in one report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from andon import app
from andon.base.errors import AndonError, FailedResultError
from andon.base.operations import Access, operation
from andon.base.views import Table, View
from andon.faces.hermes.operations import CHECKS as HERMES_CHECKS
from andon.ledger.context import Context
from andon.ledger.health import Check, Health


@dataclass(frozen=True)
class Checked:
    name: str
    status: Health
    detail: str


@dataclass(frozen=True)
class Report:
    checks: Sequence[Checked]


def _view(report: Report) -> View:
    yield Table(["Check", "Result", "Detail"], [(each.name, each.status, each.detail) for each in report.checks])


def _run(check: Check, context: Context) -> Iterator[Checked]:
    try:
        for status, detail in check.run(context):
            yield Checked(check.name, status, detail)
    except (AndonError, OSError) as error:
        yield Checked(check.name, Health.FAILED, str(error))


@operation("doctor", Access.READ, view=_view)
def doctor(context: Context) -> Report:
    """Check the workspace, its settings and each connection.

    It exits with 1 if a check fails, as one does until a person is enrolled. Warnings do not change the exit code.
    """
    checks = [each for check in (*app.CHECKS, *HERMES_CHECKS) for each in _run(check, context)]
    if failed := [each for each in checks if each.status is Health.FAILED]:
        names = ", ".join(dict.fromkeys(each.name for each in failed))
        message = "\n".join([f"These checks failed: {names}.", *(each.detail for each in failed)])
        raise FailedResultError(message, Report(checks), code="unhealthy")
    return Report(checks)
