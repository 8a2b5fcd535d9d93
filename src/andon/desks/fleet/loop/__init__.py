"""The decision loop: from one snapshot of the fleet to a proposal, an action and its outcome."""
