"""Today: what needs a person, across all desks."""

from collections.abc import Iterable
from typing import Any

from andon.base.languages import Words
from andon.faces.web.pages import words
from andon.faces.web.pages.describing import card_of, event_words
from andon.faces.web.visits import OwnVisit
from andon.ledger import browsing, execution, inbox, limits, people, proposal_rows, stories
from andon.ledger.context import Context
from andon.ledger.pages import Go, Notice, Reply, Show, get
from andon.ledger.records import Proposal, Status
from andon.ledger.results import Story
from andon.ledger.roles import Role
from andon.ledger.transaction import UNNAMED, Transaction

_ROWS, _STORIES = 25, 2
_MOST_HISTORY = 50
_MOST_SHOWN = 12  # of a card's steps, and of each one's lines, until the reader asks for all
_VIEWS = ("open", "snoozed", "done")


@get("/")
def today(context: Context, visit: OwnVisit) -> Reply:
    opening = visit.room.opening
    if opening and not opening.seen:
        if visit.room.is_opening:
            return Show("work.html", work=opening)
        opening.seen = True
        if not isinstance(opening.outcome, Go):
            return Go(f"/work/{opening.id}")
    return _page(context, visit, None)


@get("/proposals/{id}")
def proposal(context: Context, visit: OwnVisit) -> Show:
    with context.read() as tx:
        chosen = execution.owner(tx, visit.path["id"])
    return _page(context, visit, chosen)


@get("/stories/{id}")
def story(context: Context, visit: OwnVisit) -> Show:
    with context.read() as tx:
        told = stories.get(tx, visit.path["id"])
    return Show("story.html", story=told, titles=_titles(context, visit, [told]))


def _titles(context: Context, visit: OwnVisit, told: Iterable[Story]) -> dict[str, Words | None]:
    """A step reads as its proposal's card does."""
    ids = list({step.id: None for each in told for step in each.steps if step.id and step.is_proposal})
    with context.read() as tx:
        found = [proposal_rows.get(tx, id) for id in ids[:_ROWS]]
    return {each.id: card_of(visit.room, context, each).title for each in found}


def _page(context: Context, visit: OwnVisit, chosen: Proposal | None) -> Show:
    room, listing = visit.room, visit.listing(["urgency"], _ROWS)
    view = visit.query["view"] if visit.query.get("view") in _VIEWS else _view_of(context, chosen)

    def reads_as(each: Proposal) -> str:
        return visit.language.say([card_of(room, context, each).title, *(effect.title for effect in each.effects)])

    with context.read() as tx:
        paged = browsing.proposal_page(tx, view, listing, reads_as)
        leading = view == "open" and paged.listing.page == 1 and not listing.search
        told = stories.waiting(tx) if leading else []
        shown = chosen or next(iter(paged.rows), None)
        details = _details(tx, visit, shown) if shown else {}
    cards = {each.id: card_of(room, context, each) for each in (*paged.rows, *([chosen] if chosen else []))}
    notices = [each for desk in room.desks.values() for each in desk.notices(context)] if leading else []
    notices.sort(key=_urgency)
    viewer = visit.person is not None and visit.person.role is Role.VIEWER
    values = {"paged": paged, "cards": cards, "notices": notices, "desks": room.desks, "words": words}
    own = [details["whole"].story] if details and details["whole"].story else []
    values |= {"told": told, "most_told": _STORIES, "titles": _titles(context, visit, [*own, *told[:_STORIES]])}
    values["cut_short"] = bool(listing.search) and paged.total >= browsing.MOST_FOUND
    return Show("today.html", view=view, proposal=shown, chosen=bool(chosen), viewer=viewer, **values, **details)


def _urgency(notice: Notice) -> tuple[bool, int, int]:
    return notice.simulated, -proposal_rows.RISKS.index(notice.risk), -(notice.at_stake.minor if notice.at_stake else 0)


def _view_of(context: Context, chosen: Proposal | None) -> str:
    if chosen and chosen.status not in browsing.URGENCY:
        return "done"
    return "snoozed" if chosen and chosen.snoozed_until and chosen.snoozed_until > context.clock() else "open"


def _details(tx: Transaction, visit: OwnVisit, shown: Proposal) -> dict[str, Any]:
    whole, above, person = inbox.show(tx, shown, brief=True), limits.threshold(tx), visit.person
    # An approval that was given with nobody enrolled can be given again, in a person's name.
    unsigned = shown.approved_by == UNNAMED and shown.status is Status.APPROVED and people.anyone_enrolled(tx)
    return {
        "whole": whole,
        "history": [(entry, event_words(visit.room, entry.event)) for entry in whole.audit[-_MOST_HISTORY:]],
        "most": None if "whole" in visit.query else _MOST_SHOWN,
        "unsigned": unsigned,
        "two_above": above if limits.exceeds(tx, shown, above) else None,
        "first": limits.first_approver(tx, shown),
        "over_limit": person is not None and limits.exceeds(tx, shown, person.limit_minor),
    }


ROUTES = (today, proposal, story)
