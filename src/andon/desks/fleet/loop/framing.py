"""What every envelope of one execution shares, and the envelope itself."""

from collections.abc import Mapping, Sequence
from typing import Any

from andon.base.messages import Message
from andon.desks.fleet.loop import messages
from andon.desks.fleet.loop.figures import exact, ratio
from andon.desks.fleet.loop.items import Items
from andon.desks.fleet.loop.situation import Confidence, Situation
from andon.desks.fleet.loop.wording import said, speaker

VERSIONS = {"ruleset_version": "1", "model_version": "1"}  # of the loop's rules, and of the forecasting models
_DEGRADED_BELOW = 0.8  # of completeness
_WITH_ASSUMED_EFFECT = 0.75


def frame(situation: Situation, *, advising: bool = False) -> dict[str, Any]:
    """A proposal stores this too, since it outlives its snapshot."""
    source, quality, confidence = situation.source, situation.data_quality, situation.confidence
    if advising and situation.recommended.assumptions and not situation.recommended.grounds:
        explanation = messages.EFFECT_ASSUMED(explanation=confidence.explanation)
        confidence = Confidence(score=round(confidence.score * _WITH_ASSUMED_EFFECT, 2), explanation=explanation)
    return {
        "execution_id": situation.execution_id,
        "simulated": bool(source.simulated),
        "scope": {
            "plant": situation.plant,
            "line": situation.line.line,
            "asset": situation.machine.machine,
            "work_order": None,
            "shift": situation.shift,
            "time_start": situation.shift_start,
            "time_end": situation.at,
            "shift_end": situation.shift_end,
        },
        "data_quality": {
            "completeness": ratio(quality.completeness),
            "latest_timestamp": quality.latest_timestamp,
            "latency_seconds": exact(quality.latency_seconds),
            "warnings": quality.warnings,
        },
        "confidence": {"level": confidence.level, "score": confidence.score, "explanation": confidence.explanation},
        "sources": [" ".join(filter(None, dict.fromkeys((source.kind, source.name, source.address))))],
        "evidence": {"event_ids": situation.event_ids},
    }


def envelope(shared: Mapping[str, Any], skill: str, items: Items, lang: str, tools: Sequence[str]) -> dict[str, Any]:
    """The fields of an `Envelope`, but for its summary and what comes next."""
    fields = said({**shared, **items._asdict()}, speaker(lang))
    evidence = fields.pop("evidence")
    sound = shared["data_quality"]["completeness"] >= _DEGRADED_BELOW and shared["confidence"]["level"] != "low"
    audit = {"execution_id": shared["execution_id"], "skill": skill, "tools_used": tools, "evidence": evidence}
    return {
        **fields,
        "ok": True,
        "skill": skill,
        "status": "completed" if sound else "degraded",
        "source": "fallback",
        "lang": lang,
        "assumptions": list(dict.fromkeys(fields["assumptions"])),
        "audit": audit | VERSIONS,
    }


def prose(sentences: Sequence[Message | str], lang: str, *, simulated: bool = False) -> str:
    return " ".join(map(speaker(lang), [*[messages.SIMULATED()] * simulated, *sentences]))
