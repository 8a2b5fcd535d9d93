"""The one Temporal workflow. It is apart so that Temporal's sandbox, which imports it for each run, loads little."""

from dataclasses import dataclass
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ACTIVITY = "andon.run_job"
LONGEST_RUN = timedelta(hours=1)


@dataclass(frozen=True)
class Turn:
    job: str
    silence_seconds: float  # after which its worker counts as lost


@workflow.defn(name="andon.job")
class RunJob:
    @workflow.run
    async def run(self, turn: Turn) -> None:
        await workflow.execute_activity(
            ACTIVITY,
            turn.job,
            start_to_close_timeout=LONGEST_RUN,
            heartbeat_timeout=timedelta(seconds=turn.silence_seconds),
            retry_policy=RetryPolicy(maximum_attempts=3),
        )
