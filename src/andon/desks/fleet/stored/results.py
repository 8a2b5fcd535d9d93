"""What an import reports."""

from dataclasses import dataclass

from andon.base.messages import Message


@dataclass(frozen=True, slots=True)
class Imported:
    rows: dict[str, int]  # of each table
    new_records: int  # states, counts and readings for which the store had none of that machine and time
    changed: bool
    warnings: list[Message]
    dry_run: bool
