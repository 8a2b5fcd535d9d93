"""Judges a written plan. It shares no arithmetic with the planner, so that one mistake is not made twice."""
