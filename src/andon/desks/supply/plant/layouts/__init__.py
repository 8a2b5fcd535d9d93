"""Reads an ERP's exports as the plant's tables, and writes purchase orders in its import layout."""
