"""The words that machines and people use for each state. A mapping adds others, or overrides these."""

from collections.abc import Mapping

from andon.base.tables.specs import keys_of, name_key
from andon.desks.fleet.logs.events import State

# Beside everyday words, those of MTConnect's execution and of PackML. Numbers differ by machine, so they need mapping.
_SPELLINGS = {
    State.RUNNING: "run, active, producing, production, execute, executing, working, operating, in cycle",
    State.DOWN: "fault, faulted, failure, breakdown, broken, error, alarm, aborted, aborting, clearing, repair, "
    "downtime, unplanned stop, unplanned downtime, stop, stopped, interrupted",
    State.IDLE: "ready, standby, wait, waiting, paused, held, holding, unholding, complete, completed, completing, "
    "stopping, feed hold, optional stop, program stopped, program optional stop, program completed",
    State.STARVED: "starving, no material, material starvation, awaiting product, suspended, suspending, unsuspending",
    State.BLOCKED: "blocking, outfeed full, downstream full",
    State.SETUP: "changeover, tool change, adjustment, starting, resetting, warm up",
    State.PLANNED: "planned stop, planned downtime, planned maintenance, break, lunch, not scheduled, off shift",
    State.UNKNOWN: "unavailable, offline, no data, disconnected",
}
_STATES = {key: state for state, words in _SPELLINGS.items() for key in keys_of(state.word, words)}


def word_key(word: str) -> str:
    """A number keeps its sign and point, and 1.0 is 1."""
    try:
        return repr(float(word))
    except ValueError:
        return name_key(word)


def state_words(mapping: Mapping[str, State]) -> dict[str, State]:
    """To be looked up by `word_key`."""
    return _STATES | {word_key(word): state for word, state in mapping.items()}


def reason_for(word: str, state: State, reason: str | None) -> str:
    """Where a stop has no reason, the machine's own word for it is the next best thing."""
    own_word = state not in (State.RUNNING, State.UNKNOWN) and name_key(word) != state.word
    return reason or (word if own_word else "")
