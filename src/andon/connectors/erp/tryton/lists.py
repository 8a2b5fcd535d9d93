"""Tryton's records, under the names of Andon's own kinds of row. Tryton has no layout of exports to go by."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cached_property, partial

from andon.connectors.erp.system import Source, Where, grouped, history_starts
from andon.connectors.erp.tryton.api import TrytonApi, at, item_of
from andon.desks.supply.plant.layouts.live import LiveLayout, Record
from andon.desks.supply.plant.layouts.mapping import Layout
from andon.desks.supply.plant.layouts.recognition import Match

# Each list's kind of row and fields.
_LISTS = {
    "Company": ("company", "company currency"),
    "Currencies": ("rates", "currency rate"),
    "Units": ("units", "uom base size"),
    "Products": ("items", "item name template uom type tracked lead_days"),
    "BOMs": ("boms", "id item batch uom rank"),
    "BOM Inputs": ("bom", "bom component quantity component_uom"),
    "Suppliers": ("suppliers", "supplier email approved"),
    "Product Suppliers": (
        "offers",
        "supplier item template rank lead_days purchase_uom min_quantity unit_price currency",
    ),
    "Stock": ("stock", "item location quantity"),
    "Productions": ("work_orders", "work_order status item quantity uom finishes material_issued"),
    "Sales": ("orders", "order line customer status item quantity uom shipped due"),
    "Customer Shipments": ("shipments", "order line item quantity shipped"),
    "Purchases": ("purchase_orders", "po supplier status reference item quantity uom received promised"),
    "Supplier Shipments": ("receipts", "po supplier item quantity ordered promised received"),
}
_LAYOUT = {
    "title": "Tryton",
    "rules": {"first_bom_wins": True},
    "lists": {
        title: {"holds": kind, "columns": {field: [field] for field in fields.split()}}
        for title, (kind, fields) in _LISTS.items()
    },
}
_OPEN = ["confirmed", "processing"]
_STATUSES = dict.fromkeys(_OPEN, "open") | {"done": "closed", "cancelled": "cancelled"}
_PRODUCT = ["product.code", "product.name"]
_AMOUNT = [*_PRODUCT, "quantity", "unit.name", "unit.factor"]
_MOVES = ["state", "quantity", "unit.factor", "internal_quantity", "planned_date", "effective_date"]
_LINE = [*_AMOUNT, "moves_ignored", *(f"moves.{field}" for field in _MOVES)]


class TrytonLists:
    def __init__(self, api: TrytonApi) -> None:
        self._api, self._layout = api, LiveLayout(Layout("tryton", (), _LAYOUT))
        self._ours = ["company", "=", api.company["id"]]

    def stock(self) -> Source:
        return Source("Stock", lambda: [self._match("Stock", self._stock())])

    def sources(self, today: date) -> Sequence[Source]:
        purchases, sales = history_starts(self._api.erp, today)
        return [
            Source("Currencies", self._currencies),
            Source("Units", self._units),
            Source("Products", lambda: [self._match("Products", self._products())]),
            Source("BOMs", self._boms),
            Source("Product Suppliers", self._offers),
            Source("Productions", lambda: [self._match("Productions", self._productions(today))], moves=True),
            Source("Sales", partial(self._sales, sales), moves=True),
            Source("Purchases", partial(self._purchases, purchases), moves=True),
        ]

    @cached_property
    def warehouses(self) -> list[Record]:
        where = [["type", "=", "warehouse"], ["active", "=", True]]
        return self._api.records("stock.location", where, ["name", "code"], whole=True)

    def _match(self, title: str, records: Iterable[Record]) -> Match:
        return self._layout.match(title, _LISTS[title][1].split(), list(records))

    def _currencies(self) -> list[Match]:
        """Each rate is against a base that need not be the company's currency."""
        company, own = self._api.company, at(self._api.company, "currency.rate")
        rated = [each for each in self._api.records("currency.currency", [], ["code", "rate"]) if own and each["rate"]]
        return [
            self._match("Company", [{"company": company["rec_name"], "currency": at(company, "currency.code")}]),
            self._match("Currencies", ({"currency": e["code"], "rate": float(own / e["rate"])} for e in rated)),
        ]

    def _units(self) -> list[Match]:
        units = self._api.records("product.uom", [], ["name", "category", "factor"])
        rows = ({"uom": e["name"], "base": f"Category {e['category']}", "size": e["factor"]} for e in units)
        return [self._match("Units", rows)]

    def _products(self) -> Iterator[Record]:
        times = self._api.records("production.lead_time", [], ["product", "sequence", "lead_time"])
        lead_times = grouped(sorted(times, key=_rank), lambda each: each["product"])
        fields = ["code", "name", "template", "default_uom.name", "type", "consumable", "active"]
        products = self._api.records("product.product", [], fields)
        in_use = {item_of(each, "") for each in products if each["active"]}
        for each in products:
            if each["active"] or item_of(each, "") not in in_use:
                yield {
                    "item": each["code"],
                    "name": each["name"],
                    "template": f"Template {each['template']}",
                    "uom": at(each, "default_uom.name"),
                    "type": "service" if each["type"] == "service" else "goods",
                    "tracked": each["type"] != "service" and not each["consumable"],
                    "lead_days": next((_days(time["lead_time"]) for time in lead_times[each["id"]]), None),
                }

    def _boms(self) -> list[Match]:
        api = self._api
        links = api.records(
            "product.product-production.bom", [["bom.active", "=", True]], [*_PRODUCT, "bom", "sequence"]
        )
        phantom = ["phantom_bom", "phantom_bom.phantom_quantity", "phantom_bom.phantom_unit.factor"]
        inputs = grouped(api.records("production.bom.input", [], ["bom", *_AMOUNT, *phantom]), lambda e: e["bom"])
        outputs = grouped(api.records("production.bom.output", [], ["bom", *_AMOUNT]), lambda e: (e["bom"], item_of(e)))
        bills, lines = [], []
        for link in links:
            id, item = f"BOM {link['id']}", item_of(link)
            for made in outputs[link["bom"], item][:1]:
                batch = sum(map(_size, outputs[link["bom"], item])) / at(made, "unit.factor")
                bills.append(
                    {"id": id, "item": item, "batch": batch, "uom": at(made, "unit.name"), "rank": _rank(link)}
                )
                lines += [{"bom": id, **line} for line in _components(inputs, link["bom"], 1)]
        return [self._match("BOMs", bills), self._match("BOM Inputs", lines)]

    def _offers(self) -> list[Match]:
        fields = [*_PRODUCT, "template", "sequence", "lead_time_used", "unit.name", "currency.code"]
        fields += ["party.name", "party.email", "party.active", "prices.quantity", "prices.unit_price"]
        links = self._api.records("purchase.product_supplier", [self._ours, ["active", "=", True]], fields)
        parties = {party["name"]: party for party in sorted((e["party."] for e in links), key=lambda e: e["active"])}
        suppliers = ({"supplier": name, "email": e["email"], "approved": e["active"]} for name, e in parties.items())
        offers = (
            {
                "supplier": at(link, "party.name"),
                "item": item_of(link),
                "template": f"Template {link['template']}",
                "rank": link["sequence"],
                "lead_days": _days(link["lead_time_used"]),
                "purchase_uom": at(link, "unit.name"),
                "min_quantity": price.get("quantity"),
                "unit_price": price.get("unit_price"),
                "currency": at(link, "currency.code"),
            }
            for link in links
            for price in link["prices."] or [{}]
        )
        return [self._match("Suppliers", suppliers), self._match("Product Suppliers", offers)]

    def _stock(self) -> Iterator[Record]:
        """A whole warehouse, since goods in its input zone are received and those in its output zone not shipped."""
        for warehouse in self.warehouses:
            self._api.context["locations"] = [warehouse["id"]]
            try:
                products = self._api.records("product.product", [["type", "=", "goods"]], ["code", "name", "quantity"])
            finally:
                del self._api.context["locations"]
            for each in products:
                if each["quantity"]:
                    yield {"item": item_of(each, ""), "location": warehouse["name"], "quantity": each["quantity"]}

    def _productions(self, today: date) -> Iterator[Record]:
        where = [self._ours, ["state", "in", ["waiting", "assigned", "running"]], ["product", "!=", None]]
        fields = [*_AMOUNT, "rec_name", "state", "planned_date"]
        for each in self._api.records("production", [*where, ["type", "=", "assembly"]], fields):
            yield {
                "work_order": each["rec_name"],
                "status": "open",
                "item": item_of(each),
                "quantity": each["quantity"],
                "uom": at(each, "unit.name"),
                "finishes": each["planned_date"] or today,
                "material_issued": each["state"] == "running",
            }

    def _sales(self, since: date) -> list[Match]:
        fields = ["number", "state", "party.name", "shipping_date", "sale_date"]
        orders, shipments = [], []
        for sale, line in self._lines("sale", "sale.sale", since, fields, ["shipping_date"]):
            names = {"order": sale["number"], "line": str(line["id"]), "item": item_of(line)}
            due = sale["shipping_date"] or line["shipping_date"] or sale["sale_date"]
            orders.append(names | _progress(sale, line, "shipped") | {"customer": at(sale, "party.name"), "due": due})
            shipments += [names | _moved(move, "shipped") for move in _done(line)]
        return [self._match("Sales", orders), self._match("Customer Shipments", shipments)]

    def _purchases(self, since: date) -> list[Match]:
        fields = ["number", "state", "party.name", "reference", "purchase_date"]
        orders, receipts = [], []
        for order, line in self._lines("purchase", "purchase.purchase", since, fields, ["delivery_date"]):
            names = {"po": order["number"], "supplier": at(order, "party.name"), "item": item_of(line)}
            # Once a part has come, the line shows that day, and only its other moves say when the rest is due.
            coming = [move["planned_date"] for move in line["moves."] if move["state"] not in ("done", "cancelled")]
            promised = max(filter(None, coming), default=None) or line["delivery_date"] or order["purchase_date"]
            told = {"reference": order["reference"], "promised": promised}
            orders.append(names | _progress(order, line, "received") | told)
            receipts += [
                names | _moved(move, "received") | {"ordered": order["purchase_date"], "promised": move["planned_date"]}
                for move in _done(line)
            ]
        return [self._match("Purchases", orders), self._match("Supplier Shipments", receipts)]

    def _lines(
        self, link: str, model: str, since: date, fields: Sequence[str], of_lines: Sequence[str]
    ) -> Iterator[tuple[Record, Record]]:
        lately: Where = [["state", "in", ["done", "cancelled"]], ["write_date", ">=", datetime.combine(since, time())]]
        where = [self._ours, ["number", "!=", None], ["OR", ["state", "in", _OPEN], lately]]
        documents = {each["id"]: each for each in self._api.records(model, where, fields)}
        goods = ["type", "=", "line"], ["product", "!=", None], ["quantity", ">", 0]
        for line in self._api.among(f"{link}.line", link, list(documents), [*_LINE, *of_lines], *goods):
            yield documents[line[link]], line


def _components(inputs: dict[int, list[Record]], bom: int, times: float) -> Iterator[Record]:
    for line in inputs[bom]:
        if phantom := line["phantom_bom."]:
            batch = phantom["phantom_quantity"] * at(phantom, "phantom_unit.factor")
            yield from _components(inputs, line["phantom_bom"], times * _size(line) / batch if batch else 0)
        elif quantity := line["quantity"] * times:
            yield {"component": item_of(line), "quantity": quantity, "component_uom": at(line, "unit.name")}


def _progress(document: Record, line: Record, done: str) -> Record:
    """A cancelled move that a person chose to ignore is a part that will never come."""
    ignored = [move for move in line["moves."] if move["id"] in line["moves_ignored"]]
    dropped, moved = (sum(map(_size, moves)) / at(line, "unit.factor") for moves in (ignored, _done(line)))
    quantity, uom = round(line["quantity"] - dropped, 9), at(line, "unit.name")
    return {"status": _STATUSES[document["state"]], "quantity": quantity, "uom": uom, done: round(moved, 9)}


def _done(line: Record) -> list[Record]:
    return [move for move in line["moves."] if move["state"] == "done"]


def _moved(move: Record, when: str) -> Record:
    return {"quantity": move["internal_quantity"], when: move["effective_date"]}


def _size(record: Record) -> float:
    """In the base unit of its category."""
    return float(record["quantity"] * at(record, "unit.factor"))


def _rank(record: Record) -> int:
    return record["sequence"] or 0


def _days(span: timedelta | None) -> float | None:
    return None if span is None else span / timedelta(days=1)
