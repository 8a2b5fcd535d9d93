"""The fleet desk for a Minder host, over its `/connector` protocol."""
