"""From raw machine records to cleaned spells, counts and shifts. Pure: no database and no clock.

Instants are seconds since the epoch.
"""
