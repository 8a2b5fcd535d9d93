"""The agents' tools, derived from the operation declarations. The Hermes plugin and the MCP server both offer them."""

from andon.faces.tools.calling import Reply, call
from andon.faces.tools.catalog import Offer, offers, toolsets

__all__ = ["Offer", "Reply", "call", "offers", "toolsets"]
