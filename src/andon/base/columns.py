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
