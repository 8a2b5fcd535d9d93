"""Lower bounds on every plan that the rules allow, and the choices that they point to."""
