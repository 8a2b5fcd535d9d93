"""Purchase orders in Tryton. The key is the order's Reference, which Tryton does not keep unique."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Source, System, chosen, has_key, only
from andon.connectors.erp.tryton.api import TrytonApi, at, item_of
from andon.connectors.erp.tryton.lists import TrytonLists
from andon.connectors.erp.wire import ErpError, Wire
from andon.desks.supply.plant.layouts.live import Record
from andon.desks.supply.plant.layouts.order_file import OrderLine, arrival_day, fee_note
from andon.desks.supply.plant.units import unit_name
from andon.desks.supply.stored.document_files import order_lines
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.read_back import HeldLine, HeldOrder, OrderState

_ORDER, _LINE = "purchase.purchase", "purchase.line"
_STATES = {"draft": OrderState.DRAFT, "quotation": OrderState.DRAFT, "cancelled": OrderState.CANCELLED}
_OF_LINES = (
    "type description product.code product.name product.default_uom.factor quantity unit.name unit.factor unit_price "
    "delivery_date delivery_date_edit delivery_date_store"
)
_ACTIVE = ["active", "=", True]


def open_system(erp: ErpSettings, wire: Wire, data_dir: Path) -> System:
    return Tryton(TrytonApi(erp, wire))


class Tryton(System):
    _api: TrytonApi

    def __init__(self, api: TrytonApi) -> None:
        super().__init__(api)
        self._lists = TrytonLists(api)

    @property
    def company(self) -> str:
        return str(self._api.company["rec_name"])

    @property
    def timezone(self) -> str | None:
        return self._api.company["timezone"] or None

    def stock(self) -> Source:
        return self._lists.stock()

    def sources(self, today: date) -> Sequence[Source]:
        return self._lists.sources(today)

    def find(self, key: str) -> list[HeldOrder]:
        fields = ["number", "reference", "state", "party.name", "currency.code"]
        fields += [f"lines.{field}" for field in _OF_LINES.split()]
        return [
            HeldOrder(
                id=each["id"],
                number=each["number"] or f"({each['id']})",
                state=_STATES.get(each["state"], OrderState.CONFIRMED),
                supplier=at(each, "party.name"),
                currency=at(each, "currency.code"),
                lines=[_held(line) for line in each["lines."] if line["type"] == "line"],
            )
            for each in self._api.records(_ORDER, [["reference", "ilike", f"%{key}%"]], fields)
            if has_key(each["reference"], key)
        ]

    def prepare(self, key: str, order: PurchaseOrder) -> Record:
        api, lines = self._api, order_lines(key, order)
        currencies = api.records("currency.currency", [["code", "=", lines[0].currency], _ACTIVE], [])
        head = {"company": api.company["id"], "party": self._supplier(order["supplier"])}
        # As Tryton's own form does, which takes the address and the terms from the supplier.
        usual = api.call(_ORDER, "on_change", {**head, "id": -1, "invoice_party": None, "lines": []}, ["party"])
        head |= {name: usual[name] for name in ("invoice_address", "payment_term", "invoice_method") if name in usual}
        head["currency"] = only(currencies, f"currency {lines[0].currency}")["id"]
        units = api.records("product.uom", [_ACTIVE], ["name", "symbol", "category"])
        return head | {
            "reference": key,
            "warehouse": self._warehouse(),
            "comment": fee_note(lines) or None,
            "lines": [["create", [self._line(head, line, units) for line in lines]]],
        }

    def create(self, draft: Record) -> None:
        self._api.call(_ORDER, "create", [draft])

    def confirm(self, held: HeldOrder) -> None:
        """Repeating a step is an error, and a crash may have come between the two."""
        if self._api.call(_ORDER, "read", [held.id], ["state"])[0]["state"] == "draft":
            self._api.call(_ORDER, "quote", [held.id])
        self._api.call(_ORDER, "confirm", [held.id])

    def lacking_rights(self) -> Iterator[str]:
        rights = self._api.call("ir.model.access", "get_access", [_ORDER])[_ORDER]
        if lacking := [right for right in ("read", "create", "write") if not rights[right]]:
            yield f"The user may not {' or '.join(lacking)} purchases: add it to the group Purchase."
        if self._api.company["id"] not in self._api.call("res.user", "get_preferences", False)["companies"]:
            yield f"The user does not belong to {self.company}, whose records would look absent."
        try:
            self._warehouse()
        except ErpError as error:
            yield str(error)

    def close(self) -> None:
        self._api.sign_out()

    def _warehouse(self) -> int:
        return int(chosen(self._lists.warehouses, "warehouse", self._api.erp.warehouse, "name", "code")["id"])

    def _supplier(self, name: str) -> int:
        """A customer may have the same name."""
        api = self._api
        ids = [each["id"] for each in api.records("party.party", [["name", "=", name], _ACTIVE], [])]
        selling = api.among("purchase.product_supplier", "party", ids, []) if ids[1:] else []
        return int(only(list({each["party"] for each in selling}) or ids, f"supplier called {name}"))

    def _line(self, head: Record, line: OrderLine, units: Sequence[Record]) -> Record:
        named = ["OR", ["code", "=", line.item], [["code", "in", [None, ""]], ["name", "=", line.item]]]
        products = self._api.records("product.product", [named, _ACTIVE], ["default_uom_category"])
        product = only(products, f"product {line.item}")
        fitting = [
            unit["id"]
            for unit in units
            if unit["category"] == product["default_uom_category"]
            and unit_name(line.uom) in map(unit_name, (unit["name"], unit["symbol"]))
        ]
        values = {"type": "line", "product": product["id"], "quantity": float(line.quantity)}
        values["unit"] = only(fitting, f"unit {line.uom} for {line.item}")
        shown: Record = {**values, "id": -2, "purchase": {**head, "id": -1}, "taxes": [], "product_supplier": None}
        usual = self._api.call(_LINE, "on_change", shown, ["product"])
        return values | {
            "product_supplier": usual.get("product_supplier"),
            "taxes": [["add", [tax["id"] for _, tax in usual.get("taxes", {}).get("add", ())]]],
            "unit_price": line.unit_price,
            "delivery_date_edit": True,
            "delivery_date_store": arrival_day(line),
        }


def _held(line: Record) -> HeldLine:
    size = at(line, "unit.factor") / at(line, "product.default_uom.factor") if line["product."] else 1
    return HeldLine(
        item=item_of(line) or line["description"] or "",
        quantity=line["quantity"],
        uom=at(line, "unit.name") or "",
        stock_quantity=line["quantity"] * size,
        unit_price=float(line["unit_price"] or 0),
        arrives=line["delivery_date_store" if line["delivery_date_edit"] else "delivery_date"],
    )
