"""The supply desk's tables, as users give them."""

from functools import partial

from andon.base.tables.settings import SETTINGS
from andon.base.tables.specs import Column, Kind, Table
from andon.desks.supply.plant import spellings

LEFT_OUT = ("draft", "quotation", "cancelled", "closed", "on hold")
MOST_DAYS = 3_650
MOST_QUANTITY = 1e11

_id = partial(Column, kind=Kind.ID)
_text = partial(Column, kind=Kind.TEXT)
_flag = partial(Column, kind=Kind.FLAG)
_time = partial(Column, kind=Kind.TIME)
_money = partial(Column, kind=Kind.MONEY)
_count = partial(Column, kind=Kind.NUMBER, most=MOST_QUANTITY, units=spellings.PIECES)
_days = partial(Column, kind=Kind.NUMBER, most=MOST_DAYS, units="d day days")
_hours = partial(Column, kind=Kind.NUMBER, most=24 * MOST_DAYS, units="h hr hrs hour hours")
_minutes = partial(Column, kind=Kind.NUMBER, most=525_600, units="min mins minute minutes")


def _item(help: str, *, required: bool = True) -> Column:
    return _id("item", help=help, synonyms=spellings.ITEM, required=required)


def _supplier(help: str, *, required: bool = False) -> Column:
    return _id("supplier", help=help, synonyms=f"{spellings.SUPPLIER}, supplier name, vendor name", required=required)


def _quantity(help: str, synonyms: str = "", *, required: bool = True, least: float = 0) -> Column:
    return _count("quantity", help=help, synonyms=f"qty, {synonyms or 'units'}, menge", required=required, least=least)


_STATUS = Column(
    "status",
    Kind.WORD,
    "Open if blank. Drafts, cancelled and closed rows are left out.",
    "order status",
    words=spellings.STATUSES,
)
_LINE = _id("line", help="The line within the order.", synonyms="line no, line number, order line, position, pos")
_CURRENCY = _id("currency", help="The currency of this row's amounts; the plant's if blank.", synonyms="ccy, währung")
_PACK = _count(
    "units_per_pack",
    help="Stock units in one pack; 1 if blank.",
    synonyms="pack size, pack qty, units per box, conversion factor",
    least=1e-6,
)

RATES = Table(
    "rates",
    "Exchange rates for the other currencies that the tables use.",
    (
        _id("currency", help="A code such as USD.", synonyms="ccy, currency code, code", required=True),
        Column(
            "rate", Kind.NUMBER, "The plant's currency for one unit of it.", "exchange rate, fx rate", True, 1e-9, 1e9
        ),
    ),
    "rate, exchange rates, fx rates, currency rates, currencies",
)
ITEMS = Table(
    "items",
    "What is made, bought and sold.",
    (
        _id("item", help="The item's id.", synonyms=f"{spellings.ITEM}, code, id", required=True),
        _text("name", help="What people call it.", synonyms="item name, product name, part name, description"),
        _text(
            "uom",
            help="Its stock unit. Units are whole unless it is a measure such as kg.",
            synonyms="unit, unit of measure, stock uom",
        ),
        Column(
            "source", Kind.WORD, "make, buy, phantom or untracked.", "make or buy, make buy", words=spellings.SOURCES
        ),
        _count("safety_stock", help="The stock to keep in hand.", synonyms="safety qty, min stock, minimum stock"),
        _days("lead_days", help="Days to make it, where it has no routing.", synonyms=spellings.LEAD_DAYS),
    ),
    "item, parts, products, materials, item master, articles, artikel",
)
STOCK = Table(
    "stock",
    "What is on hand. Rows add up.",
    (
        _item("The item in stock."),
        _quantity(
            "In the item's stock unit.",
            "on hand, qty on hand, quantity on hand, on hand qty, stock, balance",
            least=-MOST_QUANTITY,
        ),
        _text("location", help="Where it is.", synonyms="warehouse, bin"),
        _text("status", help="Only blank or available is usable.", synonyms="state, stock status"),
    ),
    "stocks, inventory, on hand, stock on hand, stock levels, bestand",
)
BOM = Table(
    "bom",
    "What each item is made from. Rows add up.",
    (
        _id("parent", help="The item that is made.", synonyms=spellings.PARENT, required=True),
        _id("component", help="What goes into it.", synonyms=spellings.COMPONENT, required=True),
        _quantity("For one unit of the parent.", "qty per, quantity per, qty per unit, quantity per unit, usage"),
        Column(
            "scrap_percent",
            Kind.NUMBER,
            "5 means that 5% more is needed.",
            "scrap, scrap pct",
            most=1_000,
            units="% percent",
        ),
    ),
    "boms, bill of materials, bills of materials, bill of material, stückliste",
)
ROUTINGS = Table(
    "routings",
    "The steps that make each item.",
    (
        _item("The item that is made."),
        _id(
            "step",
            help="Steps run in the order of their numbers.",
            synonyms="sequence, seq, step no, operation no, op no, op, operation",
        ),
        _id("work_center", help="Where the step is done.", synonyms=spellings.CENTRE),
        _minutes(
            "run_minutes",
            help="Minutes for each unit.",
            synonyms="run min, run time minutes, run time min, minutes per unit",
        ),
        _minutes(
            "setup_minutes", help="Minutes for each job.", synonyms="setup min, setup time minutes, setup time min"
        ),
        _hours("wait_hours", help="Hours to wait after the step.", synonyms="wait time hours"),
        _supplier("The subcontractor, in place of a work centre."),
        _days("lead_days", help="Days at the subcontractor.", synonyms=spellings.LEAD_DAYS),
        _money("unit_price", help="The subcontractor's price for each unit.", synonyms=spellings.PRICE),
        _CURRENCY,
    ),
    "routing, routes, operations",
    one_of=(("work_center", "supplier"), ("run_minutes", "lead_days")),
)
WORK_CENTERS = Table(
    "work_centers",
    "Where work is done.",
    (
        _id("work_center", help="The work centre's id.", synonyms=f"{spellings.CENTRE}, code, id, name", required=True),
        Column(
            "machines",
            Kind.WHOLE,
            "How many jobs can run at once; 1 if blank.",
            "machine count, number of machines",
            least=1,
            most=10_000,
        ),
        _id("calendar", help="When it is open; the plant's calendar if blank, or else always."),
    ),
    "work centres, work center, work centre, workstations, resources",
)
CALENDARS = Table(
    "calendars",
    "Weekly working hours, with a row for each shift.",
    (
        _id("calendar", help="The calendar's id.", synonyms="calendar id, calendar name, name", required=True),
        Column("days", Kind.DAYS, "Such as Mon-Fri or Mon Wed.", "weekdays, day, working days", True),
        Column("start", Kind.CLOCK, "When the shift starts.", "start time, from", True),
        Column(
            "end", Kind.CLOCK, "When it ends: on the next day if that is not after its start.", "end time, to", True
        ),
    ),
    "calendar, working hours",
)
CLOSURES = Table(
    "closures",
    "Holidays and shutdowns.",
    (
        _id("calendar", help="The calendar that closes; all of them if blank."),
        Column("start", Kind.START, "The first day closed, or a time.", "start date, from", True),
        _time("end", help="The last day closed, or a time.", synonyms="end date, to, until", required=True),
    ),
    "closure, holidays, shutdowns",
)
SUPPLIERS = Table(
    "suppliers",
    "Who you buy from.",
    (
        _id(
            "supplier",
            help="The supplier's id.",
            synonyms=f"{spellings.SUPPLIER}, code, id, supplier name, vendor name",
            required=True,
        ),
        _text("name", help="Its name.", synonyms="supplier name, vendor name"),
        _text("email", help="Where orders go.", synonyms="email address"),
        _flag("approved", help="Whether you may buy from it; yes if blank.", synonyms="is approved, approved supplier"),
        Column(
            "cutoff",
            Kind.CLOCK,
            "The plant's time of day after which an order is delayed.",
            "cutoff time, order cutoff",
        ),
        _hours("cutoff_delay_hours", help="That delay; 24 if blank.", synonyms="cutoff delay"),
        _id("calendar", help="The calendar for its working days."),
    ),
    "supplier, vendors, lieferanten",
)
OFFERS = Table(
    "offers",
    "What each supplier sells, how fast and at what price.",
    (
        _id("offer", help="The offer's id.", synonyms="offer id, offer no"),
        _supplier("Who sells it.", required=True),
        _item("What is sold."),
        _days("lead_days", help="Lead time in elapsed days.", synonyms=spellings.LEAD_DAYS),
        _hours(
            "lead_hours",
            help="Lead time in elapsed hours.",
            synonyms="lead time hours, lead time in hours, lead time hrs, lead time h",
        ),
        _days(
            "lead_working_days",
            help="Lead time in working days.",
            synonyms="lead time working days, lead business days, working days",
        ),
        _money("unit_price", help="For one unit, or one pack.", synonyms=f"{spellings.PRICE}, purchase price"),
        _CURRENCY,
        _count("min_quantity", help="The least in one purchase.", synonyms=spellings.MIN_QUANTITY),
        _count("multiple", help="Purchases are a multiple of this.", synonyms="order multiple, multiple of"),
        _count(
            "max_quantity", help="The most that it can supply in all.", synonyms="max qty, maximum quantity, maximum"
        ),
        _money("expedite_fee", help="A fee for each purchase.", synonyms="rush fee, fee"),
        _flag(
            "preferred",
            help="Whether this is the usual supplier of the item.",
            synonyms="is preferred, preferred supplier",
        ),
        _text(
            "purchase_uom",
            help="The unit in which it is ordered, such as box.",
            synonyms="purchase unit, order unit, uom, unit",
        ),
        _PACK,
    ),
    "offer, supplier prices, vendor prices, supplier items, supplier offers",
    one_of=(("lead_days", "lead_hours", "lead_working_days"),),
)
PURCHASE_ORDERS = Table(
    "purchase_orders",
    "What is on order, with a row for each line.",
    (
        _id("po", help="The purchase order's number.", synonyms=spellings.PO, required=True),
        _supplier("Who it is from."),
        _item("What is ordered."),
        _quantity("Ordered, in packs.", spellings.ORDERED),
        _count("received", help="Received so far, in packs.", synonyms=spellings.RECEIVED),
        _count("returned", help="Of those, sent back and owed again.", synonyms=spellings.RETURNED),
        _PACK,
        _time("promised", help="When the supplier promised it.", synonyms=spellings.PROMISED, required=True),
        _time("expected", help="When it is expected now; as promised if blank.", synonyms=spellings.EXPECTED),
        _time("pull_in_to", help="The earlier time that the supplier can offer.", synonyms="pull in date"),
        _money("pull_in_fee", help="The fee for that."),
        _CURRENCY,
        _STATUS,
        _id("reference", help="Andon's key, on a purchase that Andon placed.", synonyms="ref, our reference"),
    ),
    "purchase order, pos, po, open pos, open purchase orders, po lines, purchase order lines, bestellungen",
    left_out=LEFT_OUT,
)
WORK_ORDERS = Table(
    "work_orders",
    "Work that has been released.",
    (
        _id("work_order", help="The work order's number.", synonyms=spellings.WORK_ORDER, required=True),
        _item("What it makes."),
        _quantity("To be made in all.", "planned qty, order qty"),
        _count(
            "completed",
            help="Made so far, and already counted in stock.",
            synonyms="completed qty, qty completed, produced, produced qty",
        ),
        _time("finishes", help="When it will be finished.", synonyms=spellings.FINISHES, required=True),
        _flag(
            "material_issued",
            help="With no, it still needs its components and machine time; yes if blank.",
            synonyms="materials issued, issued",
        ),
        _STATUS,
    ),
    "work order, production orders, manufacturing orders, wip",
    left_out=LEFT_OUT,
)
ORDERS = Table(
    "orders",
    "Customers' orders, with a row for each line.",
    (
        _id("order", help="The order's number.", synonyms=f"{spellings.ORDER}, auftrag", required=True),
        _LINE,
        _text("customer", help="Who it is for.", synonyms="customer name, client, kunde"),
        _item("What is ordered."),
        _quantity("Ordered in all.", spellings.ORDERED),
        _count("shipped", help="Shipped so far.", synonyms=spellings.SHIPPED),
        _time("due", help="When it must ship.", synonyms=spellings.DUE, required=True),
        Column("priority", Kind.WHOLE, "1 is first; blank is last.", "prio", most=999_999),
        _money(
            "late_cost_per_day",
            help="What each late day costs. If blank, the order is firm.",
            synonyms="late cost, penalty per day",
        ),
        _STATUS,
    ),
    "order, sales orders, customer orders, open orders, order lines, demand, aufträge",
    left_out=LEFT_OUT,
)
RECEIPTS = Table(
    "receipts",
    "Deliveries that have arrived.",
    (
        _id("po", help="The purchase order's number.", synonyms=spellings.PO),
        _supplier("Who delivered.", required=True),
        _item("What arrived.", required=False),
        _quantity("In the item's stock unit.", "received qty, qty received", required=False, least=-MOST_QUANTITY),
        _time("ordered", help="When it was ordered.", synonyms="order date, ordered date, date ordered"),
        _time("promised", help="When it was promised.", synonyms=spellings.PROMISED),
        _time(
            "received",
            help="When it arrived.",
            synonyms="received date, date received, receipt date, date",
            required=True,
        ),
    ),
    "receipt, goods receipts, purchase receipts",
)
SHIPMENTS = Table(
    "shipments",
    "Orders that have been shipped.",
    (
        _id("order", help="The order's number.", synonyms=spellings.ORDER, required=True),
        _LINE,
        _item("What was shipped.", required=False),
        _quantity("In the item's stock unit.", "shipped qty, qty shipped", required=False, least=-MOST_QUANTITY),
        _time("shipped", help="When it left.", synonyms="shipped date, ship date, date shipped, date", required=True),
    ),
    "shipment, dispatches",
)

TABLES = {
    table.name: table
    for table in (
        SETTINGS, ORDERS, ITEMS, STOCK, BOM, ROUTINGS, WORK_CENTERS, CALENDARS, CLOSURES,
        SUPPLIERS, OFFERS, RATES, PURCHASE_ORDERS, WORK_ORDERS, RECEIPTS, SHIPMENTS,
    )
}  # fmt: skip
