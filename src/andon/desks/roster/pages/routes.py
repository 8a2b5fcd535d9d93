"""The desk's addresses. The pages' own module loads with the first request."""

from pathlib import Path
from typing import TYPE_CHECKING

from andon.base.deferred import Deferred
from andon.base.languages import _
from andon.ledger.pages import Link, Pages, get

if TYPE_CHECKING:
    from andon.desks.roster.pages import browsing
else:
    browsing = Deferred("andon.desks.roster.pages.browsing")

_ROSTER = Link("/roster", _("Specialists"), "person")

PAGES = Pages(
    title=_("Roster"),
    templates=Path(__file__).parent / "templates",
    styles=Path(__file__).parent / "roster.css",
    links=[_ROSTER],
    routes=[get("/roster")(browsing.roster_page), get("/roster/specialist")(browsing.specialist_page)],
    events={"roster.changed": _("Changed the roster")},
    about=lambda id: _ROSTER if id == "roster" else None,
)
