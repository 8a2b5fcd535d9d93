"""A model's review of a case's evidence: bounded, with no tools, and changing nothing in the case."""
