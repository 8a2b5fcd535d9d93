"""A real Tryton, started on a copy of the database that `make tryton` prepares. Only HTTP passes between us."""

import json
import shutil
import subprocess
import time
from base64 import b64encode
from contextlib import contextmanager
from datetime import date

import httpx

from tests.connectors.erp import plant
from tests.servers import free_port, is_listening

ADMIN_PASSWORD = "only-for-tests"  # as in the Makefile
_GROUPS = ["Purchase", "Sales", "Stock", "Production"]


@contextmanager
def running(environment, folder):
    shutil.copy(environment / "template.sqlite", folder / "erp.sqlite")
    port = free_port()
    (folder / "conf").write_text(f"[database]\nuri = sqlite://\npath = {folder}\n[web]\nlisten = 127.0.0.1:{port}\n")
    command = [environment / "bin" / "trytond", "-c", folder / "conf"]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None, (folder / "log").read_text()
                time.sleep(0.1)
            with httpx.Client(timeout=300, trust_env=False) as client:
                yield RealTryton(client, f"http://127.0.0.1:{port}")
        finally:
            server.kill()


def _tagged(value):
    assert isinstance(value, date)
    return {"__class__": "date", "year": value.year, "month": value.month, "day": value.day}


def decimal(number):
    return {"__class__": "Decimal", "decimal": str(number)}


class RealTryton:
    """Andon signs in as a user with the four usual groups, and the tests act as the administrator."""

    secret, dozen, each = "a long passphrase: 42", "Dozen", "Unit"

    def __init__(self, client, url):
        self._client, self.url, self._context = client, url, {}
        self.settings = {"system": "tryton", "url": url, "database": "erp", "user": "andon"}
        user, token, *_ = self._rpc("common.db.login", "admin", {"password": ADMIN_PASSWORD})
        client.headers["Authorization"] = "Session " + b64encode(f"admin:{user}:{token}".encode()).decode()
        self._seed_company(user)
        self._seed_products()
        self._seed_documents()

    def _rpc(self, method, *params):
        body = json.dumps({"id": 1, "method": method, "params": params}, default=_tagged)
        reply = self._client.post(f"{self.url}/erp/rpc/", content=body, headers={"Content-Type": "application/json"})
        assert "result" in reply.raise_for_status().json(), reply.text
        return reply.json()["result"]

    def call(self, model, method, *arguments):
        return self._rpc(f"model.{model}.{method}", *arguments, self._context)

    def add(self, model, **values):
        return self.call(model, "create", [values])[0]

    def find(self, model, *where):
        return self.call(model, "search", list(where), 0, None, None)

    def one(self, model, field, value):
        return self.find(model, [field, "=", value])[0]

    def add_user(self, login, groups):
        ids = self.find("res.group", ["name", "in", groups])
        self.add("res.user", name=login, login=login, password=self.secret, groups=[["add", ids]], **self._membership)

    def _seed_company(self, admin):
        # Neither currency is the base that the rates are against.
        self._money = {
            code: self.add(
                "currency.currency", name=code, code=code, symbol=code,
                rates=[["create", [{"date": plant.day(-9), "rate": decimal(2 / worth)}]]],
            )
            for code, worth in (("EUR", 1), ("USD", plant.EUROS_PER_DOLLAR))
        }  # fmt: skip
        names = [plant.COMPANY, plant.SLOW, plant.QUICK, "Waterworks"]
        ids = self.call("party.party", "create", [{"name": name, "addresses": [["create", [{}]]]} for name in names])
        self._parties = dict(zip(names, ids, strict=True))
        company = self.add("company.company", party=ids[0], currency=self._money["EUR"], timezone=plant.ZONE)
        self._membership = {"companies": [["add", [company]]], "company": company}
        self.call("res.user", "write", [admin], self._membership)
        self._context["company"] = company
        self.add_user("andon", _GROUPS)
        # With no chart of accounts, an order that is to be invoiced by itself would stall.
        self.call("purchase.configuration", "write", [1], {"purchase_invoice_method": "manual"})

    def _seed_products(self):
        units = self.units = {name: self.one("product.uom", "name", name) for name in ("Unit", "Kilogram", "Gram")}
        category = self.one("product.uom.category", "name", "Units")
        sizes = {"factor": 12, "rate": round(1 / 12, 12), "rounding": 0.01, "digits": 2}
        units["Dozen"] = self.add("product.uom", name="Dozen", symbol="dz", category=category, **sizes)
        self.products = {
            code: self.add_product(code, "Kilogram" if u == "kg" else "Unit") for code, u in plant.UNITS.items()
        }
        for supplier, item, days, price, currency, by_dozen in plant.OFFERS:
            # An item has one purchase unit, whoever sells it.
            price *= 12 if item == "CTRL" and not by_dozen else 1
            self.add(
                "purchase.product_supplier", template=self.products[item], party=self._parties[supplier],
                currency=self._money[currency], lead_time={"__class__": "timedelta", "seconds": days * 86400},
                prices=[["create", [{"quantity": 0, "unit_price": decimal(price)}]]],
            )  # fmt: skip
        potting = self.add(
            "production.bom", name="Potting", phantom=True, phantom_unit=units["Unit"], phantom_quantity=4,
            inputs=[["create", [self._amount("RESIN", 1000, "Gram")]]],
        )  # fmt: skip
        inputs = [self._amount("CTRL", 2), {"phantom_bom": potting, "quantity": 2, "unit": units["Unit"]}]
        bom = self.add(
            "production.bom", name="Pump", inputs=[["create", inputs]], outputs=[["create", [self._amount("PUMP", 2)]]]
        )
        self.add("product.product-production.bom", product=self.products["PUMP"], bom=bom)

    def add_product(self, code, unit):
        bought_in = "Dozen" if code in ("CTRL", "BOLT") else unit
        units = {"default_uom": self.units[unit], "sale_uom": self.units[unit], "purchase_uom": self.units[bought_in]}
        uses = dict.fromkeys(("purchasable", "salable", "producible"), True)
        self.add(
            "product.template", name=code.title(), code=code, type="goods", products=[["create", [{}]]], **units, **uses
        )
        return self.one("product.product", "code", code)

    def _amount(self, item, quantity, unit="Unit"):
        return {"product": self.products[item], "quantity": quantity, "unit": self.units[unit]}

    def _seed_documents(self):
        self._warehouse = self.one("stock.location", "type", "warehouse")
        for item, quantity in plant.STOCK.items():
            self._stock_up(
                self._amount(item, quantity * 1000, "Gram") if item == "RESIN" else self._amount(item, quantity)
            )
        sale = self._document("sale.sale", "Waterworks", self._amount("PUMP", plant.PUMPS), "quote", "confirm")
        self.sale = self.call("sale.sale", "read", [sale], ["number"])[0]["number"]
        self._document("sale.sale", "Waterworks", self._amount("PUMP", 50), "quote")
        self._document("sale.sale", "Waterworks", self._amount("PUMP", 70), "quote", "cancel")
        due = {"delivery_date_edit": True, "delivery_date_store": plant.day(plant.ON_ORDER_DAYS)}
        self._document("purchase.purchase", plant.SLOW, self._amount("CTRL", plant.ON_ORDER) | due, "quote", "confirm")

    def _stock_up(self, amount):
        places = {"from_location": self.one("stock.location", "type", "lost_found")}
        places["to_location"] = self.one("stock.location", "code", "STO")
        self._context["_skip_warnings"] = True
        self.call("stock.move", "do", [self.add("stock.move", **amount, **places)])

    def _document(self, model, party, line, *steps):
        address = self.one("party.address", "party", self._parties[party])
        values = {"party": self._parties[party], "invoice_address": address, "currency": self._money["EUR"]}
        if model == "sale.sale":
            values |= {"shipment_address": address, "shipping_date": plant.day(plant.DUE_DAYS)}
        lines = [["create", [line | {"unit_price": decimal(30)}]]]
        id = self.add(model, warehouse=self._warehouse, invoice_method="manual", lines=lines, **values)
        for step in steps:
            self.call(model, step, [id])
        return id

    # What people do at the site.

    def orders(self, key):
        found = self.call("purchase.purchase", "search_read", [["reference", "=", key]], 0, None, None, ["state"])
        return [each["state"] in ("processing", "done") for each in found]

    def cancel(self, held):
        self.call("purchase.purchase", "cancel", [held.id])

    def confirm(self, held):
        for step in ("quote", "confirm"):
            self.call("purchase.purchase", step, [held.id])

    def set_price(self, held, price):
        self.call(
            "purchase.line",
            "write",
            self.find("purchase.line", ["purchase", "=", held.id])[:1],
            {"unit_price": decimal(price)},
        )

    def receive(self, number):
        (order,) = self.call(
            "purchase.purchase", "search_read", [["number", "=", number]], 0, None, None, ["party", "moves"]
        )
        values = {"supplier": order["party"], "warehouse": self._warehouse, "incoming_moves": [["add", order["moves"]]]}
        shipment = self.add("stock.shipment.in", **values, **self._zones("input", "storage"))
        for step in ("receive", "do"):
            self.call("stock.shipment.in", step, [shipment])

    def ship(self, number):
        self._stock_up(self._amount("PUMP", plant.PUMPS))
        (sale,) = self.call("sale.sale", "search_read", [["number", "=", number]], 0, None, None, ["shipments"])
        for step in ("assign_try", "pick", "pack", "do"):
            self.call("stock.shipment.out", step, sale["shipments"])

    def _zones(self, *zones):
        (warehouse,) = self.call("stock.location", "read", [self._warehouse], [f"{zone}_location" for zone in zones])
        return {f"warehouse_{zone}": warehouse[f"{zone}_location"] for zone in zones}
