"""The desk's codes in plain words, most with the tone that they are shown in."""

from dataclasses import replace

from andon.base.languages import Wording, Words, _
from andon.desks.fleet.loop.figures import odds
from andon.desks.fleet.loop.situation import Line, Source

Toned = tuple[Words, str]

STATES: dict[str, Words] = {
    "running": _("Running"),
    "down": _("Down"),
    "starved": _("Starved"),
    "blocked": _("Blocked"),
    "setup": _("Setup"),
    "idle": _("Idle"),
    "planned": _("Planned stop"),
    "unknown": _("State not known"),
}
STAGES: dict[str, Words] = {
    "measure": _("What is happening"),
    "explain": _("Why it is happening"),
    "predict": _("What comes next"),
    "evaluate": _("What could be done"),
    "recommend": _("What to do"),
}
RISKS: dict[str, Toned] = {
    "low": (_("Low risk"), "neutral"),
    "medium": (_("Medium risk"), "warn"),
    "high": (_("High risk"), "bad"),
}
CHECKS: dict[str, Toned] = {
    "pass": (_("Met"), "good"),
    "fail": (_("Not met"), "bad"),
    "unknown": (_("Not known"), "warn"),
}
CONFIDENCE: dict[str, Words] = {"high": _("High"), "medium": _("Medium"), "low": _("Low")}
STATUSES: dict[str, Toned] = {
    "awaiting_approval": (_("To decide"), "info"),
    "approved": (_("Approved, not sent"), "warn"),
    "dispatched": (_("Sent"), "info"),
    "completed": (_("Done"), "good"),
    "failed": (_("Not sent"), "bad"),
    "uncertain": (_("Uncertain"), "bad"),
    "rejected": (_("Rejected"), "neutral"),
    "superseded": (_("Replaced"), "neutral"),
    "expired": (_("Expired"), "neutral"),
}
VERDICTS: dict[str, Toned] = {
    "helped": (_("It helped"), "good"),
    "unclear": (_("No clear effect"), "neutral"),
    "harmed": (_("It did harm"), "bad"),
}

_LIKELY_PERCENT, _UNLIKELY_PERCENT = 70, 30


def standing(line: Line) -> Toned:
    """By the chance of reaching the target, never by the ratio of the forecast to it."""
    if not line.heard:
        return _("{line} has no records in this shift", line=line.line), "neutral"
    if line.target is None:
        return _("{line} has no target for this shift", line=line.line), "neutral"
    if line.good >= line.target:
        return _headline(line, _("{line} has reached its target"), _("{line} has made its usual output")), "good"
    if line.chance is None:
        return _("{line} has too few records for a forecast", line=line.line), "neutral"
    if not line.minutes_remaining:
        return _headline(line, _("{line} missed its target"), _("{line} made less than usual")), "bad"
    if odds(line.chance) >= _LIKELY_PERCENT:
        on_course = _("{line} is on course for its target"), _("{line} is on course for its usual output")
        return _headline(line, *on_course), "good"
    if odds(line.chance) > _UNLIKELY_PERCENT:
        return _headline(line, _("{line} may miss its target"), _("{line} may make less than usual")), "warn"
    return _headline(
        line, _("{line} is likely to miss its target"), _("{line} is likely to make less than usual")
    ), "bad"


def _headline(line: Line, of_target: Wording, of_usual_output: Wording) -> Wording:
    return replace(of_usual_output if line.target_assumed else of_target, values={"line": line.line})


def source_name(source: Source) -> Words:
    return {"stored": _("Stored tables"), "demo": _("Sample company")}.get(source.kind, source.name)
