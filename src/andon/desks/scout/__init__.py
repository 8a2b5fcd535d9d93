"""The scout: which ready-made solution fits the task at hand, if any."""
