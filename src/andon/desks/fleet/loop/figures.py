"""Rounding, which comes last."""

from typing import overload

_SMALL = 10  # below this, a whole number would hide too much


def units(value: float) -> float:
    """For a sentence."""
    return round(value, 1) + 0.0 if abs(value) < _SMALL else round(value)


@overload
def exact(value: float) -> float: ...
@overload
def exact(value: float | None) -> float | None: ...
def exact(value: float | None) -> float | None:
    """For a field."""
    return None if value is None else round(value, 2) + 0.0


@overload
def percent(ratio: float) -> float: ...
@overload
def percent(ratio: float | None) -> float | None: ...
def percent(ratio: float | None) -> float | None:
    return None if ratio is None else round(100 * ratio, 1) + 0.0


def odds(chance: float) -> int:
    """For a sentence. Of something still open, 0% or 100% would read as settled."""
    return min(max(round(100 * chance), 1), 99)


def ratio(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
