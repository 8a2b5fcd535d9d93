"""The database engine and its one migration history."""
