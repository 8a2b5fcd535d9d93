"""Pages of leads."""

from typing import Any

from sqlalchemy import ColumnElement, Row, func, select

from andon.base.listing import Listing, Paged, fold
from andon.desks.sales.results import LeadRow
from andon.desks.sales.schema import leads, scores
from andon.ledger.records import REAL
from andon.ledger.transaction import Transaction
from andon.store.database import count_rows

SORTS = ("-score", "name", "company", "last_contact", "added")
_ORDER: dict[str, ColumnElement[Any]] = {
    "score": scores.c.score,
    "name": func.lower(leads.c.name),
    "company": func.lower(leads.c.company),
    "last_contact": leads.c.last_contact,
    "added": leads.c.seq,
}
_SCORED = leads.outerjoin(scores, scores.c.lead == leads.c.seq)
_OWN = [name for name in LeadRow.__dataclass_fields__ if name in leads.c]
_ROWS = select(*leads.c[(*_OWN, "sandbox", "seq")], *scores.c["score", "learned", "segment"]).select_from(_SCORED)
_MOST_WORDS = 10


class Search:
    """Each word is found in the name, company, address, phone or id, whatever the case and the accents."""

    def __init__(self, tx: Transaction, text: str, stage: str | None, segment: str | None, sandbox: str) -> None:
        self._tx, self._tables = tx, _SCORED if segment else leads
        self._chosen = [
            leads.c.sandbox == sandbox,
            *(leads.c.search.contains(word, autoescape=True) for word in fold(text).split()[:_MOST_WORDS]),
            *[leads.c.stage == stage] * bool(stage),
            *[scores.c.segment == segment] * bool(segment),
        ]

    def total(self) -> int:
        return count_rows(self._tx.db, self._tables, *self._chosen)

    def rows(self, sort: str, descending: bool, limit: int, offset: int) -> list[LeadRow]:
        column = _ORDER.get(sort, scores.c.score)
        order = ((column.desc() if descending else column.asc()).nulls_last(), leads.c.seq)
        # Only the numbers are sorted, and whole rows are read for one page.
        numbers = select(leads.c.seq).select_from(_SCORED if column is scores.c.score else self._tables)
        numbers = numbers.where(*self._chosen).order_by(*order).limit(limit).offset(offset).correlate(None)
        return list(map(_row, self._tx.db.execute(_ROWS.where(leads.c.seq.in_(numbers)).order_by(*order))))


def page(
    tx: Transaction, listing: Listing, *, stage: str | None = None, segment: str | None = None, sandbox: str = REAL
) -> Paged[LeadRow]:
    search = Search(tx, listing.search, stage, segment, sandbox)
    total = search.total()
    listing = listing.within(total)
    return listing.of(
        search.rows(listing.sort, listing.descending or not listing.sort, listing.size, listing.offset), total
    )


def row_of(tx: Transaction, id: str) -> LeadRow:
    return _row(tx.db.execute(_ROWS.where(leads.c.id == id)).one())


def _row(row: Row[Any]) -> LeadRow:
    content = row._asdict()
    del content["seq"]
    return LeadRow(simulated=content.pop("sandbox") != REAL, **content)
