"""The plant's currency and the rates table."""

import polars as pl

from andon.base.errors import Fault
from andon.base.tables.specs import FAULTY, FILE, ROW
from andon.desks.supply.plant.layouts import messages
from andon.desks.supply.plant.layouts.exported import Exported, only, stacked

_RATE = pl.coalesce(pl.col("rate").replace(0, None), (1 / pl.col("inverse_rate").replace(0, None)).round_sig_figs(12))
_CODE = pl.col("currency").str.to_uppercase()


def plant_currency(exported: Exported) -> str | None:
    """The company's; or the only one that is worth 1, that rates lead into, or that prices are in."""
    rated = stacked(exported["rates"].filter(pl.col("into").is_null()), _on_documents(exported))
    for candidates in (
        exported["company"]["currency"],
        rated.filter(_RATE == 1)["currency"],
        exported["rates"]["into"],
        stacked(exported["offers"], rated)["currency"] if not exported.beside.settings.currency else pl.Series(),
    ):
        if code := only(candidates):
            return code.upper()
    return None


def mismatch(in_exports: str, stated: str) -> Fault:
    problem = f"The setting currency is {stated}, but the exports' rates are for {in_exports}"
    return Fault(problem, fix="Correct the setting, or remove it.")


def rates(exported: Exported, own: str) -> pl.DataFrame:
    """The latest rate of each currency. A document's rate serves where no list of rates has one."""
    listed = exported["rates"].filter(
        pl.col("buying").fill_null(True), (pl.col("date") <= exported.now).fill_null(True)
    )
    listed = listed.with_columns(currency=_CODE, rate=_RATE, into=pl.col("into").str.to_uppercase().fill_null(own))
    inverted = listed.filter(pl.col("currency") == own).with_columns(currency="into", rate=1 / pl.col("rate"))
    listed = stacked(inverted, listed.filter(pl.col("into") == own)).sort("date", maintain_order=True)
    used = _on_documents(exported).sort("date", maintain_order=True).with_columns(currency=_CODE, rate=_RATE)
    used = used.join(exported.beside["rates"], on="currency", how="anti", maintain_order="left")
    rows = stacked(used.with_columns(on_document=True), listed).drop_nulls(["currency", "rate"])
    rows = rows.filter(pl.col("currency") != own).unique("currency", keep="last", maintain_order=True)
    exported.mention(messages.DOCUMENT_RATE, rows.filter("on_document")["currency"])
    return rows


def _on_documents(exported: Exported) -> pl.DataFrame:
    columns = ("currency", "rate", "inverse_rate", FILE, ROW)
    documents = [exported[kind].select(*columns, date="ordered") for kind in ("orders", "purchase_orders")]
    rows = stacked(exported["boms"].select(columns), *documents).drop_nulls("currency")
    return rows.with_columns(pl.lit(False).alias(FAULTY))
