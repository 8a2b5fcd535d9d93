"""The suppliers and offers tables."""

import polars as pl

from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.catalog import Catalog
from andon.desks.supply.plant.layouts.exported import Exported, renamed, stacked, with_owner

NOBODY = "(no supplier)"
_PAIR = ["item", "supplier"]
_IS_BREAK = pl.col("min_stock_quantity").is_not_null()  # a rule that changes a listed price


def suppliers(exported: Exported) -> pl.DataFrame:
    rows = exported["suppliers"]
    held = pl.col("on_hold") & exported.layout.meanings("suppliers", "hold", rows["hold"]).is_null()
    barred = (pl.col("disabled") | pl.col("barred") | held).fill_null(False)
    rows = rows.with_columns(
        approved=pl.col("approved").fill_null(True) & ~barred, name=pl.coalesce("name", "supplier")
    )
    # A company's contacts may share its name.
    same = pl.struct("supplier", "approved").is_first_distinct()
    return rows.filter(same | pl.col(FAULTY))


def by_supplier_id(exported: Exported, rows: pl.DataFrame) -> pl.DataFrame:
    """A supplier may be cited by its name, or as "Company, contact"."""
    listed = stacked(exported["suppliers"], exported.beside["suppliers"])
    rows = renamed(rows, "supplier", listed, "name", "id")
    ids, company = listed["supplier"].implode(), pl.col("supplier").str.replace(r", [^,]+$", "")
    is_contact = ~pl.col("supplier").is_in(ids) & company.is_in(ids)
    return rows.with_columns(supplier=pl.when(is_contact).then(company).otherwise("supplier"))


def offers(exported: Exported, catalog: Catalog, made: pl.Series) -> pl.DataFrame:
    """`made` are the items for which no offer is to be made up."""
    links = _links(exported, catalog)
    prices = _with_suppliers(_current_prices(exported, catalog), links)
    rows = _with_breaks(exported, stacked(prices, _estimates(exported, catalog, prices, links, made)), catalog)
    exported.mention(messages.NO_SUPPLIER, rows.filter(pl.col("supplier") == NOBODY)["item"])
    pack, discount = pl.col("units_per_pack"), pl.col("discount_percent")
    least = pl.max_horizontal("min_quantity", pl.col("min_stock_quantity") / pack, catalog.fact("min_quantity") / pack)
    net = (pl.col("unit_price").cast(pl.Float64) * (100 - discount) / 100).round_sig_figs(12)
    ranks = links.select(*_PAIR, link_rank="rank")
    rows = rows.join(ranks, on=_PAIR, how="left", maintain_order="left")
    rank = pl.coalesce("rank", "link_rank", float("inf"))
    is_first = rank.min().over(_PAIR) == rank.min().over("item")
    rows = rows.with_columns(is_first=is_first)
    alone_first = pl.col("supplier").filter("is_first").n_unique().over("item") == 1
    has_rivals = pl.col("supplier").n_unique().over("item") > 1
    return rows.with_columns(
        min_quantity=least,
        unit_price=pl.when(discount > 0).then(net.cast(pl.String).str.strip_suffix(".0")).otherwise("unit_price"),
        preferred=pl.coalesce("preferred", pl.col("is_first") & alone_first & has_rivals),
    )


def _links(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    """Who sells each item, where a list says so without a price. The default supplier has the rank 0."""
    ranks = {"default_suppliers": 0, "item_suppliers": None}
    links = stacked(*(catalog.owned(kind).with_columns(rank=pl.lit(rank, pl.Float64)) for kind, rank in ranks.items()))
    links = by_supplier_id(exported, links.drop_nulls(_PAIR))
    return links.unique(_PAIR, keep="first", maintain_order=True)


def _current_prices(exported: Exported, catalog: Catalog) -> pl.DataFrame:
    rows, layout = exported["offers"], exported.layout
    for unwanted, why in (
        (~pl.col("buying"), messages.SELLING_PRICE),
        (pl.col("disabled"), messages.ARCHIVED),
        (pl.col("gives") == "other", messages.OTHER_RULE),
        ((pl.col("valid_from") > exported.now) | (pl.col("valid_to") <= exported.now), messages.NOT_VALID),
    ):
        rows = exported.leave_out("offers", rows, unwanted, why)
    rows = catalog.for_each_variant("offers", with_owner(rows, catalog.items, "item"))
    rows = by_supplier_id(exported, rows)
    if layout.follows("prices_in_purchase_unit"):
        rows = rows.with_columns(pl.coalesce("purchase_uom", catalog.fact("purchase_uom")))
    rows = catalog.sized("offers", rows, "purchase_uom")
    if layout.follows("latest_price_wins"):
        since = pl.col("valid_from").fill_null(0)
        alike = (*_PAIR, "units_per_pack", "currency", "multiple", "min_stock_quantity")
        rows = exported.leave_out("offers", rows, since < since.max().over(alike), messages.SUPERSEDED)
    return rows


def _with_suppliers(prices: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """A price that names no supplier is that of each of the item's suppliers who has none."""
    prices = prices.with_row_index("place")
    named, general = prices.drop_nulls("supplier"), prices.filter(pl.col("supplier").is_null()).drop("supplier")
    listed = named.filter(~_IS_BREAK)
    sellers = stacked(links.select(_PAIR), listed.select(_PAIR)).unique(maintain_order=True)
    general = general.join(sellers, on="item", how="left", maintain_order="left_right")
    general = general.with_columns(pl.col("supplier").fill_null(NOBODY))
    unpriced = general.filter(~_IS_BREAK).join(listed, on=_PAIR, how="anti", maintain_order="left")
    return stacked(named, unpriced, general.filter(_IS_BREAK)).sort("place", maintain_order=True)


def _estimates(
    exported: Exported, catalog: Catalog, prices: pl.DataFrame, links: pl.DataFrame, made: pl.Series
) -> pl.DataFrame:
    """Offers at the last price paid: from the default supplier, or from anyone where the item has no price at all."""
    listed = prices.filter(~_IS_BREAK)
    unpriced = ~pl.col("item").is_in(listed["item"].implode())
    sellers = links.join(listed, on=_PAIR, how="anti", maintain_order="left").filter(unpriced | (pl.col("rank") == 0))
    unsold = catalog.items.filter(unpriced, pl.col("buy_lead_days") > 0, ~pl.col("item").is_in(links["item"].implode()))
    rows = stacked(
        sellers.select(*_PAIR, FILE, ROW, FAULTY), unsold.select("item", FILE, ROW, FAULTY, supplier=pl.lit(NOBODY))
    ).filter(~pl.col("item").is_in(made.implode()))
    exported.mention(messages.ESTIMATED_PRICE, rows["item"])
    price = pl.coalesce(catalog.fact("last_price").replace("0", None), catalog.fact("cost"))
    rows = rows.with_columns(unit_price=price, purchase_uom=catalog.fact("purchase_uom"))
    rows = catalog.sized("offers", rows, "purchase_uom")
    for_a_pack = (pl.col("unit_price").cast(pl.Float64) * pl.col("units_per_pack")).round_sig_figs(12)
    return rows.with_columns(unit_price=for_a_pack.cast(pl.String).str.strip_suffix(".0"))


def _with_breaks(exported: Exported, rows: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
    """A break takes its lead time from the supplier's listed price, and a discount takes that price and unit too."""
    terms = ["unit_price", "currency", "purchase_uom", "units_per_pack"]
    listed = rows.filter(~_IS_BREAK).unique(_PAIR, keep="first").select(*_PAIR, "lead_days", *terms)
    rows = rows.join(listed, on=_PAIR, how="left", suffix="_listed", maintain_order="left")
    is_discount = (pl.col("gives") == "discount").fill_null(False)
    rows = exported.leave_out("offers", rows, is_discount & pl.col("unit_price_listed").is_null(), messages.OTHER_RULE)
    own_days = pl.coalesce("lead_days", pl.when(_IS_BREAK).then("lead_days_listed"))
    # Where items have a lead time, a price's 0 means that it has none of its own.
    item_days = catalog.fact("buy_lead_days")
    other_lead = pl.col("lead_hours").is_not_null() | pl.col("lead_working_days").is_not_null()
    rows = rows.with_columns(
        *(pl.when(is_discount).then(f"{term}_listed").otherwise(term).alias(term) for term in terms),
        discount_percent=pl.when(pl.col("gives").ne_missing("price")).then("discount_percent"),
        lead_days=pl.when(~other_lead).then(pl.coalesce(own_days.replace(0, None), item_days, own_days)),
    )
    unknown = ~other_lead & (pl.col("lead_days").fill_null(0) == 0)
    if exported.layout.has_field("items", "buy_lead_days") and "items" not in exported:
        fix = f"Export {exported.title('items')} too, with its lead times."
        rows = exported.refuse("offers", rows, unknown, "item", "has no lead time", fix)
    exported.mention(messages.NO_LEAD_TIME, rows.filter(unknown)["item"])
    return rows.with_columns(lead_days=pl.when(unknown).then(0).otherwise("lead_days"))
