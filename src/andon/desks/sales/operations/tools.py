"""The sales desk as agents see it."""

from typing import TYPE_CHECKING, Any

from andon.base.tools import Argument, Tool, fields_of, read_on
from andon.ledger.operations.tools import for_agents, story_for_agents

if TYPE_CHECKING:
    from andon.desks.sales.results import Leads, Run, Timeline
    from andon.ledger.results import Handled

_PAGED: dict[str, str | Argument] = {
    "limit": Argument("limit", default=15, maximum=100),
    "offset": "offset",
    "sample": "sample",
}
_NEXT_PAGE = "Call again with `offset` raised by how many were shown."
_WAITS = "Nothing is sent until a person approves: hbo_approve_action gives the line that they type."
_NOT_FOUND = {"not_found": "Call hbo_search_leads or hbo_detect_signals, and use an id that it gives."}


def _filled(row: object) -> dict[str, Any]:
    return {name: value for name, value in fields_of(row).items() if value not in (None, False)}


def _leads(found: "Leads") -> dict[str, Any]:
    return fields_of(found) | {"leads": list(map(_filled, found.leads))}


def _lead(found: "Timeline") -> dict[str, Any]:
    """An agent writes mail, so it is not shown the internal notes, nor the other columns, which may hold some."""
    return {"lead": _filled(found.lead), "reasons": found.reasons, "events": list(map(_filled, found.events))}


def _run(run: "Run") -> dict[str, Any]:
    advice = f"hbo_list_actions lists what waits. {_WAITS}" if run.proposals_created else None
    return fields_of(run, without=("actor",)) | {"next": advice}


def _proposed(made: "Handled") -> dict[str, Any]:
    return for_agents(made) | {"next": _WAITS if made.status == "pending" else "It was proposed before. Tell the user."}


DETECT = Tool(
    "hbo_detect_signals",
    "Use to see which leads and conversations need attention. Lists open signals, the most pressing first.",
    {"kind": "kind", **_PAGED},
    more=_NEXT_PAGE,
)
RUN = Tool(
    "hbo_run_workflow",
    "Use to draft follow-ups or outreach for approval. inbound_sales: hot or due leads, and conversations to review. "
    "outbound_growth: scores leads and drafts a batch. Sends nothing. `sample`: the simulated demo company.",
    {"workflow": "workflow", "use_model": "use_model", "sample": "sample"},
    brief=_run,
    more=read_on("hbo_generate_briefing"),
)
BRIEF = Tool(
    "hbo_generate_briefing",
    "Use for the daily briefing on all desks. Gives priorities, risks, pending approvals, changes and next actions.",
    {"sample": "sample"},
    brief=lambda briefing: fields_of(briefing) | {"stories": list(map(story_for_agents, briefing.stories))},
    parts=True,
    whole=("next_actions", "risks"),
    repeatable=False,
)
SEARCH = Tool(
    "hbo_search_leads",
    "Use to find leads by name, company or address. The best scored come first.",
    {"query": "search", "stage": "stage", "segment": "segment", **_PAGED},
    brief=_leads,
    more=_NEXT_PAGE,
)
LEAD = Tool(
    "hbo_get_lead",
    "Use to read one lead and its history.",
    {"leadId": "id"},
    brief=_lead,
    parts=True,
    after=_NOT_FOUND,
)
READ = Tool(
    "hbo_get_conversation",
    "Use to read a conversation and why it was flagged.",
    {"conversationId": "id"},
    parts=True,
    after=_NOT_FOUND,
)
PROPOSE = Tool(
    "hbo_propose_action",
    "Use to propose a mail, Slack post or CRM change. send_email takes leadId, subject and text, and replaces the "
    "lead's pending mail. send_slack takes text. update_crm takes leadId and properties. A person decides.",
    {
        "kind": "kind",
        "leadId": "lead",
        "subject": "subject",
        "text": "text",
        "properties": "set",
        "reason": "reason",
        "agentId": "agent",
    },
    brief=_proposed,
    more=read_on("hbo_get_action"),
    after=_NOT_FOUND,
)
