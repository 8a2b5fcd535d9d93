"""Adding, updating, listing and removing the roster's sources."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from andon.base.errors import AndonError, FailedResultError, NotFoundError
from andon.base.matching.models import ready_models
from andon.desks.roster import stored
from andon.desks.roster.messages import EMPTY
from andon.desks.roster.origins import SAMPLES, Kind, Origin, fetch, origin_of
from andon.desks.roster.reading import Reading
from andon.desks.roster.results import Listed, Listing, Refreshed, Removed, SourceListed, SourceRead
from andon.desks.roster.searching import Roster, current_cards
from andon.desks.roster.specialists import find
from andon.desks.roster.stored import Source
from andon.ledger.context import Context
from andon.ledger.transaction import Transaction

_MOST_WARNINGS = 20


def add(context: Context, given: str) -> Refreshed:
    origin = origin_of(given)
    reading = fetch(origin, context.caller.progress)
    with context.write() as tx:
        before = stored.cards(tx)
        read = _save(tx, _source_for(tx, origin.kept)._replace(removed=()), reading)
        taken = [
            slug for slug, card in stored.cards(tx).items() if slug in before and before[slug].source != card.source
        ]
    if taken:
        context.caller.warn(
            f"{read.source} now stands in for another source's {', '.join(taken[:3])} ({len(taken)} in all)."
        )
    return _refreshed(context, [read])


def add_samples(context: Context) -> None:
    """Nothing is downloaded or indexed, so that the demo opens at once."""
    with context.write() as tx:
        if not any(each.kind == Kind.SAMPLES for each in stored.all_sources(tx)):
            _save(tx, _source_for(tx, SAMPLES)._replace(precedence=0), fetch(SAMPLES, context.caller.progress))


def update(context: Context, name: str | None) -> Refreshed:
    """A source that cannot be read keeps its specialists, and does not hold up the others."""
    with context.read() as tx:
        known = stored.all_sources(tx)
    chosen = known if name is None else _named(known, name)
    if name is not None and not chosen:
        raise NotFoundError(f"There is no source {name!r}. `andon roster list` shows them.")
    reads, problems = [], []
    for source in chosen:
        try:
            reading = fetch(Origin(Kind(source.kind), source.location), context.caller.progress)
        except (AndonError, OSError) as error:
            problems.append(f"{source.name} was left as it is: {error}")
            continue
        with context.write() as tx:  # in which it may have been removed meanwhile
            reads += [_save(tx, each, reading) for each in stored.all_sources(tx) if each.name == source.name]
    refreshed = _refreshed(context, reads)
    if problems:
        raise FailedResultError("\n".join(problems), refreshed, code="source_unreadable")
    return refreshed


def remove(context: Context, name: str) -> Removed:
    with context.write() as tx:
        known = stored.all_sources(tx)
        if named := _named(known, name):
            return Removed(stored.forget(tx, named[0]), len(stored.cards(tx)))
        try:
            card = find(stored.cards(tx), name)
        except NotFoundError as error:
            raise NotFoundError(f"There is no source {name!r}. {error}") from None
        (source,) = (each for each in known if each.name == card.source)
        stored.save(tx, source._replace(removed=[*source.removed, card.slug]), stored.of_source(tx, source.name))
        return Removed(1, len(stored.cards(tx)))


def listing(context: Context, division: str | None) -> Listing:
    with context.read() as tx:
        cards, known = current_cards(context), stored.all_sources(tx)
    everyone, positions = list(cards.by_slug.values()), cards.positions(division)
    chosen = everyone if positions is None else [everyone[at] for at in positions]
    counts = Counter(each.source for each in everyone)
    return Listing(
        len(chosen),
        [Listed(each.slug, each.name, each.division, each.description, each.source) for each in chosen],
        cards.divisions,
        [SourceListed(each.name, each.kind, each.location, counts[each.name], each.read_at) for each in known],
        None if everyone else EMPTY(),
    )


def _named(known: Sequence[Source], name: str) -> list[Source]:
    by_name = [each for each in known if each.name == name]
    return by_name or [each for each in known if each.location == origin_of(name).kept.location]


def _source_for(tx: Transaction, origin: Origin) -> Source:
    known = stored.all_sources(tx)
    if same := [each for each in known if (each.kind, each.location) == origin]:
        return same[0]
    names = (origin.name if number == 1 else f"{origin.name}-{number}" for number in count(1))
    name = next(name for name in names if all(name != each.name for each in known))
    return Source(name, *origin, 1 + max((each.precedence for each in known), default=0), (), tx.now)


def _save(tx: Transaction, source: Source, reading: Reading) -> SourceRead:
    """A specialist that may have been lost to a fault stays as it was."""
    faulty, fresh = {each.file for each in reading.faults}, {each.slug for each in reading.specialists}
    in_one_file = any(each.row for each in reading.faults)
    earlier = stored.of_source(tx, source.name) if faulty else []
    given = reading.specialists + [
        each for each in earlier if each.slug not in fresh and (in_one_file or each.file in faulty)
    ]
    changes = stored.save(tx, source._replace(read_at=tx.now), given)
    return SourceRead(source.name, sum(each.slug not in source.removed for each in given), *changes, reading.faults)


def _refreshed(context: Context, reads: list[SourceRead]) -> Refreshed:
    caller = context.caller
    faults = [fault for each in reads for fault in each.faults]
    for fault in faults[:_MOST_WARNINGS]:
        caller.warn(f"Not read: {fault}")
    if len(faults) > _MOST_WARNINGS:
        caller.warn(f"... and {len(faults) - _MOST_WARNINGS:,} more, which --json lists.")
    roster = Roster(
        context, ready_models(context.settings, context.data_dir, warn=caller.warn, progress=caller.progress)
    )
    agents = sum(each.agents for each in reads)
    return Refreshed(agents, len(roster.cards.by_slug), reads, roster.index.methods[-1], roster.notice)
