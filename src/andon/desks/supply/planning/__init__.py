"""The planner: a plant and a set of choices in, a plan out. No clock and no database."""
