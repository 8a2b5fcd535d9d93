"""What the connector says of itself."""

from importlib.metadata import version

from andon.base.errors import AndonError
from andon.desks.fleet.loop import sources
from andon.faces.minder.events import TYPES
from andon.faces.minder.replies import MODULE, Json
from andon.faces.minder.tools import TOOLS
from andon.faces.web.callers import Visitor
from andon.ledger.context import Context

AUTONOMY = "none"  # whatever a caller's header says
_NOTES = "Every action waits for a signed-in person. attainProb is a probability; attainBefore is only a ratio."


def health(context: Context) -> Json:
    try:
        sources.probe(context)
        problem = None
    except AndonError as error:
        problem = error.code
    return {
        "ok": True,
        "module": MODULE,
        "version": version("andon"),
        "ready": problem is None,
        "sidecars": {"fleet": problem or "ok"},
        "capabilities": {"streaming": True, "cards": True, "ui_driving": False, "graph": True},
    }


def manifest() -> Json:
    return {
        "name": MODULE,
        "display_name": "Andon fleet desk",
        "version": version("andon"),
        "tools": [tool.described for tool in TOOLS.values()],
        "events": [
            {"type": type, "description": description, "schema": {"type": "object", "required": keys}}
            for type, (description, keys) in TYPES.items()
        ],
        "remote": None,
        "card_types": ["optimize_analysis", "optimize_action", "decision_packet"],
        "ui": {"pages": []},
        "context": {"knowledge": [], "notes": [{"name": "approval", "text": _NOTES}]},
        "contract_version": "3",
        "min_core_version": "2",
        "default_autonomy": AUTONOMY,
    }


def standing(visitor: Visitor) -> Json:
    """The principal is whoever proved it to Andon, never whom a header names."""
    person, token, keys = visitor.person, visitor.token, ("name", "risk", "read_only", "reversible", "undo")
    return {
        "module": MODULE,
        "autonomy": AUTONOMY,
        "principal": {
            "username": person.name if person else token.name if token else None,
            "authenticated": bool(person or token),
            "roles": [person.role] if person else [],
            "scopes": [token.access] if token else [],
        },
        "actions": [{key: tool.described[key] for key in keys} | {"allowed": not tool.kind} for tool in TOOLS.values()],
        "ui_snapshot": None,
        "state": [],
    }
