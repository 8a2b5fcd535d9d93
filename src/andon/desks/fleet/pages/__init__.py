"""The fleet in the control room: a guided screen for deciding, and a monitor that only reads."""
