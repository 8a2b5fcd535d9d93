"""Live sources: how they are declared, what a connector gives, and how that reaches the event store."""
