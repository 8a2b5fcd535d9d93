"""The fleet API's snapshots and events as records. A server with no events gives only what its rates imply."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from andon.base.tables.words import WEEK, read_clock, read_days
from andon.base.working_time import DAY, HOUR
from andon.desks.fleet.logs.events import GOOD, PLANT, SCRAP, UNWATCHED, Events, Recorder, State
from andon.desks.fleet.logs.layout import Layout, Machine, Weekly
from andon.desks.fleet.logs.shifts import shifts_between
from andon.desks.fleet.logs.state_words import state_words, word_key

Json = Mapping[str, Any]

INTAKE_QUEUE = "intake_queue"
_INTAKE = {"queue_len": INTAKE_QUEUE, "batch_size": "intake_batch_size", "supply": "intake_supply"}
_TELEMETRY = (
    *("health", "temperature_c", "vibration_mms", "runtime_hours", "hours_since_service"),
    *("buffer", "buffer_capacity", "speed_factor", "extra_operator"),
)
_REPORTED = ("availability", "performance", "quality", "oee", "throughput_per_hour", "downtime_minutes")
_TELEMETRY_SECONDS = 60
_LONGEST_GAP_SECONDS = HOUR / 4  # between two readings, for the state to be taken as unchanged in between
_PERIOD_SECONDS = 300
_SHIFT_HOURS = 8
_FIRST_SHIFT_SECONDS = 6 * HOUR
_WORDS = state_words({})


class Reading(NamedTuple):
    events: Events
    layout: Layout
    now: float
    cursor: Json  # to be given back with the next snapshot


def has_events(snapshot: Json) -> bool:
    return "latest_seq" in snapshot and "time" in snapshot


def is_simulated(snapshot: Json) -> bool:
    return snapshot.get("simulated") is True or snapshot.get("simulator") == "andon"


def seq_reached(snapshot: Json, cursor: Json) -> int:
    """The server's numbers start again with each run."""
    same_run = cursor.get("run_id") == snapshot.get("run_id") and cursor.get("seq", 0) <= snapshot["latest_seq"]
    return int(cursor.get("seq", 0)) if same_run else 0


def interpret(snapshot: Json, events: Sequence[Json], cursor: Json, at: float, tables: Layout) -> Reading:
    """`at` is the time of asking, for a server with no clock. `tables` is what the user has said of the fleet."""
    first_shift = cursor.get("first_shift", _first_shift(snapshot, at))
    recorder, layout = Recorder(), _layout(snapshot, first_shift)
    if has_events(snapshot):
        now, changed, reached = _with_events(recorder, snapshot, events, cursor)
    else:
        now, changed, reached = _without_events(recorder, snapshot, cursor, at, tables if tables.shifts else layout)
    sampled = cursor.get("sampled", -math.inf)
    if changed or not 0 < now - sampled < _TELEMETRY_SECONDS:
        _telemetry(recorder, snapshot, sampled := now)
    return Reading(
        recorder.events(), layout, now, {**reached, "sampled": sampled, "time": now, "first_shift": first_shift}
    )


def _first_shift(snapshot: Json, at: float) -> float:
    """When in the day the assumed shifts begin. A server that only counts minutes began one at its minute 0."""
    if has_events(snapshot) or (minute := _number(snapshot, "simulation_minute")) is None:
        return _FIRST_SHIFT_SECONDS
    return 60 * (at // 60 - max(minute % (60 * _SHIFT_HOURS) // 1, 1)) % (_SHIFT_HOURS * HOUR)


def _with_events(recorder: Recorder, snapshot: Json, events: Sequence[Json], cursor: Json) -> tuple[float, bool, Json]:
    now, since, latest = _instant(snapshot["time"]), seq_reached(snapshot, cursor), int(snapshot["latest_seq"])
    events = [event for event in events if since < event["seq"] <= latest]
    if not since or len(events) < latest - since:
        # Events were missed, so nothing is known from the last reading until each machine's next state.
        for machine in snapshot["machines"]:
            if cursor.get("time", math.inf) < now:
                recorder.state(str(machine["id"]), math.nextafter(cursor["time"], math.inf), State.UNKNOWN)
            began = _instant(machine["status_since"]) if machine.get("status_since") else now
            recorder.state(str(machine["id"]), began, *_state(machine, snapshot))
    for event in events:
        kind, machine, time = event["event_type"], str(event.get("machine") or ""), _instant(event["time"])
        if kind == "count":
            recorder.reading(machine, time, GOOD, float(event["good"]))
            recorder.reading(machine, time, SCRAP, float(event.get("scrap") or 0))
            _numbers(recorder, machine, time, event, ("health",))
        elif kind == "state":
            recorder.state(machine, time, _known(event["state"]), str(event.get("reason") or ""))
        elif kind == "action":
            cost = _number(event, "cost_minor")
            subject = machine or str(event.get("line") or PLANT)
            recorder.action(subject, time, str(event["action"]), str(event["event_id"]), _or(cost, math.nan))
    acted = any(event["event_type"] == "action" for event in events)
    return now, acted, {"run_id": snapshot.get("run_id"), "seq": latest}


def _without_events(
    recorder: Recorder, snapshot: Json, cursor: Json, at: float, calendar: Layout
) -> tuple[float, bool, Json]:
    # Its rates are per hour of its own clock, which may run faster than ours.
    minute, before = _number(snapshot, "simulation_minute"), cursor.get("time", -math.inf)
    goes_on = minute is not None and minute >= _or(cursor.get("minute"), math.inf)
    now = before + 60 * (minute - cursor["minute"]) if goes_on else max(at, before)
    watched = "counted" in cursor and now - before <= _LONGEST_GAP_SECONDS
    hours, times = ((now - before) / HOUR, [now]) if watched else _unwatched(calendar, before, now)
    # However often it is asked, a count is made once a minute.
    counts = not watched or now - cursor["counted"] >= _TELEMETRY_SECONDS
    seen, changed = {}, False
    for machine in snapshot["machines"]:
        name, (state, reason) = str(machine["id"]), _state(machine, snapshot)
        rate, worn = max(_or(_number(machine, "throughput_per_hour"), 0), 0), _number(machine, "hours_since_service")
        last = cursor.get("machines", {}).get(name)
        if last and not watched:
            recorder.state(name, math.nextafter(before, math.inf), State.UNKNOWN)
        if not (last and watched and last["state"] == [state.word, reason]):
            recorder.state(name, now, state, reason)
            changed = True
        if last and worn is not None and worn < _or(last["worn"], 0):
            recorder.action(name, now, "service")
            changed = True
        usual = _or(_number(machine, "target_per_hour"), 0) * _or(_number(machine, "oee"), 0)
        good = last["uncounted"] + hours * last["rate"] if last and watched else hours * (rate or usual)
        if counts:
            _spread(recorder, machine, good, times)
        if not watched:
            _unwatched_states(recorder, machine, state, hours * HOUR, now)
        seen[name] = {"state": [state.word, reason], "rate": rate, "worn": worn, "uncounted": 0 if counts else good}
    return now, changed, {"minute": minute, "machines": seen, "counted": now if counts else cursor["counted"]}


def _spread(recorder: Recorder, machine: Json, good: float, times: Sequence[float]) -> None:
    defects = min(max(_or(_number(machine, "defect_rate"), 0), 0), 99)
    for time in times:
        recorder.reading(str(machine["id"]), time, GOOD, good / len(times))
        recorder.reading(str(machine["id"]), time, SCRAP, good / len(times) * defects / (100 - defects))


def _unwatched_states(recorder: Recorder, machine: Json, state: State, seconds: float, now: float) -> None:
    """Its availability tells for how long it ran, though not when. The rest is its downtime, and any present wait."""
    availability = min(max(_or(_number(machine, "availability"), 1), 0), 1)
    downtime = _or(_number(machine, "downtime_minutes"), math.inf if state is State.DOWN else 0)
    shares = {"running": availability * seconds, "down": min((1 - availability) * seconds, max(60 * downtime, 0))}
    if state in (State.STARVED, State.IDLE):
        shares[state.word] = seconds - sum(shares.values())
    for word, value in shares.items():
        recorder.reading(str(machine["id"]), now, UNWATCHED[word], value)


def _unwatched(calendar: Layout, before: float, now: float) -> tuple[float, list[float]]:
    """The hours of this shift that nobody watched, and the ends of even periods to spread their output over."""
    shifts = shifts_between(calendar, (), now, now)
    began = float(shifts.start[index]) if (index := shifts.latest(now)) >= 0 else now
    first, last = float(shifts.clock(max(before, began))), float(shifts.clock(now))
    ends = np.linspace(first, last, math.ceil((last - first) / _PERIOD_SECONDS) + 1)[1:]
    return (last - first) / HOUR, np.minimum(shifts.instant(ends), now).tolist()


def _telemetry(recorder: Recorder, snapshot: Json, now: float) -> None:
    names = _TELEMETRY if has_events(snapshot) else _TELEMETRY + _REPORTED
    for machine in snapshot["machines"]:
        _numbers(recorder, str(machine["id"]), now, machine, names)
        if not has_events(snapshot) and (best := _number(machine.get("baseline") or {}, "performance")):
            recorder.reading(str(machine["id"]), now, "baseline_performance", best)
    intakes = {PLANT: snapshot.get("intake")} | {line["id"]: line.get("intake") for line in snapshot.get("lines", ())}
    for subject, intake in intakes.items():
        for field_name, channel in _INTAKE.items():
            if (value := _amount(intake or {}, field_name)) is not None:
                recorder.reading(str(subject), now, channel, value)
    for line in snapshot.get("lines", ()):
        _numbers(recorder, str(line["id"]), now, line, ("spare_operators",))


def _state(machine: Json, snapshot: Json) -> tuple[State, str]:
    reason = str(machine.get("status_reason") or "")
    if machine.get("state"):
        return _known(machine["state"]), reason
    state, no_intake = _known(machine.get("status")), _number(snapshot.get("intake") or {}, "queue_len") == 0
    starved = reason in ("material_starvation", "awaiting_product") or (state is State.IDLE and no_intake)
    return State.STARVED if starved else state, reason


def _layout(snapshot: Json, first_shift: float) -> Layout:
    starts = [first_shift + number * _SHIFT_HOURS * HOUR for number in range(3)]
    assumed = tuple(
        Weekly(name, tuple(range(7)), start, (start + _SHIFT_HOURS * HOUR) % DAY)
        for name, start in zip(("first", "second", "third"), starts, strict=True)
    )
    shifts = tuple(map(_shift, snapshot.get("shifts", ())))
    targets = {str(line["id"]): _number(line, "target_per_shift") for line in snapshot.get("lines", ())}
    layout = Layout(
        str(snapshot.get("timezone") or "UTC"),
        str(snapshot.get("plant") or ""),
        str(snapshot.get("currency") or ""),
        tuple(map(_machine, snapshot["machines"])),
        shifts or assumed,
        line_targets={line: target for line, target in targets.items() if target is not None},
        output_inferred=not has_events(snapshot),
    )
    return replace(layout, timezone=layout.zone.key)


def _machine(given: Json) -> Machine:
    hourly, stage = _number(given, "target_per_hour"), _number(given, "stage")
    return Machine(
        str(given["id"]),
        str(given.get("line") or given.get("cell") or ""),
        _number(given, "ideal_cycle_seconds") or (HOUR / hourly if hourly else None),
        _or(_number(given, "target_per_shift"), hourly and _SHIFT_HOURS * hourly),
        None if stage is None else int(stage),
        work_center=str(given.get("work_center") or ""),
        type=str(given.get("type") or ""),
    )


def _shift(given: Json) -> Weekly:
    days, start, end = read_days(given["days"]), read_clock(given["start"]), read_clock(given["end"])
    if days is None or start is None or end is None:
        raise ValueError(f"the shift {given['shift']!r} has no days or times")
    return Weekly(str(given["shift"]), tuple(map(WEEK.index, days.split())), start, end)


def _numbers(recorder: Recorder, machine: str, time: float, given: Json, names: Sequence[str]) -> None:
    for name in names:
        if (value := _number(given, name)) is not None:
            recorder.reading(machine, time, name, value)


def _number(given: Json, name: str) -> float | None:
    """What is missing stays missing, and never becomes zero."""
    value = given.get(name)
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


def _amount(given: Json, name: str) -> float | None:
    """A number, or the sum of one for each product."""
    if isinstance(each := given.get(name), Mapping):
        return sum(_number(each, product) or 0 for product in each)
    return _number(given, name)


def _or(value: Any, otherwise: Any) -> Any:
    return otherwise if value is None else value


@lru_cache(256)
def _known(word: str | None) -> State:
    return _WORDS.get(word_key(str(word)), State.UNKNOWN)


@lru_cache(256)
def _instant(text: str) -> float:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError(f"the time {text!r} has no offset")
    return moment.timestamp()
