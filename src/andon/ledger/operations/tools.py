"""The inbox as agents see it. It serves every desk."""

from typing import TYPE_CHECKING, Any

from andon.base.tools import Argument, Tool, fields_of, read_on
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.ledger.results import Asked, Handled, Inbox, Items, Listed, Shown, Story, Trail

_ACTION = Argument("ids", one=True)
_LIMIT = Argument("limit", default=20, maximum=100)
_MOST_ROWS = 10**9
_ONLY_ASKS = "It decides nothing: pass on the `command` and `link` of its reply."


def _ask_approval(context: Context, ids: tuple[str]) -> "Asked":
    from andon.ledger.asking import ask

    return ask(context, ids[0], "approve")


def _ask_rejection(context: Context, ids: tuple[str], *, reason: str) -> "Asked":
    from andon.ledger.asking import ask

    return ask(context, ids[0], "reject", reason)


def for_agents(proposal: "Listed", without: tuple[str, ...] = ()) -> dict[str, Any]:
    attribution = {"agentId": proposal.agent_id, "source": proposal.source} if proposal.agent_id else {}
    return fields_of(proposal, without=("agent_id", "source", *without)) | attribution


def _listed(inbox: "Inbox") -> dict[str, Any]:
    stories = list(map(story_for_agents, inbox.stories))
    return fields_of(inbox) | {"items": list(map(for_agents, inbox.items)), "stories": stories}


def story_for_agents(story: "Story") -> dict[str, Any]:
    """Each step follows from the nearest one before it that has fewer dashes."""
    steps = [
        f"{'-' * step.depth} {step.desk}: {step.title} ({f'{step.id}, ' * step.is_proposal}{step.status})".lstrip()
        for step in story.steps
    ]
    return {"simulated": story.simulated, "steps": steps}


def _only(result: "Items[Handled]") -> dict[str, Any]:
    return for_agents(result.items[0])


def _proposal(shown: "Shown") -> dict[str, Any]:
    story = shown.story and story_for_agents(shown.story)
    return for_agents(shown, without=("payload", "audit", "total", "items")) | {"story": story}


def _newest_first(trail: "Trail") -> dict[str, Any]:
    return {"total": trail.total, "items": [fields_of(each, without=("hash",)) for each in reversed(trail.items)]}


LIST = Tool(
    "hbo_list_actions",
    "Use to see what waits for approval, from any desk. Lists pending proposals unless `status` says otherwise.",
    {"status": "status", "desk": "desk", "limit": _LIMIT, "offset": Argument("offset", maximum=_MOST_ROWS)},
    brief=_listed,
    more="Call again with `offset` raised by how many were shown.",
)
SHOW = Tool(
    "hbo_get_action",
    "Use to read what one proposal does, why, and its outcome.",
    {"actionId": "id"},
    brief=_proposal,
    parts=True,
)
_SEE_PROPOSAL = read_on("hbo_get_action")
APPROVE = Tool(
    "hbo_approve_action",
    f"Use to ask a person to approve a proposal. {_ONLY_ASKS}",
    {"actionId": _ACTION},
    request=_ask_approval,
    more=_SEE_PROPOSAL,
)
REJECT = Tool(
    "hbo_reject_action",
    f"Use to ask a person to reject a proposal. {_ONLY_ASKS}",
    {"actionId": _ACTION, "reason": Argument("reason", default="not wanted")},
    request=_ask_rejection,
    more=_SEE_PROPOSAL,
)
EXECUTE = Tool(
    "hbo_execute_action",
    "Use to carry out a proposal that a person has approved. Each action is sent once.",
    {"actionId": _ACTION},
    brief=_only,
    more=_SEE_PROPOSAL,
    sends=True,
)
AUDIT = Tool(
    "hbo_list_audit_events",
    "Use to see who did what and when, newest first.",
    {"limit": _LIMIT, "before": Argument("before", maximum=10**12)},
    brief=_newest_first,
    more="Call again with `before` set to the lowest `seq` shown.",
)
