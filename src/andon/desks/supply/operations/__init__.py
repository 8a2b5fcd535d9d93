"""The supply commands. Each module lists its own in `OPERATIONS`."""
