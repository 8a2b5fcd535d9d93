"""Andon as a Hermes plugin. Every command imports `operations` and `homes`, so nothing is imported here."""
