"""A supplier's notice, read into a proposed date. `dates`, `letters`, `passages` and `reading` are pure."""
