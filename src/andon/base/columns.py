"""Tables held as one numpy array for each column."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]


@dataclass(frozen=True, eq=False, repr=False)
class Columns:
    """Base of a dataclass whose fields are arrays of one length."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def take(self, rows: Ints | Flags) -> Self:
        return type(self)(**{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    def join(self, *others: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(**{name: np.concatenate([getattr(part, name) for part in (self, *others)]) for name in names})


def spread(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lists the members of many ranges at once: which range each belongs to, and the member itself."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (firsts - (np.cumsum(counts) - counts)).take(owner)


def group_edges(groups: Ints, count: int) -> Ints:
    """For rows sorted by group: group g is the rows from edges[g] up to edges[g + 1]."""
    return np.concatenate([[0], np.cumsum(np.bincount(groups, minlength=count))])


def members(edges: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The rows of each of `groups`, as `spread` gives them."""
    firsts = edges[groups]
    return spread(firsts, edges[groups + 1] - firsts)


def starts_run(*keys: Ints | Floats) -> Flags:
    """Marks each row whose keys differ from those of the row before."""
    starts = np.ones(len(keys[0]), dtype=bool)
    starts[1:] = np.logical_or.reduce([key[1:] != key[:-1] for key in keys])
    return starts


def best_in_group(groups: Ints, *keys: Ints | Floats | Flags) -> Ints:
    """The row with the lowest keys in each group, by group. The first key counts most."""
    order = np.lexsort((*reversed(keys), groups))
    return order[starts_run(groups[order])]


def greatest(groups: Ints, values: Floats, count: int, floor: float) -> Floats:
    result = np.full(count, floor, dtype=float)
    np.maximum.at(result, groups, values)
    return result


def least(groups: Ints, values: Floats, count: int, ceiling: float = np.inf) -> Floats:
    result = np.full(count, ceiling, dtype=float)
    np.minimum.at(result, groups, values)
    return result


def total(groups: Ints, values: Floats | Ints | Flags, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(float, copy=False)
