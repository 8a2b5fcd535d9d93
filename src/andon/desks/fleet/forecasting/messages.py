"""Why an outcome cannot be measured."""

from andon.base.messages import Phrase

NO_FORECAST = Phrase("fleet.unmeasurable.no_forecast", "There was no forecast to compare with.")
WINDOW_TOO_SHORT = Phrase(
    "fleet.unmeasurable.window", "Fewer than {minutes} minutes of the shift were observed after the action."
)
COUNTS_MISSING = Phrase("fleet.unmeasurable.counts", "The counts of {machine} are missing or doubtful in the window.")
