"""The protocol's results, cards and decision packets."""

from collections.abc import Mapping
from typing import Any

from andon.base.errors import AndonError
from andon.ledger.records import REAL, Draft

Json = dict[str, Any]

MODULE = "optimize_demo"
_RETRYABLE = ("source_unavailable", "store_unavailable")
_WAIT = "Nothing has been done. Stop here, show the user this packet and its link, and wait for their decision."


def result(output: object, card: Mapping[str, Any] | None = None, **more: Any) -> Json:
    shown = {"card": card, "card_type": card and card["card_type"], "llm_suffix": None, "blocks": None}
    return {"success": True, "output": output, **shown, **more}


def failure(error: AndonError, **details: Any) -> Json:
    told = {"code": error.code, "message": str(error), "retryable": error.code in _RETRYABLE, "details": details}
    return result(str(error), success=False, error=told, **details)


def card(card_type: str, answer: str, confidence: float, warnings: list[str], *, review: bool = False) -> Json:
    return {
        "card_type": card_type,
        "answer": answer,
        **_confidence(confidence),
        "review_required": review,
        "validation_warnings": warnings,
    }


def packet(described: Json, arguments: Json, draft: Draft, id: str | None, link: str | None) -> Json:
    """`described` is the tool's entry in the manifest. A dry run has no id."""
    (effect,) = draft.effects
    simulated, score = draft.sandbox != REAL, draft.forecast["_frame"]["confidence"]["score"]
    summary = f"{'Simulated. ' * simulated}{effect.title}. It waits for a person's approval."
    decision = {
        "card_type": "decision_packet",
        "kind": "decision",
        "action": described["name"],
        "arguments": arguments,
        "title": draft.title,
        "summary": summary,
        **{name: described[name] for name in ("risk", "reversible", "undo")},
        "preview": {"destination": effect.destination, **effect.payload, "cost": draft.cost and str(draft.cost)},
        "review_required": True,
        "assumptions": [{"text": text, **_confidence(score)} for text in draft.evidence],
        "simulated": simulated,
        "proposal_id": id,
        "link": link,
    }
    waiting = {"proposal_id": id, "link": link} if id else {"dry_run": True}
    return result(summary, decision, requires_approval=True, llm_suffix=_WAIT, **waiting)


def _confidence(score: float) -> Json:
    return {"confidence": score, "confidence_band": "low" if score < 0.4 else "medium" if score < 0.6 else "high"}
