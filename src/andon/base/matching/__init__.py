"""Which entry of a catalog fits a request, if any. Everything runs on this machine."""
