"""The stages' envelopes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from andon.base.errors import ConflictError, ForbiddenError
from andon.base.messages import Message
from andon.base.tools import fields_of
from andon.desks.fleet.loop import decisions, dispatching, framing, items, messages, narrative, proposing, snapshots
from andon.desks.fleet.loop.items import Items
from andon.desks.fleet.loop.results import Analysis, Decision, Envelope, Recommended, Replanned
from andon.desks.fleet.loop.situation import Situation
from andon.desks.fleet.loop.skills import SKILLS
from andon.desks.fleet.loop.wording import reworded, said, speaker
from andon.ledger import proposals
from andon.ledger.context import Context
from andon.ledger.records import Proposal, Status

# Each stage's items, and the calculations behind them.
_STAGES = {
    "measure": (items.measure, ["oee"]),
    "explain": (items.explain, ["losses", "active_periods"]),
    "predict": (items.predict, ["forecast"]),
    "evaluate": (items.evaluate, ["forecast", "simulation"]),
    "recommend": (items.recommend, ["forecast", "simulation", "ledger"]),
}
_NEXT = dict(zip(SKILLS, [*list(SKILLS.values())[1:], SKILLS["measure"]], strict=True))
_STANDING = {
    Status.PENDING: messages.AWAITS_APPROVAL,
    Status.APPROVED: messages.APPROVED,
    Status.EXECUTING: messages.SENDING,
    Status.EXECUTED: messages.CARRIED_OUT,
    Status.UNCERTAIN: messages.IN_DOUBT,
}


def stage(context: Context, situation: Situation, name: str, lang: str) -> Envelope:
    return Envelope(**_fields(context, situation, [name], lang)[name])


def recommend(context: Context, situation: Situation, lang: str, action_id: str | None = None) -> Recommended:
    situation = proposing.with_choice(situation, action_id)
    return _recommended(context, situation, _fields(context, situation, ["recommend"], lang)["recommend"], lang)


def analyze(context: Context, situation: Situation, lang: str) -> Analysis:
    fields = _fields(context, situation, list(_STAGES), lang)
    last = _recommended(context, situation, fields.pop("recommend"), lang)
    every = {name: Envelope(**each) for name, each in fields.items()} | {"recommend": last}
    return Analysis(
        ok=True,
        status=last.status,
        execution_id=situation.execution_id,
        recommendation_id=last.recommendation_id,
        source="llm" if any(each.source == "llm" for each in every.values()) else "fallback",
        simulated=last.simulated,
        lang=lang,
        stages={each.skill: each for each in every.values()},
        **{name: each.summary for name, each in every.items()},
    )


def replan(context: Context, id: str, lang: str, source: str | None = None) -> Replanned:
    """`id` is a proposal's, or that of the execution that made it. No model words this: it reports a status."""
    with context.read() as tx:
        proposal = _made_by(context, id) if id.strip().startswith("OPT-") else decisions.find(tx, id)
    if source not in (None, proposal.payload["source"]):
        raise ForbiddenError(f"{proposal.id} is for the source {proposal.payload['source']}, and goes nowhere else.")
    proposal, attempted, obstacle = dispatching.dispatch(context, proposal.id)
    decision, shared, say = decisions.one(context, proposal.id), proposal.forecast["_frame"], speaker(lang)
    pending, done = proposal.status is Status.PENDING, proposal.status is Status.EXECUTED
    failed = not (pending or done or decision.awaits_confirmation)
    finding = _dispatched(proposal, decision, actuated=done and attempted)
    fields = framing.envelope(shared, SKILLS["replan"], Items(findings=[finding]), lang, ["ledger"])
    fields["ok"] = not failed
    fields["status"] = "awaiting_approval" if pending else "failed" if failed else "completed"
    return Replanned(
        **fields,
        summary=framing.prose([obstacle] if obstacle else standing(decision), lang, simulated=decision.simulated),
        recommended_next_skill=SKILLS["replan"] if pending else _NEXT["replan"],
        recommendation_id=proposal.id,
        decision_status=decision.status,
        actuation=None if pending else said(finding | _answer(decision, obstacle, repeat=not attempted), say),
        outcome=said(fields_of(decision.outcome), say) if decision.outcome else None,
    )


def standing(decision: Decision) -> list[Message]:
    phrase = _STANDING.get(Status(decision.ledger_status), messages.NOT_CARRIED_OUT)
    if decision.awaits_confirmation:
        phrase = messages.TO_DO_BY_HAND
    told = [phrase(id=decision.id, action=decision.title)]
    if decision.ledger_status == Status.EXECUTED:
        return [*told, decision.outcome.summary if decision.outcome else messages.OUTCOME_PENDING()]
    return [*told, decision.note] if decision.note else told


def _fields(context: Context, situation: Situation, names: Sequence[str], lang: str) -> dict[str, dict[str, Any]]:
    """A model words all of the summaries in one call."""
    told = narrative.summaries(situation)
    plain = {name: framing.prose(told[name], lang) for name in names}
    worded = reworded(context.model(), plain, lang)
    found = {}
    for name in names:
        build, tools = _STAGES[name]
        advising = "simulation" in tools
        own, shared = build(situation), framing.frame(situation, advising=advising)
        general = [*situation.assumptions, *(situation.model_assumptions if advising else ())]
        own = own._replace(assumptions=[*own.assumptions, *general])
        found[name] = framing.envelope(shared, SKILLS[name], own, lang, tools) | {
            "summary": framing.prose([worded.get(name, plain[name])], lang, simulated=shared["simulated"]),
            "source": "llm" if name in worded else "fallback",
            "recommended_next_skill": _NEXT[name],
        }
    return found


def _recommended(context: Context, situation: Situation, fields: dict[str, Any], lang: str) -> Recommended:
    proposal = proposing.propose(context, situation)
    if proposal is None:
        return replace(Recommended(**fields), recommended_next_skill=SKILLS["measure"])
    with context.read() as tx:
        decision, document = decisions.of(tx, proposal), decisions.document(tx, proposal)
    fields["summary"] = framing.prose([fields["summary"], *standing(decision)], lang)
    if proposal.status is Status.PENDING:
        fields["status"] = "awaiting_approval"
    return Recommended(
        **fields,
        recommendation_id=proposal.id,
        execution_mode="approval_required",
        decision=said(document, speaker(lang)),
    )


def _made_by(context: Context, execution_id: str) -> Proposal:
    situation = snapshots.pinned(context, execution_id)
    with context.read() as tx:
        about = proposals.about(tx, proposing.subject_of(situation))
    same = situation.source.sandbox, situation.source.name, situation.at.isoformat()
    made = [each for each in about if (each.sandbox, each.payload["source"], each.payload["at"]) == same]
    own = [each for each in made if each.forecast["execution_id"] == situation.execution_id]
    for proposal in (own or [each for each in made if each.key == situation.recommended.key])[-1:]:
        return proposal
    raise ConflictError(
        f"Nothing was proposed from {situation.execution_id}. Run `andon fleet recommend` first.", code="not_proposed"
    )


def _dispatched(proposal: Proposal, decision: Decision, *, actuated: bool) -> dict[str, Any]:
    (effect,) = proposal.effects
    return {
        "dispatched_to": effect.destination,
        "machine": decision.machine,
        "action": decision.kind,
        "endpoint": effect.payload.get("path"),
        "actuated": actuated,
        "work_instruction": decision.by_hand,
        "expected_recovered_units": decision.expected_units,
        "kind": items.EXECUTED if proposal.status is Status.EXECUTED else items.RECOMMENDED,
    }


def _answer(decision: Decision, obstacle: Message | None, *, repeat: bool) -> dict[str, Any]:
    done = decision.ledger_status == Status.EXECUTED
    return {
        "ok": done,
        "status": "awaiting_confirmation" if decision.awaits_confirmation else decision.ledger_status,
        "already_done": done and repeat,
        "error": None if done or decision.awaits_confirmation else obstacle or decision.note,
    }
