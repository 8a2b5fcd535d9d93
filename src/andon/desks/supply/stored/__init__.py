"""The plant that a workspace keeps from one import to the next."""
