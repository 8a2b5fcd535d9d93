"""Finds the item that a row cites, by code, name or both, and the stock units in the row's own unit."""

import re
from collections.abc import Sequence

import polars as pl

from andon.base.tables.specs import FAULTY
from andon.desks.supply.plant.layouts.exported import Exported, stacked, with_owner
from andon.desks.supply.plant.layouts.unit_sizes import UnitSizes

_CODE_AND_NAME = re.compile(r"\[(.+?)\]\s*(.*)")


class Catalog:
    """`items` has the exported items, each with its id in `item`. `facts` adds those known only from our own table."""

    def __init__(self, exported: Exported) -> None:
        self._exported = exported
        self.items = _identified(exported)
        self.facts = stacked(self.items, exported.beside["items"]).drop_nulls("item")
        self.facts = self.facts.unique("item", keep="first", maintain_order=True)
        self._ids = set(self.facts["item"])
        self._uncoded = set(self.facts.filter(pl.col("item") == pl.coalesce("display_name", "name"))["item"])
        # A database id is unique only within one list, and products and their templates are two.
        external_id = pl.when(pl.col("id").str.contains(r"\D")).then("id")
        self._by_alias = _grouped(self.facts, external_id) | _grouped(self.facts, pl.col("display_name"))
        self._by_name = _grouped(self.facts, pl.col("name"))
        self._by_template = _grouped(self.facts, pl.col("template"))
        self._sizes = UnitSizes(exported)

    def candidates(self, text: str) -> Sequence[str]:
        """The items that a text may mean. One that is not listed is given its code."""
        if text in self._ids:
            return [text]
        if found := self._by_alias.get(text.casefold()) or self._by_name.get(text.casefold()):
            return found
        if both := _CODE_AND_NAME.fullmatch(text):
            code, name = both.groups()
            return [name] if code not in self._ids and name in self._uncoded else [code]
        return [text]

    def resolve(self, kind: str, rows: pl.DataFrame, field: str = "item", *, listed: bool = False) -> pl.DataFrame:
        """Puts ids in place of the texts. With `listed`, an item that the exported list lacks is a fault."""
        found = {text: self.candidates(text) for text in rows[field].drop_nulls().unique()}
        texts = rows[field]

        def fix(position: int) -> str:
            return f"Cite it by its code: {' or '.join(found[texts[position]][:5])}."

        ambiguous = pl.col(field).is_in([text for text, ids in found.items() if len(ids) > 1])
        rows = self._exported.refuse(kind, rows, ambiguous, field, "is the name of several items", fix)
        if listed and "items" in self._exported:
            known = {item.casefold() for item in self._ids}
            absent = pl.col(field).is_in([text for text, ids in found.items() if ids[0].casefold() not in known])
            problem = f"is not in the export of {self._exported.title('items')}"
            rows = self._exported.refuse(kind, rows, absent, field, problem, "Export it too, even if it is archived.")
            # Blanked, so that building the plant does not name the same fault again.
            rows = rows.with_columns(pl.when(~absent | (kind == "boms")).then(field).alias(field))
        return rows.with_columns(pl.col(field).replace({text: ids[0] for text, ids in found.items() if ids[0] != text}))

    def for_each_variant(self, kind: str, rows: pl.DataFrame, *, listed: bool = False) -> pl.DataFrame:
        """A row that cites a template and no item stands for each variant, and is marked `general`."""
        rows = self.resolve(kind, rows.with_columns(general=pl.col("item").is_null()), listed=listed)
        cited = pl.when("general").then("template")
        variants = pl.DataFrame(
            [
                (text, item)
                for text in rows.select(cited.drop_nulls().unique()).to_series()
                for item in self._by_template.get(text.casefold(), ())
            ],
            schema={"template": pl.String, "variant": pl.String},
            orient="row",
        )
        rows = rows.with_columns(template=cited).join(variants, on="template", how="left", maintain_order="left_right")
        rows = rows.with_columns(template=pl.when(pl.col("variant").is_null()).then("template"))
        rows = self.resolve(kind, rows, "template", listed=listed)
        rows = rows.with_columns(item=pl.coalesce("item", "variant", "template")).drop("variant")
        return self._exported.require(kind, rows, "template", pl.col("item").is_null())

    def owned(self, kind: str) -> pl.DataFrame:
        """Rows that name their item, or else lie under it."""
        return with_owner(self.resolve(kind, self._exported[kind]), self.items, "item")

    def fact(self, field: str, item: str = "item") -> pl.Expr:
        values = self.facts[field]
        return pl.col(item).replace_strict(self.facts["item"], values, default=None, return_dtype=values.dtype)

    def sized(self, kind: str, rows: pl.DataFrame, unit: str = "uom", item: str = "item") -> pl.DataFrame:
        """Fills `units_per_pack` with the stock units in one of the row's."""
        stated = pl.col("units_per_pack").replace(0, None) if "units_per_pack" in rows.columns else pl.lit(None)
        rows = rows.with_columns(units_per_pack=stated.cast(pl.Float64))
        pairs = rows.filter(pl.col("units_per_pack").is_null()).select(item, unit).drop_nulls().unique()
        pairs = pairs.with_columns(stock_unit=self.fact("uom", item))
        packs = {
            (a, b): size for a, b, size in self.owned("item_units").select("item", "pack", "units_per_pack").rows()
        }
        units = {
            pair: self._sizes.ratio(pair[0], pair[1] or "") for pair in pairs.select(unit, "stock_unit").unique().rows()
        }
        sizes = [
            packs.get((name, own)) or units[own, stock_unit] or (None if name in self._ids else 1.0)
            for name, own, stock_unit in pairs.rows()
        ]
        pairs = pairs.with_columns(size=pl.Series(sizes, dtype=pl.Float64))
        rows = rows.join(pairs, on=[item, unit], how="left", maintain_order="left")
        rows = rows.with_columns(units_per_pack=pl.coalesce("units_per_pack", "size"))
        stock_units = rows["stock_unit"].fill_null("single pieces")
        rows = self._exported.refuse(
            kind,
            rows,
            pl.col("units_per_pack").is_null() & pl.col(unit).is_not_null() & pl.col(item).is_not_null(),
            unit,
            lambda position: f"cannot be converted to {stock_units[position]}, in which the item is stocked",
            f"Export {self._exported.title('units')} too, and {self._exported.title('items')} with their units.",
        )
        return rows.with_columns(pl.col("units_per_pack").fill_null(1)).drop("size", "stock_unit")


def _identified(exported: Exported) -> pl.DataFrame:
    """An item with no code goes by its name."""
    items = exported["items"].with_columns(coded=pl.col("item").is_not_null())
    shown_code = pl.col("display_name").str.extract(f"^{_CODE_AND_NAME.pattern}")
    items = items.with_columns(item=pl.coalesce("item", shown_code, "display_name", "name"))
    twins = ~pl.col("coded") & pl.col("item").is_duplicated() & pl.col("name").is_not_null()
    items = exported.refuse("items", items, twins, "name", "is the name of several items", "Give each of them a code.")
    return exported.require("items", items, "item").with_columns(pl.col(FAULTY).fill_null(False))


def _grouped(items: pl.DataFrame, key: pl.Expr) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text, item in items.select(key.alias("key"), "item").drop_nulls().rows():
        groups.setdefault(text.casefold(), []).append(item)
    return groups
