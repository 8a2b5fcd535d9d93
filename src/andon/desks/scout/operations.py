"""Scout's commands. No tool or route offers them, so only the desktop's user changes what Scout does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import Fault, InputError
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.scout import previewing, tending, views
    from andon.desks.scout.results import Initialised, Mutes, Previews, Status
else:
    previewing, tending, views = (Deferred(f"andon.desks.scout.{name}") for name in ("previewing", "tending", "views"))

Listing = Annotated[str, Input("Its listing_id.", max_length=200)]


@operation("scout init", Access.PROPOSE, view=views.initialised)
def init(context: Context) -> "Initialised":
    """Write Scout's policy file, disabled, unless there is one.

    It also downloads the search model (23 MB), which Scout never does during a chat.
    """
    return tending.initialise(context)


@operation("scout preview", Access.READ, view=views.previews)
def preview(
    context: Context,
    text: Annotated[str | None, Input("What you might say in a turn.", max_length=100_000)] = None,
    *,
    batch: Annotated[Path | None, Input("A JSON Lines file with a `query` in each line.", "FILE")] = None,
    catalog: Annotated[Path | None, Input("A JSON list of listings. By default, the policy's.", "FILE")] = None,
    tenant: Annotated[str | None, Input("Whose listings to match. By default, the policy's.", "T")] = None,
) -> "Previews":
    """Show what a turn would propose, and what a remote search would send.

    It needs no opt-in, and sends, shows and records nothing.
    """
    from andon.base.matching.batches import read_queries

    if (text is None) == (batch is None):
        raise InputError([Fault("Give either a text or --batch FILE")])
    return previewing.preview(context, read_queries(batch) if batch else [text or ""], catalog, tenant)


@operation("scout status", Access.READ, view=views.status)
def status(
    context: Context, *, limit: Annotated[int, Input("How many of each to list.", minimum=1, maximum=1000)] = 20
) -> "Status":
    """Show whether Scout is on, what has left this machine and what it has proposed."""
    return tending.status(context, limit)


@operation("scout mute", Access.PROPOSE, view=views.mutes)
def mute(context: Context, listing: Listing) -> "Mutes":
    """Never propose a listing again."""
    return tending.mute(context, listing)


@operation("scout unmute", Access.PROPOSE, view=views.mutes)
def unmute(context: Context, listing: Listing) -> "Mutes":
    """Let a muted listing be proposed again."""
    return tending.unmute(listing)


OPERATIONS = (init, preview, status, mute, unmute)
