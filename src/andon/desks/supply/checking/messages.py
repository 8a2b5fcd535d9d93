"""The rules that a plan can break. The last word of each id names the rule."""

from andon.base.messages import Phrase


def _rule(name: str, text: str) -> Phrase:
    return Phrase(f"supply.verify.{name}", text)


def _row_rule(name: str, text: str) -> Phrase:
    return _rule(name, "{table}, row {row}: " + text)


UNKNOWN_ITEM = _row_rule("unknown_item", "the plant has no item {item}.")
NO_QUANTITY = _row_rule("no_quantity", "the quantity must be above 0.")
PART_OF_A_UNIT = _row_rule("part_of_a_unit", "{item} comes in whole units, and {quantity} is not whole.")
IN_THE_PAST = _row_rule("in_the_past", "{time} is before the plant's time, {now}.")

UNKNOWN_OFFER = _row_rule("unknown_offer", "{supplier} has no such offer for {item}.")
NOT_BOUGHT = _row_rule("not_bought", "{item} is not a bought item.")
UNAPPROVED = _row_rule("unapproved", "{supplier} is not an approved supplier.")
UNDER_MINIMUM = _row_rule("under_minimum", "{quantity} is under the offer's minimum of {minimum}.")
NOT_A_MULTIPLE = _row_rule("not_a_multiple", "{quantity} is not a multiple of {multiple}.")
OVER_MAXIMUM = _row_rule("over_maximum", "this makes {quantity} in all, and the offer is for {maximum} at most.")
TOO_SOON = _row_rule("too_soon", "it cannot arrive before {time}.")
CLOSED = _row_rule("closed", "the plant is closed at {time}, so it can neither order nor receive.")
WRONG_TERMS = _row_rule("wrong_terms", "in the supplier's terms this is {quantity} at {currency} {price}.")
NO_PULL_IN = _row_rule("no_pull_in", "{po} has no open line for {item} that can be pulled in.")
OVER_LIMIT = _rule("over_limit", "The extra spend of {spend} is over the limit of {limit}.")

NOT_MADE = _row_rule("not_made", "{item} is not a made item with a BOM or a routing.")
UNKNOWN_STEP = _row_rule("unknown_step", "the routing of {item} has no such step at that work centre.")
UNKNOWN_MACHINE = _row_rule("unknown_machine", "the machines of {centre} are numbered from 1 to {machines}.")
TOO_SHORT = _row_rule("too_short", "the work takes {hours} hours, and there is less time between its start and end.")
DOUBLE_BOOKED = _row_rule("double_booked", "machine {machine} of {centre} is still busy with row {other}.")
STEP_TOO_EARLY = _rule("step_too_early", "Step {step} of {item} starts at {time}, before the step ahead has the units.")
UNFINISHED = _rule("unfinished", "{quantity} of {item} never reach step {step}.")
UNKNOWN_WORK_ORDER = _row_rule(
    "unknown_work_order", "{work_order} is not a work order for {item} that awaits material."
)
WORK_NOT_DONE = _rule("work_not_done", "Work order {work_order} is for {wanted} of {item}, and its jobs make {made}.")

NOT_ORDERED = _row_rule("not_ordered", "this ships more of {item} than is open on that line of {order}.")
SHORT = _rule("short", "{item} is used before it is there: {quantity} short at {time}.")
NOT_REFILLED = _rule("not_refilled", "{item} ends at {quantity}, under its safety stock of {safety_stock}.")

VALID = Phrase("supply.verdict.valid", "The plan keeps every rule.")
INVALID = Phrase(
    "supply.verdict.invalid", "The plan breaks the rules in {count} places.", one="The plan breaks a rule in one place."
)
