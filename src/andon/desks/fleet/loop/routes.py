"""The names of the desk's kinds of proposal, and of the connectors that carry them out."""

FLEET = "fleet"
ACTION, INSTRUCTION = "fleet_action", "work_instruction"
CONTROL = "fleet_control"  # followed by a colon and the feed's name
BY_HAND = "by_hand"
