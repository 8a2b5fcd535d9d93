"""From leads and conversations to signals, proposals and the briefing."""
