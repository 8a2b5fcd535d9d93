"""What the keeping commands answer, and how that reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from andon.base.views import Facts, View


@dataclass(frozen=True, slots=True, kw_only=True)
class Copied:
    rows: Mapping[str, int]  # by table, the same in the original and the copy
    audit_entries: int
    audit_hash: str
    intact: bool = True  # a copy that is not is refused


@dataclass(frozen=True, slots=True, kw_only=True)
class BackedUp(Copied):
    path: Path
    made_at: datetime
    files: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Restored(Copied):
    made_at: datetime
    uncertain: Sequence[str]  # proposals
    replaced_kept_in: Path | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Moved(Copied):
    moved_to: str


def backed_up(result: BackedUp) -> View:
    yield f"The workspace is backed up in {result.path}. It holds personal data, so keep it private."
    yield _checked(result)


def restored(result: Restored) -> View:
    yield f"The workspace is as it was at {result.made_at.astimezone():%Y-%m-%d %H:%M}."
    yield _checked(result)
    if result.replaced_kept_in:
        yield f"What it replaced is in {result.replaced_kept_in}."
    if result.uncertain:
        yield f"Proposals that may have been sent since are uncertain ({len(result.uncertain):,}). Run: andon reconcile"
    yield "Repeat any erasure, opt-out, or removal of a person or token that came after the backup."


def moved(result: Moved) -> View:
    yield f"The workspace is now in {result.moved_to}, and the old file can only be read."
    yield _checked(result)
    yield "Set ANDON_DATABASE_URL to the new store wherever Andon runs, and restart it."


def _checked(result: Copied) -> Facts:
    rows = f"{sum(result.rows.values()):,} in {len(result.rows)} tables, all counted in the copy"
    return Facts([("Rows", rows), ("Audit trail", f"intact up to entry {result.audit_entries:,}")])
