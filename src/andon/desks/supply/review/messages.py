"""The sentences of an evidence review."""

from andon.base.messages import Phrase

# Evidence
STOCK = Phrase("supply.review.stock", "The usable stock of {item} is {quantity}.")
RECIPE = Phrase("supply.review.recipe", "Each {parent} takes {quantity} of {item}.")

# The summary, where the model's is not used
SHORT = Phrase(
    "supply.review.short",
    "{item} is {units} short, which holds up {count} orders. Orders late in all: {total}.",
    one="{item} is {units} short, which holds up 1 order. Orders late in all: {total}.",
)
NOT_SHORT = Phrase(
    "supply.review.not_short",
    "{count} orders are late, and none of them for lack of a part.",
    one="1 order is late, and not for lack of a part.",
)

# Why the model's answer is not used
NO_MODEL = Phrase("supply.review.no_model", "No model is set up, so this is Andon's own summary.")
NO_ANSWER = Phrase("supply.review.no_answer", "There is no review. {reason}")
INVALID = Phrase("supply.review.invalid", "The model's answer was discarded. {reason}")
INTERRUPTED = Phrase("supply.review.interrupted", "The review was interrupted, or its answer came too late.")
STALE = Phrase("supply.review.stale", "The case changed during the review, so the answer was discarded.")
OWN_FIGURE = Phrase(
    "supply.review.own_figure", "The model's summary held a figure that Andon did not compute, so Andon's is shown."
)
NOT_JSON = Phrase("supply.review.not_json", "It is not one bare JSON object with each key once.")
WRONG_KEYS = Phrase("supply.review.wrong_keys", "Its keys are not exactly {keys}.")
BAD_SUMMARY = Phrase("supply.review.bad_summary", "Its summary is not plain text of up to {length} characters.")
BAD_CITATIONS = Phrase("supply.review.bad_citations", "It cites no evidence, or evidence that it was not given.")
WRONG_ORDERS = Phrase("supply.review.wrong_orders", "It does not list exactly the orders that it was given.")
WRONG_SHORTAGE = Phrase("supply.review.wrong_shortage", "Its shortage is not the computed one.")
