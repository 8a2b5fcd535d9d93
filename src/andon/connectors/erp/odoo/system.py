"""Purchase orders in Odoo. The key is the order's Source Document, which Odoo does not keep unique."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from andon.connectors.erp.odoo.api import OdooApi
from andon.connectors.erp.odoo.lists import OdooLists
from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Source, System, chosen, has_key, only
from andon.connectors.erp.wire import ErpError, Wire
from andon.desks.supply.plant.layouts.live import Record, built_in
from andon.desks.supply.plant.layouts.order_file import OrderLine, fee_note
from andon.desks.supply.plant.units import unit_name
from andon.desks.supply.stored.document_files import order_lines
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.read_back import HeldLine, HeldOrder, OrderState

_ORDER, _LINE, _PRODUCT = "purchase.order", "purchase.order.line", "product.product"
_NAMES = ["default_code", "display_name"]
_STATES = {
    "to approve": OrderState.AWAITING,
    "purchase": OrderState.CONFIRMED,
    "done": OrderState.CONFIRMED,
    "cancel": OrderState.CANCELLED,
}


def open_system(erp: ErpSettings, wire: Wire, data_dir: Path) -> System:
    return Odoo(OdooApi(erp, wire), data_dir)


class Odoo(System):
    _api: OdooApi

    def __init__(self, api: OdooApi, data_dir: Path) -> None:
        super().__init__(api)
        self._lists = OdooLists(api, built_in("odoo", data_dir))

    @property
    def company(self) -> str:
        return str(self._api.company["name"])

    @property
    def timezone(self) -> str | None:
        api, calendar = self._api, self._api.company.get("resource_calendar_id")
        if calendar and api.having("resource.calendar", "tz"):
            return str(api.among("resource.calendar", "id", calendar[:1], ["tz"])[0]["tz"])
        return api.call("res.users", "context_get").get("tz") or None

    def stock(self) -> Source:
        return self._lists.stock()

    def sources(self, today: date) -> Sequence[Source]:
        return self._lists.sources(today)

    def find(self, key: str) -> list[HeldOrder]:
        """Merging requests joins their origins with commas."""
        fields = ["name", "origin", "state", "partner_id", "currency_id"]
        return [
            HeldOrder(
                id=each["id"],
                number=each["name"],
                state=_STATES.get(each["state"], OrderState.DRAFT),
                supplier=each["partner_id"][1],
                currency=each["currency_id"][1],
                lines=self._held_lines(each["id"]),
            )
            for each in self._api.records(_ORDER, [["origin", "ilike", key]], fields)
            if has_key(each["origin"], key)
        ]

    def prepare(self, key: str, order: PurchaseOrder) -> Record:
        api, lines = self._api, order_lines(key, order)
        currencies = api.records("res.currency", [["name", "=", lines[0].currency], ["active", "=", True]], [])
        units = api.records("uom.uom", api.unarchived("uom.uom"), ["name"])
        terms = dict.fromkeys(api.having(_ORDER, "note", "notes")[:1], fee_note(lines)) if fee_note(lines) else {}
        return {
            "company_id": api.company["id"],
            "partner_id": self._vendor(order["supplier"]),
            "currency_id": only(currencies, f"currency {lines[0].currency}")["id"],
            "origin": key,
            "order_line": [[0, 0, self._line(line, units)] for line in lines],
            **self._destination(),
            **terms,
        }

    def create(self, draft: Record) -> None:
        self._api.call(_ORDER, "create", vals_list=[draft])

    def confirm(self, held: HeldOrder) -> None:
        self._api.call(_ORDER, "button_confirm", [held.id])

    def lacking_rights(self) -> Iterator[str]:
        if lacking := [right for right in ("read", "create", "write") if not self._api.may(right, _ORDER)]:
            yield f"The user may not {' or '.join(lacking)} purchase orders: make it a Purchase user."
        try:
            self._destination()
        except ErpError as error:
            yield str(error)

    @property
    def _unit_field(self) -> str:
        return only(self._api.having(_LINE, "product_uom_id", "product_uom")[:1], "field for a line's unit")

    def _destination(self) -> Record:
        """Without the setting, Odoo takes the company's first warehouse."""
        if not (name := self._api.erp.warehouse):
            return {}
        warehouses = self._api.records("stock.warehouse", [], ["name", "code", "in_type_id"], whole=True)
        return {"picking_type_id": chosen(warehouses, "warehouse", name, "name", "code")["in_type_id"][0]}

    def _vendor(self, name: str) -> int:
        """A customer may have the same name."""
        api, model = self._api, "res.partner"
        field = api.having(model, "complete_name", "display_name")[0]
        ids = [
            each["id"]
            for each in api.records(model, [[field, "=", name], *api.ours(model), *api.unarchived(model)], [])
        ]
        selling = api.among("product.supplierinfo", "partner_id", ids, []) if ids[1:] else []
        return int(only(list({each["partner_id"][0] for each in selling}) or ids, f"vendor called {name}"))

    def _line(self, line: OrderLine, units: Sequence[Record]) -> Record:
        api = self._api
        # A variant with no code is shown as its template's name, with its attributes in brackets.
        named = ["|", ["default_code", "=", line.item], ["name", "in", [line.item, line.item.rpartition(" (")[0]]]]
        products = api.records(_PRODUCT, [*named, *api.ours(_PRODUCT), *api.unarchived(_PRODUCT)], _NAMES)
        fitting = [each for each in units if each["name"] == line.uom]
        fitting = fitting or [each for each in units if unit_name(each["name"]) == unit_name(line.uom)]
        return {
            "product_id": only([each for each in products if _item(each) == line.item], f"product {line.item}")["id"],
            "product_qty": float(line.quantity),
            self._unit_field: only(fitting, f"unit {line.uom}")["id"],
            "price_unit": float(line.unit_price),
            "date_planned": f"{line.arrives.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
            # The approved price is already net, and Odoo would take the vendor's discount off again.
            **dict.fromkeys(api.having(_LINE, "discount"), 0),
        }

    def _held_lines(self, order: int) -> list[HeldLine]:
        api, unit = self._api, self._unit_field
        fields = ["product_id", "product_qty", "product_uom_qty", unit, "price_unit", "date_planned"]
        where = [["order_id", "=", order], ["product_id", "!=", False]]
        lines = api.records(_LINE, where, [*fields, *api.having(_LINE, "discount")])
        products = api.among(_PRODUCT, "id", sorted({line["product_id"][0] for line in lines}), _NAMES)
        items = {each["id"]: _item(each) for each in products}
        return [
            HeldLine(
                item=items[line["product_id"][0]],
                quantity=line["product_qty"],
                uom=line[unit][1],
                stock_quantity=line["product_uom_qty"],
                unit_price=line["price_unit"] * (1 - line.get("discount", 0) / 100),
                arrives=datetime.fromisoformat(f"{line['date_planned']}Z") if line["date_planned"] else None,
            )
            for line in lines
        ]


def _item(product: Record) -> str:
    return str(product["default_code"] or product["display_name"])
