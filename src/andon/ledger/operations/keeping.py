"""Backups, and the move to PostgreSQL."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.ledger.keeping import results
    from andon.ledger.keeping.results import BackedUp, Moved, Restored
else:
    results = Deferred("andon.ledger.keeping.results")


@operation("backup", Access.READ, view=results.backed_up)
def backup(context: Context, file: Annotated[Path, Input("The ZIP file to write.", "FILE", writes=True)]) -> "BackedUp":
    """Copy the workspace to one file, while it runs."""
    from andon.ledger.keeping.backing_up import back_up

    return back_up(context, file)


@operation("restore", Access.DECIDE, view=results.restored)
def restore(context: Context, file: Annotated[Path, Input("A file that `backup` wrote.", "FILE")]) -> "Restored":
    """Put the workspace back as a backup has it.

    What it holds now is backed up first. Every action that was approved or being sent becomes uncertain.
    """
    from andon.ledger.keeping.restoring import restore

    return restore(context, file)


@operation("move", Access.DECIDE, view=results.moved)
def move(
    context: Context,
    url: Annotated[str, Input("An empty database, like postgresql://USER@HOST/NAME. Set PGPASSWORD for it.", "URL")],
) -> "Moved":
    """Move the workspace from SQLite to PostgreSQL.

    Afterwards the old file can only be read.
    """
    from andon.ledger.keeping.moving import move

    return move(context, url)
