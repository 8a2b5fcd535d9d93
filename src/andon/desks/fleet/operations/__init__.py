"""The fleet desk's commands and tools."""
