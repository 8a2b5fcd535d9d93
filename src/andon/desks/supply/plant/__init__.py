"""A plant's tables, and the checked, indexed form that the planner reads."""
