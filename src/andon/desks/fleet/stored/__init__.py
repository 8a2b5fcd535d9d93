"""The one event store, which tables and feeds both fill."""
