"""The sentences of estimates and chances."""

from andon.base.messages import Phrase

SURE = Phrase(
    "supply.sure.met", "It is the cheapest plan found in which each order is at least {percent}% sure to ship on time."
)
NOT_SURE = Phrase(
    "supply.sure.short",
    "No plan was found in which each order is {percent}% sure. This one comes closest: "
    "{count} orders fall short, such as {order} at {chance}%.",
    one="No plan was found in which each order is {percent}% sure. This one comes closest: {order} is at {chance}%.",
)
UNKNOWN = Phrase(
    "supply.sure.unknown",
    "No plan can be called {percent}% sure: {count} orders, such as {order}, need a delivery that the receipts say "
    "too little about.",
    one="No plan can be called {percent}% sure: {order} needs a delivery that the receipts say too little about.",
)
NO_HISTORY = Phrase(
    "supply.sure.no_history",
    "No plan can be called sure: no supplier has five deliveries in receipts with a promised date.",
)
SURE_OVER_LIMIT = Phrase("supply.sure.over_limit", "{shortfall} A sure plan needs {spend} of extra spend.")
ALLOWS_FOR_SLIPS = Phrase("supply.sure.allows", "Its purchases and dates allow for late suppliers.")

SLIP = Phrase(
    "supply.estimate.slip",
    "Plans count on {supplier} being {typical} late, and order {p90} ahead where there is time.",
)
ORDER_AHEAD = Phrase("supply.estimate.ahead", "Plans order from {supplier} {p90} ahead where there is time.")
PUNCTUAL = Phrase("supply.estimate.punctual", "Plans count on {supplier} keeping its dates.")
CUTOFF = Phrase("supply.estimate.cutoff", "An order placed with {supplier} after {cutoff} takes {delay} longer.")
ORDERED_ON = Phrase("supply.estimate.ordered_on", "An order placed with {supplier} on a {day} takes {delay} longer.")
PROMISED_ON = Phrase("supply.estimate.promised_on", "What {supplier} promises for a {day} takes {delay} longer.")
WON = Phrase(
    "supply.estimate.won",
    "Tried in time order on {count} deliveries from {supplier}, this had a loss of {loss} days, "
    "against {rival} for what plans use now.",
)
WEEKDAYS = (
    Phrase("supply.estimate.monday", "Monday"),
    Phrase("supply.estimate.tuesday", "Tuesday"),
    Phrase("supply.estimate.wednesday", "Wednesday"),
    Phrase("supply.estimate.thursday", "Thursday"),
    Phrase("supply.estimate.friday", "Friday"),
    Phrase("supply.estimate.saturday", "Saturday"),
    Phrase("supply.estimate.sunday", "Sunday"),
)
DAYS = Phrase("supply.estimate.days", "{count} days", one="1 day")
HOURS = Phrase("supply.estimate.hours", "{count} hours", one="1 hour")
