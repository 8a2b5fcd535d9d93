"""Starting a plant's tables."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError, ConflictError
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
    from andon.base.tables.writing import write_tables, write_workbook
    from andon.desks.supply.operations.views import Template
    from andon.desks.supply.plant.template import column_hints, help_sheet, template_sheets

    path, sheets = file or Path("plant.xlsx"), template_sheets(context.clock().date())
    is_workbook = path.suffix.lower() == ".xlsx"
    if path.suffix.lower() in (".csv", ".tsv", ".xls", ".ods"):
        raise AndonError(
            f"{path} cannot hold the template. Give a name that ends in .xlsx, or a folder.", code="bad_input"
        )
    for target in [path] if is_workbook else [path / f"{name}.csv" for name in sheets]:
        if target.exists() and not overwrite:
            raise ConflictError(f"{target} is already there. Give another name, or add --overwrite.")
    if is_workbook:
        write_workbook(help_sheet() | sheets, path, hints=column_hints())
    else:
        write_tables(sheets, path)
    return Template(path, tuple(sheets))


OPERATIONS = (template,)
