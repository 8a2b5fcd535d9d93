"""Chooses each item's bill of materials, and gives its components and operations for one unit."""

from functools import cached_property

import polars as pl

from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.catalog import Catalog
from andon.desks.supply.plant.layouts.exported import Exported, renamed
from andon.desks.supply.plant.layouts.kinds import OWNER

_KEY = "_bom"  # the position of a bill of materials among the exported ones


class Boms:
    """`chosen` has a row for each item that has a usable bill, with its `batch` in stock units."""

    def __init__(self, exported: Exported, catalog: Catalog) -> None:
        self._exported, self._catalog = exported, catalog
        self._all = exported["boms"].with_row_index(_KEY)
        self.chosen = self._choose()

    def components(self) -> pl.DataFrame:
        exported, catalog = self._exported, self._catalog
        lines = exported.leave_out("bom", self._of_chosen("bom", "parent"), pl.col("supplied"), messages.SUPPLIED)
        lines = catalog.resolve("bom", lines, "component", listed=True)
        in_stock_units = pl.col("stock_quantity") > 0
        lines = lines.with_columns(
            quantity=pl.when(in_stock_units).then("stock_quantity").otherwise("quantity"),
            units_per_pack=pl.when(in_stock_units).then(1).otherwise("units_per_pack"),
        )
        lines = catalog.sized("bom", exported.require("bom", lines, "quantity"), "component_uom", "component")
        loss = pl.col("loss_percent").replace(0, None)
        return lines.with_columns(
            quantity=(pl.col("quantity") * pl.col("units_per_pack") / pl.col("batch")).round_sig_figs(14),
            scrap_percent=pl.coalesce("scrap_percent", 100 * loss / (100 - loss)),
        )

    def operations(self) -> pl.DataFrame:
        exported = self._exported
        steps = self._of_chosen("routings", "item")
        steps = exported.leave_out("routings", steps, ~pl.col("enabled"), messages.ARCHIVED)
        inside = pl.col("supplier").is_null()
        for field in ("work_center", "run_minutes"):
            steps = exported.require("routings", steps, field, inside)
        exported.mention(
            messages.TIME_PER_UNIT, steps.filter(pl.col("per_batch").is_null(), pl.col("batch") != 1)["item"]
        )
        batch = pl.when("per_batch").then("batch").otherwise(1) * pl.col("units_per_cycle").replace(0, 1).fill_null(1)
        steps = self._at_centres(steps).sort("position", maintain_order=True)
        minutes = pl.col("run_minutes") * 100 / pl.col("efficiency_percent").fill_null(100)
        fixed = pl.col("fixed").fill_null(False)
        return steps.with_columns(
            step=pl.coalesce("step", pl.int_range(1, pl.len() + 1).over("item").cast(pl.String)),
            run_minutes=pl.when(fixed).then(0).otherwise(minutes / batch),
            setup_minutes=pl.sum_horizontal("setup_minutes", "changeover", pl.when(fixed).then(minutes)),
        )

    def _choose(self) -> pl.DataFrame:
        exported, catalog = self._exported, self._catalog
        unusable = ~pl.col("active") | pl.col("disabled") | pl.col("status").is_in(["draft", "cancelled"])
        boms = exported.leave_out("boms", self._all, unusable, messages.BOM_NOT_ACTIVE)
        boms = catalog.for_each_variant("boms", boms, listed=True)
        boms = boms.with_columns(
            default=(pl.col("default") | (pl.col("id") == catalog.fact("default_bom"))).fill_null(False),
            type=pl.when("kit").then(pl.lit("kit")).otherwise("type"),
        )
        precedence = [~pl.col("default"), pl.col("rank").fill_null(0), pl.col("general")]
        boms = boms.sort(precedence, maintain_order=True)
        is_first = pl.col("item").is_first_distinct()
        if not exported.layout.follows("first_bom_wins"):
            ties = pl.all_horizontal(term == term.first().over("item") for term in precedence) & ~is_first
            fix = "Export the column that tells the default, or only the default bills."
            boms = exported.refuse(
                "boms", boms, ties, "item", "has another bill of materials, and neither is the default", fix
            )
        boms = exported.leave_out("boms", boms, ~is_first & ~pl.col(FAULTY), messages.BOM_NOT_DEFAULT).filter(is_first)
        boms = catalog.sized("boms", boms.sort(_KEY, maintain_order=True))
        return boms.with_columns(batch=pl.col("batch").fill_null(1) * pl.col("units_per_pack"))

    def _of_chosen(self, kind: str, parent: str) -> pl.DataFrame:
        """The rows of the chosen bills, each with its item in `parent`. A row may also name that item itself."""
        exported = self._exported
        rows = exported[kind].join(
            self._all.select(FILE, OWNER, _KEY), on=[FILE, OWNER], how="left", maintain_order="left"
        )
        cited = {text: self._cited(text) for text in rows["bom"].drop_nulls().unique()}
        single = {text: keys[0] for text, keys in cited.items() if len(keys) == 1}
        rows = rows.with_columns(
            pl.coalesce(_KEY, pl.col("bom").replace_strict(single, default=None, return_dtype=pl.UInt32))
        )
        rows = self._refuse_uncited(kind, rows, [text for text, keys in cited.items() if len(keys) > 1])
        rows = exported.leave_out(
            kind, rows, pl.col(_KEY).is_not_null() & ~pl.col(_KEY).is_in(self.chosen[_KEY].implode())
        )
        fix = "Andon does not read such lines. Give each variant a bill of materials of its own."
        rows = exported.refuse(
            kind, rows, pl.col("only_variants").is_not_null(), "only_variants", "limits the line to some variants", fix
        )
        chosen = self.chosen.select(_KEY, "batch", "loss_percent", made="item")
        rows = self._catalog.resolve(kind, rows, parent).join(chosen, on=_KEY, how="left", maintain_order="left_right")
        rows = rows.with_columns(pl.coalesce(parent, "made"), pl.col("batch").fill_null(1))
        return exported.require(kind, rows, "bom", pl.col(parent).is_null())

    def _refuse_uncited(self, kind: str, rows: pl.DataFrame, ambiguous: list[str]) -> pl.DataFrame:
        exported, title = self._exported, self._exported.title("boms")
        fix = f"Give each its own reference, or export these rows as part of {title}."
        rows = exported.refuse(
            kind, rows, pl.col("bom").is_in(ambiguous), "bom", "fits several bills of materials", fix
        )
        unknown = pl.col(_KEY).is_null() & pl.col("bom").is_not_null()
        by_id = unknown & pl.col("bom").str.contains(r"^ID \d+$")
        if "boms" in exported and not self._all["database_id"].str.contains(r"^\d+$").any():
            problem = f"cites a bill of materials by its database id, which the export of {title} does not have"
            fix = f"Add the field ID to that export, or export these rows as part of {title}. This mends all such rows."
            rows = exported.refuse(
                kind, rows, by_id & (by_id & ~pl.col(FAULTY)).is_first_distinct(), "bom", problem, fix
            )
            rows = rows.with_columns(pl.col(FAULTY) | by_id)
        return exported.refuse(kind, rows, unknown, "bom", f"is not in the export of {title}", "Export it too.")

    def _cited(self, text: str) -> list[int]:
        """A bill is cited by an id, or as "reference: item", or by its item alone where it has no reference."""
        if keys := self._by_id.get(text):
            return keys
        label, _, item = text.partition(": ")
        for wanted, name in ((None, text), (label, item)):
            fitting = self._by_item.get(tuple(self._catalog.candidates(name)), [])
            if keys := [key for key, own in fitting if own == wanted or not self._exported.header("boms", "label")]:
                return keys
        return []

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        ids = pl.col("id", "database_id").str.replace(r"^(\d+)$", "ID $1")
        return {text: [key] for key, *texts in self._all.select(_KEY, ids).rows() for text in texts if text}

    @cached_property
    def _by_item(self) -> dict[tuple[str, ...], list[tuple[int, str | None]]]:
        found: dict[tuple[str, ...], list[tuple[int, str | None]]] = {}
        for key, label, name in self._all.select(_KEY, "label", pl.coalesce("template", "item").fill_null("")).rows():
            found.setdefault(tuple(self._catalog.candidates(name)), []).append((key, label))
        return found

    def _at_centres(self, steps: pl.DataFrame) -> pl.DataFrame:
        """Adds each work centre's efficiency and changeover. A step for a type of centre goes to the first one."""
        centres = self._exported["work_centers"].drop_nulls("work_center").unique("work_center", maintain_order=True)
        shown = centres.with_columns(shown="[" + pl.col("code") + "] " + pl.col("work_center"))
        steps = renamed(steps, "work_center", shown, "code", "id", "shown")
        groups = centres.filter(~pl.col("group").is_in(centres["work_center"].implode())).unique("group", keep="first")
        self._exported.mention(
            messages.FIRST_OF_TYPE, steps["work_center"].filter(steps["work_center"].is_in(groups["group"].implode()))
        )
        steps = steps.with_columns(pl.col("work_center").replace(groups["group"], groups["work_center"]))
        times = centres.select(
            "work_center", "efficiency_percent", changeover=pl.sum_horizontal("setup_minutes", "cleanup_minutes")
        )
        return steps.join(times, on="work_center", how="left", maintain_order="left")


def subcontracted_steps(exported: Exported, boms: pl.DataFrame, offers: pl.DataFrame) -> pl.DataFrame:
    """One step for each of these bills, at the supplier, lead time and price of its item's usual offer."""
    usual = offers.sort(~pl.col("preferred").fill_null(False), "min_quantity", maintain_order=True)
    price = pl.col("unit_price").cast(pl.Float64) / pl.col("units_per_pack").fill_null(1)
    usual = usual.unique("item", keep="first").select(
        "item", "supplier", "lead_days", "currency", unit_price=price.cast(pl.String)
    )
    steps = boms.select("item", FILE, ROW, FAULTY).join(usual, on="item", how="left", maintain_order="left")
    fix = f"Export its price and lead time in {exported.title('offers')}."
    return exported.refuse(
        "routings", steps, pl.col("supplier").is_null(), "item", "is subcontracted, but to nobody", fix
    )
