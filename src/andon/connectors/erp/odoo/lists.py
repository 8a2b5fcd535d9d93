"""Where each list of the Odoo layout lives. The layout says which of a site's fields are read, and what they mean."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any

from andon.connectors.erp.odoo.api import OdooApi
from andon.connectors.erp.system import Source, Where, grouped, history_starts
from andon.connectors.erp.wire import ErpError
from andon.desks.supply.plant.layouts.live import LiveLayout, Record, split_fields
from andon.desks.supply.plant.layouts.recognition import Match

_PRODUCT = "product.product"
# A site need not manufacture.
_OPTIONAL = ("mrp.", "resource.")
# Slow to compute, or not what is on hand.
_UNREAD = ("qty_available", "reordering_min_qty", "inventory_quantity", "inventory_quantity_auto_apply")


class OdooLists:
    def __init__(self, api: OdooApi, layout: LiveLayout) -> None:
        self._api, self._layout = api, layout

    def stock(self) -> Source:
        return self._source("Stock", "stock.quant", [["location_id.usage", "=", "internal"]], moves=True)

    def sources(self, today: date) -> Sequence[Source]:
        purchases, sales = (f"{day} 00:00:00" for day in history_starts(self._api.erp, today))
        source, moving = self._source, partial(self._source, moves=True)
        inward = ["&", ["picking_type_code", "=", "incoming"], ["date_done", ">=", purchases]]
        outward = ["&", ["picking_type_code", "=", "outgoing"], ["date_done", ">=", sales]]
        released = [["state", "in", ["confirmed", "planned", "progress", "to_close"]]]
        return [
            source("Companies", "res.company", [["id", "=", self._api.company["id"]]]),
            source("Currencies", "res.currency", []),
            source("Units of Measure", "uom.uom", []),
            source("Products", _PRODUCT, []),
            source("Bills of Materials", "mrp.bom", [], "bom_line_ids", "operation_ids"),
            source("Work Centers", "mrp.workcenter", []),
            source("Working Times", "resource.calendar", [], "attendance_ids"),
            source("Time Off", "resource.calendar.leaves", [["resource_id", "=", False], ["date_to", ">=", sales]]),
            source("Reordering Rules", "stock.warehouse.orderpoint", []),
            source("Vendor Pricelists", "product.supplierinfo", []),
            Source("Vendors", self._vendors),
            moving("Manufacturing Orders", "mrp.production", released),
            Source("Sales Orders", partial(self._orders, "sale", "delivery_status", sales), moves=True),
            Source("Purchase Orders", partial(self._orders, "purchase", "receipt_status", purchases), moves=True),
            moving("Transfers", "stock.picking", [["state", "=", "done"], "|", *inward, *outward], "move_ids"),
        ]

    def _source(self, title: str, model: str, where: Where, *children: str, moves: bool = False) -> Source:
        return Source(title, partial(self._read, title, model, where, *children), moves)

    def _orders(self, app: str, progress: str, since: str) -> list[Match]:
        """An order stays confirmed for ever, so its progress tells whether it is open."""
        model, title = f"{app}.order", {"sale": "Sales Orders", "purchase": "Purchase Orders"}[app]
        confirmed = ["state", "in", [app, "done"]]
        unfinished = ["&", confirmed, [progress, "!=", "full"]] if self._api.having(model, progress) else [confirmed]
        lately = ["&", ["state", "in", [app, "done", "cancel"]], ["write_date", ">=", since]]
        return self._read(title, model, ["|", *unfinished, *lately], "order_line")

    def _vendors(self) -> list[Match]:
        """Archived ones too, since they are not to be ordered from."""
        offers = self._api.records("product.supplierinfo", self._api.ours("product.supplierinfo"), ["partner_id"])
        fields = self._layout.known("Vendors", self._api.fields("res.partner"))
        partners = self._api.among("res.partner", "id", sorted({each["partner_id"][0] for each in offers}), fields)
        return [self._layout.match("Vendors", fields, self._spelt("res.partner", fields, partners))]

    def _read(self, title: str, model: str, where: Where, *children: str) -> list[Match]:
        api = self._api
        try:
            described = api.fields(model)
        except ErpError as error:
            if error.absent and model.startswith(_OPTIONAL):
                return []
            raise
        names = [name for name, field in described.items() if field["type"] != "one2many" and name not in _UNREAD]
        for child in api.having(model, *children):
            names += [f"{child}/{name}" for name in api.fields(described[child]["relation"])]
        fields = self._layout.known(title, names)
        own, of_children = split_fields(fields)
        if model == _PRODUCT:
            records = _without_replaced(api.records(model, api.ours(model), [*own, "active"]))
        else:
            # An archived unit may still be a product's.
            in_use = [] if model == "uom.uom" else api.unarchived(model)
            records = api.records(model, [*where, *api.ours(model), *in_use], own)
        for child, wanted in of_children.items():
            self._add_rows(records, child, described[child], wanted)
        return [self._layout.match(title, fields, self._spelt(model, own, records))]

    def _add_rows(self, records: Sequence[Record], child: str, field: Record, wanted: Sequence[str]) -> None:
        api, model, link = self._api, field["relation"], field["relation_field"]
        # A transfer that is done keeps the moves that were cancelled.
        where = [["state", "=", "done"]] * (model == "stock.move")
        rows = api.among(model, link, [each["id"] for each in records], wanted, *where)
        by_owner = grouped(rows, lambda row: row[link][0])
        self._spelt(model, wanted, rows)
        for record in records:
            record[child] = by_owner[record["id"]]

    def _spelt(self, model: str, names: Sequence[str], records: list[Record]) -> list[Record]:
        """Changes each value to what an export would show."""
        for name in names:
            field = self._api.fields(model)[name]
            if field["type"] not in ("boolean", "float", "integer", "monetary"):
                spell = self._speller(name, field, records)
                for record in records:
                    record[name] = spell(value) if (value := record[name]) else None
        return records

    def _speller(self, name: str, field: Record, records: Sequence[Record]) -> Callable[[Any], object]:
        if field["type"] == "many2one":
            return lambda link: link[1]
        if field["type"] == "datetime":
            return lambda time: f"{time}+00:00"
        if field["type"] in ("many2many", "one2many"):
            cited = sorted({id for record in records for id in record[name]})
            labels = {
                e["id"]: e["display_name"] for e in self._api.among(field["relation"], "id", cited, ["display_name"])
            }
            return lambda ids: ",".join(labels.get(id, str(id)) for id in ids)
        # Only its label tells whether an operation's time is for one unit or for the bill's quantity.
        return dict(field["selection"]).get if name == "time_mode" else str


def _without_replaced(products: Sequence[Record]) -> list[Record]:
    """An archived product may have left its code to another."""
    named: dict[str, Record] = {}
    in_use = {each["default_code"] or each["display_name"] for each in products if each["active"]}
    for each in products:
        if not each["active"] and (name := each["default_code"] or each["display_name"]) not in in_use:
            named[name] = each
    return [*(each for each in products if each["active"]), *named.values()]
