"""The main job from end to end, on the reference plant."""

from pathlib import Path
from tempfile import TemporaryDirectory

from andon.base.settings import Settings
from andon.desks.supply.cases import corrections, deciding, observing, opening, presenting
from andon.desks.supply.cases.results import CaseReport, Demo
from andon.desks.supply.recovery.options import Budget
from andon.ledger.context import Context

_HOURS_OBSERVED = 72


def walk_through(context: Context) -> Demo:
    """In a workspace of its own, so that it needs no password and its correction reaches nobody's sandboxes."""
    with (
        TemporaryDirectory(prefix="andon-demo-") as folder,
        Context(Path(folder), desks=list(context.desks.values()), connectors=context.connectors) as demo,
    ):
        demo.settings = Settings(database_url=None, lease_seconds=60, sections={})
        planned = _new_case(demo, "demo")
        evaluated = _follow(demo, planned)
        corrections.correct(demo, planned.id, planned.policy_version)
        corrected = presenting.report(demo, planned.id)
        return Demo(True, planned, evaluated, corrected, _follow(demo, _new_case(demo, "demo-again")))


def _new_case(demo: Context, sandbox: str) -> CaseReport:
    case = opening.plan_case(demo, observing.seed(demo, sandbox, None).id, Budget())
    return presenting.report(demo, case.id)


def _follow(demo: Context, case: CaseReport) -> CaseReport:
    deciding.select(demo, case.id, str(case.recommended), case.revision)
    deciding.execute(demo, case.id)
    observing.advance(demo, case.id, _HOURS_OBSERVED)
    observing.evaluate(demo, case.id)
    return presenting.report(demo, case.id)
