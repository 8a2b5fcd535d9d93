"""The supply desk as agents see it."""

from typing import TYPE_CHECKING, Any

from andon.base.tools import Argument, Tool, fields_of, read_on
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.cases.results import CaseList, CaseReport
    from andon.desks.supply.plant.report import ReadingReport
    from andon.desks.supply.reports import CheckReport, RecoverReport
    from andon.ledger.results import Asked

_CASE = {"case_id": "id"}
_REVISION = Argument("expected_revision", minimum=0, maximum=10**6)
_SEE_CASE = read_on("ops_case")
_SEE_PROPOSAL = read_on("hbo_get_action")
_SEE_REVIEW = "Call ops_case with `part` set to `review.` and a key of `cut`."
_WAITING = "Those in `proposals` wait for a person: hbo_approve_action gives the line to type."
_TO_SAVE = "Each order has only its main cause. For ways to save them, call ops_what_if with the same `delay`."
_IF_LATER = "No order in this answer is late. If the user knows of a further delay, call again with `delay`."
_NARROWED = "The lists and `about` concern that name alone. The other totals are the whole plant's. "
_TO_ACT = (
    "Nothing is stored. To act, call ops_open_case. It plans the stored plant, so any new delay must first be "
    "imported, or reported with ops_report_delay and confirmed."
)
_AFTER = {
    "no_plant": "Ask the user to import their tables. To answer about a demo, call ops_list_cases, then ops_plan.",
    "not_found": "If one suggested name is clearly what the user means, call again with it. Otherwise ask them.",
}
_NEXT = {
    "PLAN": "Call ops_plan to compare the options.",
    "SELECT": "Show the user the options. To propose one, call ops_select_plan with its `id` and this `revision`.",
    "EXECUTE": "It is approved. Call ops_execute to place the orders.",
    "RECONCILE": "An order is in doubt. Call ops_reconcile, and never order it again.",
    "OBSERVE": "Call ops_evaluate once the orders should have shipped. In a sandbox, call ops_advance_demo first.",
    "CORRECT": "A delivery was later than forecast. Call ops_activate_correction with this `policy_version`.",
    "NONE": None,
}


def _ask_for_option(context: Context, id: str, option: str, *, expected_revision: int) -> "Asked":
    from andon.desks.supply.cases.deciding import propose_option
    from andon.ledger.asking import ask

    return ask(context, propose_option(context, id, option, expected_revision).id, "approve")


def _ask_for_correction(context: Context, id: str, *, expected_policy_version: int) -> "Asked":
    from andon.desks.supply.cases.corrections import propose_correction
    from andon.ledger.asking import ask

    return ask(context, propose_correction(context, id, expected_policy_version).id, "approve")


def _reading(reading: "ReadingReport") -> dict[str, Any]:
    """Its notes say in words what the other fields list."""
    return {name: getattr(reading, name) for name in ("as_of", "age_hours", "notes")}


def _case(case: "CaseReport") -> dict[str, Any]:
    advice = [_NEXT[case.next_step.name], _WAITING if case.proposals else None]
    return fields_of(case) | {"reading": _reading(case.reading), "next": " ".join(filter(None, advice)) or None}


def _cases(found: "CaseList") -> dict[str, Any]:
    shown = ("id", "revision", "state", "simulated", "workspace_id", "opened_at", "recommended", "selected")
    return {"total": found.total, "cases": [{name: getattr(case, name) for name in shown} for case in found.cases]}


def _planned(report: "CheckReport | RecoverReport") -> dict[str, Any]:
    return fields_of(report, without=("written_to",)) | {"reading": _reading(report.reading)}


def _check(report: "CheckReport") -> dict[str, Any]:
    newly = set(report.newly_late or ())
    late = sorted(report.late, key=lambda each: (each.order not in newly, each.past_due))
    advice = _NARROWED * bool(report.about) + (_TO_SAVE if late else _IF_LATER)
    return _planned(report) | {"late": late, "next": advice}


def _recovery(report: "RecoverReport") -> dict[str, Any]:
    return _planned(report) | {"next": _TO_ACT}


def _on_case(name: str, description: str, **arguments: str | Argument) -> Tool:
    return Tool(name, description, _CASE | arguments, brief=_case, more=_SEE_CASE, whole=("options",))


CHECK = Tool(
    "ops_check_plant",
    "Use to see late orders, or what a late delivery does to us. `about`: an item, supplier or PO, by name or id. "
    "`delay`: {such a name: days}, only for delay not yet in the data. `plant`: a folder; omit for the stored plant.",
    {"about": "about", "delay": "delay", "plant": "plant"},
    after=_AFTER,
    brief=_check,
    parts=True,
)
WHAT_IF = Tool(
    "ops_what_if",
    "Use for what-ifs: how to save orders after a delay. `delay`, `plant`: as in ops_check_plant. "
    "`expedite_limit`: most extra spend, in major units. `sure`: least % chance. Stores nothing.",
    {"plant": "plant", "delay": "delay", "expedite_limit": Argument("expedite_limit", maximum=10**12), "sure": "sure"},
    after=_AFTER,
    brief=_recovery,
    parts=True,
    whole=("options",),
)
NOTICE = Tool(
    "ops_report_delay",
    "Use when a supplier says that a delivery is late. `text`: their words, verbatim. A person confirms the date.",
    {"text": "text", "sender": "sender"},
    toolset="inbox",  # any agent may be shown such a mail, and all it does is put a proposal there
    after=_AFTER,
    parts=True,
)
# It takes no tables, since a plant's tables set its limit on extra spend.
OPEN = _on_case("ops_open_case", "Use to act on the real plant's late orders. Opens a case.")._replace(arguments={})
SEED = _on_case("ops_seed_demo", "Use to start a simulated demo shortage.")._replace(
    arguments={"workspace_id": "workspace_id"}, repeatable=False
)
LIST = Tool(
    "ops_list_cases",
    "Use to find shortage cases and their ids.",
    {"offset": "offset"},
    brief=_cases,
    more="Call again with `offset` raised by how many were shown.",
)
CASE = _on_case("ops_case", "Use to read a case's state and next step.")._replace(parts=True)
INVESTIGATE = Tool(
    "ops_investigate", "Use to have a model review a case's evidence.", _CASE, more=_SEE_REVIEW, repeatable=False
)
PLAN = _on_case(
    "ops_plan", "Use to compare a case's recovery options.", expected_revision=_REVISION, sure="sure"
)._replace(repeatable=False)
SELECT = Tool(
    "ops_select_plan",
    "Use to ask a person to approve an option. `plan_id` is the option's id. It decides nothing.",
    _CASE | {"plan_id": "option", "expected_revision": _REVISION},
    request=_ask_for_option,
    more=_SEE_PROPOSAL,
)
EXECUTE = _on_case("ops_execute", "Use to place a case's orders once approved.")._replace(sends=True)
RECONCILE = _on_case("ops_reconcile", "Use when an order's outcome is uncertain.")._replace(sends=True)
ADVANCE = _on_case("ops_advance_demo", "Use to move a demo's clock on.", hours="hours")._replace(repeatable=False)
EVALUATE = _on_case("ops_evaluate", "Use to compare a forecast with what happened.")
SCORECARD = Tool("ops_supplier_scorecard", "Use to see who delivers late.", more="The least punctual are shown.")
TRACK_RECORD = Tool("ops_track_record", "Use to see how forecasts did.", more="The totals cover every order.")
CORRECT = Tool(
    "ops_activate_correction",
    "Use to ask a person to correct estimates that were wrong.",
    _CASE | {"expected_policy_version": Argument("expected_policy_version", minimum=0, maximum=10**6)},
    request=_ask_for_correction,
    after={"no_evidence": "There is nothing to correct yet. Call ops_case, and follow its `next`."},
    more=_SEE_PROPOSAL,
)
