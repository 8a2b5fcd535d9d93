"""The commands that read from outside."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.sales.operations import views
    from andon.desks.sales.results import Imported, Recorded
    from andon.desks.sales.sending import fetching
    from andon.desks.sales.sending import views as mail_views
else:
    views = Deferred("andon.desks.sales.operations.views")
    mail_views = Deferred("andon.desks.sales.sending.views")
    fetching = Deferred("andon.desks.sales.sending.fetching")

_DryRun = Annotated[bool, Input("Say what would change, and store nothing.")]


@operation("sales fetch-mail", Access.PROPOSE, view=mail_views.recorded)
def fetch_mail(
    context: Context,
    file: Annotated[Path | None, Input("An mbox or .eml file, in place of the mailbox in the settings.")] = None,
    *,
    again: Annotated[bool, Input("Read from the beginning, as after importing leads who wrote earlier.")] = False,
) -> "Recorded":
    """Read new mail into the leads' conversations.

    Replies, bounces and automatic answers are told apart. Mail that is neither from nor to a lead is not kept, a
    message is stored once however often it is read, and nothing in the mailbox changes.
    """
    return fetching.mail(context, file, again=again)


@operation("sales fetch-contacts", Access.PROPOSE, view=views.imported)
def fetch_contacts(context: Context, *, dry_run: _DryRun = False) -> "Imported":
    """Import HubSpot's contacts as leads, through Composio."""
    return fetching.contacts(context, dry_run=dry_run)


@operation("sales fetch-sheet", Access.PROPOSE, view=views.imported)
def fetch_sheet(
    context: Context,
    sheet: Annotated[str, Input("The Google Sheet's link or id.")],
    *,
    tab: Annotated[str | None, Input("The tab to read, if not the first.", "NAME")] = None,
    dry_run: _DryRun = False,
) -> "Imported":
    """Import leads or conversations from a Google Sheet, through Composio."""
    return fetching.sheet(context, sheet, tab, dry_run=dry_run)


OPERATIONS = (fetch_mail, fetch_contacts, fetch_sheet)
