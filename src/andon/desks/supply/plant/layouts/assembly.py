"""Decides which of the plant's tables the exports supply, and builds each from the lists that feed it."""

from collections.abc import Mapping

import polars as pl

from andon.base.tables.typed import TypedTable
from andon.desks.supply.plant.layouts import currencies, documents, messages, prices, products
from andon.desks.supply.plant.layouts.boms import Boms, subcontracted_steps
from andon.desks.supply.plant.layouts.catalog import Catalog
from andon.desks.supply.plant.layouts.exported import Exported, only, stacked
from andon.desks.supply.plant.layouts.hours import Hours
from andon.desks.supply.plant.tables import PlantTables


class Assembly:
    """A table whose own list is not exported is left as it is stored, even if other lists hint at its rows."""

    def __init__(self, exported: Exported, stored: PlantTables, stated: Mapping[str, str]) -> None:
        """`stated` are the settings that a person wrote."""
        self._exported, self._stored, self._stated = exported, stored, stated
        self._catalog = Catalog(exported)
        self.tables: dict[str, TypedTable] = {}
        self.settings = {
            name: value for name, value in stored.settings.stated.items() if name in ("company", "currency", "calendar")
        }
        self._company()
        self._products()
        self._hours()
        self._documents()

    def _has(self, *kinds: str) -> bool:
        return any(kind in self._exported for kind in kinds)

    def _supply(self, name: str, rows: pl.DataFrame, kind: str | None = None) -> None:
        self.tables[name] = self._exported.table(name, rows, kind)

    def _company(self) -> None:
        exported = self._exported
        names = stacked(*(exported[kind].select("company") for kind in ("orders", "purchase_orders", "boms")))[
            "company"
        ]
        if names.drop_nulls().n_unique() > 1:
            exported.mention(messages.SEVERAL_COMPANIES, names)
        found = {
            "company": only(exported["company"]["company"]) or only(names),
            "currency": currencies.plant_currency(exported),
        }
        self.settings |= {name: value for name, value in found.items() if value}
        currency = self._stated.get("currency") or self.settings.get("currency", "")
        if found["currency"] not in (None, currency) and self._has("rates", "company"):
            exported.fatal.append(currencies.mismatch(str(found["currency"]), currency))
        rates = currencies.rates(exported, currency)
        if self._has("rates"):
            self._supply("rates", rates)
        elif len(rates):
            self._supply("rates", stacked(self._stored["rates"], rates))

    def _products(self) -> None:
        exported, catalog = self._exported, self._catalog
        boms = Boms(exported, catalog)
        sent_out = boms.chosen.filter((pl.col("type") == "subcontracted") | catalog.fact("subcontracted"))
        made = boms.chosen.join(sent_out, on="item", how="anti")["item"]
        offers = prices.offers(exported, catalog, made)
        has_offers = self._has("offers") or (len(offers) > 0 and "offers" not in self._stored)
        sellers = offers if has_offers else exported.beside["offers"]
        if self._has("items", "boms", "reorder_rules"):
            self._supply("items", products.items(exported, catalog, boms.chosen, sellers["item"]))
        if self._has("bom"):
            self._supply("bom", boms.components())
        if self._has("routings") or len(sent_out):
            inside = boms.operations() if self._has("routings") else self._stored["routings"]
            inside = inside.join(sent_out, on="item", how="anti", maintain_order="left")
            self._supply("routings", stacked(inside, subcontracted_steps(exported, sent_out, sellers)))
        if has_offers:
            self._supply("offers", offers.join(sent_out, on="item", how="anti", maintain_order="left"))
        if self._has("suppliers"):
            self._supply("suppliers", prices.suppliers(exported))
        if self._has("stock") or (exported.header("items", "on_hand") and not self._has_own("stock")):
            self._supply("stock", products.stock(exported, catalog))

    def _has_own(self, name: str) -> bool:
        return name in self._exported.beside and self._exported.beside.tables[name] is not self._stored.tables.get(name)

    def _hours(self) -> None:
        exported, stored = self._exported, self._stored
        redefined = self._has("calendars", "holidays", "company")
        hours = Hours(exported, self._stated.get("calendar") or (None if redefined else self.settings.get("calendar")))
        self.settings["calendar"] = hours.plant_calendar
        if self._has("work_centers"):
            self._supply("work_centers", hours.centres)
        calendars, closures = hours.calendars, hours.closures
        if len(calendars):
            kept = stored["calendars"].join(calendars, on="calendar", how="anti", maintain_order="left")
            self._supply("calendars", stacked(calendars, kept))
        if self._has("closures", "holidays"):
            kept = stored["closures"].join(calendars, on="calendar", how="anti", maintain_order="left")
            self._supply("closures", closures if self._has("closures") else stacked(closures, kept))

    def _documents(self) -> None:
        exported, catalog = self._exported, self._catalog
        sales = self._supply_open("orders", documents.orders(exported, catalog), "shipped")
        purchases = self._supply_open("purchase_orders", documents.purchase_orders(exported, catalog), "received")
        self._supply_open("work_orders", documents.work_orders(exported, catalog))
        done = documents.transfers(exported, catalog)
        history = {
            "receipts": documents.receipts(exported, done, purchases),
            "shipments": documents.shipments(done, sales),
        }
        for name, rows in history.items():
            if self._has(name):
                self._supply(name, stacked(catalog.resolve(name, exported[name]), rows))
            elif len(rows):
                self._supply(name, rows, "transfers")

    def _supply_open(self, name: str, rows: pl.DataFrame, progress: str | None = None) -> pl.DataFrame:
        if self._has(name):
            self._exported.mention(messages.NO_STATUS, self._exported.lacks(name, "status"))
            if progress:
                self._exported.mention(messages.NO_PROGRESS, self._exported.lacks(name, progress))
            self._supply(name, rows)
        return rows
