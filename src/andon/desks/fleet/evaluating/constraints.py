"""Whether an action can be taken, judged by what the source reports. What it does not report is unknown, not passed."""

from andon.base.messages import Message
from andon.desks.fleet.evaluating import messages
from andon.desks.fleet.evaluating.options import LEAST_HEALTH_FOR_SPEED, Check, Kind, Result
from andon.desks.fleet.logs.events import PLANT, State
from andon.desks.fleet.logs.floor import Floor

Verdict = tuple[list[Check], Message | None]


def line_reading(floor: Floor, line: str, name: str) -> float | None:
    """The line's own, else the plant's."""
    own = floor.latest(line, name)
    return floor.latest(PLANT, name) if own is None else own


def judge(floor: Floor, line: str, machine: str, kind: Kind, in_force: bool, seems_down: bool) -> Verdict:
    """The checks, and the reason for rejecting it if there is one."""
    log = floor.log(machine)
    state = log.state if log.has_states else State.UNKNOWN
    known = state is not State.UNKNOWN
    rules: list[tuple[Message, bool | None, Message]] = []
    if kind == "resolve":
        down = state is State.DOWN if known else None if seems_down else False
        rules.append((messages.IS_DOWN(machine=machine), down, messages.NOT_DOWN()))
    elif kind == "service":
        free = state is not State.PLANNED if known else None
        rules.append((messages.NOT_IN_SERVICE(machine=machine), free, messages.IN_SERVICE(machine=machine)))
    elif kind == "release":
        rules.append(
            (messages.HAS_MATERIAL(), _any(line_reading(floor, line, "intake_supply")), messages.NO_MATERIAL())
        )
    elif kind == "operator":
        spare = _any(line_reading(floor, line, "spare_operators"))
        rules.append((messages.HAS_OPERATOR(), spare, messages.NO_OPERATOR()))
    elif kind == "speed":
        health, limit = floor.latest(machine, "health"), f"{LEAST_HEALTH_FOR_SPEED:.2f}"
        healthy = messages.IS_HEALTHY(machine=machine, limit=limit)
        if health is None:
            return [Check(healthy, "unknown")], messages.HEALTH_UNKNOWN(machine=machine, limit=limit)
        worn = messages.TOO_WORN(machine=machine, health=int(health * 1000 + 1e-6) / 1000, limit=limit)
        rules.append((healthy, health >= LEAST_HEALTH_FOR_SPEED, worn))
    if kind in ("speed", "resequence", "operator"):
        rules.append((messages.NOT_IN_FORCE(), not in_force, messages.IN_FORCE()))
    results: dict[bool | None, Result] = {True: "pass", False: "fail", None: "unknown"}
    checks = [Check(constraint, results[holds]) for constraint, holds, _ in rules]
    return checks, next((why for _, holds, why in rules if holds is False), None)


def _any(count: float | None) -> bool | None:
    return None if count is None else count >= 1
