"""An Odoo, as far as its source and documentation describe what the connector uses. Version 19 speaks JSON-2."""

from datetime import UTC, datetime

from tests.connectors.erp import plant
from tests.connectors.erp.fake import COMPARISONS, Fake, RefusalError

# name, name:type, name>model for a link, name>>model for many, name<model.link for child rows; @ marks one version's.
_MODELS = {
    "res.company": "name currency_id>res.currency resource_calendar_id>resource.calendar active:boolean",
    "res.currency": "name rate:float inverse_rate:float date:date active:boolean",
    "res.partner": "name complete_name email active:boolean company_id>res.company",
    "uom.category": "name",
    "uom.uom": "name factor:float active:boolean category_id>uom.category@17 factor_inv:float@17 uom_type@17 "
    "relative_uom_id>uom.uom@19 relative_factor:float@19",
    "stock.route": "name active:boolean",
    "product.template": "name default_code",
    "product.product": "name default_code product_tmpl_id>product.template uom_id>uom.uom type active:boolean "
    "route_ids>>stock.route qty_available:float seller_ids<product.supplierinfo.product_id company_id>res.company "
    "detailed_type@17 uom_po_id>uom.uom@17 is_storable:boolean@19",
    "product.supplierinfo": "partner_id>res.partner product_tmpl_id>product.template product_id>product.product "
    "min_qty:float price:float discount:float currency_id>res.currency delay:integer date_start:date date_end:date "
    "sequence:integer company_id>res.company product_uom>uom.uom@17 product_uom_id>uom.uom@19",
    "mrp.bom": "code product_tmpl_id>product.template product_id>product.product product_qty:float type "
    "product_uom_id>uom.uom active:boolean sequence:integer produce_delay:integer company_id>res.company "
    "bom_line_ids<mrp.bom.line.bom_id operation_ids<mrp.routing.workcenter.bom_id",
    "mrp.bom.line": "bom_id>mrp.bom product_id>product.product product_tmpl_id>product.template product_qty:float "
    "product_uom_id>uom.uom bom_product_template_attribute_value_ids>>stock.route",
    "mrp.routing.workcenter": "name bom_id>mrp.bom workcenter_id>mrp.workcenter time_cycle:float sequence:integer "
    "time_cycle_manual:float time_mode:selection active:boolean",
    "mrp.workcenter": "name code resource_calendar_id>resource.calendar time_efficiency:float time_start:float "
    "time_stop:float active:boolean company_id>res.company default_capacity:float@17",
    "mrp.production": "name product_id>product.product product_qty:float qty_produced:float product_uom_id>uom.uom "
    "state date_start:datetime date_finished:datetime company_id>res.company",
    "resource.calendar": "name tz two_weeks_calendar:boolean active:boolean company_id>res.company "
    "attendance_ids<resource.calendar.attendance.calendar_id",
    "resource.calendar.attendance": "name calendar_id>resource.calendar dayofweek hour_from:float hour_to:float "
    "day_period display_type",
    "resource.calendar.leaves": "name calendar_id>resource.calendar date_from:datetime date_to:datetime "
    "resource_id>res.partner company_id>res.company",
    "stock.location": "name usage",
    "stock.quant": "product_id>product.product location_id>stock.location quantity:float inventory_quantity:float "
    "product_uom_id>uom.uom company_id>res.company",
    "stock.warehouse": "name code in_type_id>stock.route",
    "stock.warehouse.orderpoint": "product_id>product.product location_id>stock.location product_min_qty:float "
    "active:boolean company_id>res.company",
    "sale.order": "name partner_id>res.partner state delivery_status commitment_date:datetime expected_date:datetime "
    "company_id>res.company write_date:datetime order_line<sale.order.line.order_id",
    "sale.order.line": "name order_id>sale.order product_id>product.product product_uom_qty:float qty_delivered:float "
    "product_uom>uom.uom@17 product_uom_id>uom.uom@19",
    "purchase.order": "name origin partner_id>res.partner state receipt_status date_approve:datetime "
    "date_order:datetime date_planned:datetime currency_id>res.currency currency_rate:float company_id>res.company "
    "product_id>product.product picking_type_id>stock.route write_date:datetime notes@17 note@19 "
    "order_line<purchase.order.line.order_id",
    "purchase.order.line": "name order_id>purchase.order product_id>product.product product_qty:float discount:float "
    "product_uom_qty:float qty_received:float price_unit:float date_planned:datetime "
    "product_uom>uom.uom@17 product_uom_id>uom.uom@19",
    "stock.picking": "name picking_type_code partner_id>res.partner origin state date_done:datetime "
    "date_deadline:datetime company_id>res.company move_ids<stock.move.picking_id",
    "stock.move": "picking_id>stock.picking product_id>product.product quantity:float product_uom_qty:float "
    "product_uom>uom.uom state",
}
_TIME_MODES = {17: ("Compute based on tracked time", "Set duration manually"), 19: ("Computed", "Fixed")}
_ERRORS = {403: "AccessError", 404: "UserError", 422: "UserError", 401: "AccessDenied"}


def _described(spec, version):
    for word in ["id:integer", "display_name", *spec.split()]:
        word, _, only_in = word.partition("@")
        if only_in in ("", str(version)):
            for mark, kind in ((">>", "many2many"), (">", "many2one"), ("<", "one2many"), (":", None), (" ", "char")):
                name, found, rest = f"{word} ".partition(mark)
                if found:
                    field = {"type": kind or rest.strip(), "relation": rest.strip()}
                    if kind == "one2many":
                        field["relation"], _, field["relation_field"] = field["relation"].rpartition(".")
                    if name == "time_mode":
                        field["selection"] = list(zip(("auto", "manual"), _TIME_MODES[version], strict=True))
                    yield name, field
                    break


def _now():
    return f"{datetime.now(UTC):%F %T}"


class FakeOdoo(Fake):
    secret, dozen, each = "odoo-key-0123456789", "Dozens", "Units"

    def __init__(self, version=19):
        super().__init__()
        self.version, self.second_approval, self.products = version, False, {}
        self.fields = {model: dict(_described(spec, version)) for model, spec in _MODELS.items()}
        self._unit = "product_uom_id" if version == 19 else "product_uom"
        self._seed()

    @property
    def settings(self):
        return {"system": "odoo", "url": self.url} | (
            {"user": "andon", "database": "mill"} if self.version < 19 else {}
        )

    def answer(self, verb, path, headers, body):
        try:
            if self.version == 19 and path.startswith("/json/2/"):
                if headers["Authorization"] != f"bearer {self.secret}":
                    raise RefusalError(401, "", "Invalid apikey")
                return 200, self._call(*path.split("/")[3:], **body)
            return (200, {"result": self._json_rpc(**body["params"])}) if path == "/jsonrpc" else (404, b"<html>")
        except RefusalError as refusal:
            error = {"name": refusal.kind or f"odoo.exceptions.{_ERRORS[refusal.status]}", "message": refusal.message}
            return (200, {"error": {"code": 200, "data": error}}) if path == "/jsonrpc" else (refusal.status, error)

    def _json_rpc(self, service, method, args):
        if (service, method) == ("common", "authenticate"):
            return args[:3] == ["mill", "andon", self.secret] and 2
        *who, model, method, positional, named = args
        assert who == ["mill", 2, self.secret]
        first = {"create": "vals_list", "button_confirm": "ids"}
        assert not {"ids", "vals_list"} & named.keys()
        return self._call(model, method, **named, **({first[method]: positional[0]} if method in first else {}))

    def _call(self, model, method, context, ids=(), **named):
        if model not in self.fields:
            raise RefusalError(404, "", f"Object {model} doesn't exist")
        if method == ("has_access" if self.version == 19 else "check_access_rights"):
            return (model, named["operation"]) not in self.forbidden
        if method == "fields_get":
            return self.fields[model]
        if (model, {"search_read": "read", "create": "create", "button_confirm": "write"}[method]) in self.forbidden:
            raise RefusalError(403, "", f"You are not allowed to access '{model}' records.")
        if method == "search_read":
            return self._search_read(model, context.get("active_test", True), **named)
        if method == "create":
            return [self._order(**values) for values in named["vals_list"]]
        for order in (self.get(model, id) for id in ids):
            if order["state"] in ("draft", "sent"):
                order.update(state="to approve" if self.second_approval else "purchase", date_approve=_now())
        return True

    def _search_read(self, model, active_test, domain, fields, limit, order):
        described = self.fields[model]
        self._require_fields(model, [*fields, *(leaf[0].split(".")[0] for leaf in domain if isinstance(leaf, list))])
        hidden = [["active", "=", True]] * (active_test and "active" in described)
        rows = self.search(model, hidden + domain, lambda terms: lambda row: self._fits(model, row, terms), limit)
        return [{name: self._shown(described[name], row.get(name)) for name in fields} for row in rows]

    def _require_fields(self, model, names):
        for name in set(names) - self.fields[model].keys():
            raise RefusalError(500, "builtins.ValueError", f"Invalid field {name!r} on model {model!r}")

    def _fits(self, model, row, domain):
        stack = []
        for term in reversed(domain):
            if term in ("|", "&"):
                stack.append((any if term == "|" else all)([stack.pop(), stack.pop()]))
                continue
            name, _, deeper = term[0].partition(".")
            value = (
                self.get(self.fields[model][name]["relation"], row[name])[deeper] if deeper else row.get(name, False)
            )
            stack.append(COMPARISONS[term[1].replace("ilike", "like")](value, term[2]))
        return all(stack)

    def _shown(self, field, value):
        if field["type"] == "many2one" and value:
            return [value, self.get(field["relation"], value)["display_name"]]
        return value or {"float": 0.0, "integer": 0, "many2many": [], "one2many": []}.get(field["type"], False)

    def get(self, model, id):
        return self.tables[model][id - 1]

    def add(self, model, **values):
        code, rows = values.get("default_code"), self.tables[model]
        usual = {"id": len(rows) + 1, "active": True, "company_id": 1, "write_date": _now()}
        rows.append(usual | {"display_name": f"[{code}] {values['name']}" if code else values.get("name")} | values)
        return len(rows)

    def _order(self, order_line, **values):
        self._require_fields("purchase.order", values)
        name = f"P{len(self.tables['purchase.order']) + 1:05}"
        id = self.add("purchase.order", **{"name": name, "state": "draft", "date_order": _now()} | values)
        for _, _, line in order_line:
            self._require_fields("purchase.order.line", line)
            sizes = [
                self._sizes[unit]
                for unit in (line[self._unit], self.get("product.product", line["product_id"])["uom_id"])
            ]
            worked_out = {"product_uom_qty": line["product_qty"] * sizes[0] / sizes[1], "discount": 5}
            self.add(
                "purchase.order.line", order_id=id, **worked_out | line | {"price_unit": round(line["price_unit"], 2)}
            )
        return id

    def _seed(self):
        add = self.add
        add("res.company", name=plant.COMPANY, currency_id=1, resource_calendar_id=1)
        money = {
            code: add("res.currency", name=code, rate=1 / rate, inverse_rate=rate)
            for code, rate in (("EUR", 1), ("USD", plant.EUROS_PER_DOLLAR))
        }
        self.partners = {name: self.add_partner(name) for name in (plant.SLOW, plant.QUICK, "Waterworks")}
        self._seed_units()
        for code, unit in plant.UNITS.items():
            self.add_product(code, 3 if unit == "kg" else 1)
        for supplier, item, days, price, currency, by_dozen in plant.OFFERS:
            unit = 2 if by_dozen else self.get("product.product", self.products[item])["uom_id"]
            terms = {"delay": days, "price": price, "currency_id": money[currency], self._unit: unit, "sequence": 1}
            add(
                "product.supplierinfo", partner_id=self.partners[supplier], product_tmpl_id=self.products[item], **terms
            )
        self._seed_making()
        add("stock.location", name="WH/Stock", usage="internal")
        add("stock.location", name="Partners/Vendors", usage="supplier")
        for item, quantity in plant.STOCK.items():
            for location, sign in ((1, 1), (2, -1)):
                add("stock.quant", product_id=self.products[item], location_id=location, quantity=sign * quantity)
        self.sale = self.add_sale([("PUMP", plant.PUMPS)])
        self.add_sale([("PUMP", 50)], "draft")
        self.add_sale([("PUMP", 70)], "cancel")
        line = {"product_id": self.products["CTRL"], "product_qty": plant.ON_ORDER, self._unit: 1, "price_unit": 30}
        lines = [(0, 0, line | {"date_planned": f"{plant.day(plant.ON_ORDER_DAYS)} 10:00:00"})]
        self._order(lines, partner_id=self.partners[plant.SLOW], currency_id=1, state="purchase")

    def _seed_units(self):
        self._sizes = {}
        for name, category, base, size in (
            ("Units", 1, 0, 1),
            ("Dozens", 1, 1, 12),
            ("kg", 2, 0, 1),
            ("g", 2, 3, 0.001),
        ):
            if not base:
                self.add("uom.category", name=("Unit", "Weight")[category - 1])
            kind = "reference" if size == 1 else "bigger" if size > 1 else "smaller"
            older = {"category_id": category, "factor": 1 / size, "factor_inv": size, "uom_type": kind}
            newer = {"relative_uom_id": base, "relative_factor": size, "factor": size}
            self._sizes[self.add("uom.uom", name=name, **newer if self.version == 19 else older)] = size

    def _seed_making(self):
        add = self.add
        add("stock.route", name="Buy")
        add("resource.calendar", name="Standard 40 hours/week", tz=plant.ZONE)
        for weekday in "01234":
            hours = {"dayofweek": weekday, "hour_from": 8.0, "hour_to": 16.5, "day_period": "morning"}
            add("resource.calendar.attendance", name="Shift", calendar_id=1, **hours)
        add("mrp.workcenter", name="Assembly", resource_calendar_id=1, time_efficiency=100, default_capacity=1)
        add("mrp.bom", product_tmpl_id=self.products["PUMP"], product_qty=2, product_uom_id=1, type="normal")
        for item, quantity, unit in (("CTRL", 2, 1), ("RESIN", 500, 4)):
            add("mrp.bom.line", bom_id=1, product_id=self.products[item], product_qty=quantity, product_uom_id=unit)
        add("mrp.routing.workcenter", name="Fit", bom_id=1, workcenter_id=1, time_cycle=10, time_mode="manual")

    def add_partner(self, name):
        return self.add("res.partner", name=name, complete_name=name, company_id=False)

    def add_product(self, code, unit=1):
        names = {"name": code.title(), "default_code": code}
        kind = (
            {"type": "consu", "is_storable": True}
            if self.version == 19
            else {"type": "product", "detailed_type": "product"}
        )
        template = self.add("product.template", **names)
        links = {"product_tmpl_id": template, "uom_id": unit, "uom_po_id": unit, "route_ids": [1]}
        self.products[code] = self.add("product.product", **names, **kind, **links)

    def add_sale(self, lines, state="sale"):
        name, due = f"S{len(self.tables['sale.order']) + 1:05}", f"{plant.day(plant.DUE_DAYS)} 15:00:00"
        id = self.add(
            "sale.order", name=name, partner_id=3, state=state, commitment_date=due, delivery_status="pending"
        )
        for item, quantity in lines:
            self.add(
                "sale.order.line",
                order_id=id,
                product_id=self.products[item],
                product_uom_qty=quantity,
                **{self._unit: 1},
            )
        return name

    # What people do at the site.

    def orders(self, key):
        return [
            each["state"] in ("purchase", "done") for each in self.tables["purchase.order"] if each.get("origin") == key
        ]

    def _named(self, model, name):
        (order,) = (each for each in self.tables[model] if each["name"] == name)
        return order, [line for line in self.tables[f"{model}.line"] if line["order_id"] == order["id"]]

    def cancel(self, held):
        self.get("purchase.order", held.id)["state"] = "cancel"

    def confirm(self, held):
        self.get("purchase.order", held.id)["state"] = "purchase"

    def set_price(self, held, price):
        self._named("purchase.order", held.number)[1][0]["price_unit"] = price

    def receive(self, number):
        order, lines = self._named("purchase.order", number)
        order["receipt_status"] = "full"
        self._transfer(order, "incoming", lines, "product_qty", "qty_received", 1)

    def ship(self, number):
        order, lines = self._named("sale.order", number)
        order["delivery_status"] = "full"
        self._transfer(order, "outgoing", lines, "product_uom_qty", "qty_delivered", 0)

    def _transfer(self, order, code, lines, quantity, done, stocked):
        cited = {"origin": order["name"], "partner_id": order["partner_id"], "picking_type_code": code}
        id = self.add(
            "stock.picking", name=f"WH/{len(self.tables['stock.picking'])}", state="done", date_done=_now(), **cited
        )
        for line in lines:
            line[done], moved = (
                line[quantity],
                {"picking_id": id, "product_id": line["product_id"], "product_uom": line[self._unit]},
            )
            self.add("stock.move", quantity=line[quantity], state="done", **moved)
            self.add("stock.move", product_uom_qty=5, state="cancel", **moved)
            self.add(
                "stock.quant", product_id=line["product_id"], location_id=1, quantity=stocked * line["product_uom_qty"]
            )
