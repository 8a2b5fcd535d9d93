"""What cleaning found in a machine's records."""

from enum import StrEnum
from typing import NamedTuple


class DoubtKind(StrEnum):
    RESET = "counter_reset"
    ROLLOVER = "counter_rollover"
    SPIKE = "counter_spike"
    JUMP = "counter_jump"
    STUCK = "stuck_counter"
    SILENT = "silent_feed"
    CONFLICT = "conflicting_counts"


class Doubt(NamedTuple):
    kind: DoubtKind
    start: float
    end: float
