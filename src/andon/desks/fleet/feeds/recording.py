"""A feed's values to records, under its mappings. A value that cannot be used raises `ValueError`, which says why."""

import math
from typing import Any

from andon.base.tables.limits import ID_CHARACTERS
from andon.base.tables.specs import LARGEST_NUMBER
from andon.desks.fleet.feeds.declared import Feed
from andon.desks.fleet.logs.events import (
    COUNTER,
    GOOD,
    SCRAP,
    SCRAP_COUNTER,
    STATES,
    Events,
    Recorder,
    State,
)
from andon.desks.fleet.logs.layout import Layout, id_key
from andon.desks.fleet.logs.state_words import reason_for, state_words, word_key

MOST_MACHINES = 10_000
_COUNTED = (GOOD, SCRAP, COUNTER, SCRAP_COUNTER)
_TELEMETRY_SECONDS = 60
_YEAR_2000 = 946_684_800
_CLOCK_AHEAD_SECONDS = 300


class FeedRecorder:
    """It keeps in `cursor` the machines that it has met, and when each one's telemetry was last kept."""

    def __init__(self, feed: Feed, tables: Layout, cursor: dict[str, Any]) -> None:
        self.skipped: list[str] = []
        self._cursor, self._recorder = cursor, Recorder()
        self._met: dict[str, dict[str, float]] = cursor.setdefault("met", {})
        self._words = state_words(
            {word: STATES[state] for word, state in {**tables.state_words, **feed.states}.items()}
        )
        self._names = {id_key(machine.id): machine.id for machine in tables.machines}
        self._names |= {id_key(theirs): ours for theirs, ours in feed.machines.items()}

    def lose_track(self) -> None:
        """Records since the cursor's time are lost, so no state is known until each machine's next."""
        if "time" in self._cursor:
            lost_at = self._cursor["lost_at"] = math.nextafter(self._cursor["time"], math.inf)
            for machine in self._met:
                self._recorder.state(machine, lost_at, State.UNKNOWN)

    def meaning(self, word: str) -> State | None:
        return self._words.get(word_key(word))

    def state(self, machine: str, time: float, word: str, reason: str = "") -> None:
        """An unknown word still ends the state before it."""
        state = self.meaning(word)
        said = "" if state is None else reason_for(word, state, reason)[:ID_CHARACTERS]
        self._recorder.state(self._id(machine), time, state or State.UNKNOWN, said)
        if state is None:
            self.skip(f"{machine}: the state {word[:80]!r} is not known. Map it under the feed's states")

    def reading(self, machine: str, time: float, channel: str, given: object) -> None:
        try:
            value = float(given) if isinstance(given, int | float | str) else math.nan
        except (ValueError, OverflowError):
            value = math.nan
        if not (0 if channel in (GOOD, SCRAP) else -LARGEST_NUMBER) <= value <= LARGEST_NUMBER:
            raise ValueError(f"{str(given)[:80]!r} is not a number for {channel}")
        name = self._id(machine)
        if channel not in _COUNTED:
            if abs(time - self._met[name].get(channel, -math.inf)) < _TELEMETRY_SECONDS:
                return
            self._met[name][channel] = time
        self._recorder.reading(name, time, channel, value)

    def action(self, machine: str, time: float, kind: str) -> None:
        self._recorder.action(self._id(machine), time, kind[:ID_CHARACTERS])

    def believable(self, time: float, now: float) -> float:
        """One machine with a wrong clock must not move the whole fleet's present."""
        if not _YEAR_2000 <= time <= now + _CLOCK_AHEAD_SECONDS:
            raise ValueError("its time is in the future or before 2000. Check the machine's clock and time zone")
        return time

    def skip(self, why: str) -> None:
        self.skipped.append("".join(filter(str.isprintable, why[:500])))

    def events(self) -> Events:
        return self._recorder.events()

    def _id(self, given: str) -> str:
        name = self._names.get(id_key(given), given)
        if name not in self._met:
            if not 0 < len(name) <= ID_CHARACTERS or not name.isprintable():
                raise ValueError("it names no machine, or one with an unusable name")
            if len(self._met) >= MOST_MACHINES:
                raise ValueError(f"the feed already has {MOST_MACHINES:,} machines")
            self._met[name] = {}
        return name
