"""Refusals. A message names the thing, the bad value and the next step."""

from collections.abc import Sequence
from dataclasses import dataclass


class AndonError(Exception):
    """A request that was refused. `code` is stable, for programs; the text is for people."""

    code = "refused"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class NotFoundError(AndonError):
    code = "not_found"


class ConflictError(AndonError):
    """The thing has changed since the caller saw it, or is not in a state that allows the request."""

    code = "conflict"


class ForbiddenError(AndonError):
    code = "forbidden"


def system_error(error: OSError) -> AndonError:
    place = f"{error.filename}: " if error.filename else ""
    return AndonError(f"{place}{error.strerror or error}.", code="system_error")


class FailedResultError(AndonError):
    """The work was done and its verdict is a failure. A command shows the result, and then fails."""

    def __init__(self, message: str, result: object, *, code: str) -> None:
        super().__init__(message, code=code)
        self.result = result


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing wrong with a user's input, and where it is."""

    problem: str
    file: str | None = None
    row: int | None = None
    column: str | None = None
    value: str | None = None
    fix: str | None = None

    def __str__(self) -> str:
        place = [self.file, self.row and f"row {self.row}", self.column and f"column {self.column}"]
        where = ", ".join(part for part in place if part)
        what = self.problem if self.value is None else f"{self.value!r} {self.problem}"
        return " ".join(part for part in (where and f"{where}:", f"{what}.", self.fix) if part)


class InputError(AndonError):
    """Bad input, with every fault that was found."""

    code = "bad_input"

    def __init__(self, faults: Sequence[Fault], *, code: str | None = None) -> None:
        super().__init__("\n".join(map(str, faults)), code=code)
        self.faults = tuple(faults)


class DryRunError(Exception):
    """Raised inside a transaction to roll it back, and caught just outside it."""
