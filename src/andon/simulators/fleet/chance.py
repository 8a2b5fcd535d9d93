"""Random draws that stay paired between two runs of one seed, whatever is done to either."""

from hashlib import blake2b
from math import log


class Chance:
    """A draw depends only on its owner, its purpose and how many came before it for that purpose."""

    __slots__ = ("_drawn", "_owner")

    def __init__(self, seed: int, owner: str) -> None:
        self._owner = f"{seed}/{owner}"
        self._drawn: dict[str, int] = {}

    def between(self, purpose: str, low: float = 0, high: float = 1) -> float:
        self._drawn[purpose] = count = self._drawn.get(purpose, 0) + 1
        digest = blake2b(f"{self._owner}/{purpose}/{count}".encode(), digest_size=6).digest()
        return low + (high - low) * (int.from_bytes(digest) + 0.5) / 2**48

    def wait(self, purpose: str, mean: float = 1) -> float:
        """The exponential distance to the next of a series of independent events."""
        return -mean * log(self.between(purpose))

    def __copy__(self) -> "Chance":
        twin = object.__new__(Chance)
        twin._owner, twin._drawn = self._owner, dict(self._drawn)
        return twin
