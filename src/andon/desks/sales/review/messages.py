"""Why a conversation needs a person."""

from andon.base.messages import Phrase

MARKED = Phrase("sales.review.marked", "It is marked for review.")
