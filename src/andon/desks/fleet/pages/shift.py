"""The guided screen: one line and one recommendation, from one snapshot."""

from contextlib import suppress

from andon.base.errors import NotFoundError
from andon.desks.fleet.loop import decisions, narrative, snapshots, sources, track_record
from andon.desks.fleet.loop.situation import Situation
from andon.desks.fleet.loop.wording import reworded
from andon.desks.fleet.pages.places import Place, of_source, show
from andon.ledger.context import Context
from andon.ledger.pages import Show, Visit

_RECENT_DECISIONS = 30
_ENDED_UNDECIDED = ("superseded", "expired")
_UNDER_WAY = ("approved", "dispatched", "uncertain", "failed")


@of_source("shift")
def today_page(context: Context, visit: Visit, place: Place) -> Show:
    seen = _snapshot(context, place)
    story, model, lang = narrative.summaries(seen), context.model(), visit.language.code
    # Only on request, so that the screen never waits for a model.
    plain = {stage: " ".join(map(visit.language.say, sentences)) for stage, sentences in story.items()}
    worded = reworded(model, plain, lang) if "worded" in visit.query else {}
    told = {"story": story, "worded": worded, "has_model": model is not None}
    return show("today", visit, place.showing(seen), seen=seen, **told, **_decisions(context, seen))


@of_source("shift/decisions")
def decisions_page(context: Context, visit: Visit, place: Place) -> Show:
    seen = _snapshot(context, place)
    return show("decisions", visit, place.showing(seen), seen=seen, **_decisions(context, seen))


@of_source("shift/performance")
def performance_page(context: Context, visit: Visit, place: Place) -> Show:
    seen = _snapshot(context, place)
    keys = {
        "chance": lambda each: each.chance,
        "line": lambda each: each.line,
        "good": lambda each: each.good,
        "oee": lambda each: each.rates.oee,
    }
    lines = visit.listing(list(keys), 25).cut(seen.lines, text=lambda each: each.line, keys=keys)
    return show("performance", visit, place.showing(seen), seen=seen, lines=lines)


@of_source("shift/history")
def history_page(context: Context, visit: Visit, place: Place) -> Show:
    source = sources.choose(context, place.name)
    if source.simulated is None:  # only the source itself can say whose history this is
        source = sources.read(context, place.name).source
    listing = visit.listing(["newest"], 15)
    past = decisions.history(context, source.sandbox, listing.size, listing.offset)
    record = track_record.of(context, source.sandbox)
    return show("history", visit, place.reading(source), decisions=listing.of(past.items, past.total), record=record)


def _snapshot(context: Context, place: Place) -> Situation:
    """The one that the address names, while it is kept and is of the source that the switch shows."""
    if "execution" in place.kept:
        with suppress(NotFoundError):
            if (seen := snapshots.pinned(context, place.kept["execution"])).source.name == place.name:
                return seen
    return snapshots.take(context, place.name, at=place.at, line=place.kept.get("line"))


def _decisions(context: Context, seen: Situation) -> dict[str, object]:
    recent = decisions.history(context, seen.source.sandbox, _RECENT_DECISIONS).items
    own = [each for each in recent if each.line == seen.line.line and seen.shift_start <= each.at <= seen.shift_end]
    since = [each for each in reversed(own) if each.at >= seen.at and each.status not in _ENDED_UNDECIDED]
    return {
        "decided": {(each.kind, each.machine): each for each in since},
        "under_way": [each for each in own if each.status in _UNDER_WAY],
    }
