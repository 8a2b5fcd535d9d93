"""Answers about machines: their states, their figures, and how those have moved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from andon.base.messages import Message
from andon.base.working_time import DAY
from andon.desks.fleet.evaluating.options import LEAST_HEALTH_FOR_SPEED
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import narrative
from andon.desks.fleet.loop.situation import Machine, Situation
from andon.desks.fleet.measures.oee import Oee, Tallies, shift_so_far, tallies, total_oee
from andon.desks.fleet.questions import messages
from andon.desks.fleet.questions.periods import Period, shifts_in, spans
from andon.desks.fleet.questions.replies import MOST_ROWS, RATIOS, UNITS, Drawing, Reply, amount, bars, column, shown
from andon.desks.fleet.questions.understanding import Question

_READINGS = ("health", "temperature_c", "vibration_mms")
_LESS_IS_BETTER = ("temperature_c", "vibration_mms", "downtime_minutes", "scrap")
_MOST_TOLD = 3
_SHIFTS, _POINTS = 21, 24


def status(situation: Situation, floor: Floor, question: Question) -> Reply:
    chosen = _chosen(situation, question)
    if not question.machines:
        running = states(situation, floor, question._replace(state="running")).sentences
        told = [*running, narrative.progress(situation.line), *narrative.outlook(situation.line)]
        return _listed(told, sorted(chosen, key=lambda each: each.state == "running"), _state_bars(chosen))
    told = []
    for machine in chosen[:_MOST_TOLD]:
        values = {name: _of_machine(machine, name) for name in ("oee", "good", "health")}
        told.append(narrative.condition(machine))
        told += [_value(name, machine.machine, value) for name, value in values.items() if value is not None]
    rates = [
        (messages.METRICS[name](), value) for name in RATIOS if (value := _of_machine(chosen[0], name)) is not None
    ]
    compared = {each.machine: _of_machine(each, "oee") for each in chosen}
    return _listed(told, chosen, bars(messages.METRICS["oee"](), "%", rates if len(chosen) == 1 else compared))


def states(situation: Situation, floor: Floor, question: Question) -> Reply:
    chosen, stopped = _chosen(situation, question), question.state == "stopped"
    found = [m for m in chosen if (m.state not in (None, "running") if stopped else m.state == question.state)]
    word = messages.STOPPED() if stopped else narrative.state_name(question.state)
    unknown = sum(each.state is None for each in chosen)
    told = [messages.IN_STATE(count=len(found), total=len(chosen), state=word)] if found else []
    told += [messages.NONE_IN_STATE(state=word)] * (not found and not unknown)
    told += [narrative.condition(each) for each in found[:_MOST_TOLD] if each.state != "running"]
    return _listed(told + [messages.STATE_UNKNOWN(count=unknown)] * bool(unknown), found, _state_bars(chosen))


def attention(situation: Situation, floor: Floor, question: Question) -> Reply:
    limit = LEAST_HEALTH_FOR_SPEED
    found = [
        m for m in _chosen(situation, question) if m.state == "down" or (m.health is not None and m.health < limit)
    ]
    found.sort(key=lambda each: (each.state != "down", each.health or 0))
    told = [messages.NEED_ATTENTION(count=len(found), limit=limit)]
    for each in found[:_MOST_TOLD]:
        health = _value("health", each.machine, _of_machine(each, "health"))
        told.append(narrative.condition(each) if each.state == "down" else health)
    drawing = bars(column("health"), "", {each.machine: _of_machine(each, "health") for each in found[:MOST_ROWS]})
    return _listed([*told, *narrative.outlook(situation.line)], found, drawing and drawing._replace(mark=limit))


def metric(situation: Situation, floor: Floor, question: Question) -> Reply:
    name, period = question.metric or ("oee" if situation.rates.oee is not None else "good"), question.period
    of_lines = (question.by_line and not question.lines) or len(question.lines) > 1
    if of_lines := of_lines and name not in _READINGS:
        values = {
            line: _total(floor, name, _members(floor, name, [line]), period) for line in question.lines or floor.lines
        }
    elif period:
        values = {each.machine: _total(floor, name, [each.machine], period) for each in _chosen(situation, question)}
    else:
        values = {each.machine: _of_machine(each, name) for each in _chosen(situation, question)}
    order = question.order or "worst"
    falling = order == "highest" if order in ("highest", "lowest") else (order == "worst") == (name in _LESS_IS_BETTER)
    known = sorted(((k, v) for k, v in values.items() if v is not None), key=lambda pair: pair[1], reverse=falling)
    if question.machines and not (question.order and len(known) > 1):
        told = [_value(name, machine, values[machine]) for machine in question.machines[:_MOST_TOLD]]
    elif known:
        phrase = messages.HIGHEST if falling else messages.LOWEST
        told = [phrase(metric=messages.METRICS[name](), name=known[0][0], value=amount(name, known[0][1]))]
        if not (question.order or name in _READINGS):
            whole = _total(floor, name, _members(floor, name, question.lines), period)
            told.insert(0, _value(name, _scope(question), whole))
    else:
        told = [_value(name, _scope(question), None)]
    reply = Reply(told, [messages.LINE() if of_lines else messages.MACHINE(), column(name)], known)
    if len(known) == 1:  # one bar compares nothing
        return reply._replace(drawing=trend(situation, floor, question).drawing)
    return reply._replace(drawing=bars(column(name), UNITS.get(name, ""), dict(known[:MOST_ROWS])))


def trend(situation: Situation, floor: Floor, question: Question) -> Reply:
    name = question.metric or ("downtime_minutes" if question.state else "oee" if situation.rates.oee else "good")
    title, scope = messages.METRICS[name](), _scope(question)
    if name in _READINGS:
        scope = question.machines[0] if question.machines else situation.machine.machine
        points = _readings(floor, scope, name, question.period)
    else:
        points = _by_shift(floor, name, question.machines or _members(floor, name, question.lines), question.period)
    if not points:
        return Reply([_value(name, scope, None)])
    (start, first), (end, last) = ((time, amount(name, value)) for time, value in (points[0], points[-1]))
    told = [messages.OVER_TIME(metric=title, name=scope, first=first, start=start, last=last, end=end)]
    if name not in _READINGS:
        told = [messages.OVER_SHIFTS(metric=title, name=scope, first=first, start=start)]
        told += [messages.LAST_SHIFT(last=last, start=end)] * (len(points) > 1)
    times, values = zip(*points, strict=True)
    columns = [messages.TIME() if name in _READINGS else messages.SHIFT(), column(name)]
    return Reply(
        told, columns, points[::-1], Drawing("line", column(name), UNITS.get(name, ""), times, [(title, values)])
    )


def _chosen(situation: Situation, question: Question) -> list[Machine]:
    if question.machines:
        return [each for each in situation.machines if each.machine in question.machines]
    return [each for each in situation.machines if not question.lines or each.line in question.lines]


def _scope(question: Question) -> str | Message:
    return ", ".join(question.machines or question.lines) or messages.FLEET()


def _members(floor: Floor, name: str, lines: Sequence[str]) -> list[str]:
    """A piece passes several machines of a line, and is one piece."""
    chosen = [floor.lines[line] for line in lines or floor.lines]
    return [machine for line in chosen for machine in (line.outputs if name == "good" else line.machines)]


def _total(floor: Floor, name: str, machines: Sequence[str], period: Period | None) -> float | None:
    """Over the period, or else the present shift. Of one machine's readings, it is their mean."""
    logs = [floor.log(machine) for machine in machines]
    if period is None:
        return _of_oee(shift_so_far(logs), name)
    if not (shifts := spans(period, floor, machines)):
        return None
    if name in _READINGS:
        series = floor.series(machines[0], name).until(shifts[-1][1])
        values = series.value[series.time >= shifts[0][0]]
        return shown(name, float(values.mean())) if len(values) else None
    return _of_oee(total_oee(tallies(log, shifts_in(period, floor, log)) for log in logs), name)


def _of_oee(oee: Oee, name: str) -> float | None:
    if name == "downtime_minutes":
        return None if oee.availability is None else shown(name, oee.down_minutes)
    return shown(name, getattr(oee, name))


def _of_machine(machine: Machine, name: str) -> float | None:
    return shown(name, getattr(machine.rates if name in RATIOS else machine, name))


def _value(name: str, subject: str | Message, value: float | None) -> Message:
    title = messages.METRICS[name]()
    if value is None:
        return messages.NOT_RECORDED(metric=title, name=subject)
    return messages.VALUE(metric=title, name=subject, value=amount(name, value))


def _readings(floor: Floor, machine: str, name: str, period: Period | None) -> list[tuple[datetime, float]]:
    shifts = (period and spans(period, floor, [machine])) or [(floor.now - DAY, floor.now)]
    series = floor.series(machine, name).until(shifts[-1][1])
    recent = np.flatnonzero(series.time >= shifts[0][0])
    rows = recent[np.unique(np.linspace(0, len(recent) - 1, _POINTS).astype(int))] if len(recent) else recent
    return [(floor.local(float(series.time[row])), round(float(series.value[row]), 2)) for row in rows]


def _by_shift(floor: Floor, name: str, machines: Sequence[str], period: Period | None) -> list[tuple[datetime, float]]:
    """Whole shifts only."""
    period = period or Period("shift", "past", _SHIFTS)
    parts: dict[float, list[Tallies]] = defaultdict(list)
    for log in map(floor.log, machines):
        rows = tallies(log, shifts_in(period, floor, log) & (log.shifts.end <= floor.now))
        for row in range(len(rows)):
            parts[float(rows.start[row])].append(rows.take(np.array([row])))
    values = {start: _of_oee(total_oee([first.join(*rest)]), name) for start, (first, *rest) in sorted(parts.items())}
    return [(floor.local(start), value) for start, value in values.items() if value is not None]


def _state_bars(machines: Sequence[Machine]) -> Drawing | None:
    counted = Counter(each.state for each in machines).most_common()
    return bars(messages.MACHINES(), "", [(narrative.state_name(state), count) for state, count in counted])


def _listed(told: Sequence[Message], machines: Sequence[Machine], drawing: Drawing | None) -> Reply:
    figures = ("oee", "good", "health")
    columns = [messages.MACHINE(), messages.LINE(), messages.STATE(), *map(column, figures)]
    rows = [
        [
            each.machine,
            each.line,
            narrative.state_name(each.state, each.reason),
            *(_of_machine(each, n) for n in figures),
        ]
        for each in machines
    ]
    return Reply(told, columns, rows, drawing)
