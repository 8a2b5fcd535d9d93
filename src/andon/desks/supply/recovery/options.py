"""What a recovery returns."""

from dataclasses import dataclass

from andon.base.messages import Message
from andon.desks.supply.planning.plan import Plan

WAIT = "wait"


@dataclass(frozen=True)
class Budget:
    """Bounds a search. Steps, unlike seconds, give the same answer on every machine."""

    seconds: float | None = 5.0
    steps: int | None = None


@dataclass(frozen=True)
class Bound:
    """No plan within the limit has fewer firm orders late, nor, with as many, a lower cost."""

    firm_late: tuple[int, ...]
    cost: float


@dataclass(frozen=True)
class Option:
    id: str
    plan: Plan
    approvable: bool  # its suppliers are approved and it is within the limit
    feasible: bool  # approvable, and no firm order is late
    reasons: tuple[Message, ...]
    proven_best: bool


@dataclass(frozen=True)
class Recovery:
    options: tuple[Option, ...]  # waiting comes first
    recommended: str
    bound: Bound

    @property
    def best(self) -> Option:
        return next(option for option in self.options if option.id == self.recommended)
