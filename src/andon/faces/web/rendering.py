"""Templates, in the reader's language, inside the frame that every page shares."""

from collections.abc import Sequence
from contextvars import ContextVar
from datetime import date, datetime
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader

from andon.base.charts import Scale
from andon.base.languages import Language, Wording, Words, _
from andon.base.messages import Message
from andon.base.money import Money
from andon.faces.web.pages import words
from andon.faces.web.plain_words import without_commands
from andon.faces.web.room import Room
from andon.faces.web.visits import OwnVisit, sign_in_path
from andon.ledger import browsing
from andon.ledger.pages import Link, Show

TEMPLATES = Path(__file__).parent / "templates"
_MOST_COUNTED = 99
_TODAY = Link("/", _("Today"), "inbox")
_RECORDS = (
    Link("/audit", _("Audit"), "list"),
    Link("/policy", _("Policy"), "shield"),
    Link("/settings", _("Settings"), "sliders"),
)

# Macros see no page's values, and those that make links need its address.
_VISIT: ContextVar[OwnVisit] = ContextVar("visit")


class Renderer:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._environments: dict[str, Environment] = {}

    def page(self, show: Show, visit: OwnVisit) -> str:
        code = visit.language.code
        if code not in self._environments:
            self._environments[code] = self._environment(visit.language)
        template, previous = self._environments[code].get_template(show.template), _VISIT.set(visit)
        try:
            return template.render(show.values, frame=self._frame(visit))
        finally:
            _VISIT.reset(previous)

    def _frame(self, visit: OwnVisit) -> dict[str, Any]:
        room, visitor, path = self._room, visit.visitor, visit.here.path
        sections: list[tuple[Words | None, Sequence[Link]]] = [
            (None, [_TODAY]),
            *((desk.title, desk.links) for desk in room.desks.values()),
            (_("Workspace"), _RECORDS),
        ]
        within = [link.path for _title, links in sections for link in links if f"{path}/".startswith(f"{link.path}/")]
        with visitor.context.read() as tx:
            waiting = browsing.waiting(tx, _MOST_COUNTED + 1)
        return {
            "language": visit.language,
            "theme": visit.theme,
            "keys": visit.keys,
            "csrf": room.csrf,
            "prefix": visit.request.scope.get("root_path", ""),
            "bare": visitor.locked_out or path.startswith("/sign-in"),
            "sections": sections,
            "statuses": words.STATUSES,
            "current": max(within, key=len, default="/" if path.startswith("/proposals/") else None),
            "waiting": f"{_MOST_COUNTED}+" if waiting > _MOST_COUNTED else waiting,
            "running": [each for each in room.works.of(visitor.context.person_id) if not each.seen],
            "person": visitor.person,
            "enrolled": visitor.enrolled,
            "sign_in": sign_in_path(visit.here.link() if visit.request.method == "GET" else "/"),
        }

    def _environment(self, language: Language) -> Environment:
        def spell(value: object) -> object:
            # A number is left as it is, since it may be a coordinate or a field's value.
            return (
                language.say(value) if value is None or isinstance(value, Message | Wording | Money | date) else value
            )

        desks = PrefixLoader({name: FileSystemLoader(desk.templates) for name, desk in self._room.desks.items()})
        loader = ChoiceLoader([FileSystemLoader(TEMPLATES), desks])
        made = Environment(
            loader=loader, autoescape=True, finalize=spell, trim_blocks=True, lstrip_blocks=True, auto_reload=False
        )
        made.filters |= {
            "say": language.say,
            "without_commands": lambda text: without_commands(language.say(text)),
            "n": language.say,
            "percent": lambda share: language.number(share * 100, "#,##0") + "%",
            "day": lambda value: language.day(value) if value else "",
            "short": lambda value: language.day(value, short=True) if value else "",
            "ago": lambda value: language.relative(value - self._room.context.clock()),
            "local": _local,
        }
        made.globals |= {
            "_": lambda text, /, **values: language.say(Wording(text, None, values)),
            "_n": lambda one, many, /, **values: language.say(Wording(many, one, values)),
            "here": lambda: _VISIT.get().here,
            "Scale": Scale,
        }
        made.globals["ui"] = made.get_template("ui.html").module
        made.globals["chart"] = made.get_template("charts.html").module
        return made


def _local(instant: datetime | None) -> datetime | None:
    return instant.astimezone() if instant else None
