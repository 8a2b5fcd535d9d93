"""The control room and its HTTP API. Every command imports `operations`, so nothing is imported here."""
