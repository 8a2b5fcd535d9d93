"""Which listing, if any, fits a turn well enough to be proposed unasked."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from andon.base.matching.cache import open_index
from andon.base.matching.entries import Entry
from andon.base.matching.index import Index
from andon.base.matching.models import Models, find_models
from andon.desks.scout.listings import Catalog, listing_from
from andon.desks.scout.policy import Policy
from andon.ledger.context import Context

_ABSURD = 1e9


class Choice(NamedTuple):
    entry: Entry
    score: float


def index_of(catalog: Catalog, context: Context, models: Models, use: str) -> Index:
    """Each use has its own cache, so that trying a catalog does not undo the index of the one in service."""
    context.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(context.data_dir, "cache", "scout", use)
    return open_index(folder, catalog.version, lambda: [*catalog.entries.values()], models, context.caller.progress)


def choose(text: str, catalog: Catalog, index: Index) -> Choice | None:
    found = index.search(text, limit=1)
    return Choice(catalog.entries[found.matches[0].id], found.matches[0].score) if found.sure else None


def choose_hit(text: str, hits: Iterable[Mapping[str, Any]], policy: Policy, context: Context) -> Choice | None:
    """The server saw only some words of the turn, so its hits are judged again here, on the whole of it."""
    offered = {each.entry.id: each for each in _passing(hits, policy)}
    if not offered:
        return None
    catalog = Catalog({id: each.entry for id, each in offered.items()})
    found = index_of(catalog, context, find_models(context.settings, context.data_dir), "hits").search(text, limit=1)
    if not (found.confident and found.matches):
        return None
    best = offered[found.matches[0].id]
    return best if found.sure or policy.sure_score <= best.score <= 1 else None


def _passing(hits: Iterable[Mapping[str, Any]], policy: Policy) -> Iterator[Choice]:
    """The server is not trusted to filter, and a hit that cannot be read is left out."""
    for hit in hits:
        try:
            listing = listing_from(hit)
        except ValueError:
            continue
        scored = type(hit.get("score")) in (int, float) and policy.min_score <= hit["score"] < _ABSURD
        if scored and listing.is_for(policy.tenant_id):
            yield Choice(listing.entry, hit["score"])
