"""The roster in the store."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, delete, insert, select

from andon.base.matching.entries import digest_of
from andon.desks.roster.schema import sources, specialists
from andon.desks.roster.specialists import Card, Specialist
from andon.ledger.transaction import Transaction
from andon.store.database import batches, upsert

_VERSIONS = select(sources.c.name, sources.c.version).order_by(sources.c.precedence)


class Source(NamedTuple):
    name: str
    kind: str
    location: str
    precedence: int
    removed: Sequence[str]
    read_at: datetime


class Changes(NamedTuple):
    added: int
    changed: int
    removed: int


def version(tx: Transaction) -> str:
    """It changes whenever any specialist does. That of an empty roster is empty."""
    rows = [tuple(row) for row in tx.db.execute(_VERSIONS)]
    return digest_of(rows) if rows else ""


def all_sources(tx: Transaction) -> list[Source]:
    columns = (sources.c[name] for name in Source._fields)
    return [Source(*row) for row in tx.db.execute(select(*columns).order_by(sources.c.precedence))]


def cards(tx: Transaction) -> dict[str, Card]:
    """By slug, in order."""
    return dict(sorted({row.slug: Card._make(row) for row in tx.db.execute(_by_precedence(Card._fields))}.items()))


def in_use(tx: Transaction) -> list[Specialist]:
    """In the order of `cards`."""
    return sorted({row.slug: _specialist(row) for row in tx.db.execute(_by_precedence(Specialist._fields))}.values())


def of_source(tx: Transaction, source: str, slug: str | None = None) -> list[Specialist]:
    query = _by_precedence(Specialist._fields).where(specialists.c.source == source)
    return list(map(_specialist, tx.db.execute(query if slug is None else query.where(specialists.c.slug == slug))))


def save(tx: Transaction, source: Source, given: Sequence[Specialist]) -> Changes:
    """Makes these the source's specialists, less those that it lists as removed. Only differences are written."""
    before = {each.slug: each for each in of_source(tx, source.name)}
    after = {each.slug: each for each in given if each.slug not in source.removed}
    upsert(tx.db, sources, source._asdict() | {"version": digest_of(sorted(after.values()))}, "name")
    outdated = [slug for slug, each in before.items() if after.get(slug) != each]
    for batch in batches(outdated):
        tx.db.execute(delete(specialists).where(specialists.c.source == source.name, specialists.c.slug.in_(batch)))
    if fresh := [each._asdict() | {"source": source.name} for slug, each in after.items() if before.get(slug) != each]:
        tx.db.execute(insert(specialists), fresh)
    added = len(after.keys() - before.keys())
    changes = Changes(added, len(fresh) - added, len(before.keys() - after.keys()))
    if any(changes):
        tx.audit("roster.changed", "roster", {"source": source.name, **changes._asdict()})
    return changes


def forget(tx: Transaction, source: Source) -> int:
    removed = save(tx, source, ()).removed
    tx.db.execute(delete(sources).where(sources.c.name == source.name))
    return removed


def _by_precedence(fields: Sequence[str]) -> Select[Any]:
    return select(*(specialists.c[name] for name in fields)).join(sources).order_by(sources.c.precedence)


def _specialist(row: Row[Any]) -> Specialist:
    return Specialist._make(row)._replace(examples=tuple(row.examples))
