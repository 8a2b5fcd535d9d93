"""The roster: which specialist fits a request, if any."""
