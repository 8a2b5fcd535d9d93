"""Leads and conversations: bringing them in, finding them, and taking them out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.desks.sales.operations import tools
from andon.desks.sales.operations.inputs import LeadName, Limit, Offset, Sample, sandbox_of
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.sales.operations import views
    from andon.desks.sales.results import Exported, Imported, Leads, OptedOut, Timeline, Transcript
    from andon.ledger.results import Erased
else:
    views = Deferred("andon.desks.sales.operations.views")


@operation("sales import", Access.PROPOSE, view=views.imported, route="POST /sales/import")
def import_file(
    context: Context,
    file: Annotated[Path, Input("A CSV file or workbook of leads or conversations, or a folder of them.")],
    *,
    dry_run: Annotated[bool, Input("Report what would change, and store nothing.")] = False,
) -> "Imported":
    """Add or update leads or conversations from a CRM's export or any sheet.

    Columns are found by their headers. A blank cell changes nothing, and an opt-out is never undone.
    """
    from andon.desks.sales.leads import importing

    return importing.import_file(context, file, dry_run=dry_run)


@operation("sales export", Access.READ, view=views.exported)
def export(
    context: Context, file: Annotated[Path, Input("The .csv or .xlsx file to write.", writes=True)]
) -> "Exported":
    """Write all leads to a file, with their scores and every column that was imported."""
    from andon.desks.sales.leads import exporting

    return exporting.export(context, file)


@operation("sales leads", Access.READ, view=views.leads, route="GET /sales/leads", tool=tools.SEARCH)
def leads(
    context: Context,
    *,
    search: Annotated[str, Input("Words of a name, company, address, phone or id.", max_length=200)] = "",
    stage: Annotated[Literal["open", "hot", "due", "won", "lost"] | None, Input("Only those at this stage.")] = None,
    segment: Annotated[Literal["top", "middle", "rest"] | None, Input("Only those of this segment.")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
    sample: Sample = False,
) -> "Leads":
    """Search the leads, the best scored first."""
    from andon.desks.sales.leads.searching import Search
    from andon.desks.sales.results import Leads

    with context.read() as tx:
        found = Search(tx, search, stage, segment, sandbox_of(sample))
        return Leads(found.total(), offset, found.rows("score", True, limit, offset))


@operation("sales lead", Access.READ, view=views.lead, route="GET /sales/leads/{id}", tool=tools.LEAD)
def lead(context: Context, id: LeadName) -> "Timeline":
    """Show one lead, and what has been said, raised and proposed."""
    from andon.desks.sales.leads import rows, timeline

    with context.read() as tx:
        return timeline.of(tx, rows.get(tx, id))


@operation(
    "sales conversation", Access.READ, view=views.transcript, route="GET /sales/conversations/{id}", tool=tools.READ
)
def conversation(
    context: Context, id: Annotated[str, Input("Its id in Andon or in your own file.", max_length=300)]
) -> "Transcript":
    """Show one conversation, and why it needs a review."""
    from andon.desks.sales.leads import timeline

    with context.read() as tx:
        return timeline.transcript(tx, id)


@operation("sales opt-out", Access.PROPOSE, view=views.opted_out, route="POST /sales/opt-outs")
def opt_out(context: Context, lead: LeadName) -> "OptedOut":
    """Stop all mail to a lead or an address, for good."""
    from andon.desks.sales.leads import consent

    return consent.opt_out(context, lead)


@operation("sales erase", Access.DECIDE, view=views.erased, route="POST /sales/leads/{id}/erase")
def erase(context: Context, id: LeadName) -> "Erased":
    """Erase a lead's personal data and conversations. It needs an admin, and cannot be undone.

    The audit trail still verifies, and an opt-out stays as a keyed hash.
    """
    from andon.desks.sales.leads import rows
    from andon.ledger import erasure, people
    from andon.ledger.roles import Role

    with people.deciding(context, Role.ADMIN) as tx:
        return erasure.erase(context, rows.get(tx, id).id)


OPERATIONS = (import_file, export, leads, lead, conversation, opt_out, erase)
