"""Searching, sorting and paging a table."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")

_LONGEST_SEARCH = 200
_PAGE_DIGITS = 7


@dataclass(frozen=True)
class Listing:
    """Which rows a person asked for."""

    search: str = ""
    sort: str = ""
    descending: bool = False
    page: int = 1
    size: int = 50

    @classmethod
    def asked(cls, query: Mapping[str, str], sorts: Sequence[str], size: int = 50) -> Self:
        """The first of `sorts` is the default, and a leading minus descends. What makes no sense is ignored."""
        sort, page = query.get("sort", ""), query.get("page", "")
        if sort.removeprefix("-") not in {each.removeprefix("-") for each in sorts}:
            sort = sorts[0]
        number = int(page) if page.isdecimal() and len(page) <= _PAGE_DIGITS else 1
        search = "".join(filter(str.isprintable, query.get("q", "")[:_LONGEST_SEARCH])).strip()
        return cls(search, sort.removeprefix("-"), sort.startswith("-"), max(number, 1), size)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    def within(self, total: int) -> Self:
        """On the last page, if the one asked for no longer exists."""
        return replace(self, page=max(1, min(self.page, -(-total // self.size))))

    def finds(self, text: str) -> bool:
        """Whatever the case and the accents."""
        folded = fold(text)
        return all(word in folded for word in self._words)

    @cached_property
    def _words(self) -> list[str]:
        return fold(self.search).split()

    def of(self, rows: Sequence[T], total: int) -> "Paged[T]":
        return Paged(self, rows, total)

    def cut(self, rows: Iterable[T], *, text: Callable[[T], str], keys: Mapping[str, Callable[[T], Any]]) -> "Paged[T]":
        """The page, from all of the rows. Those whose key is None come last."""
        found = [row for row in rows if self.finds(text(row))] if self.search else list(rows)
        if key := keys.get(self.sort):
            known = sorted((row for row in found if key(row) is not None), key=key, reverse=self.descending)
            found = known + [row for row in found if key(row) is None]
        shown = self.within(len(found))
        return shown.of(found[shown.offset : shown.offset + shown.size], len(found))


@dataclass(frozen=True)
class Paged(Generic[T]):
    listing: Listing
    rows: Sequence[T]
    total: int
    more: bool = False  # counting stopped at `total`


def fold(text: str) -> str:
    """Without case and accents."""
    text = text.casefold()
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)).replace(
        "đ", "d"
    )
