"""Evaluate's constraints, and what its figures rest on."""

from andon.base.messages import Phrase

IS_DOWN = Phrase("fleet.check.down", "{machine} is down with a fault")
NOT_DOWN = Phrase("fleet.check.not_down", "No machine of the line is down.")
NOT_IN_SERVICE = Phrase("fleet.check.free", "{machine} is not in a planned stop")
IN_SERVICE = Phrase("fleet.check.in_service", "{machine} is already in a planned stop.")
HAS_MATERIAL = Phrase("fleet.check.material", "The stores have material to release")
NO_MATERIAL = Phrase("fleet.check.no_material", "The stores have no material for this line.")
HAS_OPERATOR = Phrase("fleet.check.operator", "A spare operator is available")
NO_OPERATOR = Phrase("fleet.check.no_operator", "No spare operator is available.")
IS_HEALTHY = Phrase("fleet.check.healthy", "The health of {machine} is at least {limit}")
TOO_WORN = Phrase("fleet.check.worn", "The health of {machine} is {health}, and a higher speed needs {limit}.")
HEALTH_UNKNOWN = Phrase(
    "fleet.check.health_unknown", "The health of {machine} is not reported, and a higher speed needs {limit}."
)
NOT_IN_FORCE = Phrase("fleet.check.new", "It is not already in force in this shift")
IN_FORCE = Phrase("fleet.check.in_force", "It is already in force in this shift.")

LEARNED = Phrase("fleet.ground.learned", "{effect} (learned from {count} past actions).")
BARELY_SEEN = Phrase(
    "fleet.ground.barely_seen",
    "{effect} (mostly an assumption, with {count} past actions).",
    one="{effect} (mostly an assumption, with one past action).",
)
FROM_FAULTS = Phrase("fleet.ground.faults", "{effect} (learned from the counts and {count} faults).")
ASSUMED = Phrase("fleet.ground.assumed", "{effect} (an assumption).")

ENDS = {
    "resolve": Phrase("fleet.effect.resolve", "Resolving ends a fault {when}"),
    "release": Phrase("fleet.effect.release", "Released material reaches a starved machine {when}"),
    "operator": Phrase("fleet.effect.operator", "A further operator restarts an idle machine {when}"),
}
AT_ONCE = Phrase("fleet.effect.at_once", "at once")
IN_MINUTES = Phrase("fleet.effect.in_minutes", "in {minutes} min")
AFTER = {
    "service": Phrase("fleet.effect.after_service", "After a service"),
    "speed": Phrase("fleet.effect.after_speed", "At the higher speed"),
    "resequence": Phrase("fleet.effect.after_resequence", "After resequencing"),
    "operator": Phrase("fleet.effect.after_operator", "With a further operator"),
}
LOSS_CHANGES = {
    "down": Phrase("fleet.effect.down", "{after}, time lost to faults changes by {percent}%"),
    "setup": Phrase("fleet.effect.setup", "{after}, time lost to setups changes by {percent}%"),
    "idle": Phrase("fleet.effect.idle", "{after}, time spent idle changes by {percent}%"),
}
RATE_CHANGES = Phrase("fleet.effect.rate", "{after}, the rate while running changes by {percent}%")
SERVICE_TAKES = Phrase("fleet.effect.service_stop", "A service stops the machine for {minutes} min")
SERVICE_RESTORES = Phrase("fleet.effect.service_health", "A service restores health to {health}")
SERVICE_PERFORMANCE = Phrase(
    "fleet.effect.service_performance", "A service restores performance from {now}% to its baseline of {baseline}%"
)
WEAR = Phrase(
    "fleet.effect.wear", "Each 0.1 of health lost brings {faults}% more faults and {output}% fewer good pieces"
)

THIS_SHIFT_ONLY = Phrase(
    "fleet.model.this_shift", "Actions are taken at once, and only what they change in this shift is counted."
)
NO_UNIT_VALUE = Phrase(
    "fleet.model.no_unit_value", "No value is set for a piece, so cost only decides between actions of like gain."
)
STOPS_FROM_COUNTS = Phrase(
    "fleet.model.counts_only", "Where a machine reports no states, a pause in its counts is taken for a fault."
)
BUFFERS_ASSUMED = Phrase(
    "fleet.model.buffers", "A buffer whose size is not reported is taken to hold {minutes} minutes of work."
)
SIDE_BY_SIDE = Phrase(
    "fleet.model.side_by_side", "The line's machines are taken to work side by side, with none waiting for another."
)
NO_OUTPUT_KNOWN = Phrase("fleet.model.no_output", "No output is recorded for this line, so no action can be judged.")
SHIFT_OVER = Phrase("fleet.model.shift_over", "The shift has ended, so no action can change it.")
