"""The ways to the outside."""
