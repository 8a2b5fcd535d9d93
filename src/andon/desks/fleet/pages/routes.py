"""The desk's addresses. A page's module loads with its first request."""

from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.base.languages import _
from andon.base.operations import Access
from andon.ledger.pages import Go, Link, Pages, get, post

if TYPE_CHECKING:
    from andon.desks.fleet.pages import deciding, monitor, shift, today, uploads
else:
    deciding, monitor, shift, today, uploads = (
        Deferred(f"{__package__}.{name}") for name in ("deciding", "monitor", "shift", "today", "uploads")
    )

SETTING_UP = _("Setting up the sample company")

PAGES = Pages(
    title=_("Fleet"),
    templates=Path(__file__).parent / "templates",
    styles=Path(__file__).parent / "fleet.css",
    links=[
        Link("/fleet/shift", _("Shift"), "clock"),
        Link("/fleet/monitor", _("Monitor"), "chart"),
        Link("/fleet/data", _("Machine data"), "upload"),
    ],
    routes=[
        get("/fleet")(lambda context, visit: Go("/fleet/shift")),
        get("/fleet/shift")(shift.today_page),
        get("/fleet/shift/decisions")(shift.decisions_page),
        get("/fleet/shift/performance")(shift.performance_page),
        get("/fleet/shift/history")(shift.history_page),
        get("/fleet/shift/history/{id}")(deciding.decision_page),
        post("/fleet/approve", Access.DECIDE)(deciding.approve_and_send),
        post("/fleet/propose")(deciding.propose),
        post("/fleet/confirm", Access.DECIDE)(deciding.confirm),
        get("/fleet/monitor")(monitor.fleet_page),
        get("/fleet/monitor/timeline")(monitor.timeline_page),
        get("/fleet/monitor/machine")(monitor.machine_page),
        get("/fleet/monitor/ask")(monitor.ask_page),
        get("/fleet/data")(uploads.data_page),
        post("/fleet/data", uploads=True)(uploads.receive),
        get("/fleet/template")(uploads.template),
    ],
    notices=today.notices,
    card=today.card,
)
