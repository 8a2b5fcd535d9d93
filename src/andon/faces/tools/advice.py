"""What an agent is told to do next. These sentences are ours alone: users' text is never part of them."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from andon.base.errors import AndonError, InputError
from andon.base.operations import Access, Face
from andon.base.settings import user_data_dir
from andon.base.tools import fields_of
from andon.faces.tools import shortening
from andon.faces.tools.catalog import Offer
from andon.faces.tools.folders import contents
from andon.ledger.address import proposal_link
from andon.ledger.context import Context
from andon.ledger.results import Asked

_COMMAND = re.compile(r"`andon ([^`]+)`")
_LONGEST_REASON = 120
_PASS_ON = (
    "Nothing is decided, and you cannot decide it. Tell the user what it does, give them `command` to type "
    "themselves or `link` to open, and wait for them."
)
_READ_AGAIN = "Read it again with a tool, tell the user what changed, and go on from there."
_TELL = "Tell the user. Calling again will not help until they have put it right."
_NEXT = {
    "not_found": "Use a name or id exactly as a tool gave it, or ask the user.",
    "not_approved": (
        "Only the user can approve: run no command for it. Propose it if you have not, pass on the `command` that "
        "hbo_approve_action gives, and call again when they say that they have."
    ),
    "not_approvable": "Choose an option that is approvable.",
    "folder_not_allowed": "Use an allowed folder, or ask the user to allow this one. Do not edit the settings.",
    "internal_error": "Tell the user. Read the current state before calling again.",
    **dict.fromkeys(("conflict", "stale", "stale_revision", "stale_policy", "expired"), _READ_AGAIN),
}


def awaiting_approval(context: Context, asked: Asked) -> dict[str, Any]:
    proposal = asked.proposal
    return {
        "status": "awaiting_approval",
        "decision": asked.decision,
        "proposal_id": proposal.id,
        "command": _line_to_type(context, asked),
        "link": proposal_link(context.settings, proposal.id),
        "next": _PASS_ON,
        **{name: getattr(proposal, name) for name in ("title", "risk", "simulated", "cost_minor", "currency")},
        "evidence": asked.evidence,
        "actions": [fields_of(each, without=("payload", "attempts", "reference", "note")) for each in proposal.actions],
    }


def refused(context: Context, error: AndonError, offer: Offer | None, among: Mapping[str, Offer]) -> str:
    body: dict[str, Any] = {"code": error.code, "message": _naming_tools(str(error), among)}
    if offer is None:
        body["next"] = f"Call one of: {', '.join(among)}."
    elif error.code == "bad_input" and isinstance(error, InputError) and not any(each.file for each in error.faults):
        takes = ", ".join(name + "?" * (not each.required) for name, each in offer.takes.items())
        body["next"] = f"Correct that and call again: {offer.name}({takes})."
    elif error.code == "no_plant" and "plant" in offer.takes and (plants := contents(context)):
        body |= {"next": "Call again with `plant` set to one of `plants`, or ask the user which.", "plants": plants}
    else:
        body["next"] = offer.tool.after.get(error.code) or _NEXT.get(error.code, _TELL)
    return shortening.fitted({"error": body}, "The same command at a terminal lists every fault.")


def _line_to_type(context: Context, asked: Asked) -> str:
    words = [asked.decision, asked.proposal.id]
    # A person will paste this line, so the agent's words go in it with nothing that a shell or a chat would act on.
    reason = " ".join(re.findall(r"\w[\w.,%-]*", asked.reason or ""))[:_LONGEST_REASON] or "not wanted"
    if context.caller.face is Face.HERMES:
        return " ".join(["/ops", *words, *[reason] * (asked.decision == "reject")])
    words += ["--reason", reason] * (asked.decision == "reject")
    # A server that takes tokens may run under another account, whose default folder is not the person's.
    if context.token_id or context.data_dir != user_data_dir():
        words += ["--data-dir", str(context.data_dir)]
    return shlex.join(["andon", *words, *["--as", "YOUR_NAME"] * asked.enrolled])


def _naming_tools(message: str, among: Mapping[str, Offer]) -> str:
    """A refusal names the command that helps. An agent has a tool for it, unless it is for a person to run."""

    def tool_for(command: re.Match[str]) -> str:
        for offer in among.values():
            if f"{command[1]} ".startswith(f"{offer.operation.name} ") and offer.operation.access is not Access.DECIDE:
                return f"`{offer.name}`"
        return command[0]

    return _COMMAND.sub(tool_for, message)
