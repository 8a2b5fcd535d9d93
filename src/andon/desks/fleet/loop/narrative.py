"""Each stage's finding, in plain sentences."""

from collections.abc import Iterator

from andon.base.messages import Message
from andon.desks.fleet.loop import messages
from andon.desks.fleet.loop.figures import odds, percent, units
from andon.desks.fleet.loop.situation import DO_NOTHING, Alternative, Line, Loss, Machine, Situation

_UNEXPLAINED = ("unknown", "uncounted")


def summaries(situation: Situation) -> dict[str, list[Message]]:
    stages = {
        "measure": _measure(situation),
        "explain": _explain(situation),
        "predict": outlook(situation.line),
        "evaluate": _evaluate(situation),
        "recommend": advice(situation, situation.recommended),
    }
    return {name: list(sentences) for name, sentences in stages.items()}


def cause_name(cause: str) -> Message:
    return messages.CAUSES[cause]()


def state_name(state: str | None, reason: str | None = None) -> Message:
    return _with_reason(messages.STATES[state or "unknown"](), reason)


def loss_name(loss: Loss) -> Message:
    what = _with_reason(cause_name(loss.cause), loss.reason)
    return messages.ON_MACHINE(what=what, machine=loss.machine) if loss.machine else what


def is_explained(loss: Loss) -> bool:
    return loss.cause not in _UNEXPLAINED


def progress(line: Line) -> Message:
    if not line.heard:
        return messages.NO_RECORDS(line=line.line)
    if line.planned is None:
        return messages.MADE(line=line.line, good=units(line.good))
    good, planned = units(line.good), units(line.planned)
    if good == planned:
        return messages.ON_PACE(line=line.line, good=good)
    phrase = messages.BEHIND if good < planned else messages.AHEAD
    return phrase(line=line.line, good=good, planned=planned, gap=units(abs(planned - good)))


def condition(machine: Machine) -> Message:
    state = state_name(machine.state, machine.reason)
    if machine.since and machine.state != "running":
        return messages.MACHINE_SINCE(machine=machine.machine, state=state, since=machine.since)
    return messages.MACHINE_IS(machine=machine.machine, state=state)


def outlook(line: Line) -> Iterator[Message]:
    if not line.heard:
        yield messages.NO_FORECAST(line=line.line)
        return
    if not line.minutes_remaining:
        yield messages.SHIFT_ENDED(line=line.line, good=units(line.good))
    elif line.final:
        low, middle, high = map(units, (line.final.low, line.final.middle, line.final.high))
        yield messages.FORECAST(line=line.line, low=low, middle=middle, high=high)
    else:
        yield messages.NO_FORECAST(line=line.line)
    if line.target is None:
        return
    if line.good >= line.target:
        yield messages.TARGET_MET(target=units(line.target))
    elif not line.minutes_remaining:
        yield messages.TARGET_MISSED(target=units(line.target))
    elif line.chance is not None:
        yield messages.CHANCE(target=units(line.target), chance=odds(line.chance))


def advice(situation: Situation, chosen: Alternative) -> Iterator[Message]:
    if chosen.kind == DO_NOTHING:
        yield messages.NOTHING_BETTER(line=situation.line.line)
    else:
        yield messages.RECOMMENDED(action=chosen.title)
        yield from effect(situation.line, chosen)


def effect(line: Line, chosen: Alternative) -> Iterator[Message]:
    low, middle, high = map(units, (chosen.recovered_low, chosen.recovered, chosen.recovered_high))
    yield messages.GAIN(units=middle, low=low, high=high)
    if line.chance is not None and chosen.chance_after is not None and line.good < (line.target or 0):
        before, after = odds(line.chance), odds(chosen.chance_after)
        yield (
            messages.CHANCE_STAYS(chance=after)
            if before == after
            else messages.CHANCE_AFTER(before=before, after=after)
        )
    if chosen.cost:
        yield messages.COSTS(cost=chosen.cost)


def _measure(situation: Situation) -> Iterator[Message]:
    yield progress(situation.line)
    if situation.line.good_inferred:
        yield messages.FROM_RATES()
    if situation.line.target_assumed and situation.line.heard:
        yield messages.USUAL_TARGET()
    if situation.line.rates.oee is not None:
        yield messages.LINE_OEE(oee=percent(situation.line.rates.oee))
    if situation.machine.state:
        yield condition(situation.machine)


def _explain(situation: Situation) -> Iterator[Message]:
    line = situation.line
    if line.planned is None:
        yield (messages.NO_GAP if line.heard else messages.NO_RECORDS)(line=line.line)
    elif lost := [loss for loss in situation.losses if units(loss.units) > 0 and is_explained(loss)]:
        yield messages.LARGEST_LOSS(line=line.line, cause=loss_name(lost[0]), units=units(lost[0].units))
        yield from (messages.NEXT_LOSS(cause=loss_name(loss), units=units(loss.units)) for loss in lost[1:2])
    else:
        yield messages.NO_LOSS(line=line.line)
    if line.planned is not None and line.good >= line.planned:
        yield messages.STILL_AHEAD()
    elif (unexplained := round(sum(loss.units for loss in situation.losses if not is_explained(loss)))) > 1:
        yield messages.UNEXPLAINED(units=unexplained)
    if situation.bottleneck:
        yield messages.BOTTLENECK(machine=situation.bottleneck)


def _evaluate(situation: Situation) -> Iterator[Message]:
    actions, best = [each for each in situation.alternatives if each.kind != DO_NOTHING], situation.recommended
    if actions:
        yield messages.COMPARED(count=len(actions), feasible=sum(each.feasible for each in actions))
    if best.kind == DO_NOTHING:
        yield messages.NOTHING_BETTER(line=situation.line.line)
    else:
        yield messages.BEST(action=best.title)
        yield next(effect(situation.line, best))
    # That there is no fault to resolve is no news.
    ruled_out = [each for each in actions if each.rejection and each.kind != "resolve"]
    ruled_out.sort(key=lambda each: each.kind != "speed")
    yield from (messages.RULED_OUT(action=each.title, reason=each.rejection or "") for each in ruled_out[:1])


def _with_reason(what: Message, reason: str | None) -> Message:
    return messages.WITH_REASON(what=what, reason=reason.replace("_", " ")) if reason else what
