"""The supply desk: which orders will be late, why, and what to buy."""
