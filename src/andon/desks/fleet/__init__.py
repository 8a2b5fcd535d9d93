"""The fleet desk: whether a shift will make its target, why not, and what to do."""
