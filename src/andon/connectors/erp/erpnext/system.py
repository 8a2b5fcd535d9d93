"""Purchase orders in ERPNext. The key is in Action ID where the site has added it, else in Order Confirmation No."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from andon.connectors.erp.erpnext.api import FrappeApi
from andon.connectors.erp.erpnext.lists import ErpNextLists
from andon.connectors.erp.settings import ErpSettings
from andon.connectors.erp.system import Source, System, chosen, has_key
from andon.connectors.erp.wire import ErpError, Wire
from andon.desks.supply.plant.layouts.live import Record, built_in
from andon.desks.supply.plant.layouts.order_file import arrival_day, fee_note
from andon.desks.supply.stored.document_files import order_lines
from andon.desks.supply.stored.documents import PurchaseOrder
from andon.desks.supply.stored.read_back import HeldLine, HeldOrder, OrderState

_ORDER = "Purchase Order"
_KEY_FIELDS = ("custom_action_id", "order_confirmation_no")
_STATES = (OrderState.DRAFT, OrderState.CONFIRMED, OrderState.CANCELLED)  # by docstatus


def open_system(erp: ErpSettings, wire: Wire, data_dir: Path) -> System:
    return ErpNext(FrappeApi(erp, wire), data_dir)


class ErpNext(System):
    _api: FrappeApi

    def __init__(self, api: FrappeApi, data_dir: Path) -> None:
        super().__init__(api)
        self._lists = ErpNextLists(api, built_in("erpnext", data_dir))

    @property
    def company(self) -> str:
        return self._api.company

    @property
    def timezone(self) -> str | None:
        return self._api.timezone

    @property
    def unique_keys(self) -> bool:
        return bool(self._api.fields(_ORDER)[self._key_fields[0]].get("unique"))

    def stock(self) -> Source:
        return self._lists.stock()

    def sources(self, today: date) -> Sequence[Source]:
        return self._lists.sources(today)

    def find(self, key: str) -> list[HeldOrder]:
        """Amending a cancelled order copies a unique key, which a person must then clear. So successors count too."""
        api, found = self._api, dict[str, HeldOrder]()
        names = [
            each["name"]
            for field in self._key_fields
            for each in api.records(_ORDER, [[field, "like", f"%{key}%"]], [field])
            if has_key(each[field], key)
        ]
        while names:
            if (name := names.pop(0)) not in found:
                found[name] = _held(api.resource("GET", _ORDER, name))
                if found[name].state is OrderState.CANCELLED:
                    names += [each["name"] for each in api.records(_ORDER, [["amended_from", "=", name]], [])]
        return list(found.values())

    def prepare(self, key: str, order: PurchaseOrder) -> Record:
        """ERPNext fills in the series, the exchange rate, each item's name and, failing ours, its warehouse."""
        lines = order_lines(key, order)
        warehouse = self._warehouse() or (order["form"] and order["form"]["values"].get("warehouse"))
        return {
            self._key_fields[0]: key,
            "company": self.company,
            "supplier": order["supplier"],
            "currency": lines[0].currency,
            "transaction_date": str(lines[0].ordered.date()),
            "schedule_date": str(min(map(arrival_day, lines))),
            "ignore_pricing_rule": 1,  # the approved price already has them
            **({"terms": note} if (note := fee_note(lines)) else {}),
            "items": [
                {
                    "item_code": line.item,
                    "qty": float(line.quantity),
                    "uom": line.uom,
                    "conversion_factor": float(line.units_per_pack),
                    "rate": float(line.unit_price),
                    "schedule_date": str(arrival_day(line)),
                    **({"warehouse": warehouse} if warehouse else {}),
                }
                for line in lines
            ],
        }

    def create(self, draft: Record) -> None:
        self._api.resource("POST", _ORDER, body=draft)

    def confirm(self, held: HeldOrder) -> None:
        self._api.resource("PUT", _ORDER, str(held.id), body={"docstatus": 1})

    def lacking_rights(self) -> Iterator[str]:
        def may(right: str) -> bool:
            answer = self._api.call("frappe.client.has_permission", doctype=_ORDER, docname="", perm_type=right)
            return bool(answer["message"]["has_permission"])

        if lacking := [right for right in ("read", "create", "write", "submit") if not may(right)]:
            yield f"The user may not {' or '.join(lacking)} purchase orders: give it the role Purchase User."
        try:
            self._warehouse()
        except ErpError as error:
            yield str(error)

    @property
    def _key_fields(self) -> list[str]:
        return [field for field in _KEY_FIELDS if field in self._api.fields(_ORDER)]

    def _warehouse(self) -> str | None:
        if not (name := self._api.erp.warehouse):
            return None
        warehouses = self._api.records("Warehouse", [["company", "=", self.company]], [], whole=True)
        return str(chosen(warehouses, "warehouse", name, "name")["name"])


def _held(order: Record) -> HeldOrder:
    lines = [
        HeldLine(e["item_code"], e["qty"], e["uom"], e["stock_qty"], e["rate"], date.fromisoformat(e["schedule_date"]))
        for e in order["items"]
    ]
    return HeldOrder(
        order["name"], order["name"], _STATES[order["docstatus"]], order["supplier"], order["currency"], lines
    )
