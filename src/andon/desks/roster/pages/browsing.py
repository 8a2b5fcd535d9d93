"""Searching and reading the roster."""

from markdown_it import MarkdownIt

from andon.desks.roster import consulting
from andon.desks.roster.messages import INSTRUCTION
from andon.desks.roster.searching import Roster, current_cards
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_RESULTS = 10
_LONGEST_QUERY = 2000


def roster_page(context: Context, visit: Visit) -> Show:
    cards, query = current_cards(context), visit.query.get("q", "").strip()[:_LONGEST_QUERY]
    division = visit.query.get("division") if visit.query.get("division") in cards.divisions else None
    chosen = [each for each in cards.by_slug.values() if division in (None, each.division)]
    listing = visit.listing(["slug"]).within(len(chosen))
    return Show(
        "roster/roster.html",
        query=query,
        division=division,
        divisions=cards.divisions,
        found=Roster(context).search(query, division, _RESULTS) if query else None,
        everyone=listing.of(chosen[listing.offset : listing.offset + listing.size], len(chosen)),
        instruction=INSTRUCTION,
    )


def specialist_page(context: Context, visit: Visit) -> Show:
    found = consulting.inspect(context, visit.query.get("slug", "")[:300], with_body=True)
    return Show("roster/specialist.html", specialist=found, body_html=_html(found.body or ""))


def _html(body: str) -> str:
    """A stranger wrote it, so its HTML, links and images stay text."""
    markdown = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    tokens = markdown.parse(body)
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the content policy would refuse
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # the page has its own h1
    return str(markdown.renderer.render(tokens, markdown.options, {}))
