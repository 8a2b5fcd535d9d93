"""The sentences of a chain."""

from andon.base.messages import Phrase

CAPACITY_LOST = Phrase("supply.chain.capacity_lost", "{centre} is planned without {machine} until {until}, {basis}")
STATED = Phrase("supply.chain.stated", "as a person stated")
FORECAST = Phrase("supply.chain.forecast", "going by its earlier stops")
ASSUMED = Phrase("supply.chain.assumed", "which is assumed, since nothing says when it will be back")
UNMAPPED = Phrase(
    "supply.chain.unmapped",
    "{machine} matches no work centre, so the plan still counts on it. Give it a work_center in the machines table",
)
SLIP = Phrase("supply.chain.slip", "{count} orders slip: {orders}", one="Order {orders} slips")
AND_MORE = Phrase("supply.chain.and_more", "{orders} and {count} more")
LATE = Phrase("supply.chain.late", "{order} cannot be saved. It was due {due}, and ships {ships}")
NEVER = Phrase("supply.chain.never", "{order} cannot be saved. It was due {due}, and nothing can supply it")
ORDER_FOR = Phrase("supply.chain.order_for", "{order} for {customer}")
