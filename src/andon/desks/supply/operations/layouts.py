"""The ERP layouts that Andon reads, and the headers that a user has mapped. None of this opens the store."""

from typing import TYPE_CHECKING, Annotated

from andon.base.deferred import Deferred
from andon.base.errors import AndonError, NotFoundError
from andon.base.operations import Access, Input, operation
from andon.ledger.context import Context

if TYPE_CHECKING:
    from andon.desks.supply.operations import views
    from andon.desks.supply.operations.views import Layouts
else:
    views = Deferred("andon.desks.supply.operations.views")

_Header = Annotated[str, Input("The header as your file spells it.", max_length=100)]


@operation("supply layouts", Access.READ, view=views.layouts)
def layouts(context: Context, name: Annotated[str | None, Input("Show this layout's columns.")] = None) -> "Layouts":
    """List the ERP layouts, and the headers that you have mapped."""
    from andon.desks.supply.plant.layouts.mapping import load_layouts
    from andon.desks.supply.plant.layouts.remembered import read_remembered

    known = sorted(load_layouts(context.data_dir), key=lambda layout: layout.name)
    chosen = [layout for layout in known if name is None or layout.name.casefold() == name.casefold()]
    if not chosen:
        raise NotFoundError(f"There is no layout {name!r}. There are: {', '.join(layout.name for layout in known)}.")
    return views.describe(read_remembered(context.data_dir), chosen, with_columns=bool(name))


@operation("supply map", Access.PROPOSE, view=views.layouts)
def map_header(
    context: Context,
    header: _Header,
    column: Annotated[str, Input("What it means, such as orders.due.", "TABLE.COLUMN", max_length=100)],
) -> "Layouts":
    """Remember that a header in your files means one of our columns.

    It applies from then on to your own tables and to an ERP's exports.
    """
    from andon.base.tables.specs import name_key, nearest
    from andon.desks.supply.plant.layouts.kinds import KINDS
    from andon.desks.supply.plant.layouts.remembered import read_remembered, write_remembered

    header = " ".join(header.split())
    if not name_key(header) or not header.isprintable():
        raise AndonError(f"{header!r} is not a header. Type it as the file's first row shows it.", code="bad_header")
    columns = [f"{kind.name}.{name}" for kind in KINDS.values() for name in kind.by_name]
    if column not in columns:
        guess = nearest(column, columns, likeness=0.6)
        fix = f"Did you mean {guess}?" if guess else "Write a table and its column, such as orders.due."
        raise NotFoundError(f"There is no column {column!r}. {fix}")
    table, name = column.split(".")
    tables = read_remembered(context.data_dir)
    others = {text: field for text, field in tables.get(table, {}).items() if name_key(text) != name_key(header)}
    tables[table] = others | {header: name}
    write_remembered(context.data_dir, tables)
    return views.describe(tables)


@operation("supply unmap", Access.PROPOSE, view=views.layouts)
def unmap_header(context: Context, header: _Header) -> "Layouts":
    """Forget a header that you have mapped."""
    from andon.base.tables.specs import name_key
    from andon.desks.supply.plant.layouts.remembered import read_remembered, write_remembered

    tables = read_remembered(context.data_dir)
    kept = {
        table: {text: field for text, field in columns.items() if name_key(text) != name_key(header)}
        for table, columns in tables.items()
    }
    if kept == tables:
        raise NotFoundError(f"The header {header!r} is not mapped. `andon supply layouts` lists those that are.")
    write_remembered(context.data_dir, kept)
    return views.describe(kept)


OPERATIONS = (layouts, map_header, unmap_header)
