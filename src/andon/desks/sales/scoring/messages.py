"""What scoring says."""

from andon.base.messages import Phrase

NO_HISTORY = Phrase("sales.score.no_history", "No lead is marked won or lost yet, so the scores come from plain rules.")
