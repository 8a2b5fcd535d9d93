"""Other words that people and ERPs use for the supply tables' headers and values, separated by commas."""

# Besides plain English, these are the states of Odoo and ERPNext, as stored and as shown.
STATUSES = {
    "open": "active, confirmed, approved, released, ordered, submitted, acknowledged, firm, issued, placed, booked,"
    "late, overdue, delayed, backorder, backordered, partial, part received, partly received, partially received,"
    "part shipped, partly shipped, partially shipped, part delivered, partly delivered, partially delivered,"
    "in transit, in progress, in process, progress, running, started, not started, ready, scheduled, to close,"
    "purchase, purchase order, sale, sales order, locked, to receive, to receive and bill, to deliver,"
    "to deliver and bill, to pay, stock reserved, stock partially reserved,"
    "offen, bestätigt, bestellung, verkaufsauftrag",
    "draft": "rfq, rfq sent, request for quotation, to approve, pending approval, awaiting approval, entwurf",
    "quotation": "quote, quoted, sent, quotation sent, angebot",
    "cancelled": "canceled, cancel, void, voided, rejected, lost, deleted, storniert, abgebrochen",
    "closed": "done, complete, completed, finished, fulfilled, received, fully received, shipped, fully shipped,"
    "delivered, fully delivered, to bill, erledigt, abgeschlossen",
    "on hold": "hold, stopped, suspended",
}
SOURCES = {
    "make": "made, manufacture, manufactured, produce, produced",
    "buy": "bought, purchase, purchased",
    "phantom": "kit",
    "untracked": "consumable, non-stock, not tracked",
}
ITEM = (
    "item code, item id, item no, item number, sku, part, part number, part no, part id, product, product code,"
    "product id, internal reference, material, article, artikel, artikelnummer"
)
SUPPLIER = "supplier id, supplier code, supplier no, vendor, vendor id, vendor code, vendor no, lieferant"
CENTRE = "work centre, work center id, work centre id, workstation, resource, machine, arbeitsplatz"
ORDER = "order id, order no, order number, sales order, sales order no, sales order number, so, so no, so number"
PO = "po no, po number, po id, purchase order, purchase order no, purchase order number, order, order no, order number"
PIECES = "pc pcs ea each unit units piece pieces stk"

WORK_ORDER = (
    "work order no, work order number, work order id, wo, wo no, wo number, mo, production order,"
    "manufacturing order, job, order"
)
SHIPPED = "shipped qty, qty shipped, shipped quantity, quantity shipped, delivered, delivered qty, qty delivered"
PRICE = "price, unit cost, price per unit, cost, preis"
LEAD_DAYS = "lead time days, lead time in days, lead time, delivery days"
PROMISED = "promised date, promise date, date promised, due, due date, delivery date"
ORDERED = "ordered qty, qty ordered, ordered quantity, quantity ordered, order qty"
PARENT = "parent item, parent part, parent sku, assembly, finished item, product"
COMPONENT = "component item, component part, component sku, child, child item, material, part, item"
DUE = "due date, date due, ship by, required date, required by, delivery date, deadline, liefertermin"
MIN_QUANTITY = "min qty, moq, minimum quantity, minimum order quantity, min order qty, minimum"
RECEIVED = "received qty, qty received, received quantity, quantity received"
RETURNED = "returned qty, qty returned, returned quantity, quantity returned"
FINISHES = "finish, finish date, end, end date, due, due date"
EXPECTED = "expected date, expected arrival, expected delivery, eta"
