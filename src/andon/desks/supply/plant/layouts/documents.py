"""Sales orders, purchase orders, work orders, receipts and shipments."""

import polars as pl

from andon.base.tables.specs import FAULTY, FILE
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.catalog import Catalog
from andon.desks.supply.plant.layouts.exported import Exported, stacked
from andon.desks.supply.plant.layouts.prices import by_supplier_id

_PACK = pl.col("units_per_pack")
_OPEN = pl.col("status").fill_null("open") == "open"


def orders(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    number = pl.int_range(1, pl.len() + 1).over(FILE, "order").cast(pl.String)
    rows = _lines(exported, catalog, "orders", exported["orders"].with_columns(pl.coalesce("line", number)))
    rows = catalog.sized("orders", rows)
    return rows.with_columns(pl.col("quantity") * _PACK, pl.col("shipped").clip(0) * _PACK)


def purchase_orders(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    rows = _lines(exported, catalog, "purchase_orders", exported["purchase_orders"])
    if not exported.header("purchase_orders", "uom") and not exported.header("purchase_orders", "units_per_pack"):
        rows = rows.with_columns(uom=catalog.fact("purchase_uom"))
    rows = catalog.sized("purchase_orders", by_supplier_id(exported, rows))
    exported.mention(
        messages.IN_PURCHASE_UNIT,
        rows.filter(
            _OPEN,
            _PACK != 1,
            not exported.header("purchase_orders", "uom"),
            not exported.header("purchase_orders", "units_per_pack"),
        )["item"],
    )
    return rows.with_columns(
        po=_number("po"),
        received=pl.col("received").clip(0),
        # The table's currency is that of the fee alone, and would call for a rate that nothing needs.
        currency=pl.when(pl.col("pull_in_fee").is_not_null()).then("currency"),
    )


def _lines(exported: Exported, catalog: Catalog, kind: str, rows: pl.DataFrame) -> pl.DataFrame:
    rows = exported.leave_out(kind, rows, pl.col("drop_shipped"), messages.DROP_SHIPPED)
    rows = exported.leave_out(kind, rows, (pl.col("quantity") <= 0) & ~pl.col(FAULTY), messages.NO_QUANTITY)
    rows = rows.with_columns(status=pl.when(pl.col("finished") & _OPEN).then(pl.lit("closed")).otherwise("status"))
    rows = catalog.resolve(kind, rows)
    return exported.leave_out(kind, rows, catalog.fact("type") == "service", messages.SERVICE)


def _number(field: str) -> pl.Expr:
    """A link to a purchase order shows the supplier's own number after it, in brackets."""
    return pl.col(field).str.replace(r" \(.*\)$", "")


def work_orders(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    """An order whose material is issued for only some of its units becomes two."""
    rows = catalog.sized("work_orders", catalog.resolve("work_orders", exported["work_orders"]))
    rows = rows.with_columns(pl.col("quantity", "completed", "issued_quantity") * _PACK).with_row_index("place")
    issued, quantity, completed = pl.col("issued_quantity"), pl.col("quantity"), pl.col("completed").fill_null(0)
    in_part = ((issued > completed) & (issued < quantity) & _OPEN).fill_null(False)
    rest = rows.filter(in_part).with_columns(
        work_order=pl.col("work_order") + " (not issued)",
        quantity=quantity - issued,
        completed=0.0,
        material_issued=False,
    )
    rows = rows.with_columns(
        quantity=pl.when(in_part).then(issued).otherwise(quantity),
        material_issued=pl.coalesce(issued > completed, "material_issued"),
    )
    return stacked(rows, rest).sort("place", maintain_order=True)


def transfers(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    """Finished receipts from suppliers and deliveries to customers, with `direction` as in or out."""
    layout, rows = exported.layout, exported["transfers"]
    told = [layout.meanings("transfers", "direction", rows[field]) for field in ("direction", "transfer")]
    is_return = layout.meanings("transfers", "order", rows["order"]).is_not_null() | rows["is_return"]
    rows = rows.with_columns(direction=pl.coalesce(*told, "direction"), is_return=is_return, order=_number("order"))
    inward, outward = pl.col("direction") == "in", (pl.col("direction") == "out") & pl.col("order").is_not_null()
    unfinished = pl.col("status").ne("done") | (pl.col("status").is_null() & pl.col("done").is_null() & ~pl.col(FAULTY))
    for unwanted, why in (
        (pl.col("is_return") | (pl.col("status") == "return"), messages.RETURN),
        (unfinished, messages.NOT_DONE),
        (~((inward & pl.col("supplier").is_not_null()) | outward).fill_null(False), messages.NO_PARTNER),
    ):
        rows = exported.leave_out("transfers", rows, unwanted, why)
    rows = catalog.sized("transfers", catalog.resolve("transfers", rows))
    return rows.with_columns(pl.col("quantity") * _PACK)


def receipts(exported: Exported, done: pl.DataFrame, purchases: pl.DataFrame) -> pl.DataFrame:
    rows = by_supplier_id(exported, done.filter(pl.col("direction") == "in")).rename(
        {"order": "po", "done": "received"}
    )
    ordered = purchases.select("po", "ordered").unique("po", keep="first")
    return rows.join(ordered, on="po", how="left", maintain_order="left")


def shipments(done: pl.DataFrame, sales: pl.DataFrame) -> pl.DataFrame:
    rows = done.filter(pl.col("direction") == "out").rename({"done": "shipped"})
    lines = sales.select("order", "line_id", "line").drop_nulls().unique(["order", "line_id"], keep="none")
    return rows.join(lines, on=["order", "line_id"], how="left", maintain_order="left")
