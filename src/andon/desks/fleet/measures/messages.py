"""What an OEE report warns of."""

from andon.base.messages import Phrase
from andon.desks.fleet.logs.doubts import DoubtKind

OVER_IDEAL = Phrase(
    "fleet.oee.over_ideal", "Performance is over 100% on {machines}. The ideal cycle is likely wrong, or the states."
)
NO_IDEAL = Phrase(
    "fleet.oee.no_ideal", "There is no performance or OEE for {machines}, which need counts and ideal_cycle_seconds."
)
NO_STATES = Phrase("fleet.oee.no_states", "There is no availability for {machines}, which have no known state.")
UNKNOWN_TIME = Phrase(
    "fleet.oee.unknown_time", "The state is unknown for {minutes} planned minutes, which do not count as running."
)
OUTSIDE_SHIFTS = Phrase(
    "fleet.oee.outside_shifts",
    "Left out {good} good pieces that were counted outside every shift. Check the shifts and the timezone, or add "
    "an overtime table.",
)
SCRAP_RISES = Phrase(
    "fleet.oee.scrap_rises",
    "The scrap of {machines} never falls. If it is a running total, name its column scrap_counter.",
)
DOUBTS = {
    DoubtKind.RESET: Phrase("fleet.oee.reset", "A counter was reset on {machines}. Counting went on from zero."),
    DoubtKind.ROLLOVER: Phrase("fleet.oee.rollover", "A counter rolled over on {machines}. No piece was lost."),
    DoubtKind.SPIKE: Phrase("fleet.oee.spike", "A counter spiked and came back on {machines}. That was ignored."),
    DoubtKind.JUMP: Phrase("fleet.oee.jump", "A counter jumped on {machines}. The jump was not counted as output."),
    DoubtKind.STUCK: Phrase("fleet.oee.stuck", "The count stood still on {machines} while running. It may be stuck."),
    DoubtKind.SILENT: Phrase("fleet.oee.silent", "The feed went silent on {machines}. That time is unknown."),
    DoubtKind.CONFLICT: Phrase("fleet.oee.conflict", "Different counts share a time on {machines}. They were added."),
}
