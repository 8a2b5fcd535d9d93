"""The fleet desk as agents see it."""

from typing import TYPE_CHECKING, Any

from andon.base.tools import Tool, fields_of
from andon.desks.fleet.loop.skills import ASK, SKILLS

if TYPE_CHECKING:
    from andon.desks.fleet.loop.results import Analysis, Envelope, Recommended

_SHARED = {"execution_id": "execution_id", "lang": "lang", "fleet_url": "source"}
_STAGE = _SHARED | {"line": "line"}
_PINNED = "Pass the last stage's `execution_id`."
_TO_APPROVE = (
    "Only a person can approve. Call hbo_approve_action with `recommendation_id`, pass on its `command` and `link`, "
    f"and wait. Then call {SKILLS['replan']}."
)
_AFTER = {
    "unknown_execution": "Call again without `execution_id`, and use only the new numbers.",
    "unknown_source": "Leave out `fleet_url`, or use a name that this message lists. Do not edit the settings.",
    "source_unavailable": "Tell the user that the live source is down. Do not answer from the demo or from memory.",
}
_SHORT = {
    SKILLS["explain"]: ("cause", "reason", "machine", "lost_units", "kind"),
    SKILLS["evaluate"]: (
        *("action_id", "type", "machine", "feasible", "rejection_reason"),
        *("expected_recovered_units", "cost", "kind"),
    ),
}
_MORE = "Call again with this `execution_id`, `part` set to a key of `cut`, and `offset` to how many were shown."


def _waiting(result: "Envelope | Analysis") -> dict[str, Any]:
    return fields_of(result) | ({"next": _TO_APPROVE} if result.status == "awaiting_approval" else {})


def _recommended(result: "Recommended") -> dict[str, Any]:
    """The stages have already said the rest of the decision."""
    repeated = ("alternatives", "consideration_log", "constraints", "evidence")
    decision = result.decision and {name: value for name, value in result.decision.items() if name not in repeated}
    return _waiting(result) | {"decision": decision}


def _in_short(skill: str, envelope: "Envelope") -> list[dict[str, Any]]:
    kept = _SHORT.get(skill)
    return [{name: each[name] for name in kept or each} for each in envelope.findings]


def _whole_loop(result: "Analysis") -> dict[str, Any]:
    """What all of the envelopes share is given once, and each loss and alternative in short."""
    last = result.stages[SKILLS["recommend"]]
    own = {
        skill: {"status": each.status, "calculations": each.calculations, "findings": _in_short(skill, each)}
        for skill, each in result.stages.items()
    }
    shared = ("scope", "assumptions", "data_quality", "confidence", "sources")
    return _waiting(result) | {"stages": own} | {name: getattr(last, name) for name in shared}


def _stage(name: str, description: str, *, whole: tuple[str, ...] = ("findings",)) -> Tool:
    return Tool(SKILLS[name], description, _STAGE, more=_MORE, after=_AFTER, parts=True, whole=whole)


MEASURE = _stage(
    "measure",
    "Use to see how a shift is going: output, gap, OEE. Gives the `execution_id` that pins one snapshot. "
    "`line`: omit for the one most at risk. `fleet_url`: a configured source; omit for the default.",
)
EXPLAIN = _stage("explain", f"Use to see why a line is behind: losses, bottleneck. {_PINNED}")
PREDICT = _stage("predict", f"Use to see whether a shift will reach its target. {_PINNED}")
EVALUATE = _stage("evaluate", f"Use to compare the options for a line. {_PINNED}")
RECOMMEND = _stage(
    "recommend", f"Use when asked what to do about a line. Proposes, and never acts. {_PINNED}"
)._replace(brief=_recommended)
REPLAN = Tool(
    SKILLS["replan"],
    "Use to carry out a recommendation once it is approved. Give `recommendation_id`. It acts only once.",
    {"recommendation_id": "id"} | _SHARED,
    brief=_waiting,
    more="Call hbo_get_action with `recommendation_id`.",
    after=_AFTER,
    sends=True,
)
ANALYZE = Tool(
    "optimize_analyze_fleet",
    "Use for the whole loop, Measure to Recommend, at once. It never acts.",
    _STAGE,
    brief=_whole_loop,
    more="Call that stage's own tool with this `execution_id`.",
    after=_AFTER,
    whole=(f"stages.{SKILLS['recommend']}.findings",),
)
QUESTION = Tool(
    ASK,
    "Use for one question about a machine or the fleet. Gives an answer, a table and a chart.",
    {"question": "question", "lang": "lang", "fleet_url": "source"},
    more="Ask about one line or machine.",
    after=_AFTER,
)
