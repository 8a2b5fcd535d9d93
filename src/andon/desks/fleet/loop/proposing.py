"""An alternative as a proposal of the ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlalchemy import select

from andon.base.errors import ConflictError, NotFoundError
from andon.base.messages import Message
from andon.desks.fleet.loop import framing, items, messages, narrative, routes, signalling, terms
from andon.desks.fleet.loop.figures import exact, ratio
from andon.desks.fleet.loop.situation import DO_NOTHING, Alternative, Situation
from andon.desks.fleet.loop.stored_form import to_plain
from andon.ledger import lifecycle, proposals, schema
from andon.ledger.context import Context
from andon.ledger.messages import REPLACED
from andon.ledger.records import Draft, Effect, Proposal, Risk, Status
from andon.ledger.transaction import Transaction

_SHORTEST_LIFE = timedelta(minutes=10)
_UNDECIDED = (Status.PENDING.value, Status.EXPIRED.value)


def propose(context: Context, situation: Situation, action_id: str | None = None) -> Proposal | None:
    """Newer records make a new proposal, which supersedes the line's earlier one. The same records make none."""
    situation = with_choice(situation, action_id)
    if situation.recommended.kind == DO_NOTHING:
        return None
    draft = _recommendation(context, situation, situation.recommended)
    with context.write() as tx:
        ((proposal, created),) = proposals.propose(tx, [_linked(tx, draft)])
        for other in proposals.about(tx, subject_of(situation)) if created else ():
            if other.status is Status.PENDING and _is_earlier(other, proposal):
                lifecycle.close(tx, other, Status.SUPERSEDED, REPLACED(proposal=proposal.id))
        return proposal


def with_choice(situation: Situation, action_id: str | None) -> Situation:
    """With another of its alternatives in place of the recommended one."""
    if action_id is None:
        return situation
    for each in situation.alternatives:
        if each.action_id == action_id.strip().upper():
            if not each.feasible:
                raise ConflictError(f"{each.action_id} is ruled out. {each.rejection}", code="not_feasible")
            named = (machine for machine in situation.machines if machine.machine == each.machine)
            return replace(situation, recommended=each, machine=next(named, situation.machine))
    ids = ", ".join(each.action_id for each in situation.alternatives)
    raise NotFoundError(f"{situation.execution_id} has no action {action_id!r}. It has {ids}.")


def decided(context: Context, sandbox: str, keys: Sequence[str]) -> dict[str, Message]:
    rows = schema.proposals.c
    held = rows.key.in_(keys), rows.desk == routes.FLEET, rows.sandbox == sandbox, rows.holds_key
    with context.read() as tx:
        found = tx.db.execute(select(rows.key, rows.id, rows.status).where(*held, rows.status.not_in(_UNDECIDED)))
        return {
            key: (messages.WAS_REJECTED if status == Status.REJECTED else messages.ALREADY_DECIDED)(id=id)
            for key, id, status in found
        }


def subject_of(situation: Situation) -> str:
    return f"{situation.line.line}@{situation.shift_start.isoformat(timespec='minutes')}"


def draft_of(context: Context, situation: Situation, chosen: Alternative, *, forecast: bool) -> Draft:
    """Without `forecast`, nothing is claimed of its effect."""
    source = situation.source
    life = max(situation.shift_end - situation.at, _SHORTEST_LIFE)
    return Draft(
        desk=routes.FLEET,
        kind=routes.ACTION if chosen.controllable else routes.INSTRUCTION,
        key=chosen.key,
        title=chosen.title,
        effects=[_effect(context, situation, chosen)],
        payload={
            "kind": chosen.kind,
            "line": situation.line.line,
            "machine": chosen.machine,
            "parameters": chosen.parameters,
            "source": source.name,
            "source_kind": source.kind,
            "at": situation.at.isoformat(),
            "shift_start": situation.shift_start.isoformat(),
            "shift_end": situation.shift_end.isoformat(),
            "expected_units": exact(chosen.recovered) if forecast else None,
        },
        forecast=to_plain(_decision(situation, chosen, forecast)),
        evidence=[message for _, message in _considered(situation, chosen, forecast)],
        cost=chosen.cost,
        risk=Risk(chosen.risk),
        subject=subject_of(situation),
        expires_at=situation.taken_at + life,
        sandbox=source.sandbox,
    )


def _recommendation(context: Context, situation: Situation, chosen: Alternative) -> Draft:
    draft = draft_of(context, situation, chosen, forecast=True)
    if draft.expires_at and draft.expires_at <= context.clock():
        raise ConflictError(f"The shift of {situation.execution_id} has ended. Take a new snapshot.", code="expired")
    return draft


def _is_earlier(other: Proposal, new: Proposal) -> bool:
    """What somebody asked for directly is no earlier recommendation."""
    same_source = (other.sandbox, other.payload["source"]) == (new.sandbox, new.payload["source"])
    return other.id != new.id and same_source and other.payload["expected_units"] is not None


def _linked(tx: Transaction, draft: Draft) -> Draft:
    """To the signal that it answers, so that it is withdrawn when that is resolved."""
    return draft if draft.payload["source_kind"] == "files" else replace(draft, signal_id=signalling.cause(tx, draft))


def _effect(context: Context, situation: Situation, chosen: Alternative) -> Effect:
    payload: Mapping[str, Any] = {"action": chosen.kind, "machine": chosen.machine, **chosen.parameters}
    name, title = routes.BY_HAND, messages.INSTRUCTION(action=chosen.title)
    if chosen.controllable:
        name, title = f"{routes.CONTROL}:{situation.source.name}", chosen.title
        payload = terms.command_for(chosen.kind, chosen.machine, chosen.parameters)._asdict()
    destination = context.connector(name, situation.source.sandbox).destination
    read_from = (situation.source.address or "").rstrip("/")
    if chosen.controllable and read_from not in ("", destination.partition("/simulated/")[0]):
        raise ConflictError(f"The address of {situation.source.name} has changed. Take a new snapshot.", code="stale")
    return Effect(connector=name, destination=destination, title=title, payload=payload)


def _considered(situation: Situation, chosen: Alternative, forecast: bool) -> list[tuple[str, Message]]:
    told = narrative.summaries(situation)
    effect = [*narrative.effect(situation.line, chosen), *chosen.assumptions] if forecast else [messages.REQUESTED()]
    return [
        ("measure", messages.AS_OF(source=situation.source.name, time=situation.at)),
        *((stage, message) for stage in ("measure", "explain", "predict") for message in told[stage]),
        *(("recommend", message) for message in effect),
    ]


def _decision(situation: Situation, chosen: Alternative, forecast: bool) -> dict[str, Any]:
    line, results = situation.line, {check.result for check in chosen.checks}
    effect = {
        "forecast_output_after_action": exact(chosen.forecast_after),
        "recovered_units": exact(chosen.recovered),
        "recovered_interval": [exact(chosen.recovered_low), exact(chosen.recovered_high)],
        "target_attainment_probability_after": ratio(chosen.chance_after),
    }
    return {
        "execution_id": situation.execution_id,
        "current_state": {
            "current_good_output": exact(line.good) if line.heard else None,
            "target_output": exact(line.target),
            "forecast_output": exact(line.forecast),
            "forecast_gap": exact(line.gap),
            "target_attainment_probability": ratio(line.chance),
            "target_attainment_ratio": ratio(line.ratio),
        },
        "expected_effect": effect if forecast else None,
        "_decision": {
            "schema_version": "1.0",
            "versions": framing.VERSIONS,
            "recommended_action": {
                "action_id": chosen.action_id or None,
                "type": chosen.title,
                "kind": chosen.kind,
                "parameters": {"machine": chosen.machine, **chosen.parameters},
            },
            "alternatives": [items.alternative(situation, each) for each in situation.alternatives],
            "constraints": {
                "result": "unknown" if "unknown" in results or not forecast else "pass",
                "checks": items.checks(chosen),
            },
        },
        "_frame": framing.frame(situation, advising=True),
        "_evidence_stages": [stage for stage, _ in _considered(situation, chosen, forecast)],
        "_no_action_fan": [[band.time.timestamp(), band.low, band.middle, band.high] for band in situation.fan],
    }
