"""Why an option is, or is not, the one to take."""

from andon.base.messages import Phrase

NOT_APPROVED = Phrase(
    "supply.option.not_approved", "Suppliers {suppliers} are not approved.", one="Supplier {suppliers} is not approved."
)
OVER_LIMIT = Phrase("supply.option.over_limit", "Its extra spend of {spend} is over the limit of {limit}.")
ORDER_LATE = Phrase("supply.option.order_late", "{order} is late: it ships on {ships} and is due on {due}.")
ORDER_NEVER = Phrase("supply.option.order_never", "{order} cannot ship. {cause}")
MORE_LATE = Phrase("supply.option.more_late", "{count} more orders are late.", one="One more order is late.")
NO_HELP = Phrase(
    "supply.option.no_help", "{way} would arrive on {arrives}, and by itself helps no order, so it is not used."
)
