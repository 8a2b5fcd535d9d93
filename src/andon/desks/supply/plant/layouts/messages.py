"""What the reading report says of an ERP's exports."""

from andon.base.messages import Phrase

READ_AS = Phrase("supply.layouts.read_as", "Read as exports of {erp}: {files}.")
FILE_AS = Phrase("supply.layouts.file_as", "{file} ({title})")
FLAT = Phrase("supply.layouts.flat", "Rows of {file} that repeat a record's own cells are read as one record.")
LIST_FOR = Phrase("supply.layouts.list_for", "{title} (for the {table} table)")
FIELD_LISTS = Phrase("supply.layouts.field_lists", "Not data, but lists of a form's fields: {names}.")
NOT_EXPORTED = Phrase("supply.layouts.not_exported", "There is no export of: {names}.")
TAKEN_FROM_EXPORTS = Phrase("supply.layouts.taken", "Assumed for these exports, for want of a setting: {settings}.")
SETTING = Phrase("supply.layouts.setting", "{name} {value}")
STANDARD_HOURS = Phrase(
    "supply.layouts.standard_hours", "The exports give no hours for {calendar}, which is taken as {days}, {hours}."
)
NO_HOLIDAY_LIST = Phrase(
    "supply.layouts.no_holiday_list", "Not exported, and taken as ordinary weeks with no holidays: {names}."
)
NO_STATUS = Phrase("supply.layouts.no_status", "With no column for the status, every row counts as open in: {names}.")
NO_PROGRESS = Phrase(
    "supply.layouts.no_progress", "With no column for what has been delivered, all is outstanding in: {names}."
)

LEFT_OUT = Phrase(
    "supply.layouts.left_out", "Left out {count} rows of {file}: {why}.", one="Left out a row of {file}: {why}."
)
ARCHIVED = Phrase("supply.layouts.archived", "archived or disabled")
BOM_NOT_ACTIVE = Phrase("supply.layouts.bom_not_active", "a bill of materials that is not active")
BOM_NOT_DEFAULT = Phrase("supply.layouts.bom_not_default", "a bill of materials that is not the item's default")
SUPPLIED = Phrase("supply.layouts.supplied", "a component that the subcontractor supplies")
SELLING_PRICE = Phrase("supply.layouts.selling_price", "a selling price")
OTHER_RULE = Phrase("supply.layouts.other_rule", "a rule that is neither a price nor a percentage off a listed one")
NOT_VALID = Phrase("supply.layouts.not_valid", "a price that is not valid today")
SUPERSEDED = Phrase("supply.layouts.superseded", "a price that a later one replaces")
DROP_SHIPPED = Phrase("supply.layouts.drop_shipped", "shipped by the supplier to the customer")
NO_QUANTITY = Phrase("supply.layouts.no_quantity", "no quantity")
SERVICE = Phrase("supply.layouts.service", "a service")
RETURN = Phrase("supply.layouts.return", "a return")
NOT_DONE = Phrase("supply.layouts.not_done", "not done")
NO_PARTNER = Phrase("supply.layouts.no_partner", "neither a supplier's delivery nor a customer's order")
ONE_RESOURCE = Phrase("supply.layouts.one_resource", "time off for one person or machine")
OTHER_CALENDAR = Phrase("supply.layouts.other_calendar", "time off in a calendar that is not exported")

SEVERAL_COMPANIES = Phrase("supply.layouts.several_companies", "These companies are planned as one plant: {names}.")
OUTSIDE = Phrase("supply.layouts.outside", "Stock is not counted as usable in: {names}.")
NO_BILL = Phrase("supply.layouts.no_bill", "To be manufactured, but with no bill of materials: {names}.")
TIME_PER_UNIT = Phrase(
    "supply.layouts.time_per_unit", "Operation times are taken as for one unit, not for the bill's batch, of: {names}."
)
FIRST_OF_TYPE = Phrase(
    "supply.layouts.first_of_type", "Operations that name only a type of work centre go to the first of it: {names}."
)
NO_SUPPLIER = Phrase("supply.layouts.no_supplier", "Bought, though the exports name no supplier: {names}.")
ESTIMATED_PRICE = Phrase(
    "supply.layouts.estimated_price",
    "With no listed price, the last price paid or the valuation is taken for: {names}.",
)
NO_LEAD_TIME = Phrase("supply.layouts.no_lead_time", "With no lead time, taken to arrive on the same day: {names}.")
DOCUMENT_RATE = Phrase("supply.layouts.document_rate", "The rate on the latest order is taken for: {names}.")
IN_PURCHASE_UNIT = Phrase(
    "supply.layouts.in_purchase_unit",
    "Purchase orders name no unit, and are taken as in the purchase unit of: {names}.",
)
