"""The jobs as Temporal schedules and activities. Temporal says when and where; the ledger's claim guards each effect.

Temporal sees the names of jobs and the codes of failures, and none of the workspace's data.
"""

import asyncio
import signal
from contextlib import suppress
from datetime import timedelta

from temporalio import activity
from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    ScheduleSpec,
    ScheduleUpdate,
    ScheduleUpdateInput,
)
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.service import RPCError
from temporalio.worker import Worker

from andon.base.errors import AndonError
from andon.base.logs import code_of
from andon.faces.worker.workflow import ACTIVITY, LONGEST_RUN, RunJob, Turn
from andon.ledger import worker, workspace
from andon.ledger.context import Context
from andon.ledger.desk import Job

_AT_ONCE = 4  # jobs in one process
_BEATS_IN_A_LEASE = 4


def work(context: Context, address: str) -> None:
    with context.read() as tx:
        # Several workspaces may share one Temporal.
        queue = f"andon-{workspace.of(tx.db).id}"
    with worker.listening(context):
        asyncio.run(_work(context, address, queue))


async def _work(context: Context, address: str, queue: str) -> None:
    jobs, lease = worker.all_jobs(context), context.settings.lease_seconds
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    # An interrupt raised in the midst of the client's own tasks can leave it waiting for them for ever.
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
    try:
        options = ClientConfig.load_client_connect_config()
        options["target_host"] = address
        client = await Client.connect(**options)
        await _keep_schedules(client, queue, jobs, lease)
    except (RuntimeError, ValueError, RPCError) as error:
        raise AndonError(f"Temporal at {address} cannot be used: {error}", code="temporal_unavailable") from None

    @activity.defn(name=ACTIVITY)
    async def run_job(name: str) -> None:
        running = asyncio.ensure_future(asyncio.to_thread(_run, context, name, jobs))
        while not (await asyncio.wait([running], timeout=lease / _BEATS_IN_A_LEASE))[0]:
            activity.heartbeat()
        running.result()

    context.caller.warn(f"Working for Temporal at {address}, on the task queue {queue}, until you press Ctrl-C.")
    async with Worker(
        client, task_queue=queue, workflows=[RunJob], activities=[run_job], max_concurrent_activities=_AT_ONCE
    ):
        await stop.wait()


def _run(context: Context, name: str, jobs: dict[str, Job]) -> None:
    try:
        worker.run_job(context, name, jobs[name], only_due=False)
    except Exception as error:
        worker.report(context, name, error)
        raise ApplicationError(code_of(error), category=ApplicationErrorCategory.BENIGN) from None


async def _keep_schedules(client: Client, queue: str, jobs: dict[str, Job], lease_seconds: float) -> None:
    """One for each job of this release, and none for a job that it no longer has."""
    ids = {name: f"{queue}.{name}" for name in jobs}
    for name, job in jobs.items():
        action = ScheduleActionStartWorkflow(
            RunJob.run, Turn(name, lease_seconds), id=ids[name], task_queue=queue, execution_timeout=3 * LONGEST_RUN
        )
        every = ScheduleSpec(intervals=[ScheduleIntervalSpec(timedelta(seconds=job.interval_seconds))])
        await _put(client, ids[name], Schedule(action, every))
    async for listed in await client.list_schedules():
        if listed.id.startswith(f"{queue}.") and listed.id not in ids.values():
            with suppress(RPCError):  # another worker has just removed it
                await client.get_schedule_handle(listed.id).delete()


async def _put(client: Client, id: str, schedule: Schedule) -> None:
    def renewed(known: ScheduleUpdateInput) -> ScheduleUpdate:
        schedule.state = known.description.schedule.state  # one that a person paused stays paused
        return ScheduleUpdate(schedule)

    try:
        await client.create_schedule(id, schedule, trigger_immediately=True)
    except ScheduleAlreadyRunningError:
        await client.get_schedule_handle(id).update(renewed)
