"""A visit as the control room's own pages see it: with its visitor, its cookies and its address."""

from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from starlette.requests import Request

from andon.base.languages import ENGLISH, LANGUAGES, Language
from andon.faces.web.callers import Visitor
from andon.faces.web.guards import own_path
from andon.faces.web.room import Room
from andon.ledger.pages import Visit

LANGUAGE_COOKIE, THEME_COOKIE, KEYS_COOKIE = "andon_language", "andon_theme", "andon_keys"
THEMES = ("light", "dark")


@dataclass(frozen=True, kw_only=True)
class OwnVisit(Visit):
    room: Room
    request: Request
    visitor: Visitor
    cookies: dict[str, tuple[str, int]] = field(default_factory=dict)  # to set: the value, and for how many seconds

    @property
    def here(self) -> "Place":
        return Place(quote(own_path(self.request.scope)), dict(self.query))

    @property
    def theme(self) -> str:
        """Blank where it follows the device."""
        chosen = self.request.cookies.get(THEME_COOKIE, "")
        return chosen if chosen in THEMES else ""

    @property
    def keys(self) -> bool:
        return self.request.cookies.get(KEYS_COOKIE) != "off"


@dataclass(frozen=True)
class Place:
    path: str
    query: dict[str, str]

    def others(self, *names: str) -> dict[str, str]:
        return {name: value for name, value in self.query.items() if name not in names}

    def link(self, path: str | None = None, /, **changes: object) -> str:
        """This address, or another with its query. A change to None leaves that part out."""
        query = urlencode({name: value for name, value in (self.query | changes).items() if value})
        return f"{path or self.path}?{query}".removesuffix("?")


def language_of(request: Request) -> Language:
    """The one that was chosen, else the browser's first that Andon has."""
    accepted = [each.strip()[:2].lower() for each in request.headers.get("accept-language", "").split(",")]
    codes = (request.cookies.get(LANGUAGE_COOKIE, ""), *accepted)
    return next((LANGUAGES[code] for code in codes if code in LANGUAGES), ENGLISH)


def within_andon(path: str | None) -> str:
    """A path from a form or a link, unless it would lead to another site."""
    leads_away = not path or path[0] != "/" or path[1:2] == "/" or "\\" in path or not path.isprintable()
    return "/" if leads_away else str(path)


def sign_in_path(then: str) -> str:
    return Place("/sign-in", {}).link(then=then if then != "/" and not then.startswith("/sign-in") else None)
