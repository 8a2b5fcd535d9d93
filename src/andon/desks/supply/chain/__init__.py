"""From a setback to its consequences: the orders that slip, a plan to save them, and those that stay late."""
