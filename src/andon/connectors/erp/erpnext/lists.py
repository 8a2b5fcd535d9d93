"""Which records each list of the ERPNext layout has. The layout says which fields are read, and what they mean."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from andon.connectors.erp.erpnext.api import FrappeApi
from andon.connectors.erp.system import Source, Where, history_starts
from andon.desks.supply.plant.layouts.live import LiveLayout, split_fields
from andon.desks.supply.plant.layouts.recognition import Match

_SUBMITTED = ["docstatus", "=", 1]
_UNFINISHED = [_SUBMITTED, ["status", "not in", ["To Bill", "Completed", "Closed", "Delivered"]]]


class ErpNextLists:
    def __init__(self, api: FrappeApi, layout: LiveLayout) -> None:
        self._api, self._layout = api, layout

    def stock(self) -> Source:
        return Source("Bin", self._stock)

    def sources(self, today: date) -> Sequence[Source]:
        purchases, sales = map(str, history_starts(self._api.erp, today))
        source, moving = self._source, partial(self._source, moves=True)

        def orders(since: str) -> list[Where]:
            return [_UNFINISHED, [["docstatus", ">", 0], ["modified", ">=", since]]]

        return [
            source("Company", [[["name", "=", self._api.company]]]),
            source("Currency Exchange"),
            source("UOM Conversion Factor"),
            source("Warehouse"),
            source("Item", children="uoms supplier_items item_defaults"),
            source("BOM", [[_SUBMITTED, ["is_active", "=", 1]]], "items operations"),
            source("Product Bundle", children="items"),
            source("Workstation", children="working_hours"),
            source("Holiday List", children="holidays"),
            source("Supplier"),
            source("Item Price", [[["buying", "=", 1]]]),
            source("Pricing Rule", [[["buying", "=", 1], ["apply_on", "=", "Item Code"]]], "items"),
            moving("Work Order", [_UNFINISHED]),
            moving("Sales Order", orders(sales), "items"),
            moving("Purchase Order", orders(purchases), "items"),
            moving("Purchase Receipt", [[_SUBMITTED, ["posting_date", ">=", purchases]]], "items"),
            moving("Delivery Note", [[_SUBMITTED, ["posting_date", ">=", sales]]], "items"),
        ]

    def _source(self, doctype: str, either: Sequence[Where] = ([],), children: str = "", moves: bool = False) -> Source:
        return Source(doctype, partial(self._read, doctype, either, children.split()), moves)

    def _stock(self) -> list[Match]:
        """Only a bin's warehouse tells whose it is."""
        warehouses = [each["name"] for each in self._api.ours("Warehouse", [], [])]
        return self._read("Bin", [[["warehouse", "in", warehouses], ["actual_qty", "!=", 0]]], [])

    def _read(self, doctype: str, either: Sequence[Where], children: Sequence[str]) -> list[Match]:
        """The records that meet any one set of conditions."""
        api = self._api
        names = ["name", "docstatus", *api.columns(doctype)]
        for child in filter(api.fields(doctype).__contains__, children):
            names += [f"{child}/{name}" for name in ("name", *api.columns(api.fields(doctype)[child]["options"]))]
        fields = self._layout.known(doctype, names)
        own, of_children = split_fields(fields)
        records = list({each["name"]: each for where in either for each in api.ours(doctype, where, own)}.values())
        for child, wanted in of_children.items():
            api.add_rows(doctype, records, child, wanted)
        match = self._layout.match(doctype, fields, records)
        # An older version does not mark its warehouses for rejects.
        return [] if doctype == "Warehouse" and match.lacking else [match]
