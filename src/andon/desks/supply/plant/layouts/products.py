"""The items table and the stock table."""

import polars as pl

from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.catalog import Catalog
from andon.desks.supply.plant.layouts.exported import Exported, stacked


def items(exported: Exported, catalog: Catalog, boms: pl.DataFrame, offered: pl.Series) -> pl.DataFrame:
    """What the products, their bills and their reordering rules say together."""
    rows = catalog.items if "items" in exported else catalog.facts
    rules = catalog.resolve("reorder_rules", exported["reorder_rules"])
    rules = rules.group_by("item", maintain_order=True).agg(least=pl.col("safety_stock").sum())
    bills = boms.select("item", bill=pl.col("type").fill_null("make"), bill_days="lead_days")
    earlier = exported.beside["items"].unique("item", keep="first")
    if "boms" not in exported:
        made = pl.when(pl.col("source") == "phantom").then(pl.lit("kit")).otherwise(pl.lit("make"))
        parents = earlier.filter(pl.col("item").is_in(exported.beside["bom"]["parent"].implode()))
        bills = parents.select("item", bill=made, bill_days="lead_days")
    if "reorder_rules" not in exported and not exported.header("items", "safety_stock"):
        rules = earlier.select("item", least="safety_stock")
    if "items" not in exported:
        unlisted = boms.select("item", FILE, ROW, FAULTY)
        rows = stacked(rows, unlisted.join(rows, on="item", how="anti"))
    if "items" not in exported or "reorder_rules" in exported:
        rows = stacked(rows, rules.select("item").join(rows, on="item", how="anti"))
    for facts in (bills, rules):
        rows = rows.join(facts, on="item", how="left", maintain_order="left")
    return rows.with_columns(
        source=_source(exported, catalog, rows, offered),
        lead_days=pl.coalesce("bill_days", "lead_days"),
        safety_stock=pl.coalesce("least", "safety_stock"),
    )


def _source(exported: Exported, catalog: Catalog, rows: pl.DataFrame, offered: pl.Series) -> pl.Expr:
    routes = catalog.owned("routes")
    texts = routes.select("item", pl.col("route").str.split(",")).explode("route")
    meanings = exported.layout.meanings("routes", "route", texts["route"].str.strip_chars())
    to_make, to_buy = (
        pl.col("item").is_in(texts["item"].filter(meanings == word).implode()) for word in ("make", "buy")
    )
    has_bill, has_offer = pl.col("bill").is_not_null(), pl.col("item").is_in(offered.implode())
    # Where no product is of the storable type, Odoo's word for a consumable stands for all goods.
    unstocked = ["consumable", "service"] if "stocked" in rows["type"] else ["service"]
    by_type = pl.col("type").is_in(unstocked).fill_null(False)
    untracked = pl.coalesce(~pl.col("tracked"), by_type)
    exported.mention(messages.NO_BILL, rows.filter(to_make & ~has_bill & ~has_offer & ~untracked)["item"])
    is_kit = (pl.col("bill") == "kit") | (
        has_bill & untracked & exported.layout.follows("untracked_parents_are_phantoms")
    )
    # Buy is every new product's route, so by itself it does not show that a bill is unused.
    bought = (pl.col("bill") == "make") & to_buy & ~to_make & has_offer
    found = (
        pl.when(is_kit)
        .then(pl.lit("phantom"))
        .when(bought)
        .then(pl.lit("buy"))
        .when(has_bill)
        .then(pl.lit("make"))
        .when(untracked)
        .then(pl.lit("untracked"))
    )
    return pl.coalesce("source", found) if "items" in exported else pl.coalesce(pl.when(is_kit).then(found), "source")


def stock(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    if "stock" not in exported:
        return (
            catalog.items.select("item", FILE, ROW, FAULTY, quantity="on_hand")
            .drop_nulls()
            .filter(pl.col("quantity") != 0)
        )
    layout, rows, places = exported.layout, exported["stock"], exported["locations"]
    places = places.unique("location", keep="first").select("location", "rejected", listed_usage="usage")
    rows = rows.join(places, on="location", how="left", maintain_order="left")
    usage = rows["usage"].fill_null(rows["listed_usage"])
    internal = layout.meanings("locations", "usage", usage).is_not_null()
    named_outside = layout.meanings("locations", "location", rows["location"]).is_not_null()
    # Components that were issued to a work order lie there until it is finished, and are spoken for.
    issued_to = exported["work_orders"].filter(pl.col("issued_quantity") > 0)["issued_to"].drop_nulls()
    rows = rows.with_columns(
        outside=pl.when(usage.is_not_null()).then(~internal).otherwise(named_outside)
        | pl.col("rejected").fill_null(False)
        | pl.col("location").is_in(issued_to.implode()).fill_null(False)
    )
    exported.mention(messages.OUTSIDE, rows.filter("outside")["location"])
    rows = catalog.sized("stock", catalog.resolve("stock", exported.leave_out("stock", rows, pl.col("outside"))))
    return rows.with_columns(pl.col("quantity") * pl.col("units_per_pack"))
