"""Conversation review. It is pure: turns in, a ranking out."""
