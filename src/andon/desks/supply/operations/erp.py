"""Reading the plant straight from the ERP."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.cases import views as case_views
    from andon.desks.supply.cases.results import Imported
    from andon.desks.supply.operations import views
    from andon.desks.supply.operations.views import Written
else:
    case_views = Deferred("andon.desks.supply.cases.views")
    views = Deferred("andon.desks.supply.operations.views")


@operation("supply sync", Access.PROPOSE, view=case_views.imported_view, route="POST /plant/sync")
def sync(
    context: Context,
    *,
    replace_all: Annotated[bool, Input("Also drop the stored tables that the ERP does not supply.")] = False,
    dry_run: Annotated[bool, Input("Report what would change, and store nothing.")] = False,
) -> "Imported":
    """Import the plant from the ERP, and report what changed.

    It changes nothing in the ERP. A faulty record holds back only the orders that depend on it.
    """
    from andon.desks.supply.cases import syncing

    return syncing.sync(context, drop_others=replace_all, dry_run=dry_run)


@operation("supply erp-lists", Access.READ, view=views.written)
def erp_lists(
    context: Context, *, out: Annotated[Path, Input("The folder to put them in.", "DIR", writes=True)]
) -> "Written":
    """Write the ERP's lists as a sync reads them, to find a row that it cites."""
    from andon.desks.supply.cases import syncing
    from andon.desks.supply.operations.views import Written

    syncing.write_lists(context, out)
    return Written(out, False)


OPERATIONS = (sync, erp_lists)
