"""Keeps a search inside its budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from andon.base.progress import Progress, unwatched
from andon.desks.supply.recovery.options import Budget

# The options beside the best plan may be built for this long after the limit.
_GRACE_SECONDS = 0.7


class Effort:
    def __init__(self, budget: Budget, progress: Progress = unwatched) -> None:
        self.budget, self._progress = budget, progress
        self._started = monotonic()
        self.steps, self._plan_seconds = 0, 0.0

    def spent(self) -> float:
        """The share of the budget that is gone."""
        seconds, steps = self.budget.seconds, self.budget.steps
        by_time = 0.0 if seconds is None else (monotonic() - self._started) / seconds if seconds > 0 else 1.0
        return max(by_time, 0.0 if steps is None else self.steps / steps if steps > 0 else 1.0)

    def until(self, share: float, stage: str) -> Iterator[None]:
        """Yields once for each step that should end before that share of the budget is gone."""
        last_step = self.share_of(1)
        while (before := self.spent()) + last_step <= share and before < share:
            self._progress(stage, before, 1)
            self.steps += 1
            yield
            last_step = self.spent() - before

    def has_time(self) -> bool:
        """Whether one more plan, as slow as the one that was timed, would end within the grace after the limit."""
        seconds = self.budget.seconds
        return seconds is None or monotonic() - self._started + self._plan_seconds <= seconds + _GRACE_SECONDS

    @contextmanager
    def timing_a_plan(self) -> Iterator[None]:
        started = monotonic()
        yield
        self._plan_seconds = monotonic() - started

    def share_of(self, plans: int) -> float:
        return plans * self._plan_seconds / self.budget.seconds if self.budget.seconds else 0.0

    def part(self, share: float) -> Budget:
        """A budget for other work: that share of the whole, or what is left."""
        share = max(min(share, 1 - self.spent()), 0)
        seconds, steps = self.budget.seconds, self.budget.steps
        return Budget(None if seconds is None else seconds * share, None if steps is None else int(steps * share))
