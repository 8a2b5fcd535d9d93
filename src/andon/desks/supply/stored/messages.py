"""What the reading of a stored plant adds, and why an ERP refuses a document."""

from andon.base.messages import Phrase

SIMULATED = Phrase("supply.stored.simulated", "SIMULATED: sandbox {sandbox}. Nothing here is a real order.")
KEPT_TABLES = Phrase("supply.stored.kept_tables", "Kept from earlier imports, the oldest as of {as_of}: {tables}.")
ESTIMATES = Phrase("supply.stored.estimates", "The estimates of policy {version} are applied.")
COUNTED = Phrase(
    "supply.stored.counted",
    "{count} purchases that Andon placed are not in the tables yet, and count as on order.",
    one="1 purchase that Andon placed is not in the tables yet, and counts as on order.",
)
DOUBTFUL = Phrase(
    "supply.stored.doubtful",
    "{count} of them may be counted twice. `andon supply placed` says why, and `andon supply settle` settles them.",
    one="1 of them may be counted twice. `andon supply placed` says why, and `andon supply settle` settles it.",
)
OLDER_EXPORT = Phrase(
    "supply.stored.older_export", "These tables are as of {as_of}, earlier than the stored ones, as of {stored}."
)

CANNOT_WRITE = Phrase("supply.erp.cannot_write", "Nothing could be written in {folder}: {cause}.")
KEY_TAKEN = Phrase("supply.erp.key_taken", "The simulated ERP already has another document under the key {key}.")
NOT_ON_OFFER = Phrase("supply.erp.not_on_offer", "The simulated supplier has no offer {offer}.")

NOT_ORDERING = Phrase("supply.erp.not_ordering", "The settings no longer let Andon place orders in the ERP.")
NOT_PLACED = Phrase("supply.erp.not_placed", "No order was made. {cause}")
MAY_BE_PLACED = Phrase("supply.erp.may_be_placed", "The order may have been made. {cause}")
NOT_SHOWN = Phrase("supply.erp.not_shown", "The ERP took the order, but does not show it to Andon's user.")
SEVERAL_ORDERS = Phrase(
    "supply.erp.several", "The ERP has several orders under this key: {orders}. Cancel all but one there."
)
ORDER_CANCELLED = Phrase("supply.erp.cancelled", "{order} was cancelled in the ERP, and Andon does not make it again.")
DRAFT_DIFFERS = Phrase(
    "supply.erp.draft_differs",
    "The draft {order} is not what was approved: {differences}. Mend, confirm or cancel it in the ERP.",
)
DRAFT_OVERDUE = Phrase(
    "supply.erp.draft_overdue", "{order} is still a draft, and its date has passed. Confirm or cancel it in the ERP."
)
NOT_CONFIRMED = Phrase("supply.erp.not_confirmed", "{order} is in the ERP as a draft, and is not confirmed. {cause}")
NO_CAUSE = Phrase("supply.erp.no_cause", "The ERP gave no reason.")
DIFFERS = Phrase("supply.erp.differs", "{order} in the ERP is not as it was approved: {differences}.")
AWAITS_APPROVAL = Phrase("supply.erp.awaits_approval", "it waits for a second approval there")
OTHER_SUPPLIER = Phrase("supply.erp.other_supplier", "the supplier is {held} instead of {approved}")
OTHER_CURRENCY = Phrase("supply.erp.other_currency", "the currency is {held} instead of {approved}")
OTHER_QUANTITY = Phrase("supply.erp.other_quantity", "the quantity of {item} is {held} instead of {approved}")
OTHER_PACK = Phrase("supply.erp.other_pack", "{item} comes to {held} stock units instead of {approved}")
OTHER_PRICE = Phrase("supply.erp.other_price", "the price of {item} is {held} instead of {approved}")
OTHER_DATE = Phrase("supply.erp.other_date", "the date of {item} is {held} instead of {approved}")
LINE_MISSING = Phrase("supply.erp.line_missing", "a line for {item} is missing")
LINE_ADDED = Phrase("supply.erp.line_added", "a line for {item} was added")

MAY_BE = Phrase("supply.stored.may_be", "It may be {candidates}, which differs from what was ordered.")
UNNAMED_RECEIPT = Phrase("supply.stored.unnamed_receipt", "a receipt that names no purchase order")
UNSEEN = Phrase("supply.stored.unseen", "It should have come, and no table shows it.")
MACHINE_OUT = Phrase(
    "supply.stored.machine_out", "{centre} is planned without {machine}, which is down, until {until}."
)
CONFIRMED_DATES = Phrase(
    "supply.stored.confirmed_dates",
    "{count} purchase orders, such as {po}, have dates that a person confirmed and the tables don't show yet.",
    one="{po} has a date that a person confirmed and the tables don't show yet.",
)
