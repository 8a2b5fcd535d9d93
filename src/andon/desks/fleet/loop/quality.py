"""How far the records, and so the answers, can be trusted."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any

from andon.base.messages import Message
from andon.desks.fleet.forecasting.forecast import Forecast
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import messages
from andon.desks.fleet.loop.situation import Confidence, DataQuality, Line, Machine
from andon.desks.fleet.loop.terms import served
from andon.desks.fleet.measures.messages import DOUBTS, OVER_IDEAL
from andon.desks.fleet.measures.oee import shift_so_far

_TELEMETRY = (
    *("availability", "performance", "quality", "oee", "health"),
    *("throughput_per_hour", "defect_rate", "temperature_c", "vibration_mms"),
)
_QUIET_MINUTES = 60
_MOST_NAMED = 5
# What the score keeps when a share is zero.
_WITH_NONE_COMPLETE, _WITH_NO_STATES, _WITH_NO_HISTORY = 0.5, 0.8, 0.4


def assess(
    floor: Floor, machines: Sequence[Machine], line: Line, outlook: Forecast | None, snapshot: Mapping[str, Any]
) -> tuple[DataQuality, Confidence]:
    """Completeness is the fleet's. The confidence is that of the one line."""
    lacking = _lacking_telemetry(snapshot)
    incomplete = [each.machine for each in machines if each.machine in lacking or _has_gaps(floor, each)]
    latest = floor.last_heard
    warnings = [*_warnings(floor, line, outlook, incomplete), *_doubts(floor, line)]
    quality = DataQuality(
        completeness=1 - len(incomplete) / len(machines),
        latest_timestamp=None if latest is None else floor.local(latest),
        latency_seconds=None if latest is None else floor.now - latest,
        warnings=warnings,
    )
    return quality, _confidence(floor, line, outlook, set(incomplete))


def _has_gaps(floor: Floor, machine: Machine) -> bool:
    """It has sent nothing at all, or lacks in this shift a kind of record that it has sent before."""
    log = floor.log(machine.machine)
    no_state, no_count = machine.state is None, machine.good is None and machine.state in (None, "running")
    return (no_state and (log.has_states or no_count)) or (no_count and len(log.counts) > 0)


def _lacking_telemetry(snapshot: Mapping[str, Any]) -> set[str]:
    """Judged on the source's own reply, before any value could be filled in."""
    return {
        id for id, each in served(snapshot).items() if any(type(each.get(n)) not in (int, float) for n in _TELEMETRY)
    }


def _warnings(floor: Floor, line: Line, outlook: Forecast | None, incomplete: Sequence[str]) -> Iterator[Message]:
    if incomplete:
        yield messages.INCOMPLETE(count=len(incomplete), machines=tuple(incomplete[:_MOST_NAMED]))
    quiet = (min(floor.now, line.shift_end.timestamp()) - (floor.last_heard or floor.now)) / 60
    if quiet > _QUIET_MINUTES:
        yield messages.QUIET(minutes=round(quiet))
    if line.downtime_minutes is None:
        yield messages.NO_STATES(line=line.line)
    if line.rates.oee is None and not all(floor.machines[each].ideal_cycle_seconds for each in _members(floor, line)):
        yield messages.NO_IDEAL_CYCLE(line=line.line)
    if (line.rates.performance or 0) > 1:
        yield OVER_IDEAL(machines=line.line)
    if outlook and outlook.seconds_left and outlook.assumed_share > 0.5:
        yield messages.LITTLE_HISTORY(line=line.line)


def _doubts(floor: Floor, line: Line) -> Iterator[Message]:
    logs = [floor.log(name) for name in _members(floor, line)]
    recent = [(log.machine.id, {d.kind for d in log.doubts if d.end > line.shift_start.timestamp()}) for log in logs]
    for kind, phrase in DOUBTS.items():
        if names := [name for name, kinds in recent if kind in kinds]:
            yield phrase(machines=tuple(names[:_MOST_NAMED]))


def _confidence(floor: Floor, line: Line, outlook: Forecast | None, incomplete: set[str]) -> Confidence:
    members = _members(floor, line)
    complete = sum(name not in incomplete for name in members) / len(members)
    logs = [log for log in map(floor.log, members) if log.has_states]
    timed = shift_so_far(logs)
    inferred = sum(each[log.shifts.latest(floor.now)] for log in logs for each in log.unwatched_seconds.values()) / 60
    known = max(1 - float(timed.unknown_minutes + inferred) / timed.planned_minutes, 0) if timed.planned_minutes else 0
    learned = (1 - outlook.assumed_share if line.minutes_remaining else 1) if outlook else 0
    shares = (_WITH_NONE_COMPLETE, complete), (_WITH_NO_STATES, known), (_WITH_NO_HISTORY, learned)
    score = prod(least + (1 - least) * share for least, share in shares)
    explanation = messages.CONFIDENCE(
        complete=round(100 * complete),
        known=round(100 * known),
        learned=round(100 * learned),
    )
    return Confidence(score=round(score, 2), explanation=explanation)


def _members(floor: Floor, line: Line) -> Sequence[str]:
    return floor.lines[line.line].machines
