"""The loop's sentences."""

from andon.base.messages import Phrase

STATES = {
    "running": Phrase("fleet.state.running", "running"),
    "idle": Phrase("fleet.state.idle", "idle"),
    "starved": Phrase("fleet.state.starved", "starved"),
    "blocked": Phrase("fleet.state.blocked", "blocked"),
    "setup": Phrase("fleet.state.setup", "in setup"),
    "down": Phrase("fleet.state.down", "down"),
    "planned": Phrase("fleet.state.planned", "in a planned stop"),
    "unknown": Phrase("fleet.state.unknown", "in an unknown state"),
}
CAUSES = {
    "down": Phrase("fleet.cause.down", "downtime"),
    "idle": Phrase("fleet.cause.idle", "idle time"),
    "starved": Phrase("fleet.cause.starved", "starvation"),
    "blocked": Phrase("fleet.cause.blocked", "blocking"),
    "setup": Phrase("fleet.cause.setup", "setup"),
    "planned": Phrase("fleet.cause.planned", "planned stops"),
    "unknown": Phrase("fleet.cause.unknown", "time with no records"),
    "micro_stops": Phrase("fleet.cause.micro_stops", "micro-stops"),
    "slow": Phrase("fleet.cause.slow", "running below the target's pace"),
    "fast": Phrase("fleet.cause.fast", "running above the target's pace"),
    "scrap": Phrase("fleet.cause.scrap", "scrap"),
    "no_output": Phrase("fleet.cause.no_output", "periods with no output"),
    "uncounted": Phrase("fleet.cause.uncounted", "output not yet counted"),
}
WITH_REASON = Phrase("fleet.loop.with_reason", "{what} ({reason})")
ON_MACHINE = Phrase("fleet.loop.on_machine", "{what} on {machine}")

SIMULATED = Phrase("fleet.loop.simulated", "Simulated.")
MADE = Phrase("fleet.loop.made", "{line} has made {good} good units in this shift, and has no target.")
BEHIND = Phrase("fleet.loop.behind", "{line} has made {good} good units, {gap} behind the {planned} due by now.")
AHEAD = Phrase("fleet.loop.ahead", "{line} has made {good} good units, {gap} ahead of the {planned} due by now.")
ON_PACE = Phrase("fleet.loop.on_pace", "{line} has made {good} good units, as many as were due by now.")
NO_RECORDS = Phrase("fleet.loop.no_records", "{line} has no records in this shift.")
FROM_RATES = Phrase("fleet.loop.from_rates", "That output is estimated from rates, not counted.")
USUAL_TARGET = Phrase("fleet.loop.usual_target", "No target is set, so its usual output stands in for one.")
LINE_OEE = Phrase("fleet.loop.line_oee", "Its OEE is {oee}%.")
MACHINE_IS = Phrase("fleet.loop.machine_is", "{machine} is {state}.")
MACHINE_SINCE = Phrase("fleet.loop.machine_since", "{machine} has been {state} since {since}.")

LARGEST_LOSS = Phrase("fleet.loop.largest_loss", "The largest loss on {line} is {cause}: {units} units.")
NEXT_LOSS = Phrase("fleet.loop.next_loss", "Next comes {cause}: {units} units.")
NO_LOSS = Phrase("fleet.loop.no_loss", "The records show no loss on {line} in this shift.")
NO_GAP = Phrase("fleet.loop.no_gap", "{line} has no target, so there is no gap to explain.")
STILL_AHEAD = Phrase("fleet.loop.still_ahead", "The line is not behind its plan.")
UNEXPLAINED = Phrase("fleet.loop.unexplained", "The records do not explain {units} units of the gap.")
BOTTLENECK = Phrase("fleet.loop.bottleneck", "The bottleneck is {machine}.")

FORECAST = Phrase(
    "fleet.loop.forecast", "{line} is forecast to end the shift at {middle} units (80% interval: {low} to {high})."
)
CHANCE = Phrase("fleet.loop.chance", "Its chance of reaching the target of {target} is {chance}%.")
TARGET_MET = Phrase("fleet.loop.target_met", "It has reached the target of {target}.")
TARGET_MISSED = Phrase("fleet.loop.target_missed", "It missed the target of {target}.")
SHIFT_ENDED = Phrase("fleet.loop.shift_ended", "The shift is over, with {good} good units from {line}.")
NO_FORECAST = Phrase("fleet.loop.no_forecast", "There are too few records to forecast {line}.")

COMPARED = Phrase("fleet.loop.compared", "Actions compared with doing nothing: {count}, of which {feasible} possible.")
RULED_OUT = Phrase("fleet.loop.ruled_out", "Ruled out: {action}. {reason}")
BEST = Phrase("fleet.loop.best", "The best is: {action}.")
RECOMMENDED = Phrase("fleet.loop.recommended", "Recommended: {action}.")
GAIN = Phrase("fleet.loop.gain", "It is expected to recover {units} units (80% interval: {low} to {high}).")
CHANCE_AFTER = Phrase("fleet.loop.chance_after", "The chance of reaching the target goes from {before}% to {after}%.")
CHANCE_STAYS = Phrase("fleet.loop.chance_stays", "The chance of reaching the target stays at {chance}%.")
COSTS = Phrase("fleet.loop.costs", "It costs {cost}.")
NOTHING_BETTER = Phrase("fleet.loop.nothing_better", "No action on {line} would gain enough to be worth taking.")

INCOMPLETE = Phrase(
    "fleet.loop.incomplete",
    "{count} machines lack records or readings in this shift, among them {machines}.",
    one="{machines} lacks records or readings in this shift.",
)
QUIET = Phrase("fleet.loop.quiet", "Nothing has been recorded for {minutes} minutes.")
OLD_RECORDS = Phrase("fleet.loop.old_records", "The records end at {time}, so this is how things stood then.")
NO_STATES = Phrase("fleet.loop.no_states", "{line} records no states, so its stops are inferred from its counts.")
NO_IDEAL_CYCLE = Phrase("fleet.loop.no_ideal_cycle", "{line} has no ideal cycle time, so it has no OEE.")
LITTLE_HISTORY = Phrase(
    "fleet.loop.little_history", "{line} has few earlier shifts, so the spread of its forecast is mostly assumed."
)
CONFIDENCE = Phrase(
    "fleet.loop.confidence",
    "{complete}% of the line's machines have complete records, their state is known for {known}% of the shift so far, "
    "and {learned}% of the forecast rests on earlier shifts.",
)
EFFECT_ASSUMED = Phrase(
    "fleet.loop.effect_assumed", "{explanation} The effect of the recommended action is assumed, not learned."
)

ACTIONS = {
    "resolve": Phrase("fleet.action.resolve", "Resolve the fault on {machine}"),
    "service": Phrase("fleet.action.service", "Service {machine}"),
    "release": Phrase("fleet.action.release", "Release material to {line}"),
    "speed": Phrase("fleet.action.speed", "Speed up {machine} by 8%"),
    "resequence": Phrase("fleet.action.resequence", "Resequence the work on {line}"),
    "operator": Phrase("fleet.action.operator", "Add an operator at {machine}"),
    "nothing": Phrase("fleet.action.nothing", "Do nothing"),
}
RELEASE_BATCHES = Phrase(
    "fleet.action.release_batches", "Release {count} batches of {product}", one="Release {count} batch of {product}"
)
INSTRUCTION = Phrase("fleet.loop.instruction", "Work instruction: {action}")
AS_OF = Phrase("fleet.loop.as_of", "This rests on the records of {source} up to {time}.")
REQUESTED = Phrase("fleet.loop.requested", "This was asked for directly, and its effect has not been forecast.")

AWAITS_APPROVAL = Phrase("fleet.loop.awaits_approval", "Nothing is done until a person approves {id}.")
APPROVED = Phrase("fleet.loop.approved", "{id} is approved, and has not been sent.")
SENDING = Phrase("fleet.loop.sending", "{id} is being sent.")
CARRIED_OUT = Phrase("fleet.loop.carried_out", "{id} was carried out: {action}.")
TO_DO_BY_HAND = Phrase("fleet.loop.to_do_by_hand", "{id} is a work instruction: {action}.")
NOT_CARRIED_OUT = Phrase("fleet.loop.not_carried_out", "{id} was not carried out.")
IN_DOUBT = Phrase("fleet.loop.in_doubt", "{id} may or may not have been carried out, so it will not be sent again.")
AWAITS_CONFIRMATION = Phrase("fleet.loop.awaits_confirmation", "It waits for a person to confirm that it was done.")
OUTCOME_PENDING = Phrase("fleet.loop.outcome_pending", "Its outcome is measured when the shift has ended.")

ALREADY_DECIDED = Phrase("fleet.loop.already_decided", "A person has already approved this, as {id}.")
WAS_REJECTED = Phrase("fleet.loop.was_rejected", "A person rejected this, as {id}.")
SHIFT_OVER = Phrase("fleet.loop.shift_over", "The shift that it was meant for has ended.")
FAULT_GONE = Phrase("fleet.loop.fault_gone", "The stop of {machine} that it was meant for is over.")
DONE_MEANWHILE = Phrase("fleet.loop.done_meanwhile", "This has been done on {machine} since it was proposed.")
SOURCE_CHANGED = Phrase("fleet.loop.source_changed", "The source {source} now serves another fleet.")
SOURCE_SILENT = Phrase("fleet.loop.source_silent", "The source {source} does not answer, so nothing was sent.")
TOO_WORN = Phrase("fleet.loop.too_worn", "The health of {machine} has fallen to {health}, too low for more speed.")
UNREACHABLE = Phrase("fleet.loop.unreachable", "No connection to {address} could be made, so nothing was sent.")
CONTROL_SILENT = Phrase("fleet.loop.control_silent", "{address} was sent the command, and did not answer.")
CONTROL_REFUSED = Phrase("fleet.loop.control_refused", "The fleet API refused it (status {status}). {error}")
CONTROL_UNCLEAR = Phrase("fleet.loop.control_unclear", "The fleet API gave no clear answer (status {status}).")

MEASURED = Phrase(
    "fleet.loop.measured",
    "{line} then made {actual} units, against {no_action} forecast with no action: "
    "a difference of {recovered} (80% interval: {low} to {high}). {verdict}",
)
VERDICTS = {
    "helped": Phrase("fleet.loop.helped", "That is more than it would usually have made anyway."),
    "unclear": Phrase("fleet.loop.unclear", "That could have happened with no action."),
    "harmed": Phrase("fleet.loop.harmed", "That is less than it would usually have made anyway."),
}
UNMEASURABLE = Phrase("fleet.loop.unmeasurable", "The outcome cannot be measured. {reason}")
FROM_FILES = Phrase("fleet.loop.from_files", "The decision rested on files that were not imported.")
SHARED_WINDOW = Phrase("fleet.loop.shared_window", "Another action on the line came after its forecast was made.")
RECORDS_MISSING = Phrase("fleet.loop.records_missing", "The records do not cover the rest of the shift.")

LINE_BEHIND = Phrase("fleet.loop.line_behind", "{line} is {chance}% likely to reach its shift target of {target}")
MACHINE_DOWN = Phrase("fleet.loop.machine_down", "{machine} on {line} has been down since {since}")
