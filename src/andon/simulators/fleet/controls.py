"""What can be done to a simulated machine or line, and what it costs."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from andon.base.errors import AndonError, ConflictError, NotFoundError
from andon.simulators.fleet.floor import Floor
from andon.simulators.fleet.machine import FAULTS, SERVICE, SERVICE_MINUTES, Machine

Fields = Mapping[str, Any]


class Price(NamedTuple):
    cost_minor: int
    minutes: int  # of the stop that it takes


PRICES = {
    "resolve": Price(9000, 5),
    "service": Price(18000, SERVICE_MINUTES),
    "release": Price(800, 0),  # a batch
    "speed": Price(3000, 0),
    "resequence": Price(4000, 3),
    "operator": Price(14000, 0),
}


class Done(NamedTuple):
    action: str
    machine: Machine
    cost_minor: int


def number(fields: Fields, name: str, default: float, low: float, high: float) -> float:
    given = fields.get(name, default)
    try:
        if not isinstance(given, bool) and low <= float(given) <= high:
            return float(given)
    except (TypeError, ValueError, OverflowError):
        pass
    raise AndonError(f"`{name}` must be a number from {low} to {high}, not {given!r}.", code="bad_input")


def release(floor: Floor, fields: Fields) -> Done:
    """Brings batches from stores. With neither a line nor a product named, to the line that has the least."""
    count = int(number(fields, "count", 1, 1, 100))
    name, product = fields.get("line"), fields.get("product")
    lines = [
        line for line in floor.lines.values() if name in (None, line.plan.id) and product in (None, line.plan.product)
    ]
    if not lines:
        raise NotFoundError(f"No line is or makes {name or product!r}. See /api/fleet/snapshot.")
    line = min(lines, key=lambda each: each.queue_len)
    if count > line.supply:
        raise ConflictError(f"Stores hold {line.supply} batches of {line.plan.product}, not {count}.", code="no_supply")
    line.supply -= count
    line.pieces[0] += count * line.batch_size
    return Done("release", line.machines[0], count * PRICES["release"].cost_minor)


def _service(floor: Floor, machine: Machine, fields: Fields) -> Done:
    if fields.get("action", "full_service") != "full_service":
        raise AndonError(f"`action` must be 'full_service', not {fields['action']!r}.", code="bad_input")
    _refuse_in_service(machine)
    machine.service()
    floor.change(machine, SERVICE)
    return _done("service", machine)


def _resolve(floor: Floor, machine: Machine, fields: Fields) -> Done:
    """A technician comes at once. The wear that caused the fault stays."""
    if machine.state[0] != "down":
        raise ConflictError(f"{machine.station.id} is not down.", code="not_down")
    machine.stop_minutes = min(machine.stop_minutes, PRICES["resolve"].minutes)
    floor.change(machine, ("setup", "restart"))
    return _done("resolve", machine)


def _speed(floor: Floor, machine: Machine, fields: Fields) -> Done:
    speed = 1 + number(fields, "percent", 8, -50, 20) / 100
    _refuse_repeat(machine.speed == speed, f"{machine.station.id} already runs at that speed.")
    machine.speed = speed
    return _done("speed", machine)


def _resequence(floor: Floor, machine: Machine, fields: Fields) -> Done:
    line = floor.lines[machine.line]
    _refuse_repeat(line.grouped, f"The orders of {machine.line} have already been resequenced in this shift.")
    line.grouped = True
    if not machine.stop_minutes:
        machine.stop_minutes = PRICES["resequence"].minutes
        floor.change(machine, ("setup", "resequencing"))
    return _done("resequence", machine)


def _operator(floor: Floor, machine: Machine, fields: Fields) -> Done:
    line = floor.lines[machine.line]
    _refuse_repeat(machine.extra_operator, f"{machine.station.id} already has a second operator.")
    if not line.spare_operators:
        raise ConflictError(f"{machine.line} has no spare operator in this shift.", code="no_spare_operator")
    line.spare_operators -= 1
    machine.extra_operator = True
    if machine.state[0] == "idle":
        machine.stop_minutes = 0
    return _done("operator", machine)


def _inject_fault(floor: Floor, machine: Machine, fields: Fields) -> Done:
    reason = str(fields.get("reason", "bearing_failure"))
    if reason not in FAULTS:
        raise AndonError(f"`reason` must be one of {', '.join(FAULTS)}, not {reason!r}.", code="bad_input")
    minutes = int(number(fields, "minutes", FAULTS[reason], 1, 1440))
    _refuse_in_service(machine)
    machine.stop_minutes = minutes
    floor.change(machine, ("down", reason))
    return Done("inject_fault", machine, 0)


def _done(action: str, machine: Machine) -> Done:
    return Done(action, machine, PRICES[action].cost_minor)


def _refuse_in_service(machine: Machine) -> None:
    if machine.state == SERVICE and machine.stop_minutes:
        raise ConflictError(f"{machine.station.id} is being serviced.", code="in_service")


def _refuse_repeat(repeated: bool, message: str) -> None:
    if repeated:
        raise ConflictError(message, code="already_applied")


# By the last part of the route.
ON_A_MACHINE: dict[str, Callable[[Floor, Machine, Fields], Done]] = {
    "maintenance": _service,
    "resolve-fault": _resolve,
    "speed": _speed,
    "resequence": _resequence,
    "operator": _operator,
    "inject-fault": _inject_fault,
}
