"""`andon worker`."""

from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError, Fault, InputError
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.ledger.operations import views
    from andon.ledger.results import Items, JobRun
else:
    views = Deferred("andon.ledger.operations.views")


@operation("worker", Access.PROPOSE, view=views.job_runs)
def worker(
    context: Context,
    *,
    once: Annotated[bool, Input("Run each job once and stop, as from cron.")] = False,
    temporal: Annotated[str | None, Input("Let this Temporal server schedule them.", "HOST:PORT")] = None,
) -> "Items[JobRun]":
    """Run the recurring jobs until interrupted.

    They expire proposals, execute what was left to them, reconcile uncertain actions, send notices and do each desk's
    routine work. They approve nothing.
    """
    from threading import Event

    from andon.faces.stopping import until_stopped
    from andon.ledger import worker, workspace
    from andon.ledger.results import Items

    if once and temporal:
        raise InputError([Fault("Give --once or --temporal, not both")])
    with context.read() as tx:
        workspace.refuse_if_moved(tx.db)
    if once:
        return Items(worker.run_jobs(context, only_due=False))
    with until_stopped():
        if temporal:
            _work_for_temporal(context, temporal)
        else:
            worker.keep_running(context, Event())
    return Items([])


def _work_for_temporal(context: Context, address: str) -> None:
    try:
        from andon.faces.worker import temporal
    except ImportError:
        raise AndonError("Temporal needs its client: pip install 'andon[temporal]'.", code="missing_extra") from None
    temporal.work(context, address)
