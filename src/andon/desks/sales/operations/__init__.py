"""The sales desk's commands, routes and tools."""
