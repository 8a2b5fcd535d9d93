"""A shortage followed from its signal to its outcome."""
