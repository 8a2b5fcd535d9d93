"""What a recovery returns."""

from dataclasses import dataclass
from typing import NamedTuple

from andon.base.columns import Floats
from andon.base.messages import Message
from andon.desks.supply.planning.plan import Plan

WAIT, SURE, SURE_OVER_LIMIT = "wait", "sure", "sure-over-limit"


@dataclass(frozen=True)
class Budget:
    """Bounds a search. Steps, unlike seconds, give the same answer on every machine."""

    seconds: float | None = 5.0
    steps: int | None = None
    samples: int | None = None  # of arrivals, for each option. None: as many as the seconds allow


@dataclass(frozen=True)
class Bound:
    """No plan within the limit has fewer firm orders late, nor, with as many, a lower cost."""

    firm_late: tuple[int, ...]
    cost: float


class Chances(NamedTuple):
    by_order: Floats  # of shipping on time; NaN where it needs a delivery that there is no evidence for
    together: float | None  # that all of the orders which the plan has on time are
    samples: int


class Assurance(NamedTuple):
    """The answer to a request for a plan that is sure."""

    percent: float
    met: bool
    summary: Message


@dataclass(frozen=True)
class Option:
    id: str
    plan: Plan
    approvable: bool  # its suppliers are approved and it is within the limit
    feasible: bool  # approvable, and no firm order is late
    reasons: tuple[Message, ...]
    proven_best: bool
    chances: Chances | None = None
    sure: bool | None = None  # None unless that was asked, and there is evidence


@dataclass(frozen=True)
class Recovery:
    options: tuple[Option, ...]  # waiting comes first
    recommended: str
    bound: Bound
    assurance: Assurance | None = None

    @property
    def best(self) -> Option:
        return next(option for option in self.options if option.id == self.recommended)
