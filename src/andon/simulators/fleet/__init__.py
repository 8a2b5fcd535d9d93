"""A simulated shop floor that serves the fleet API. The fleet desk knows of it only what it serves."""
