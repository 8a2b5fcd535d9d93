"""The sentences of the reading report and the template."""

# A stored report may hold the reader's own phrases, so they must be known wherever these are.
import andon.base.tables.messages
import andon.desks.supply.plant.layouts.messages  # noqa: F401
from andon.base.messages import Phrase

READ = Phrase("supply.read", "Rows read: {tables}.")
TABLE_ROWS = Phrase("supply.read.table", "{table} {rows}")
LEFT_OUT = Phrase("supply.read.left_out", "Left out of {table}: {reasons}.")
ROWS_BECAUSE = Phrase("supply.read.because", "{rows} {reason}")
DEPENDS_ON_FAULT = Phrase("supply.read.depends_on_fault", "It depends on row {row} of {file}, which has a fault.")

AS_OF = Phrase("supply.read.as_of", "Planned from {time} ({zone}).")
AS_OF_NOW = Phrase("supply.read.as_of_now", "Planned from {time} ({zone}), as no as_of is set.")
EXPORT_AGE = Phrase("supply.read.export_age", "The export is {age} old.")
FILE_AGE = Phrase("supply.read.file_age", "The oldest file was saved {age} ago.")
DAYS = Phrase("supply.read.days", "{count} days", one="1 day")
HOURS = Phrase("supply.read.hours", "{count} hours", one="1 hour")

OVERDUE = Phrase(
    "supply.read.overdue",
    "{count} purchase orders are overdue, and are taken to arrive at {arrives}: {orders}.",
    one="Purchase order {orders} is overdue, and is taken to arrive at {arrives}.",
)
PAST_DUE = Phrase(
    "supply.read.past_due", "{count} orders are already past due: {orders}.", one="Order {orders} is already past due."
)
ALWAYS_OPEN = Phrase(
    "supply.read.always_open",
    "{count} work centres have no calendar, and are taken as always open: {centres}.",
    one="Work centre {centres} has no calendar, and is taken as always open.",
)
UNUSED_CALENDARS = Phrase(
    "supply.read.unused_calendars",
    "No setting, work centre or supplier names these calendars, so they have no effect: {calendars}.",
    one="No setting, work centre or supplier names the calendar {calendars}, so it has no effect.",
)
DEFAULTS = Phrase("supply.read.defaults", "Assumed, for want of a setting: {defaults}.")
DEFAULT_ZONE = Phrase("supply.read.default_zone", "times in UTC")
DEFAULT_CURRENCY = Phrase("supply.read.default_currency", "one unnamed currency")
EVIDENT_CURRENCY = Phrase("supply.read.evident_currency", "{currency} as the plant's currency")
DEFAULT_CALENDAR = Phrase("supply.read.default_calendar", "ordering and receiving on any day")
DEFAULT_LIMIT = Phrase("supply.read.default_limit", "no limit on extra spend")
DEFAULT_MARGIN = Phrase("supply.read.default_margin", "a safety margin of {days} days")
NO_ORDERS = Phrase("supply.read.no_orders", "There are no rows of orders, so nothing can be late.")
NO_STOCK = Phrase("supply.read.no_stock", "There are no rows of stock, so nothing is taken to be on hand.")

OLD_ZONE = Phrase(
    "supply.read.old_zone", "The time zone has changed. Import these again, as they were read in {zone}: {tables}."
)
UNAPPROVED_SUBCONTRACTORS = Phrase(
    "supply.read.unapproved_subcontractors", "Routings send work to suppliers that are not approved: {suppliers}."
)
STRAY_ITEMS = Phrase(
    "supply.read.stray_items",
    "{count} items of {table} are in no other table, so check their spelling: {items}.",
    one="Item {items} of {table} is in no other table, so check its spelling.",
)
ONE_MACHINE = Phrase(
    "supply.read.one_machine",
    "With no row in work_centers, each of these is taken as one machine: {centres}.",
    one="With no row in work_centers, {centres} is taken as one machine.",
)
UNLISTED_SUPPLIERS = Phrase(
    "supply.read.unlisted_suppliers",
    "{count} suppliers have no row in suppliers, and are taken as approved: {suppliers}.",
    one="Supplier {suppliers} has no row in suppliers, and is taken as approved.",
)
RESPELT = Phrase("supply.read.respelt", "Ids in another letter case: {spellings}.")
READ_AS = Phrase("supply.read.read_as", "{text} was read as {id}")
NEGATIVE_STOCK = Phrase(
    "supply.read.negative_stock",
    "The stock of {count} items adds up to less than nothing, and is taken as 0: {items}.",
    one="The stock of {items} adds up to less than nothing, and is taken as 0.",
)
UNPRICED = Phrase(
    "supply.read.unpriced",
    "{count} items have an offer with no price, which is taken as 0: {items}.",
    one="An offer of {items} has no price, which is taken as 0.",
)
MADE_NOT_BOUGHT = Phrase(
    "supply.read.made_not_bought",
    "{count} items have an offer but are made; set their source to buy if they should be bought: {items}.",
    one="{items} has an offer but is made; set its source to buy if it should be bought.",
)
COPIES = Phrase(
    "supply.read.copies",
    "{count} rows of {table} are the same as an earlier row, and count as well: {orders}.",
    one="A row of {table} is the same as an earlier row, and counts as well: {orders}.",
)

TEMPLATE_WRITTEN = Phrase(
    "supply.template.written",
    "Wrote {path}. Replace its example rows with your own, then run: andon supply check {argument}",
)
