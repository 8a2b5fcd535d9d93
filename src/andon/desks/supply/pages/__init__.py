"""The supply desk in the browser. Pages call the desk's operations and draw its outlook; they hold no rule."""
