"""What is left of a budget."""

from math import inf
from time import monotonic

from andon.desks.supply.recovery.options import Budget


class SpentError(Exception):
    """The budget has run out. What was proven until then still stands."""


class Allowance:
    def __init__(self, budget: Budget) -> None:
        self._deadline = inf if budget.seconds is None else monotonic() + budget.seconds
        self._steps = inf if budget.steps is None else budget.steps

    @property
    def seconds(self) -> float:
        return self._deadline - monotonic()

    @property
    def planning_seconds(self) -> float:
        """The time to size a model for. Models grow no further than this, however much time there is."""
        return min(self.seconds, 10)

    def check(self) -> None:
        if self.seconds <= 0:
            raise SpentError

    def take_step(self) -> None:
        self.check()
        if self._steps < 1:
            raise SpentError
        self._steps -= 1
