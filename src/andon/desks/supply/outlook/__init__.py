"""A plan as people look at it: by order, by part and by work centre. Pure, like the planner."""
