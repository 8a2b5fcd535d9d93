"""The sentences about suppliers' notices."""

from andon.base.messages import Phrase

NOTICE = Phrase("supply.delay.notice", "A notice moves {po}{supplier} to {arrives}. It was due {was}")
CHANGE = Phrase("supply.delay.change", "Confirm that {po} now arrives {arrives}")
READ = Phrase("supply.delay.read", "Read the mail from {sender}, which may announce a delay")
QUOTE = Phrase("supply.delay.quote", "It says: \u201c{text}\u201d")
SUBJECT = Phrase("supply.delay.subject", "Its subject is \u201c{text}\u201d.")
BY_MODEL = Phrase("supply.delay.by_model", "A model pointed to this passage. The date was read from it by rule.")
EDITED = Phrase("supply.delay.edited", "A person set the date.")

# Who sent it
FROM_SUPPLIER = Phrase("supply.delay.from_supplier", "It is from {sender}, which matches {supplier}'s address.")
FROM_OTHER = Phrase(
    "supply.delay.from_other",
    "It is from {sender}, which is not {supplier}'s address ({known}). Check with the supplier before you confirm.",
)
NO_ADDRESS = Phrase(
    "supply.delay.no_address", "It is from {sender}. The tables have no address of the supplier to compare it with."
)
NO_SENDER = Phrase("supply.delay.no_sender", "It was pasted with no sender, so who wrote it was not checked.")

# How a date was taken
END_OF_WEEK = Phrase("supply.delay.end_of_week", "It names a week, so its Friday is taken.")
END_OF_MONTH = Phrase("supply.delay.end_of_month", "It names the end of a month, so the last day is taken.")
COUNTED_FROM = Phrase("supply.delay.counted_from", "That is counted from {day}.")
LEAVES = Phrase("supply.delay.leaves", "That is when it leaves the supplier. Edit the date to add the time in transit.")
HEDGED = Phrase("supply.delay.hedged", "The supplier is not certain of this date.")
ALL_LINES = Phrase("supply.delay.all_lines", "It names no item, so {count} lines of the order move.")

# Why nothing is proposed
NO_ORDER = Phrase("supply.delay.no_order", "It names no open purchase order.")
UNKNOWN_ORDER = Phrase("supply.delay.unknown_order", "{po} is not an open purchase order.")
NO_DATE = Phrase("supply.delay.no_date", "It gives no new date for {po}.")
UNCLEAR = Phrase("supply.delay.unclear", "\u201c{text}\u201d is not one definite day, so {po} is left as it is.")
TWO_READINGS = Phrase("supply.delay.two_readings", "\u201c{text}\u201d may be {days}, so {po} is left as it is.")
SEVERAL_DATES = Phrase("supply.delay.several_dates", "It gives several dates for {po}: {texts}.")
PAST = Phrase("supply.delay.past", "\u201c{text}\u201d is in the past or years away, so {po} is left as it is.")
SOONER = Phrase(
    "supply.delay.sooner",
    "It speaks of a delay, but \u201c{text}\u201d is before {po} is due, so that is left as it is.",
)
CANCELLED = Phrase("supply.delay.cancelled", "It may cancel {po}. If so, close that order in your ERP or tables.")
WHICH_LINE = Phrase("supply.delay.which_line", "It may mean only a part of {po}, and does not say which line that is.")
ALREADY_SHOWN = Phrase(
    "supply.delay.already_shown", "The dates of {po} already show a delay of {text}. It may mean that one, or another."
)
UNCHANGED = Phrase("supply.delay.unchanged", "It leaves the date of {po} as it is.")
MODEL_FAILED = Phrase("supply.delay.model_failed", "The model was of no help. {error}")
NO_MODEL = Phrase("supply.delay.no_model", "No model is set up, so the notice was read by rule alone.")

LINE_CHANGED = Phrase("supply.delay.line_changed", "{item} on {po} has been received, or has another date by now.")
NEWER_NOTICE = Phrase("supply.delay.newer_notice", "A newer notice gives another date.")
