"""The agents' tools as an MCP server. Every command imports `operations`, so nothing is imported here."""
