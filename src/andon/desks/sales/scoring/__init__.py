"""Lead scoring. It is pure: leads in, scores out."""
