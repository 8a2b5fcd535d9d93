"""The words of answers."""

from andon.base.messages import Phrase

METRICS = {
    "oee": Phrase("fleet.metric.oee", "OEE"),
    "availability": Phrase("fleet.metric.availability", "Availability"),
    "performance": Phrase("fleet.metric.performance", "Performance"),
    "quality": Phrase("fleet.metric.quality", "Quality"),
    "health": Phrase("fleet.metric.health", "Health"),
    "temperature_c": Phrase("fleet.metric.temperature", "Temperature"),
    "vibration_mms": Phrase("fleet.metric.vibration", "Vibration"),
    "downtime_minutes": Phrase("fleet.metric.downtime", "Downtime"),
    "good": Phrase("fleet.metric.good", "Good units"),
    "scrap": Phrase("fleet.metric.scrap", "Scrap"),
}
MACHINE = Phrase("fleet.ask.machine", "Machine")
MACHINES = Phrase("fleet.ask.machines", "Machines")
LINE = Phrase("fleet.ask.line", "Line")
FLEET = Phrase("fleet.ask.fleet", "the fleet")
STATE = Phrase("fleet.ask.state", "State")
TIME = Phrase("fleet.ask.time", "Time")
SHIFT = Phrase("fleet.ask.shift", "Shift from")
CAUSE = Phrase("fleet.ask.cause", "Cause")
LOST = Phrase("fleet.ask.lost", "Units lost")
MINUTES = Phrase("fleet.ask.minutes", "Minutes")
TARGET = Phrase("fleet.ask.target", "Target")
FORECAST = Phrase("fleet.ask.forecast", "Forecast")
LOW = Phrase("fleet.ask.low", "Low")
HIGH = Phrase("fleet.ask.high", "High")
CHANCE = Phrase("fleet.ask.chance", "Chance of reaching target")
ACTION = Phrase("fleet.ask.action", "Action")
RECOVERED = Phrase("fleet.ask.recovered", "Units recovered")
RULED_OUT = Phrase("fleet.ask.ruled_out", "Ruled out because")
SHARE = Phrase("fleet.ask.share", "Time as the bottleneck")
WITH_UNIT = Phrase("fleet.ask.with_unit", "{title} ({unit})")
AMOUNT = Phrase("fleet.ask.amount", "{value}{unit}")

VALUE = Phrase("fleet.ask.value", "{metric} of {name}: {value}.")
HIGHEST = Phrase("fleet.ask.highest", "{metric} is highest on {name}: {value}.")
LOWEST = Phrase("fleet.ask.lowest", "{metric} is lowest on {name}: {value}.")
NOT_RECORDED = Phrase("fleet.ask.not_recorded", "{metric} of {name} cannot be told from the records.")
OVER_SHIFTS = Phrase("fleet.ask.over_shifts", "{metric} of {name} was {first} in the shift from {start}.")
LAST_SHIFT = Phrase("fleet.ask.last_shift", "In the last whole shift, from {start}, it was {last}.")
OVER_TIME = Phrase("fleet.ask.over_time", "{metric} of {name} went from {first} at {start} to {last} at {end}.")
BETWEEN = Phrase("fleet.ask.between", "This covers the shifts from {start} to {end}.")
THAT_SHIFT = Phrase("fleet.ask.that_shift", "This is about the shift from {start}.")
NOTHING_THEN = Phrase("fleet.ask.nothing_then", "No shift of that time has records.")
IN_STATE = Phrase(
    "fleet.ask.in_state", "{count} of {total} machines are {state}.", one="{count} of {total} machines is {state}."
)
NONE_IN_STATE = Phrase("fleet.ask.none_in_state", "No machine is {state}.")
STOPPED = Phrase("fleet.ask.stopped", "stopped")
STATE_UNKNOWN = Phrase(
    "fleet.ask.state_unknown",
    "The state of {count} machines is not known.",
    one="The state of one machine is not known.",
)
NEED_ATTENTION = Phrase(
    "fleet.ask.need_attention", "Machines that are down, or worn below a health of {limit}: {count}."
)
LINES_AT_RISK = Phrase(
    "fleet.ask.lines_at_risk", "Lines more likely than not to miss their target: {count} of {total}."
)
NO_BOTTLENECK = Phrase("fleet.ask.no_bottleneck", "The records single out no bottleneck on {line}.")
ONLY_ANSWERS = Phrase("fleet.ask.only_answers", "This answer proposes nothing and changes nothing.")
NO_SUCH_NAME = Phrase("fleet.ask.no_such_name", "There is no machine or line called {name}.")
NOT_UNDERSTOOD = Phrase(
    "fleet.ask.not_understood",
    "That question was not understood. Ask about a machine's state, OEE, output, health, losses or the shift's target.",
)

ASK_TARGET = Phrase("fleet.ask.will_we", "Will {line} reach its target?")
ASK_WHY = Phrase("fleet.ask.why", "What caused the losses on {line}?")
ASK_WHAT_TO_DO = Phrase("fleet.ask.what_to_do", "What should we do on {line}?")
ASK_DOWN = Phrase("fleet.ask.which_down", "Which machines are down?")
ASK_WORST = Phrase("fleet.ask.which_worst", "Which machine has the lowest OEE?")
ASK_TREND = Phrase("fleet.ask.trend", "What is the output trend of {machine}?")
ASK_BOTTLENECK = Phrase("fleet.ask.bottleneck", "Where is the bottleneck on {line}?")
