"""The desk's addresses. A page's module loads with its first request."""

from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.base.languages import _
from andon.base.operations import Access
from andon.ledger.pages import Go, Link, Pages, get, post

if TYPE_CHECKING:
    from andon.desks.sales.pages import conversations, leads, today, uploads, workflows
else:
    conversations, leads, today, uploads, workflows = (
        Deferred(f"{__package__}.{name}") for name in ("conversations", "leads", "today", "uploads", "workflows")
    )

EVENTS = {
    "sales.imported": _("Imported leads or conversations"),
    "sales.mail_read": _("Read new mail"),
    "sales.conversation_reviewed": _("Reviewed a conversation"),
    "sales.workflow_run": _("Ran a workflow"),
    "sales.opted_out": _("Recorded an opt-out"),
    "sales.profile_changed": _("Changed the business profile"),
    "sales.template_changed": _("Changed a mail template"),
}


def _about(id: str) -> Link | None:
    return Link(f"/sales/leads/{id}", _("Lead")) if id.startswith("l-") else None


PAGES = Pages(
    title=_("Sales"),
    templates=Path(__file__).parent / "templates",
    styles=Path(__file__).parent / "sales.css",
    links=[
        Link("/sales/leads", _("Leads"), "person"),
        Link("/sales/conversations", _("Conversations"), "chat"),
        Link("/sales/signals", _("Signals"), "alert"),
        Link("/sales/workflows", _("Workflows"), "play"),
        Link("/sales/briefing", _("Briefing"), "list"),
    ],
    routes=[
        get("/sales")(lambda context, visit: Go("/sales/leads")),
        get("/sales/leads")(leads.list_page),
        post("/sales/leads/score")(leads.score),
        post("/sales/leads/export", Access.READ)(leads.export),
        get("/sales/leads/import")(uploads.drop_page),
        post("/sales/leads/import", uploads=True)(uploads.receive),
        get("/sales/leads/import/{upload}")(uploads.trial_page),
        post("/sales/leads/import/{upload}")(uploads.store),
        get("/sales/leads/{id}")(leads.lead_page),
        post("/sales/leads/{id}/opt-out")(leads.opt_out),
        post("/sales/leads/{id}/erase", Access.DECIDE)(leads.erase),
        get("/sales/conversations")(conversations.list_page),
        get("/sales/conversations/{id}")(conversations.transcript_page),
        post("/sales/conversations/{id}/reviewed", Access.DECIDE)(conversations.mark_reviewed),
        get("/sales/signals")(workflows.signals_page),
        post("/sales/signals")(workflows.detect),
        get("/sales/workflows")(workflows.runs_page),
        post("/sales/workflows")(workflows.run),
        get("/sales/workflows/templates")(workflows.templates_page),
        post("/sales/workflows/templates/{name}")(workflows.change_template),
        get("/sales/workflows/profile")(workflows.profile_page),
        post("/sales/workflows/profile")(workflows.change_profile),
        get("/sales/briefing")(workflows.briefing_page),
        get("/sales/briefing/{id}")(workflows.briefing_page),
    ],
    notices=today.notices,
    card=today.card,
    events=EVENTS,
    about=_about,
)
