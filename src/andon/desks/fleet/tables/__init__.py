"""The fleet's tables, as users give them, to a floor."""
