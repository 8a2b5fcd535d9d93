"""Evaluate's options as things that can be proposed."""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any

from andon.base.messages import Message
from andon.base.money import Money
from andon.desks.fleet.evaluating.options import Evaluation, Option
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import messages, terms
from andon.desks.fleet.loop.situation import DO_NOTHING, Alternative, Check, Line, Source
from andon.desks.fleet.loop.standings import state_since

_SIMULATOR_ONLY = ("speed", "resequence", "operator")  # the fleet API has no route for these
_REPEATABLE = ("resolve", "release")  # once for each stop; the others once in a shift


def alternatives(
    source: Source, floor: Floor, snapshot: Mapping[str, Any], line: Line, evaluation: Evaluation
) -> list[Alternative]:
    return [_alternative(source, floor, snapshot, line, option) for option in evaluation.options]


def ranked(every: list[Alternative], decided: Mapping[str, Message]) -> list[Alternative]:
    """What a person has already decided is not offered again. Ids follow the rank."""
    marked = [
        replace(each, feasible=False, rejection=decided[each.key], score=0) if each.key in decided else each
        for each in every
    ]
    marked.sort(key=lambda each: (each.kind == DO_NOTHING, not each.feasible))
    return [
        replace(each, action_id=f"ACT-{0 if each.kind == DO_NOTHING else rank:03}")
        for rank, each in enumerate(marked, 1)
    ]


def title_of(kind: str, line: str, machine: str | None, parameters: Mapping[str, Any]) -> Message:
    if "product" in parameters:
        return messages.RELEASE_BATCHES(**parameters)
    return messages.ACTIONS[kind](line=line, machine=machine or line)


def is_controllable(
    source: Source, snapshot: Mapping[str, Any], kind: str, machine: str | None, parameters: Mapping[str, Any]
) -> bool:
    """Only by the server that has just reported that machine. Of simulators, only ours has routes of its own."""
    if source.simulated and snapshot.get("simulator") != "andon":
        return False
    has_route = "product" in parameters if kind == "release" else source.simulated or kind not in _SIMULATOR_ONLY
    return bool(has_route) and machine in terms.served(snapshot)


def _key(source: Source, floor: Floor, line: Line, kind: str, machine: str | None) -> str:
    """The same for the same action on the same occasion, whenever it is looked at."""
    stop = state_since(floor.log(machine)) if machine and kind in _REPEATABLE else None
    files = source.name if source.kind == "files" else None
    occasion = (files, line.line, line.shift_start.timestamp(), kind, machine, stop)
    return f"{kind}:{sha256(repr(occasion).encode()).hexdigest()[:24]}"


def _alternative(source: Source, floor: Floor, snapshot: Mapping[str, Any], line: Line, option: Option) -> Alternative:
    parameters = release_of(snapshot, line, option.batches or 1) if option.kind == "release" else {}
    return Alternative(
        key=_key(source, floor, line, option.kind, option.machine),
        kind=option.kind,
        title=title_of(option.kind, line.line, option.machine, parameters),
        machine=option.machine,
        parameters=parameters,
        feasible=option.feasible,
        rejection=option.rejection,
        recovered=option.recovered,
        recovered_low=option.recovered_low,
        recovered_high=option.recovered_high,
        forecast_after=option.forecast_after,
        chance_after=option.chance_after,
        cost=Money(option.cost_minor, floor.layout.currency) if option.cost_minor else None,
        risk=option.risk,
        score=option.score,
        controllable=is_controllable(source, snapshot, option.kind, option.machine, parameters),
        checks=[Check(check.constraint, check.result) for check in option.checks],
        assumptions=[ground.text for ground in option.grounds if not ground.learned],
        grounds=[ground.text for ground in option.grounds if ground.learned],
    )


def release_of(snapshot: Mapping[str, Any], line: Line, count: int) -> dict[str, str | int]:
    fitting = [product for product, made_on in terms.products(snapshot).items() if made_on in (line.line, None)]
    return {"product": fitting[0], "count": count} if fitting else {"count": count}
