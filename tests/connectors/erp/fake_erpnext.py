"""An ERPNext, as far as its source and Frappe's describe what the connector uses."""

import json
from bisect import insort
from datetime import datetime
from operator import itemgetter
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from tests.connectors.erp import plant
from tests.connectors.erp.fake import COMPARISONS, Fake, RefusalError

_LINE = "item_code item_name qty uom stock_uom conversion_factor stock_qty rate warehouse"
# A field, or field<doctype for a table. Spaces in a doctype are written as underscores.
_DOCTYPES = {
    "Company": "company_name default_currency default_holiday_list",
    "Currency Exchange": "date from_currency to_currency exchange_rate for_buying",
    "UOM Conversion Factor": "category from_uom to_uom value",
    "Warehouse": "warehouse_name is_rejected_warehouse company",
    "Item": "item_code item_name stock_uom purchase_uom is_stock_item safety_stock lead_time_days min_order_qty "
    "last_purchase_rate valuation_rate default_bom is_sub_contracted_item disabled uoms<UOM_Conversion_Detail "
    "supplier_items<Item_Supplier item_defaults<Item_Default",
    "UOM Conversion Detail": "uom conversion_factor",
    "Item Supplier": "supplier supplier_part_no",
    "Item Default": "company default_supplier default_warehouse",
    "BOM": "item item_name company quantity is_active is_default currency conversion_rate process_loss_percentage "
    "items<BOM_Item operations<BOM_Operation",
    "BOM Item": f"{_LINE} sourced_by_supplier",
    "BOM Operation": "operation workstation workstation_type time_in_mins fixed_time batch_size",
    "Product Bundle": "new_item_code disabled items<Product_Bundle_Item",
    "Product Bundle Item": "item_code qty",
    "Workstation": "workstation_name workstation_type production_capacity holiday_list status "
    "working_hours<Workstation_Working_Hour",
    "Workstation Working Hour": "start_time end_time enabled",
    "Holiday List": "holiday_list_name weekly_off holidays<Holiday",
    "Holiday": "holiday_date weekly_off description",
    "Supplier": "supplier_name supplier_group email_id disabled on_hold hold_type prevent_pos",
    "Item Price": "item_code uom packing_unit price_list buying selling supplier currency price_list_rate "
    "lead_time_days valid_from valid_upto",
    "Pricing Rule": "disable apply_on buying supplier min_qty rate_or_discount rate discount_percentage currency "
    "valid_from valid_upto company items<Pricing_Rule_Item_Code",
    "Pricing Rule Item Code": "item_code uom",
    "Bin": "item_code warehouse actual_qty projected_qty stock_uom",
    "Work Order": "production_item company status qty produced_qty material_transferred_for_manufacturing "
    "wip_warehouse planned_start_date planned_end_date expected_delivery_date",
    "Sales Order": "customer customer_name company status transaction_date delivery_date currency conversion_rate "
    "items<Sales_Order_Item",
    "Sales Order Item": f"{_LINE} delivered_qty delivery_date delivered_by_supplier",
    "Purchase Order": "supplier supplier_name company status transaction_date schedule_date currency conversion_rate "
    "order_confirmation_no ignore_pricing_rule set_warehouse terms amended_from items<Purchase_Order_Item",
    "Purchase Order Item": f"{_LINE} received_qty schedule_date expected_delivery_date delivered_by_supplier",
    "Purchase Receipt": "supplier company status posting_date posting_time is_return items<Purchase_Receipt_Item",
    "Purchase Receipt Item": f"{_LINE} received_qty purchase_order schedule_date",
    "Delivery Note": "customer company status posting_date posting_time is_return items<Delivery_Note_Item",
    "Delivery Note Item": f"{_LINE} against_sales_order so_detail",
}
_STANDARD = {"name", "docstatus", "modified", "idx", "parent", "parenttype", "parentfield"}
_ORDER, _STORES = "Purchase Order", "Stores - PW"


def _field(word):
    name, _, table = word.partition("<")
    return name, {"fieldname": name, "fieldtype": "Table" if table else "Data", "options": table.replace("_", " ")}


def _now():
    return datetime.now(ZoneInfo(plant.ZONE))


class FakeErpNext(Fake):
    key, secret, dozen, each = "name", "0123456789abcde:fedcba987654321", "Box", "Nos"

    def __init__(self, *, unique_field=False):
        super().__init__()
        self.fields = {doctype: dict(map(_field, spec.split())) for doctype, spec in _DOCTYPES.items()}
        self.fields["Item"]["supplier"] = {"fieldname": "supplier", "fieldtype": "Section Break"}
        self.key_field = "custom_action_id" if unique_field else "order_confirmation_no"
        self.fields[_ORDER][self.key_field] = _field(self.key_field)[1] | {"unique": int(unique_field)}
        self._seed()

    @property
    def settings(self):
        return {"system": "erpnext", "url": self.url}

    def answer(self, verb, path, headers, body):
        _, _, family, *rest = map(unquote, path.split("/"))
        try:
            if headers["Authorization"] != f"token {self.secret}":
                raise RefusalError(401, "AuthenticationError", "")
            if family == "method":
                return 200, getattr(self, f"_{rest[0].rpartition('.')[2]}")(**body)
            self._require(rest[0], {"GET": "read", "POST": "create", "PUT": "submit"}[verb])
            return 200, {"data": {"GET": self._whole, "POST": self._insert, "PUT": self._submit}[verb](*rest, **body)}
        except RefusalError as refusal:
            messages = json.dumps([json.dumps({"message": refusal.message})])
            return refusal.status, {"exc_type": refusal.kind, "_server_messages": messages}

    def _require(self, doctype, right):
        if (doctype, right) in self.forbidden:
            raise RefusalError(403, "PermissionError", f"Insufficient Permission for <strong>{doctype}</strong>")

    def _get_time_zone(self):
        return {"message": {"time_zone": plant.ZONE}}

    def _has_permission(self, doctype, docname, perm_type):
        return {"message": {"has_permission": (doctype, perm_type) not in self.forbidden}}

    def _getdoctype(self, doctype):
        bundle = [doctype, *self._tables_of(doctype).values()]
        return {"docs": [{"name": each, "fields": list(self.fields[each].values())} for each in bundle]}

    def _get_list(self, doctype, filters, fields, order_by, limit_page_length=20, parent=None):
        if any(doctype in self._tables_of(each).values() for each in self.fields) and not parent:
            raise RefusalError(403, "PermissionError", "")
        self._require(parent or doctype, "read")
        columns = _STANDARD | {name for name, each in self.fields[doctype].items() if each["fieldtype"] == "Data"}
        for name in {*fields, *(each[0] for each in filters)} - columns:
            raise RefusalError(417, "DataError", f"Field not permitted in query: {name}")

        def fits(terms):
            return lambda row: all(COMPARISONS[how](row.get(name), value) for name, how, value in terms)

        rows = self.search(doctype, filters, fits, limit_page_length)
        return {"message": [{name: row.get(name) for name in fields} for row in rows]}

    def _tables_of(self, doctype):
        return {name: each["options"] for name, each in self.fields[doctype].items() if each["fieldtype"] == "Table"}

    def get(self, doctype, name):
        for row in self.tables[doctype]:
            if row["name"] == name:
                return row
        raise RefusalError(417, "LinkValidationError", f"Could not find {doctype}: {name}")

    def _whole(self, doctype, name):
        rows = {
            field: [row for row in self.tables[table] if row["parent"] == name]
            for field, table in self._tables_of(doctype).items()
        }
        return self.get(doctype, name) | rows

    def _insert(self, doctype, items, **values):
        assert values.keys() <= self.fields[doctype].keys()
        self.get("Supplier", values["supplier"])
        if self.fields[_ORDER][self.key_field]["unique"] and self.orders(values.get(self.key_field, "none")):
            raise RefusalError(417, "UniqueValidationError", "Action ID must be unique")
        for line in items:
            item = self.get("Item", line["item_code"])
            line |= {"stock_qty": line["qty"] * line["conversion_factor"], "rate": round(line["rate"], 2)}
            if line["stock_qty"] < item.get("min_order_qty", 0):
                raise RefusalError(417, "ValidationError", "Ordered qty cannot be less than <b>minimum</b> order qty")
            if not line.get("warehouse") or line["schedule_date"] < values["transaction_date"]:
                raise RefusalError(417, "ValidationError", "Warehouse is mandatory, and no date before the order's")
        return self._whole(doctype, self.add(doctype, docstatus=0, status="Draft", items=items, **values))

    def _submit(self, doctype, name, docstatus):
        self.get(doctype, name).update(docstatus=docstatus, status="To Receive and Bill")
        return self._whole(doctype, name)

    def add(self, doctype, name=None, **values):
        name = name or f"{''.join(word[0] for word in doctype.split())}-{len(self.tables[doctype]) + 1:07}"
        for field, table in self._tables_of(doctype).items():
            for number, row in enumerate(values.pop(field, ()), 1):
                self.add(table, parent=name, parenttype=doctype, parentfield=field, idx=number, **row)
        usual = {"name": name, "docstatus": 0, "company": plant.COMPANY, "modified": f"{_now():%F %T.%f}"}
        insort(self.tables[doctype], usual | values, key=itemgetter("name"))
        return name

    def _seed(self):
        add = self.add
        add("Company", plant.COMPANY, company_name=plant.COMPANY, default_currency="EUR")
        rate = {"from_currency": "USD", "to_currency": "EUR", "exchange_rate": plant.EUROS_PER_DOLLAR}
        add("Currency Exchange", date=str(plant.day(-3)), for_buying=1, **rate)
        for name in (plant.SLOW, plant.QUICK):
            add("Supplier", name, supplier_name=name, supplier_group="Local", disabled=0, on_hold=0)
        for code, unit in plant.UNITS.items():
            self.add_product(code, "Kg" if unit == "kg" else "Nos")
        for supplier, item, days, price, currency, by_dozen in plant.OFFERS:
            unit = "Box" if by_dozen else self.get("Item", item)["stock_uom"]
            terms = {"lead_time_days": days, "price_list_rate": price, "currency": currency, "uom": unit}
            add("Item Price", item_code=item, supplier=supplier, buying=1, packing_unit=0, **terms)
        add("Item Price", item_code="PUMP", buying=0, selling=1, price_list_rate=900, currency="EUR")
        hours = [{"start_time": "8:00:00", "end_time": "16:30:00", "enabled": 1}]
        add("Workstation", "Assembly", workstation_name="Assembly", production_capacity=1, working_hours=hours)
        parts = [
            {"item_code": "CTRL", "qty": 2.0, "uom": "Nos", "stock_qty": 2.0},
            {"item_code": "RESIN", "qty": 500.0, "uom": "Gram", "stock_qty": 0.5},
        ]
        steps = [{"operation": "Fit", "workstation": "Assembly", "time_in_mins": 10.0, "fixed_time": 0}]
        add("BOM", item="PUMP", quantity=2.0, docstatus=1, is_active=1, is_default=1, items=parts, operations=steps)
        for name, rejected in ((_STORES, 0), ("Returns - PW", 1)):
            add("Warehouse", name, is_rejected_warehouse=rejected)
            for item, quantity in plant.STOCK.items():
                add("Bin", item_code=item, warehouse=name, actual_qty=quantity)
        self.sale = self.add_sale([("PUMP", plant.PUMPS)])
        self.add_sale([("PUMP", 50)], "Draft", 0)
        self.add_sale([("PUMP", 70)], "Cancelled", 2)
        line = {"item_code": "CTRL", "qty": plant.ON_ORDER, "uom": "Nos", "conversion_factor": 1, "rate": 30}
        line |= {"warehouse": _STORES, "schedule_date": str(plant.day(plant.ON_ORDER_DAYS))}
        order = self._insert(_ORDER, [line], supplier=plant.SLOW, currency="EUR", transaction_date=str(plant.day(-5)))
        self._submit(_ORDER, order["name"], 1)

    def add_product(self, code, unit="Nos"):
        boxes = [{"uom": "Box", "conversion_factor": 12.0}]
        self.add("Item", code, item_code=code, item_name=code.title(), stock_uom=unit, is_stock_item=1, uoms=boxes)

    def add_sale(self, lines, status="To Deliver and Bill", docstatus=1):
        usual = {
            "uom": "Nos",
            "conversion_factor": 1.0,
            "delivered_qty": 0.0,
            "delivery_date": str(plant.day(plant.DUE_DAYS)),
        }
        items = [{"item_code": item, "qty": float(quantity), **usual} for item, quantity in lines]
        return self.add("Sales Order", customer="Waterworks", status=status, docstatus=docstatus, items=items)

    # What people do at the site.

    def orders(self, key):
        return [each["docstatus"] == 1 for each in self.tables[_ORDER] if each.get(self.key_field) == key]

    def cancel(self, held):
        self.get(_ORDER, held.id).update(docstatus=2, status="Cancelled")

    def confirm(self, held):
        self._submit(_ORDER, held.id, 1)

    def set_price(self, held, price):
        self._whole(_ORDER, held.id)["items"][0]["rate"] = price

    def receive(self, number):
        order = self._whole(_ORDER, number)
        for line in order["items"]:
            line["received_qty"] = line["qty"]
            self.add("Bin", item_code=line["item_code"], warehouse=_STORES, actual_qty=line["stock_qty"])
        cited = [{"purchase_order": number} for _ in order["items"]]
        self._post("Purchase Receipt", _ORDER, order, cited, supplier=order["supplier"])

    def ship(self, number):
        order = self._whole("Sales Order", number)
        for line in order["items"]:
            line["delivered_qty"] = line["qty"]
        cited = [{"against_sales_order": number, "so_detail": line["name"]} for line in order["items"]]
        self._post("Delivery Note", "Sales Order", order, cited, customer=order["customer"])

    def _post(self, doctype, against, order, cited, **values):
        self.get(against, order["name"])["status"] = "To Bill"
        kept = ("item_code", "qty", "uom", "conversion_factor")
        items = [{name: line[name] for name in kept} | link for line, link in zip(order["items"], cited, strict=True)]
        when = {"posting_date": f"{_now():%F}", "posting_time": f"{_now():%T.%f}".removeprefix("0")}
        self.add(doctype, docstatus=1, status="To Bill", is_return=0, items=items, **when, **values)
