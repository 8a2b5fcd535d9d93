"""How long work reports where it is, without knowing who watches."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: float, total: float | None, /) -> None:
        """`total` is None where the length of the stage is unknown. Cheap enough to call hundreds of times a second."""


def unwatched(stage: str, done: float, total: float | None, /) -> None:
    """The `Progress` of work that nobody is watching."""
