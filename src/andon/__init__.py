"""Andon: the operations control room for a small or mid-size manufacturer."""
