"""The desk's codes in plain words, most with the tone that they are shown in."""

from andon.base.languages import Words, _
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
    "unknown": _("No records"),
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
    name = line.line
    if line.target is None:
        return _("{line} has no target for this shift", line=name), "neutral"
    if line.good >= line.target:
        return _("{line} has reached its target", line=name), "good"
    if not line.minutes_remaining:
        return _("{line} missed its target", line=name), "bad"
    if line.chance is None:
        return _("{line} has too few records for a forecast", line=name), "neutral"
    if odds(line.chance) >= _LIKELY_PERCENT:
        return _("{line} is on course for its target", line=name), "good"
    if odds(line.chance) > _UNLIKELY_PERCENT:
        return _("{line} may miss its target", line=name), "warn"
    return _("{line} is likely to miss its target", line=name), "bad"


def source_name(source: Source) -> Words:
    return {"stored": _("Stored tables"), "demo": _("Sample company")}.get(source.kind, source.name)
