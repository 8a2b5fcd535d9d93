"""The ledger's statuses, roles and events in plain words."""

from andon.base.languages import Words, _

# Each with its tone.
STATUSES: dict[str, tuple[Words, str]] = {
    "pending": (_("To decide"), "info"),
    "approved": (_("Approved, not sent"), "warn"),
    "executing": (_("Being sent"), "info"),
    "executed": (_("Done"), "good"),
    "failed": (_("Not sent"), "bad"),
    "uncertain": (_("Uncertain"), "bad"),
    "rejected": (_("Rejected"), "neutral"),
    "superseded": (_("Replaced"), "neutral"),
    "expired": (_("Expired"), "neutral"),
    "stale": (_("Out of date"), "neutral"),
    "withdrawn": (_("Withdrawn"), "neutral"),
    "cancelled": (_("Cancelled"), "neutral"),
}
RISKS = {"high": _("High risk"), "medium": _("Medium risk"), "low": _("Low risk")}
ROLES = {"viewer": _("Viewer"), "approver": _("Approver"), "admin": _("Admin")}
ACTORS = {"agent": _("An agent"), "worker": _("Andon"), "unnamed": _("Local user")}
FACES = {"cli": _("Terminal"), "http": _("Web"), "hermes": _("Hermes"), "mcp": _("MCP"), "chat": _("Chat")}
FACES["connector"] = _("Minder")
EVENTS: dict[str, Words] = {
    "action.answered_late": _("Had a late answer"),
    "action.cancelled": _("Cancelled a step"),
    "action.executed": _("Sent a step"),
    "action.executing": _("Began sending a step"),
    "action.failed": _("Could not send a step"),
    "action.uncertain": _("Had no clear answer to a step"),
    "outcomes.recorded": _("Recorded what happened"),
    "person.added": _("Added a person"),
    "person.limit_changed": _("Changed a spending limit"),
    "person.password_changed": _("Changed a password"),
    "person.recovered": _("Used a recovery code"),
    "person.recovery_code_changed": _("Made a recovery code"),
    "person.removed": _("Removed a person"),
    "person.linked": _("Linked a chat account"),
    "person.unlinked": _("Unlinked a chat account"),
    "person.role_changed": _("Changed a role"),
    "person.signed_in": _("Signed in"),
    "policy.activated": _("Activated a policy version"),
    "proposal.approved": _("Approved"),
    "proposal.created": _("Proposed"),
    "proposal.executed": _("Completed"),
    "proposal.execution_requested": _("Left it to the worker to send"),
    "proposal.executing": _("Began carrying out"),
    "proposal.expired": _("Expired"),
    "proposal.failed": _("Could not carry out"),
    "proposal.first_approved": _("Gave the first of two approvals"),
    "proposal.rejected": _("Rejected"),
    "proposal.decision_requested": _("Asked a person to decide"),
    "proposal.snoozed": _("Snoozed"),
    "proposal.stale": _("Found out of date"),
    "proposal.superseded": _("Replaced"),
    "proposal.uncertain": _("Marked as uncertain"),
    "proposal.withdrawn": _("Withdrawn"),
    "reservations.consumed": _("Used what was reserved"),
    "reservations.held": _("Reserved what it needs"),
    "reservations.released": _("Freed what was reserved"),
    "review.ended": _("Ended a model's review"),
    "review.started": _("Began a model's review"),
    "second_approval.changed": _("Changed when two must approve"),
    "signal.raised": _("Noticed a problem"),
    "signal.resolved": _("Saw a problem end"),
    "subject.erased": _("Erased personal data"),
    "token.issued": _("Issued an API token"),
    "token.revoked": _("Revoked an API token"),
    "workspace.moving": _("Began moving the workspace"),
    "workspace.restored": _("Restored a backup"),
}


def plainly(name: str) -> str:
    """A name from code, for which nobody gave words."""
    return name.replace(".", " ").replace("_", " ").capitalize()
