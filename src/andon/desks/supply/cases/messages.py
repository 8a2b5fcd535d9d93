"""The sentences of cases."""

from andon.base.messages import Message, Phrase

# Signals, proposals and actions
SHORTAGE = Phrase(
    "supply.case.shortage",
    "{count} orders would ship late on usual offers",
    one="1 order would ship late on usual offers",
)
PLAN = Phrase("supply.case.plan", "Follow the option {option} of case {case}")
SAVING_PLAN = Phrase(
    "supply.case.saving_plan",
    "Save {saved} of {count} late orders (option {option} of case {case})",
    one="Save the late order (option {option} of case {case})",
)
PLAN_SAVES = Phrase(
    "supply.case.plan_saves",
    "Orders late: {late}, against {waiting} by waiting. Extra spend: {extra}.",
)
EDITED = Phrase(
    "supply.case.edited",
    "A person changed its purchases. Orders late: {late}, against {planned} as planned. Extra spend: {extra}.",
)
RELEASE = Phrase(
    "supply.case.release",
    "Place {count} orders that are now due",
    one="Place 1 order that is now due",
)
RELEASE_EVIDENCE = Phrase("supply.case.release_evidence", "The approved plan needs these by {by}.")
BUY_ONE = Phrase("supply.case.buy_one", "Order {item} ({quantity} {uom}) from {supplier} for {amount}, due {arrives}")
BUY_MANY = Phrase("supply.case.buy_many", "Order {count} lines from {supplier} for {amount}")
PULL_IN = Phrase("supply.case.pull_in", "Ask {supplier} to deliver {item} on {po} by {arrives}, for {fee}")
CHASE = Phrase(
    "supply.case.chase",
    "Chase {supplier} for {count} overdue lines",
    one="Chase {supplier} for 1 overdue line",
)
CHASE_EVIDENCE = Phrase(
    "supply.case.chase_evidence",
    "{item} on {po} was expected {expected}. {count} orders rely on it, such as {order}.",
    one="{item} on {po} was expected {expected}. Order {order} relies on it.",
)
UNKNOWN_SUPPLIER = Phrase("supply.case.unknown_supplier", "an unnamed supplier")
UNDOES = Phrase(
    "supply.case.undoes",
    "{count} orders that an earlier case saved would be late, such as {order}.",
    one="Order {order}, which an earlier case saved, would be late.",
)
NEWLY_LATE = Phrase(
    "supply.case.newly_late",
    "{count} orders that no case covers would now be late, such as {order}. "
    "`andon supply open` finds ways to save them.",
    one="Order {order} would now be late. `andon supply open` finds ways to save it.",
)

# Why something no longer holds
BUYS_OTHERWISE = Phrase("supply.case.buys_otherwise", "Placed now, it would buy something else.")
COSTS_OTHERWISE = Phrase("supply.case.costs_otherwise", "Its extra spend would now be {now}, not {then}.")
NOW_LATE = Phrase(
    "supply.case.now_late",
    "{count} more orders would now be late, such as {order}.",
    one="Order {order} would now be late.",
)
NOW_ON_TIME = Phrase(
    "supply.case.now_on_time",
    "{count} more orders would now be on time, such as {order}.",
    one="Order {order} would now be on time.",
)
LEFT_TOO_LONG = Phrase(
    "supply.case.left_too_long",
    "The plant has moved on since the first part was sent. What is still needed will be proposed again.",
)
NOT_OVERDUE = Phrase("supply.case.not_overdue", "{item} on {po} is no longer overdue.")
REPLANNED = Phrase("supply.case.replanned", "A newer plan has taken its place.")
CANCELLED = Phrase("supply.case.cancelled", "The case was cancelled: {reason}")

# Corrections
CORRECTION = Phrase("supply.case.correction", "Correct the estimates for {suppliers}")
CORRECTION_OF_MANY = Phrase("supply.case.correction_of_many", "Correct the estimates for {count} suppliers")
NEWER_EVIDENCE = Phrase("supply.case.newer_evidence", "Newer receipts have changed the estimates.")
CUTOFF_EVIDENCE = Phrase(
    "supply.case.cutoff_evidence",
    "{supplier} acknowledged {po}, ordered {ordered}, as having missed its {cutoff} cutoff. "
    "It was forecast for {forecast} and received {received}, so later orders take {hours} hours longer.",
)
# Older corrections hold this one.
LEAD_TIME_EVIDENCE = Phrase(
    "supply.case.lead_time_evidence",
    "{item} on {po} from {supplier} was forecast for {forecast} and received {received}, "
    "so its lead time becomes {lead}, not {stated}.",
)
DAYS = Phrase("supply.case.days", "{count} days", one="1 day")
WORKING_DAYS = Phrase("supply.case.working_days", "{count} working days", one="1 working day")


def correction(suppliers: list[str]) -> Message:
    return CORRECTION_OF_MANY(count=len(suppliers)) if len(suppliers) > 5 else CORRECTION(suppliers=tuple(suppliers))


def lead_time(hours: float, working_days: float) -> Message:
    return WORKING_DAYS(count=working_days) if working_days else DAYS(count=round(hours / 24, 2))
