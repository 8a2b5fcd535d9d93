"""Stand-ins for the outside, always labelled as simulated."""
