"""Which source a page is about, and the addresses of its other pages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import wraps
from urllib.parse import urlencode

from andon.base.errors import AndonError
from andon.base.languages import Words, _
from andon.desks.fleet.feeds.declared import DEMO
from andon.desks.fleet.loop import figures, narrative, sources
from andon.desks.fleet.loop.situation import Situation, Source
from andon.desks.fleet.pages import drawing, wording
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit
from andon.ledger.roles import Role

# Stands for the first of the user's own sources, and never for the demo.
LIVE = "live"

_SHIFT_TABS = {
    "shift": _("Today"),
    "shift/decisions": _("Decisions"),
    "shift/performance": _("Performance"),
    "shift/history": _("History"),
}
_MONITOR_TABS = {"monitor": _("Fleet"), "monitor/timeline": _("Machine timeline"), "monitor/ask": _("Ask")}


@dataclass(frozen=True)
class Place:
    page: str  # the tab's path under /fleet
    name: str  # the source's
    source: Source | None = None  # None where there is no such source
    own: tuple[Source, ...] = ()
    kept: Mapping[str, str] = field(default_factory=dict)  # the part of the query that holds from tab to tab

    @property
    def is_demo(self) -> bool:
        return self.name == DEMO

    @property
    def simulated(self) -> bool:
        return bool(self.source and self.source.simulated)

    @property
    def monitoring(self) -> bool:
        return self.page in _MONITOR_TABS

    @property
    def tabs(self) -> list[tuple[str, Words]]:
        return [(self.link(page), name) for page, name in (_MONITOR_TABS if self.monitoring else _SHIFT_TABS).items()]

    @property
    def at(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self.kept["at"]) if "at" in self.kept else None
        except ValueError:
            raise AndonError(f"{self.kept['at'][:40]!r} is not a time such as 2026-03-02T09:30.") from None

    def link(self, page: str, **query: str | None) -> str:
        given = {name: value for name, value in {"source": self.name, **self.kept, **query}.items() if value}
        return f"/fleet/{page}?{urlencode(given)}"

    def switched(self, name: str) -> str:
        return Place(self.page, name).link(self.page)

    def of_line(self, line: str, page: str | None = None) -> str:
        return self.link(page or self.page, line=line, execution=None)

    def machine(self, machine: str) -> str:
        return self.link("monitor/machine", machine=machine, line=None, execution=None)

    def reading(self, source: Source) -> "Place":
        """A live source says whether it is simulated only once it has been read."""
        return replace(self, source=source)

    def showing(self, seen: Situation) -> "Place":
        """Its other tabs then show the same snapshot, where that was stored."""
        pinned = {"line": seen.line.line, "execution": seen.execution_id} if seen.execution_id else {}
        return replace(self, source=seen.source, kept={**self.kept, **pinned})


def find_place(context: Context, visit: Visit, page: str) -> Place:
    """With no source named, the demo is shown only to those who have no source of their own."""
    offered = {each.name: each for each in sources.offered(context)}
    own = tuple(each for each in offered.values() if each.kind != "demo")
    name = visit.query.get("source") or next(iter(offered), LIVE)
    if name == LIVE and name not in offered and own:
        name = own[0].name
    kept = {each: visit.query[each] for each in ("line", "execution", "at") if visit.query.get(each)}
    return Place(page, name, offered.get(name), own, kept)


def show(template: str, visit: Visit, place: Place, **values: object) -> Show:
    viewer = visit.person is not None and visit.person.role is Role.VIEWER
    spellers = {"words": wording, "figures": figures, "narrative": narrative, "drawing": drawing}
    return Show(f"fleet/{template}.html", place=place, viewer=viewer, **spellers, **values)


def of_source(page: str) -> Callable[[Callable[[Context, Visit, Place], Show]], Callable[[Context, Visit], Show]]:
    """Where the source is missing or fails, the page says so under its tabs and its switch."""

    def decorate(handler: Callable[[Context, Visit, Place], Show]) -> Callable[[Context, Visit], Show]:
        @wraps(handler)
        def handle(context: Context, visit: Visit) -> Show:
            place = find_place(context, visit, page)
            if place.source is None and place.name in (DEMO, LIVE):
                return show("trouble", visit, place)
            try:
                return handler(context, visit, place)
            except AndonError as error:
                return show("trouble", visit, place, error=error)

        return handle

    return decorate
