"""What the floor shows of itself: only what sensors, counters and a plant's own systems would know."""

from functools import cache
from typing import Any

from andon.simulators.fleet.controls import PRICES
from andon.simulators.fleet.floor import Floor
from andon.simulators.fleet.line import Line
from andon.simulators.fleet.machine import RUNNING, Machine

Reading = dict[str, Any]

_EVENT_FIELDS = {
    "state": ("state", "reason"),
    "count": ("good", "scrap", "health"),
    "action": ("action", "cost_minor", "request_key"),
}
_WORN_BELOW, _HOT_ABOVE_C, _SHAKING_ABOVE_MMS = 0.7, 68, 4.5
_NEW = {"health": 1.0, "temperature_c": 48.0, "vibration_mms": 1.4}


def snapshot(floor: Floor) -> Reading:
    layout, shift = floor.layout, floor.shift
    return {
        "plant": layout.plant,
        "scenario": floor.scenario,
        "timezone": layout.timezone,
        "currency": layout.currency,
        "latest_seq": floor.latest_seq,
        "shifts": [
            {"shift": each.name, "days": each.days, "start": f"{each.start:%H:%M}", "end": f"{each.end:%H:%M}"}
            for each in layout.shifts
        ],
        "shift": {"name": shift.name, "start": floor.spell(shift.start), "end": floor.spell(shift.end)},
        "actions": {kind: price._asdict() for kind, price in PRICES.items()},
        "intake": intake(floor),
        "lines": [_line(floor, line) for line in floor.lines.values()],
        "machines": _machines(floor),
    }


def intake(floor: Floor) -> Reading:
    lines = floor.lines.values()
    return {
        "queue_len": sum(line.queue_len for line in lines),
        "in_progress": sum(-(-sum(line.pieces[1:-1]) // line.batch_size) for line in lines),
        "completed": sum(line.pieces[-1] // line.batch_size for line in lines),
        "supply": {line.plan.product: line.supply for line in lines},
    }


def summary(floor: Floor) -> Reading:
    machines = _machines(floor)
    ideal_seconds = sum(each["shift_good"] * each["ideal_cycle_seconds"] for each in machines)
    planned_seconds = 60 * sum(map(_planned_minutes, floor.machines.values()))
    ends = [each for each in machines if each["end_of_line"]]
    return {
        "average_oee": _ratio(ideal_seconds, planned_seconds),
        "total_throughput_per_hour": round(sum(each["throughput_per_hour"] for each in ends), 1),
        "total_target_per_hour": sum(line.plan.target_per_hour for line in floor.lines.values()),
        "batches_completed": intake(floor)["completed"],
        "at_risk_machine_ids": [each["id"] for each in machines if each["at_risk"]],
    }


def events(floor: Floor, since: int, limit: int) -> Reading:
    skipped = max(since + 1 - floor.first_seq, 0)
    machines, spell, listed = list(floor.machines.values()), cache(floor.spell), []
    for seq, (time, index, type, values) in enumerate(
        floor.events[skipped : skipped + limit], floor.first_seq + skipped
    ):
        event = {
            "seq": seq,
            "event_id": f"{floor.run_id}-{seq}",
            "event_type": type,
            "time": spell(time),
            "machine": machines[index].station.id,
            "line": machines[index].line,
            "fact_label": "Executed" if type == "action" else "Observed",
            "consumers": ["monitor", "optimize"],
        }
        event.update(zip(_EVENT_FIELDS[type], values, strict=True))
        listed.append(event)
    return {
        "contract_version": "2",
        "scenario": floor.scenario,
        "first_seq": floor.first_seq,
        "latest_seq": floor.latest_seq,
        "warnings": [f"Events before {floor.first_seq} are no longer kept."] * (since + 1 < floor.first_seq),
        "events": listed,
    }


def _line(floor: Floor, line: Line) -> Reading:
    ends = [each for each in line.machines if each.station.stage == line.last_stage]
    return {
        "id": line.plan.id,
        "machines": [each.station.id for each in line.machines],
        "target_per_shift": sum(_target_per_shift(floor, line, each) for each in ends),
        "good": sum(each.good - each.before_shift[0] for each in ends),
        "spare_operators": line.spare_operators,
        "intake": {
            "product": line.plan.product,
            "queue_len": line.queue_len,
            "batch_size": line.batch_size,
            "supply": line.supply,
        },
    }


def _machines(floor: Floor) -> list[Reading]:
    return [_machine(floor, line, each) for line in floor.lines.values() for each in line.machines]


def _machine(floor: Floor, line: Line, machine: Machine) -> Reading:
    station, (state, reason) = machine.station, machine.state
    live = _effectiveness(machine) | _condition(machine)
    baseline = _NEW | {"performance": round(machine.best_performance, 4)}
    warnings = {
        "LOW_HEALTH": live["health"] < _WORN_BELOW,
        "HIGH_TEMPERATURE": live["temperature_c"] > _HOT_ABOVE_C,
        "HIGH_VIBRATION": live["vibration_mms"] > _SHAKING_ABOVE_MMS,
        "FAULT": state == "down",
    }
    return live | {
        "id": station.id,
        "index": machine.index,
        "cell": machine.line,
        "line": machine.line,
        "type": station.type,
        "work_center": station.type,
        "stage": station.stage,
        "end_of_line": station.stage == line.last_stage,
        "status": state if state in ("running", "down") else "idle",
        "state": state,
        "status_reason": reason,
        "status_since": floor.spell(machine.since or floor.origin),
        "ideal_cycle_seconds": station.ideal_cycle_seconds,
        "target_per_hour": round(_target_per_hour(line, machine), 1),
        "target_per_shift": _target_per_shift(floor, line, machine),
        "buffer": line.pieces[station.stage] if station.stage else None,
        "buffer_capacity": line.capacity if station.stage else None,
        "speed_factor": machine.speed,
        "extra_operator": machine.extra_operator,
        "at_risk": any(warnings.values()),
        "warning_codes": [code for code, raised in warnings.items() if raised],
        "baseline": baseline,
        "diff": {name: None if live[name] is None else round(live[name] - was, 4) for name, was in baseline.items()},
    }


def _effectiveness(machine: Machine) -> Reading:
    """Over the shift so far. A ratio of nothing is null, never zero."""
    good, scrap = machine.good - machine.before_shift[0], machine.scrap - machine.before_shift[1]
    planned, running = _planned_minutes(machine), machine.shift_minutes.get("running", 0)
    ideal_minutes = machine.station.ideal_cycle_seconds / 60
    return {
        "good_count": machine.good,
        "scrap_count": machine.scrap,
        "shift_good": good,
        "shift_scrap": scrap,
        "availability": _ratio(running, planned),
        "performance": _ratio((good + scrap) * ideal_minutes, running),
        "quality": _ratio(good, good + scrap),
        "oee": _ratio(good * ideal_minutes, planned),
        "defect_rate": _ratio(100 * scrap, good + scrap),
        "throughput_per_hour": round(60 * machine.pieces_per_minute * (machine.state == RUNNING), 1),
        "downtime_minutes": machine.shift_minutes.get("down", 0),
    }


def _condition(machine: Machine) -> Reading:
    worn, load = 1 - machine.health, machine.speed**2 if machine.state == RUNNING else 0
    return {
        "health": round(machine.health, 4),
        "temperature_c": round(30 + (_NEW["temperature_c"] - 30 + 55 * worn) * max(load, 0.4), 1),
        "vibration_mms": round((_NEW["vibration_mms"] + 8 * worn) * load, 2),
        "runtime_hours": round(machine.run_minutes / 60, 2),
        "hours_since_service": round(machine.minutes_since_service / 60, 2),
    }


def _planned_minutes(machine: Machine) -> int:
    return sum(machine.shift_minutes.values()) - machine.shift_minutes.get("planned", 0)


def _target_per_hour(line: Line, machine: Machine) -> float:
    return line.plan.target_per_hour / sum(each.stage == machine.station.stage for each in line.plan.stations)


def _target_per_shift(floor: Floor, line: Line, machine: Machine) -> int:
    return round(_target_per_hour(line, machine) * (floor.shift.end - floor.shift.start) / 3600)


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None
