"""Searching, sorting and paging a table that is held as columns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from andon.base.columns import Texts
from andon.base.listing import Paged
from andon.ledger.pages import Visit

T = TypeVar("T")


def page_of(
    visit: Visit,
    sorts: Mapping[str, NDArray[Any]],
    searched: Sequence[Texts],
    row: Callable[[int], T],
    size: int = 50,
) -> Paged[T]:
    """Only the rows on the page are made. The first of `sorts` is the default, and a leading minus descends."""
    listing = visit.listing(list(sorts), size)
    keys = {name.removeprefix("-"): column for name, column in sorts.items()}[listing.sort].tolist()
    texts = list(map(" ".join, zip(*(each.tolist() for each in searched), strict=True))) if listing.search else []
    found = listing.cut(range(len(keys)), text=texts.__getitem__, keys={listing.sort: keys.__getitem__})
    return found.listing.of([row(number) for number in found.rows], found.total)


def cited(texts: Texts, rows: NDArray[np.int64]) -> Texts:
    """Blank where a row is `NONE`."""
    return np.append(texts, np.array([""], dtype=object))[rows]
