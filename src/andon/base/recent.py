"""Results that are slow to work out, kept between requests."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from secrets import token_hex
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """Keeps the few that were used last. A key names all that its result depends on, so none goes out of date."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._kept: OrderedDict[Hashable, T] = OrderedDict()
        self._making: dict[Hashable, Lock] = {}

    def find(self, key: Hashable) -> T | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Those who ask for one key at once share the work, and hold up no other key."""
        with self._lock:
            turn = self._making.setdefault(key, Lock())
        try:
            with turn:
                if (found := self.find(key)) is None:
                    self.put(key, found := make())
                return found
        finally:
            with self._lock:
                self._making.pop(key, None)

    def put(self, key: Hashable, value: T) -> None:
        with self._lock:
            self._kept[key] = value
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)

    def add(self, value: T) -> str:
        """Under a key that nobody can guess."""
        self.put(key := token_hex(12), value)
        return key

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._kept.pop(key, None)
