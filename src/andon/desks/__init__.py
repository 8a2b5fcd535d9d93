"""One folder for each line of work. Desks never import each other."""
