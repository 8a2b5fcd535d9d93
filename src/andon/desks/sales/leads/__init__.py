"""The people whom the company sells to."""
