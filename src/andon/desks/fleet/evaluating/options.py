"""What Evaluate is told, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from andon.base.messages import Message

Kind = Literal["resolve", "service", "release", "speed", "resequence", "operator", "nothing"]
Result = Literal["pass", "fail", "unknown"]

KINDS: tuple[Kind, ...] = ("resolve", "service", "release", "speed", "resequence", "operator")
SPEED_PERCENT = 8
LEAST_HEALTH_FOR_SPEED = 0.70


@dataclass(frozen=True, slots=True)
class Price:
    """None is unknown."""

    cost_minor: int | None = None  # a release's is for each batch
    minutes: float | None = None  # for which the action stops the machine


@dataclass(frozen=True, slots=True)
class Terms:
    prices: Mapping[str, Price] = field(default_factory=dict)  # by kind; else what past actions cost and took
    unit_value_minor: float | None = None  # what one more good piece is worth; without it, cost only breaks ties


@dataclass(frozen=True, slots=True)
class Check:
    constraint: Message
    result: Result


@dataclass(frozen=True, slots=True)
class Ground:
    """What one effect of an action rests on."""

    text: Message
    learned: bool  # from recorded events; else it is an assumption


@dataclass(frozen=True, slots=True, kw_only=True)
class Option:
    kind: Kind
    machine: str | None  # None for doing nothing
    batches: int | None = None  # to release
    recovered: float = 0  # the mean gain in good pieces by the shift's end, and its 80% interval
    recovered_low: float = 0
    recovered_high: float = 0
    forecast_after: float | None = None  # the median
    chance_after: float | None = None
    cost_minor: int | None = None
    risk: Literal["low", "medium", "high"] = "low"  # by the simulated chance of ending up worse off
    score: float = 0  # pieces recovered less the cost in pieces; 0 where it is not feasible
    worthwhile: bool = False  # it would be recommended if those before it were gone
    checks: Sequence[Check] = ()
    grounds: Sequence[Ground] = ()
    rejection: Message | None = None

    @property
    def feasible(self) -> bool:
        return self.rejection is None


@dataclass(frozen=True, slots=True)
class Evaluation:
    options: Sequence[
        Option
    ]  # the best of each kind: the recommended, feasible ones by score, then the others, and doing nothing last
    recommended: Option
    assumptions: Sequence[Message]  # of the model as a whole
