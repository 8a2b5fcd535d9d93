"""Why a conversation needs a person. No reason quotes the conversation."""

from andon.base.messages import Phrase

MARKED = Phrase("sales.review.marked", "It is marked for review.")
PERSON = Phrase("sales.review.person", "The customer asks for a person.")
ANGER = Phrase("sales.review.anger", "The customer sounds angry or let down.")
LEAVING = Phrase("sales.review.leaving", "The customer speaks of a complaint, a refund or going elsewhere.")
FAULT = Phrase("sales.review.fault", "The customer reports something broken, wrong or overdue.")
SHOUTING = Phrase("sales.review.shouting", "The customer sounds impatient.")
CORRECTION = Phrase(
    "sales.review.correction",
    "The customer says {count} times that an answer missed the point.",
    one="The customer says that an answer missed the point.",
)
NOT_UNDERSTOOD = Phrase(
    "sales.review.not_understood",
    "{count} replies failed to understand the customer.",
    one="A reply failed to understand the customer.",
)
UNABLE = Phrase(
    "sales.review.unable", "{count} replies apologise or cannot help.", one="A reply apologises or cannot help."
)
CUSTOMER_REPEATS = Phrase(
    "sales.review.customer_repeats",
    "The customer repeats themselves {count} times.",
    one="The customer repeats themselves.",
)
REPLY_REPEATS = Phrase(
    "sales.review.reply_repeats", "{count} replies repeat an earlier one.", one="A reply repeats an earlier one."
)
REFUSAL = Phrase("sales.review.refusal", "The customer says no {count} times.", one="The customer says no once.")
DOUBT = Phrase(
    "sales.review.doubt", "The customer objects or hesitates {count} times.", one="The customer objects or hesitates."
)
ALTERNATIVE = Phrase(
    "sales.review.alternative",
    "The customer asks for something else {count} times.",
    one="The customer asks for something else.",
)
QUESTION_UNANSWERED = Phrase("sales.review.question_unanswered", "The customer's last question has no answer.")
UNANSWERED = Phrase("sales.review.unanswered", "The customer spoke last.")
LONG = Phrase("sales.review.long", "It has run to {count} messages.")
CALM = Phrase("sales.review.calm", "Nothing in it calls for a person.")
