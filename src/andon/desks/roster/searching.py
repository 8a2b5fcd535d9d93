"""The roster as it now stands, with its index."""

from collections import Counter
from functools import cached_property

from andon.base.errors import NotFoundError
from andon.base.matching.cache import open_index
from andon.base.matching.entries import Entry
from andon.base.matching.index import Index
from andon.base.matching.models import Models, find_models
from andon.desks.roster import stored
from andon.desks.roster.messages import EMPTY
from andon.desks.roster.results import Hit, Search
from andon.desks.roster.specialists import Card, slug_of
from andon.ledger.context import Context


class _ChangedMeanwhileError(Exception):
    pass


class Cards:
    def __init__(self, version: str, by_slug: dict[str, Card]) -> None:
        self.version, self.by_slug = version, by_slug

    @cached_property
    def divisions(self) -> dict[str, int]:
        return dict(sorted(Counter(each.division for each in self.by_slug.values()).items()))

    def positions(self, division: str | None) -> list[int] | None:
        """Of a division's specialists. None stands for all of them."""
        if not (division and division.strip() and self.by_slug):
            return None
        if spellings := {each for each in self.divisions if slug_of(each) == slug_of(division)}:
            return [at for at, card in enumerate(self.by_slug.values()) if card.division in spellings]
        raise NotFoundError(f"There is no division {division!r}. There are: {', '.join(list(self.divisions)[:50])}.")


_latest = Cards("", {})


def current_cards(context: Context) -> Cards:
    """A version is a digest of the content, so the last ones read serve any workspace that has the same."""
    global _latest
    cards = _latest
    with context.read() as tx:
        if (version := stored.version(tx)) != cards.version:
            cards = _latest = Cards(version, stored.cards(tx))
    return cards


class Roster:
    def __init__(self, context: Context, models: Models | None = None) -> None:
        """Brings the index up to date, which takes a while if specialists or a model are new to this machine."""
        models = models or find_models(context.settings, context.data_dir)
        self.cards, self.index = _indexed(context, models)
        self.notice = models.notice if self.cards.by_slug else EMPTY()

    def search(self, query: str, division: str | None, limit: int) -> Search:
        found = self.index.search(query, limit, self.cards.positions(division))
        cards = [(self.cards.by_slug[match.id], round(match.score, 4)) for match in found.matches]
        hits = [Hit(card.slug, card.name, card.division, card.description, score) for card, score in cards]
        return Search(hits, found.confident, found.method, self.notice)


def _indexed(context: Context, models: Models) -> tuple[Cards, Index]:
    cards = current_cards(context)

    # In a transaction of its own, since one that lasted while indexing would keep writers waiting.
    def entries() -> list[Entry]:
        with context.read() as tx:
            if stored.version(tx) != cards.version:
                raise _ChangedMeanwhileError
            found = stored.in_use(tx)
        return [
            Entry(each.slug, each.name, each.description, f"{each.vibe}\n{each.body}", each.examples) for each in found
        ]

    try:
        folder = context.data_dir / "cache" / "roster"
        return cards, open_index(folder, cards.version, entries, models, context.caller.progress)
    except _ChangedMeanwhileError:
        return _indexed(context, models)
