"""The search for the choices that make the best plan."""
