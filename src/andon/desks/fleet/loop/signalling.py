"""Lines that are behind and machines that are down, as signals."""

from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256

from andon.desks.fleet.loop import messages, routes
from andon.desks.fleet.loop.figures import exact, odds, ratio, units
from andon.desks.fleet.loop.situation import Line, Machine
from andon.ledger import signals
from andon.ledger.records import Draft, Sighting
from andon.ledger.transaction import Transaction

LINE_BEHIND, MACHINE_DOWN = "line_behind", "machine_down"
# Apart, so that a chance that wavers around one figure does not raise and resolve a signal over and over.
_RAISE_BELOW, _RESOLVE_ABOVE = 0.4, 0.6


def update(tx: Transaction, sandbox: str, lines: Sequence[Line], down: Sequence[Machine], unknown: set[str]) -> None:
    """A machine whose state is `unknown` keeps its signal, since silence is no repair."""
    known = signals.open_signals(tx, routes.FLEET, sandbox=sandbox)
    known = [each for each in known if each.kind in (LINE_BEHIND, MACHINE_DOWN)]
    raised = {each.key for each in known}
    seen = [_machine_down(sandbox, machine) for machine in down]
    for line in lines:
        limit = _RESOLVE_ABOVE if _line_key(line) in raised else _RAISE_BELOW
        if line.minutes_remaining and not line.target_assumed and line.chance is not None and line.chance < limit:
            seen.append(_line_behind(sandbox, line))
    keys = {each.key for each in seen}
    signals.resolve(
        tx, [each.id for each in known if each.key not in keys and each.details.get("machine") not in unknown]
    )
    signals.raise_signals(tx, seen)


def cause(tx: Transaction, draft: Draft) -> str | None:
    """The open signal that a proposal answers."""
    kind, about = (MACHINE_DOWN, "machine") if draft.payload["kind"] == "resolve" else (LINE_BEHIND, "line")
    found = signals.open_signals(tx, routes.FLEET, kind=kind, sandbox=draft.sandbox)
    return next((each.id for each in found if each.details.get(about) == draft.payload[about]), None)


def _line_behind(sandbox: str, line: Line) -> Sighting:
    return Sighting(
        desk=routes.FLEET,
        kind=LINE_BEHIND,
        key=_line_key(line),
        title=messages.LINE_BEHIND(line=line.line, chance=odds(line.chance or 0), target=units(line.target or 0)),
        details={
            "line": line.line,
            "shift_start": line.shift_start.isoformat(),
            "shift_end": line.shift_end.isoformat(),
            "target": line.target,
            "forecast": exact(line.forecast),
            "chance": ratio(line.chance),
        },
        sandbox=sandbox,
    )


def _machine_down(sandbox: str, machine: Machine) -> Sighting:
    assert machine.since is not None
    return Sighting(
        desk=routes.FLEET,
        kind=MACHINE_DOWN,
        key=_key(MACHINE_DOWN, machine.machine, machine.since),
        title=messages.MACHINE_DOWN(machine=machine.machine, line=machine.line, since=machine.since),
        details={
            "machine": machine.machine,
            "line": machine.line,
            "work_center": machine.work_center,
            "reason": machine.reason,
            "since": machine.since.isoformat(),
            "expected_return": machine.expected_return and machine.expected_return.isoformat(timespec="seconds"),
        },
        sandbox=sandbox,
    )


def _line_key(line: Line) -> str:
    return _key(LINE_BEHIND, line.line, line.shift_start)


def _key(kind: str, name: str, start: datetime) -> str:
    return f"{kind}:{sha256(name.encode()).hexdigest()[:16]}:{start.astimezone(UTC):%Y%m%dT%H%M%S}"
