"""The loop that every desk shares: signal, proposal, approval, action, outcome, correction."""
