"""How each machine and line stands in its latest shift."""

from dataclasses import replace
from math import inf

import numpy as np

from andon.desks.fleet.evaluating.returning import expected_return
from andon.desks.fleet.forecasting import forecast
from andon.desks.fleet.logs import layout
from andon.desks.fleet.logs.events import State
from andon.desks.fleet.logs.floor import Floor, MachineLog
from andon.desks.fleet.loop.situation import Band, Line, Machine, Rates
from andon.desks.fleet.measures.oee import Oee

_USUAL_SHIFTS, _FEWEST_SHIFTS = 20, 3
_READINGS = ("health", "temperature_c", "vibration_mms")


def with_usual_targets(floor: Floor) -> tuple[Floor, set[str]]:
    """Where a line has no target, the median of its last shifts with output stands in. Also says which lines."""
    usual = {
        name: target
        for name, line in floor.lines.items()
        if line.target_per_shift is None and (target := _usual_output(floor, line))
    }
    if usual:
        floor = replace(floor, layout=replace(floor.layout, line_targets={**floor.layout.line_targets, **usual}))
    return floor, set(usual)


def working_lines(floor: Floor) -> list[layout.Line]:
    """Those whose first shift has begun."""
    return [line for line in floor.lines.values() if floor.shifts(line.outputs[0]).latest(floor.now) >= 0]


def window(floor: Floor, machine: str) -> tuple[float, float]:
    """The start and end of its latest shift."""
    shifts = floor.shifts(machine)
    index = shifts.latest(floor.now)
    return (float(shifts.start[index]), float(shifts.end[index])) if index >= 0 else (floor.now, floor.now)


def machine_standing(floor: Floor, name: str, oee: Oee) -> Machine:
    log = floor.log(name)
    known = log.state is not State.UNKNOWN
    counted = len(log.counts.between(*window(floor, name))) > 0
    back = expected_return(floor, name) if log.state is State.DOWN else None
    return Machine(
        machine=name,
        line=log.machine.line or name,
        work_center=log.machine.work_center or None,
        state=log.state.word if known else None,
        reason=log.reason or None,
        since=floor.local(state_since(log)) if known else None,
        good=oee.good if counted else None,
        scrap=oee.scrap if counted else None,
        rates=rates_of(oee),
        downtime_minutes=oee.down_minutes if log.has_states else None,
        expected_return=None if back is None else floor.local(back),
        **{reading: floor.latest(name, reading) for reading in _READINGS},
    )


def state_since(log: MachineLog) -> float:
    """A stop that is given another reason is still the same stop."""
    others = np.flatnonzero(log.spells.state != log.spells.state[-1])
    return float(log.spells.start[others[-1] + 1 if len(others) else 0])


def line_standing(
    floor: Floor, line: layout.Line, oee: Oee, outlook: forecast.Forecast | None, *, assumed: bool
) -> Line:
    logs, target = [floor.log(name) for name in line.machines], line.target_per_shift
    clock = floor.shifts(line.outputs[0]).clock
    start, end = window(floor, line.outputs[0])
    whole, passed = float(clock(end) - clock(start)), float(clock(min(floor.now, end)) - clock(start))
    heard = any(len(log.counts.between(start, end)) or log.spells.between(start, end).state.any() for log in logs)
    outlook = outlook if heard else None
    return Line(
        line=line.id,
        shift_start=floor.local(start),
        shift_end=floor.local(end),
        heard=heard,
        good=sum(float(floor.log(name).counts.between(start, end).good.sum()) for name in line.outputs),
        good_inferred=floor.layout.output_inferred,
        target=target,
        target_assumed=assumed,
        planned=None if target is None or not heard else target * passed / whole,
        rates=rates_of(oee),
        downtime_minutes=oee.down_minutes if any(log.has_states for log in logs) else None,
        minutes_remaining=(whole - passed) / 60,
        final=band_of(floor, outlook.final) if outlook else None,
        chance=outlook.chance_of(target) if outlook and target is not None else None,
    )


def by_risk(line: Line) -> tuple[bool, bool, bool, float, float]:
    """First come records, a shift that still runs and a real target; then the lowest chance and largest shortfall."""
    chance = 0.5 if line.chance is None and line.planned and line.good < line.planned else line.chance
    behind = (line.planned or 0) - line.good if line.shortfall is None else line.shortfall
    return not line.heard, not line.minutes_remaining, line.target_assumed, inf if chance is None else chance, -behind


def rates_of(oee: Oee) -> Rates:
    return Rates(availability=oee.availability, performance=oee.performance, quality=oee.quality, oee=oee.oee)


def band_of(floor: Floor, band: forecast.Band) -> Band:
    return Band(time=floor.local(band.time), low=band.low, middle=band.middle, high=band.high)


def _usual_output(floor: Floor, line: layout.Line) -> float | None:
    shifts = floor.shifts(line.outputs[0])
    finals = np.zeros(len(shifts) + 1)
    for counts in (floor.log(name).counts for name in line.outputs):
        finals += np.bincount(shifts.holding(counts.time) + 1, counts.good, len(finals))
    earlier = finals[1 : shifts.latest(floor.now) + 1]
    worked = earlier[earlier > 0][-_USUAL_SHIFTS:]
    return float(np.median(worked)) if len(worked) >= _FEWEST_SHIFTS else None
