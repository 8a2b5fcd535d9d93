"""Pages of proposals and of the audit trail, searched and sorted, at a cost that a large store can bear."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Text, and_, cast, func, or_, select

from andon.base.listing import Listing, Paged
from andon.base.messages import Message
from andon.ledger import audit, proposal_rows
from andon.ledger.inbox import MOST_AT_STAKE
from andon.ledger.records import REAL, Proposal, Status
from andon.ledger.results import Entry
from andon.ledger.schema import audit_entries, people, proposals, signals, tokens
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows, encode_json

# What may have gone wrong outside comes first, then what was decided and not sent.
URGENCY = (Status.UNCERTAIN, Status.FAILED, Status.APPROVED, Status.EXECUTING, Status.PENDING)
MOST_FOUND = 500  # by one search of proposals, newest first
_READ = 100
_COUNTED = 5_000
_NEWEST = (proposals.c.seq.desc(),)


class _Run(NamedTuple):
    """Rows that an index already holds in order."""

    numbers: Select[Any]
    length: int


def waiting(tx: Transaction, up_to: int) -> int:
    some = select(proposals.c.seq).where(proposals.c.status.in_(list(map(str, URGENCY))), _awake(tx)).limit(up_to)
    return count_rows(tx.db, some.subquery())


def proposal_page(
    tx: Transaction, view: str, listing: Listing, reads_as: Callable[[Proposal], str] = lambda each: str(each.title)
) -> Paged[Proposal]:
    """`view` is open, snoozed or done. A search finds the first rows as they read, and any by its title's values."""
    parts = _parts(tx, view, proposals.c.status)
    if listing.search:
        first: list[int] = []
        for each, order in parts:
            first += tx.db.scalars(select(proposals.c.seq).where(each).order_by(*order).limit(_READ - len(first)))
        found = [number for number, each in _numbered(tx, first).items() if listing.finds(reads_as(each))]
        # The rest is read from the newest row until there are enough, so it is kept off the index of statuses.
        parts = _parts(tx, view, proposals.c.status.concat(""))
        rest = select(proposals.c.seq).where(_titled(tx, listing.search), or_(*(each for each, _ in parts)))
        found += tx.db.scalars(rest.order_by(*_NEWEST).limit(MOST_FOUND))
        parts = [(and_(proposals.c.seq.in_(found), each), order) for each, order in parts]
    # The history grows without end, so it is counted only some way past the page.
    most = ((listing.offset + listing.size) // _COUNTED + 1) * _COUNTED if view == "done" else None
    runs = []
    for each, order in parts:
        numbers = select(proposals.c.seq).where(each).order_by(*order)
        counted = numbers.limit(most) if most else numbers.order_by(None)
        runs.append(_Run(numbers, count_rows(tx.db, counted.subquery())))
    page = _cut(tx, runs, listing)
    rows = _numbered(tx, page.rows)
    return Paged(page.listing, [rows[number] for number in page.rows], page.total, more=page.total == most)


def audit_page(
    tx: Transaction, listing: Listing, event_words: Callable[[str], str], actor_words: Callable[[str], str]
) -> Paged[Entry]:
    """Sorted by when, who or what. The search finds who and what as they are worded, or an id."""
    entry = audit_entries.c
    numbers = select(entry.seq).order_by(
        entry.seq.desc() if listing.descending or listing.sort != "when" else entry.seq
    )
    about = entry.about == listing.search.lower()
    if listing.search and (count := tx.db.scalar(select(func.count()).where(about))):
        runs = [_Run(numbers.where(about), count)]
    elif listing.sort == "when" and not listing.search:
        runs = [_Run(numbers, (audit.head(tx.db) or (0,))[0])]
    else:
        groups = [
            (actor_words(name), event_words(event), and_(entry.event == event, entry.actor == actor), count)
            for event, actor, name, count in _audit_groups(tx)
        ]
        groups = [each for each in groups if listing.finds(f"{each[0]} {each[1]}")]
        groups.sort(
            key=lambda each: (each[1] if listing.sort == "what" else each[0]).casefold(), reverse=listing.descending
        )
        runs = [_Run(numbers.where(same), count) for _, _, same, count in groups]
        if runs and listing.sort == "when":
            runs = [_Run(numbers.where(or_(*(each[2] for each in groups))), sum(run.length for run in runs))]
    page = _cut(tx, runs, listing)
    return page.listing.of(audit.numbered(tx.db, page.rows), page.total)


def names(tx: Transaction, ids: Sequence[str]) -> dict[str, str | Message]:
    """What those of the ids that are a person's, a token's or a signal's are called."""
    found: dict[str, str | Message] = {}
    for table in (people, tokens):
        rows = tx.db.execute(select(table.c.id, table.c.name).where(table.c.id.in_(ids)))
        found |= {row.id: row.name for row in rows}
    titled = tx.db.execute(select(signals.c.id, signals.c.title).where(signals.c.id.in_(ids)))
    return found | {id: Message.from_record(title) for id, title in titled}


def _parts(tx: Transaction, view: str, status: ColumnElement[str]) -> list[tuple[ColumnElement[bool], Sequence[Any]]]:
    """The conditions that make up a view, each with the order of its rows."""
    if view == "done":
        return [(status.not_in(list(map(str, URGENCY))), _NEWEST)]
    if view == "snoozed":
        return [(and_(status == Status.PENDING.value, proposals.c.snoozed_until > tx.now), MOST_AT_STAKE)]
    real_first = (proposals.c.sandbox == REAL, proposals.c.sandbox != REAL)
    return [(and_(status == each.value, _awake(tx), where), MOST_AT_STAKE) for where in real_first for each in URGENCY]


def _numbered(tx: Transaction, numbers: Sequence[int]) -> dict[int, Proposal]:
    rows = tx.db.execute(proposal_rows.WHOLE.where(proposals.c.seq.in_(numbers)))
    return {row.seq: proposal_rows.from_row(row) for row in rows}


def _audit_groups(tx: Transaction) -> Iterator[tuple[str, str, str, int]]:
    same = audit_entries.c.event, audit_entries.c.actor
    groups = tx.db.execute(select(*same, func.count()).group_by(*same)).all()
    named = names(tx, list({actor for _, actor, _ in groups}))
    return ((event, actor, str(named.get(actor) or actor), count) for event, actor, count in groups)


def _cut(tx: Transaction, runs: Sequence[_Run], listing: Listing) -> Paged[int]:
    """One page of the runs laid end to end."""
    total = sum(run.length for run in runs)
    listing = listing.within(total)
    numbers: list[int] = []
    skip = listing.offset
    for run in runs:
        if skip < run.length and len(numbers) < listing.size:
            numbers += tx.db.scalars(run.numbers.offset(skip).limit(listing.size - len(numbers)))
        skip = max(0, skip - run.length)
    return listing.of(numbers, total)


def _awake(tx: Transaction) -> ColumnElement[bool]:
    return or_(proposals.c.snoozed_until.is_(None), proposals.c.snoozed_until <= tx.now)


def _titled(tx: Transaction, search: str) -> ColumnElement[bool]:
    """A title is stored as a phrase's id and values, with anything but ASCII escaped."""
    title = cast(proposals.c.title, Text)
    # SQLite's LIKE ignores case by itself, and is much quicker without lower().
    contains = title.contains if tx.db.dialect.name == "sqlite" else title.icontains
    cases = {search} if search.isascii() else {search, search.lower(), search.title(), search.upper()}
    texts = [encode_json(each)[1:-1] for each in cases]
    return or_(proposals.c.id == search.lower(), *(contains(text, autoescape=True) for text in texts))
