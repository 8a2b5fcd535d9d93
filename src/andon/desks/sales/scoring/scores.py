"""What scoring gives."""

from dataclasses import dataclass
from typing import Literal

from andon.base.columns import Floats, Ints
from andon.base.messages import Message
from andon.desks.sales.scoring.messages import LEFT_OUT

# A score that rounds to 0 or 100% would read as lost or won.
LOWEST, HIGHEST = 0.006, 0.994


@dataclass(frozen=True, slots=True)
class LeftOut:
    column: str
    leaks: bool  # it gives the outcome away
    reason: Message


@dataclass(frozen=True, eq=False)
class Scores:
    """The arrays have one row for each open lead, in the order in which the leads were given."""

    method: Literal["learned", "rules"]
    verdict: Message
    scores: Floats
    # Leads share their reasons, so each holds positions in `reason_list`, the weightiest first and -1 for none.
    reason_list: tuple[Message, ...]
    reason_positions: Ints
    auc: float | None = None
    used: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def usable(self) -> bool:
        return self.method == "learned"

    @property
    def notes(self) -> list[Message]:
        """The verdict, and each column that gives the outcome away."""
        return [
            self.verdict,
            *(LEFT_OUT(column=each.column, reason=each.reason) for each in self.left_out if each.leaks),
        ]

    def reasons(self) -> list[tuple[Message, ...]]:
        known = self.reason_list
        return [tuple(known[at] for at in row if at >= 0) for row in self.reason_positions.tolist()]
