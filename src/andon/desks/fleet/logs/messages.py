"""What is said of a fleet's records where something was assumed or inferred."""

from andon.base.messages import Phrase

WHOLE_DAYS = Phrase("fleet.logs.whole_days", "There is no shifts table, so each whole day counts as one shift.")
ASSUMED_UTC = Phrase("fleet.logs.assumed_utc", "There is no timezone setting, so shifts and times are taken as UTC.")
STOPS_ONLY = Phrase(
    "fleet.logs.stops_only", "The states list only stops, so the scheduled time between them counts as running."
)
NOT_LISTED = Phrase("fleet.logs.not_listed", "These have records but are not in the machines table: {machines}.")
UNUSED_CALENDARS = Phrase(
    "fleet.logs.unused_calendars", "Ignored the rows for these, which are no machine, line or calendar: {names}."
)
OUTPUT_INFERRED = Phrase(
    "fleet.logs.output_inferred",
    "The fleet API reports rates and no counts. Output is inferred from those rates, also for the part of the shift "
    "before the first reading, as are running time and downtime. Unless tables say otherwise, a shift has 8 hours, "
    "the target is 8 times the hourly one, and the ideal cycle is the target's.",
)
