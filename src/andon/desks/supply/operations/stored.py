"""Keeping the stored plant up to date."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError
from andon.base.operations import Access, Input, operation
from andon.desks.supply.operations.inputs import SkipFaulty
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.cases import views
    from andon.desks.supply.cases.results import Imported
    from andon.desks.supply.stored.results import PlacedList
else:
    views = Deferred("andon.desks.supply.cases.views")


@operation("supply import", Access.PROPOSE, view=views.imported_view, route="POST /plant")
def import_plant(
    context: Context,
    plant: Annotated[Path, Input("A folder of tables, or one workbook.")],
    *,
    skip_faulty: SkipFaulty = False,
    replace_all: Annotated[bool, Input("Also drop the stored tables that are not among these.")] = False,
    dry_run: Annotated[bool, Input("Report what would change, and store nothing.")] = False,
) -> "Imported":
    """Store newer tables, and report what changed.

    Only the tables that are supplied are replaced. Open cases, first promises and what Andon placed are kept.
    """
    from andon.desks.supply.cases import observing

    return observing.import_plant(context, plant, skip_faulty=skip_faulty, drop_others=replace_all, dry_run=dry_run)


@operation("supply placed", Access.READ, view=views.placed_view, route="GET /purchases")
def placed(context: Context) -> "PlacedList":
    """List what Andon placed that is still on its way."""
    from andon.desks.supply.stored import settling

    return settling.on_their_way(context)


@operation("supply settle", Access.DECIDE, view=views.placed_view, route="POST /purchases/settle")
def settle(
    context: Context,
    line: Annotated[str, Input("The line's id, from `supply placed`.", max_length=128)],
    *,
    po: Annotated[str | None, Input("This purchase order in the tables is the same purchase.", "PO")] = None,
    separate: Annotated[bool, Input("The rows that look like it are other purchases.")] = False,
    gone: Annotated[bool, Input("Nothing more is coming: it is in stock, or was never ordered.")] = False,
) -> "PlacedList":
    """Settle whether the tables show a purchase of Andon's."""
    from andon.desks.supply.stored import settling

    if (po is not None) + separate + gone != 1:
        raise AndonError("Give one of --po, --separate and --gone.", code="bad_input")
    settling.settle(context, line, po=po, gone=gone)
    return settling.on_their_way(context)


OPERATIONS = (import_plant, placed, settle)
