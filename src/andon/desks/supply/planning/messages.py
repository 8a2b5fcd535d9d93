"""Why an order is late, and what cannot be supplied."""

from andon.base.messages import Phrase

ORDER_SLIPPED = Phrase(
    "supply.cause.order_slipped", "Purchase order {po}{supplier} for {item} slipped from {promised} to {arrives}."
)
ORDER_OVERDUE = Phrase(
    "supply.cause.order_overdue",
    "Purchase order {po}{supplier} for {item} was due on {promised} and is overdue: it is planned for {arrives}.",
)
ORDER_ARRIVES = Phrase("supply.cause.order_arrives", "Purchase order {po}{supplier} brings {item} only on {arrives}.")
FROM_SUPPLIER = Phrase("supply.cause.from_supplier", " from {supplier}")
REPLACED = Phrase(
    "supply.cause.replaced", "{order} A new purchase from {supplier} arrives on {arrives} at the earliest."
)
LEAD_TIME = Phrase(
    "supply.cause.lead_time",
    "{item} is short, and the lead time of {supplier} is {days} days: bought now, it arrives on {arrives}.",
    one="{item} is short, and the lead time of {supplier} is {days} day: bought now, it arrives on {arrives}.",
)
WORKING_LEAD_TIME = Phrase(
    "supply.cause.working_lead_time",
    "{item} is short, and {supplier} takes {count} working days: bought now, it arrives on {arrives}.",
    one="{item} is short, and {supplier} takes {count} working day: bought now, it arrives on {arrives}.",
)
WORK_ORDER = Phrase("supply.cause.work_order", "Work order {work_order} finishes {item} only on {finishes}.")
BUSY = Phrase("supply.cause.busy", "Work centre {centre} is busy: {item} waits {hours} hours for it.")
LONG_RUN = Phrase("supply.cause.long_run", "Work centre {centre} needs {hours} working hours to make {item}.")
LONG_MAKE = Phrase(
    "supply.cause.long_make",
    "The lead time to make {item} is {days} days.",
    one="The lead time to make {item} is {days} day.",
)
LONG_WAIT = Phrase("supply.cause.long_wait", "{item} has to wait {hours} hours after step {step}.")
SUBCONTRACTED = Phrase(
    "supply.cause.subcontracted",
    "The lead time of {supplier} for step {step} of {item} is {days} days.",
    one="The lead time of {supplier} for step {step} of {item} is {days} day.",
)
PAST_DUE = Phrase("supply.cause.past_due", "It was already past due, and can ship at once.")

NO_SOURCE = Phrase(
    "supply.unsupplied.no_source",
    "Nothing can supply {quantity} of {item}: there is too little in stock and on order, and no offer, BOM or routing.",
)
NO_USUAL_OFFER = Phrase(
    "supply.unsupplied.no_usual_offer",
    "Nothing in this plan supplies {quantity} of {item}: its offers charge a fee or their suppliers are not approved.",
)
OFFER_USED_UP = Phrase(
    "supply.unsupplied.offer_used_up",
    "Nothing in this plan supplies {quantity} of {item}: {supplier} cannot deliver more than its maximum.",
)
CANNOT_MAKE = Phrase(
    "supply.unsupplied.cannot_make",
    "Nothing can supply {quantity} of {item}: it is to be made, but has no BOM and no routing.",
)
ONLY_SAFETY_STOCK = Phrase("supply.unsupplied.only_safety_stock", "{finding} Its safety stock stays short.")
