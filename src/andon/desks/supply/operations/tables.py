"""Starting a plant's tables."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.operations import Access, Input, operation

if TYPE_CHECKING:
    from andon.desks.supply.operations import views
    from andon.desks.supply.operations.views import Template
    from andon.ledger.context import Context
else:
    views = Deferred("andon.desks.supply.operations.views")


@operation("supply template", Access.READ, view=views.template)
def template(
    context: "Context",
    file: Annotated[
        Path | None, Input("A workbook (plant.xlsx by default), or a folder for CSV files.", writes=True)
    ] = None,
    *,
    overwrite: Annotated[bool, Input("Replace files that are already there.")] = False,
) -> "Template":
    """Write an example workbook to fill in.

    It has a sheet for each table, help for each column, and a small plant that plans as it is.
    """
    from andon.desks.supply.operations.views import Template
    from andon.desks.supply.plant.template import write_example

    path = file or Path("plant.xlsx")
    return Template(path, write_example(path, context.clock().date(), overwrite=overwrite))


OPERATIONS = (template,)
